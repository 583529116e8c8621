// The page: it shows each reply, and keeps everything on it in step with the playhead.
import { Clock } from "./clock.js";
import { Commentary } from "./commentary.js";
import { Controls } from "./controls.js";
import { h, iconButton, setText } from "./dom.js";
import { listen } from "./keys.js";
import { Navigation } from "./navigation.js";
import { Panels } from "./panels.js";
import { Presenter } from "./presenter.js";
import { holdPresses } from "./presses.js";
import { Question } from "./question.js";
import { Store } from "./store.js";
import { Theme } from "./theme.js";
import { Transport } from "./transport.js";

export class Stage {
  root = h("div", { class: "stage" });
  clock = new Clock();
  theme = new Theme(this.root, () => this.view && this.arrange());
  title = h("h1");
  idea = h("p", { class: "idea" });
  about = h("div", { class: "about" });
  notice = h("p", { class: "notice", role: "status" });
  commentary = new Commentary();
  chartsRestUntil = 0;

  /** Without a channel the page only plays, as it does in an exported file. */
  constructor(channel) {
    this.channel = channel;
    this.store = new Store(channel, (name) => this.chosenAgain(name));
    this.presenter = new Presenter(this);
    this.navigation = new Navigation(this);
    this.controls = new Controls(this, "controls");
    this.tabs = new Controls(this, "tabs");
    this.question = new Question(this);
    this.panels = new Panels(this);
    this.transport = new Transport(this);
    const shown = [
      this.notice,
      this.tabs.element,
      this.panels.element,
      this.commentary.element,
      this.transport.element,
    ];
    this.root.append(
      this.navigation.element,
      h(
        "main",
        {},
        h("div", { class: "heading" }, this.title, this.idea),
        h("div", { class: "show" }, ...shown),
        h("div", { class: "side" }, this.about, this.controls.element, this.question.element),
      ),
      h(
        "div",
        { class: "drawer-close", onclick: () => this.openDrawer(false) },
        iconButton("close", "Close"),
      ),
    );
    this.root.stage = this;
    listen(this);
    if (channel) holdPresses(this);
    document.fonts.addEventListener("loadingdone", () => this.view && this.arrange());
  }

  show(reply, opening) {
    this.reply = reply;
    this.store.specs = reply.settings;
    if (!this.theme.palettes) this.theme.use(reply.palettes);
    if (opening) this.open(reply);
    else if (reply.link !== this.openedAt) this.damage = "";
    setText(this.notice, reply.error ?? [this.damage, reply.view.notice].filter(Boolean).join(" "));
    this.root.dataset.error = reply.error ?? "";
    if (reply.view) {
      this.view = reply.view;
      this.clock.load(this.view.timeline, {
        opening,
        frame: reply.frame,
        growing: Boolean(reply.run?.unfinished),
      });
    } else this.notice.append(" ", h("a", { href: `?scene=${reply.page.name}` }, "Start this page afresh"));
    this.root.classList.toggle("empty", !this.view);
    this.root.dataset.running = Boolean(reply.run?.unfinished);
    if (this.view) this.arrange();
    this.presenter.arrive();
  }

  open(reply) {
    this.view = null;
    this.openedAt = reply.link;
    this.damage = reply.damage.length
      ? `Part of this link could not be restored: ${reply.damage.join("; ")}.`
      : "";
    this.root.dataset.page = reply.page.name;
    this.navigation.update(reply);
    setText(this.title, reply.page.title);
    this.openDrawer(false);
  }

  arrange() {
    const { view, reply } = this;
    setText(this.idea, view.idea);
    this.about.replaceChildren(
      ...view.about
        .split("\n")
        .filter(Boolean)
        .map((line) => h("p", {}, line)),
    );
    this.controls.update(view.controls);
    this.tabs.update(view.tabs ? [view.tabs] : []);
    this.question.update(view.question);
    this.panels.update(view.panels, reply.page.name);
    this.commentary.update(view, this.clock.frame);
    this.transport.update(reply.run);
    this.navigation.takeaway?.update();
    this.shownFrame = this.clock.frame;
    this.wake();
  }

  chosenAgain(setting) {
    if (setting !== this.view?.timeline?.replayed_by) return;
    this.clock.replay();
    this.wake();
  }

  openDrawer(open) {
    document.body.classList.toggle("drawer-open", open);
    if (open) document.querySelector(".st-key-drawer :is(button, input, textarea)")?.focus();
  }

  showBusy(busy) {
    this.root.dataset.busy = busy;
  }

  /** Asks for a paint. Nothing runs while nothing moves. */
  wake() {
    this.root.dataset.still = false;
    this.root.dataset.stale = true;
    this.pending ||= requestAnimationFrame((now) => this.paint(now));
  }

  paint(now) {
    const { clock } = this;
    this.pending = null;
    if (!this.view) return;
    clock.tick(Math.min(0.1, (now - (this.paintedAt ?? now)) / 1000));
    if (clock.frame !== this.shownFrame) this.commentary.show(clock.frame);
    this.root.dataset.frame = this.shownFrame = clock.frame;
    this.root.dataset.painted = this.reply.id;
    this.transport.show();
    const drawing = this.panels.show(clock);
    this.paintedAt = drawing || clock.moving ? now : null;
    if (this.paintedAt) this.wake();
    else this.root.dataset.still = true;
    this.root.dataset.drawing = drawing || clock.goal !== null;
    this.root.dataset.stale = false;
    this.addressTimer ||= setTimeout(() => this.writeAddress(), 300);
  }

  /** The query string that restores what is on screen. */
  link(withFrame = !this.clock.playing) {
    return `?${this.reply.link}${withFrame && this.clock.timeline ? `&frame=${this.clock.frame}` : ""}`;
  }

  writeAddress() {
    clearTimeout(this.addressTimer);
    this.addressTimer = null;
    if (this.channel?.idle && location.search !== this.link()) history.replaceState(null, "", this.link());
  }
}
