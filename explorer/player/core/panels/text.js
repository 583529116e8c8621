// The bodies of the panels that hold text: notes and tables.
import { atFrame } from "../../layers/common/frames.js";
import { html } from "../dom.js";
import { swatch } from "./swatch.js";

/** @import { NoteSpec, PanelSpec, TableSpec } from "../../types.js" */
/** @import { Clock } from "../clock.js" */
/** @import { Stage } from "../stage.js" */

/**
 * A panel of text that is rebuilt when the frame changes what it says.
 * @template {PanelSpec} Spec
 * @template Line
 */
class TextBody {
  element = html("div", { class: "words", tabindex: 0, role: "group" });
  /** @type {string | null} */
  shownText = null;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** @param {Spec} spec */
  update(spec) {
    this.spec = spec;
    this.shownText = null;
    this.element.ariaLabel = atFrame(spec.title, 0) || "Text";
  }

  /**
   * @param {Line[]} lines
   * @param {(lines: Line[]) => HTMLElement[]} render
   */
  showLines(lines, render) {
    if (String(lines) !== this.shownText) this.element.replaceChildren(...render(lines));
    this.shownText = String(lines);
  }
}

/** @extends {TextBody<NoteSpec, string>} */
export class Note extends TextBody {
  /** @param {Clock} clock */
  show({ frame }) {
    this.showLines(atFrame(this.spec.text, frame).split("\n"), (lines) =>
      lines.map((line) => html("p", {}, line)),
    );
  }
}

/** @extends {TextBody<TableSpec, string[]>} */
export class Table extends TextBody {
  /** @param {Clock} clock */
  show({ frame }) {
    const rows = this.spec.rows.map((row) => row.map((cell) => String(atFrame(cell, frame))));
    this.showLines(rows, () => [this.table(rows)]);
  }

  /** @param {string[][]} rows */
  table(rows) {
    const { header, colours } = this.spec;
    const head = html("tr", {}, ...header.map((name) => html(name ? "th" : "td", {}, name)));
    const body = rows.map((row, i) => {
      const cells = row.map((text) => html("td", {}, text));
      if (colours) cells[0].prepend(swatch(this.stage.theme, colours[i]));
      return html("tr", {}, ...cells);
    });
    return html("table", {}, html("thead", {}, head), html("tbody", {}, ...body));
  }
}
