// The Share sheet: the link and its QR code, and the page's exports.
import { download, h, iconButton, setText } from "./dom.js";
import { figure } from "./figure.js";
import { atFrame } from "./payload.js";

const PRIVATE = "Your own data is never put in a link. This one restores the settings only.";
const LOCAL = "This link works on this machine. Start with ddcrp-explorer --share to let a class open it.";
const SHARED = "It restores the settings, the seed, anything you dragged, and the playhead.";

export class Takeaway {
  address = h("input", { type: "text", readonly: true, "aria-label": "Link to this page" });
  remark = h("p", { class: "hint remark" });
  code = h("img", { alt: "QR code of the link", onclick: () => this.element.classList.toggle("large") });
  which = h("select", { "aria-label": "Panels to save" });
  status = h("p", { class: "status", role: "status" });

  constructor(stage) {
    this.stage = stage;
    const save = (kind, label) => h("button", { onclick: () => this.save(kind) }, label);
    const row = (name, ...parts) => h("div", { class: "export" }, h("span", {}, name), ...parts);
    this.rows = {
      figure: row("Figure", this.which, save("png", "PNG"), save("svg", "SVG")),
      results: row("Results, as a table", save("csv", "CSV")),
      script: row("A script that reproduces them", save("py", "Python")),
      page: row("This page as one file that plays offline", save("html", "HTML")),
    };
    const copy = h("button", { class: "primary", onclick: () => this.copy() }, "Copy link");
    const link = h(
      "div",
      {},
      h("h2", {}, "Link"),
      h("div", { class: "export" }, this.address, copy),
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
  }

  async open() {
    const { view, reply, clock, channel } = this.stage;
    if (!view) return;
    const link = this.stage.link(true);
    clock.seek(clock.frame);
    this.stage.wake();
    const local = ["127.0.0.1", "localhost"].includes(location.hostname);
    this.address.value = `${(local && reply.origin) || location.origin}${location.pathname}${link}`;
    const alone = local && !reply.origin;
    setText(this.remark, view.private ? PRIVATE : alone ? `${SHARED} ${LOCAL}` : SHARED);
    setText(this.status, "");
    this.code.hidden = true;
    this.element.classList.remove("large");
    this.element.showModal();
    this.update();
    const { text } = alone ? {} : await channel.export("qr", this.address.value);
    if (text) Object.assign(this.code, { src: text, hidden: false });
  }

  /** What can be saved changes as a run goes on. */
  update() {
    if (!this.element.open) return;
    const { view, panels } = this.stage;
    const drawn = panels.all.filter(({ body }) => body.paint || body.image);
    if (drawn.length !== this.drawn?.length || drawn.some((panel, i) => panel !== this.drawn[i])) {
      const name = ({ spec }, i) => h("option", { value: i }, atFrame(spec.title, 0) || `Panel ${i + 1}`);
      this.which.replaceChildren(h("option", { value: "" }, "All panels"), ...drawn.map(name));
    }
    this.drawn = drawn;
    this.rows.figure.hidden = !drawn.length;
    this.rows.results.hidden = !view.results;
    this.rows.script.hidden = !view.script;
  }

  copy() {
    this.address.select();
    // The newer clipboard API is missing on plain HTTP, which is how a class connects.
    setText(this.status, document.execCommand("copy") ? "Link copied." : "Copy the selected link.");
  }

  async save(kind) {
    const { theme, channel, reply } = this.stage;
    const chosen = this.which.value ? [this.drawn[this.which.value]] : this.drawn;
    setText(this.status, "Preparing…");
    const drawn = ["png", "svg"].includes(kind);
    const { text, error } = drawn ? { text: await figure(chosen, theme, kind) } : await channel.export(kind);
    const name = `ddcrp_${reply.page.name}.${kind}`;
    const partial =
      !drawn && this.stage.reply.run?.unfinished
        ? " The run has not finished, so it covers the part done so far."
        : "";
    setText(this.status, error ?? `Saved ${name}.${partial}`);
    if (!error) download(name, text);
  }
}
