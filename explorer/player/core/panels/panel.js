// One panel: a header, and a body of one of four kinds.
import { atFrame } from "../../layers/common/frames.js";
import { html, setText } from "../dom.js";
import { Chart } from "./chart.js";
import { Picture } from "./picture.js";
import { swatch } from "./swatch.js";
import { Note, Table } from "./text.js";

/** @import { PanelSpec } from "../../types.js" */
/** @import { Clock } from "../clock.js" */
/** @import { Stage } from "../stage.js" */

const BODIES = { picture: Picture, chart: Chart, note: Note, table: Table };

export class Panel {
  title = html("h2");
  hint = html("span", { class: "hint" });
  legend = html("span", { class: "legend" });
  header = html("header", {}, this.title, this.hint, this.legend);

  /** @param {Stage} stage @param {PanelSpec} spec */
  constructor(stage, { kind, id }) {
    this.stage = stage;
    this.body = new BODIES[kind](stage);
    this.element = html(
      "div",
      { class: `panel is-${kind}`, "data-panel": id },
      this.header,
      this.body.element,
    );
  }

  dispose() {
    if ("dispose" in this.body) this.body.dispose();
  }

  /** @param {PanelSpec} spec */
  update(spec) {
    this.spec = spec;
    const keys = Object.entries(spec.legend).map(([name, colour]) =>
      html("span", {}, swatch(this.stage.theme, colour, spec.outlined.includes(name)), name),
    );
    this.legend.replaceChildren(...keys);
    this.title.hidden = !spec.title.length;
    this.header.hidden = !(spec.title.length || spec.hint.length || keys.length);
    this.body.update(/** @type {any} The body was chosen by this kind of spec. */ (spec));
  }

  /** @param {Clock} clock */
  show(clock) {
    setText(this.title, atFrame(this.spec.title, clock.frame));
    setText(this.hint, atFrame(this.spec.hint, clock.frame));
    return this.body.show(clock);
  }
}
