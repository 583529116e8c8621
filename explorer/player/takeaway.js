// The Share sheet: the link and its QR code, and the page's exports.
import { canStop } from "./channel.js";
import { download, h, iconButton, setText } from "./dom.js";
import { figure } from "./figure.js";
import { atFrame } from "./payload.js";
import { sendTyping } from "./presses.js";

const PRIVATE = "Your own data is never put in a link. This one restores the settings only.";
const LOCAL = "This link works on this machine. Start with ddcrp-explorer --share to let a class open it.";
const SHARED = "It restores the settings, the seed, anything you dragged, and the playhead.";
const STOPPED = "It opens with the run stopped where it is now.";
const HELD = `${STOPPED} Yours goes on when you close this sheet.`;
const PARTIAL = " The run has not finished, so it covers the part done so far.";
const PLAYS = "This page as one file that plays offline";
const PRINTS = "All of it as one file to print or send";

export class Takeaway {
  address = h("input", { type: "text", readonly: true, "aria-label": "Link to this page" });
  remark = h("p", { class: "hint remark" });
  code = h("img", {
    alt: "QR code of the link",
    hidden: true,
    onclick: () => this.element.classList.toggle("large"),
  });
  which = h("select", { "aria-label": "Panels to save" });
  status = h("p", { class: "status", role: "status" });
  copyButton = h("button", { class: "primary", onclick: () => this.copy() }, "Copy link");
  saving = 0;

  constructor(stage) {
    this.stage = stage;
    const save = (kind, label) => h("button", { onclick: () => this.save(kind) }, label);
    const row = (name, ...parts) => h("div", { class: "export" }, h("span", {}, name), ...parts);
    this.rows = {
      figure: row("Figure", this.which, save("png", "PNG"), save("svg", "SVG")),
      results: row("Results, as a table", save("csv", "CSV")),
      script: row("A script that reproduces them", save("py", "Python")),
      page: row(PLAYS, save("html", "HTML")),
    };
    const link = h(
      "div",
      {},
      h("h2", {}, "Link"),
      h("div", { class: "export" }, this.address, this.copyButton),
      this.remark,
    );
    const close = iconButton("close", "Close", () => this.element.close());
    const parts = [
      h("div", { class: "link" }, link, this.code),
      h("h2", {}, "Save"),
      ...Object.values(this.rows),
      this.status,
    ];
    this.element = h("dialog", { "aria-label": "Share and export" }, h("div", {}, close, ...parts));
    this.element.onclick = ({ target }) => target === this.element && this.element.close();
    this.element.onclose = () => this.closed();
  }

  open() {
    const { view, clock } = this.stage;
    if (!view) return;
    sendTyping();
    this.wasPlaying = clock.playing;
    clock.seek(clock.frame);
    this.stage.wake();
    setText(this.status, "");
    this.element.classList.remove("large");
    this.element.showModal();
    this.update();
  }

  /** A run that was stopped only for this sheet goes on. */
  closed() {
    const { channel, clock, reply } = this.stage;
    if (!this.stoppedRun) return;
    this.stoppedRun = false;
    channel.resume(reply.run?.more);
    clock.growing = true;
    if (this.wasPlaying) clock.play();
    this.stage.wake();
  }

  /** Once there is something to save, the run stops, so that the link and every file are of one moment. */
  stopRun() {
    const { channel, reply, view } = this.stage;
    const worthStopping = view.results || view.script || this.saving;
    if (!worthStopping || !canStop(reply.run) || channel.pending || !channel.online) return;
    this.stoppedRun = true;
    channel.stop(reply.run);
  }

  async showLink() {
    const { channel, reply, view } = this.stage;
    const local = ["127.0.0.1", "localhost"].includes(location.hostname);
    const alone = local && !reply.origin;
    const remarks = [view.private ? PRIVATE : SHARED];
    if (reply.run?.stopped) remarks.push(this.stoppedRun ? HELD : STOPPED);
    if (alone && !view.private) remarks.push(LOCAL);
    setText(this.remark, remarks.join(" "));
    const origin = (local && reply.origin) || location.origin;
    const address = channel.pending ? "" : `${origin}${location.pathname}${this.stage.link(true)}`;
    this.copyButton.disabled = !address;
    if (address === this.address.value) return;
    this.address.value = address;
    this.code.hidden = true;
    if (!address || alone) return;
    const { text } = await channel.export("qr", address);
    if (text && address === this.address.value) Object.assign(this.code, { src: text, hidden: false });
  }

  /** The link, and what can be saved, follow every reply. */
  update() {
    if (!this.element.open) return;
    const { view, panels } = this.stage;
    this.stopRun();
    this.showLink();
    const drawn = panels.all.filter(({ body }) => body.paint || body.image);
    if (drawn.length !== this.drawn?.length || drawn.some((panel, i) => panel !== this.drawn[i])) {
      const name = ({ spec }, i) => h("option", { value: i }, atFrame(spec.title, 0) || `Panel ${i + 1}`);
      this.which.replaceChildren(h("option", { value: "" }, "All panels"), ...drawn.map(name));
    }
    this.drawn = drawn;
    this.rows.figure.hidden = !drawn.length;
    this.rows.results.hidden = !view.results;
    this.rows.script.hidden = !view.script;
    setText(this.rows.page.firstChild, view.html ? PRINTS : PLAYS);
  }

  copy() {
    this.address.select();
    // The newer clipboard API is missing on plain HTTP, which is how a class connects.
    setText(this.status, document.execCommand("copy") ? "Link copied." : "Copy the selected link.");
  }

  async save(kind) {
    const { channel } = this.stage;
    setText(this.status, "Preparing…");
    this.saving++;
    this.update();
    await channel.settled();
    const { text, error } = await (["png", "svg"].includes(kind) ? this.draw(kind) : channel.export(kind));
    this.saving--;
    if (!text && !error) return;
    const { page, run } = this.stage.reply;
    const name = `ddcrp_${page.name}.${kind}`;
    setText(this.status, error ?? `Saved ${name}.${run?.stopped ? PARTIAL : ""}`);
    if (!error) download(name, text);
  }

  /** Waits until the marks have arrived where the last reply put them. */
  async draw(kind) {
    const { root, theme } = this.stage;
    do await new Promise(requestAnimationFrame);
    while (root.dataset.drawing === "true" && this.element.open);
    const chosen = this.which.value ? [this.drawn[this.which.value]] : this.drawn;
    return { text: await figure(chosen, theme, kind) };
  }
}
