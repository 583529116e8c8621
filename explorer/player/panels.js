// @ts-check
// Lays out the panels of panels.py, keeping each one from view to view by its id.
import { Chart } from "./chart.js";
import { h, Pool, setChildren, setText } from "./dom.js";
import { shapeOf } from "./layers/dots.js";
import { atFrame } from "./payload.js";
import { Picture } from "./picture.js";

/** @import { Clock } from "./clock.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Theme } from "./theme.js" */
/** @import { Layout, NoteSpec, PanelSpec, TableSpec } from "./types.js" */

/** @param {Theme} theme @param {number} colour */
function swatch(theme, colour) {
  const corners = shapeOf(colour).map(([x, y]) => `${50 + x * 42}% ${50 + y * 42}%`);
  const outline = corners.length ? `polygon(${corners})` : "circle(42%)";
  return h("span", {
    class: "swatch",
    "data-colour": colour,
    style: `background:${theme.colour(colour)};clip-path:${outline}`,
  });
}

/**
 * A panel of text that is rebuilt when the frame changes what it says.
 * @template {PanelSpec} Spec
 * @template Line
 */
class Words {
  element = h("div", { class: "words", tabindex: 0, role: "group" });
  /** @type {string | null} */
  said = null;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** @param {Spec} spec */
  update(spec) {
    this.spec = spec;
    this.said = null;
    this.element.ariaLabel = atFrame(spec.title, 0) || "Text";
  }

  /**
   * @param {Line[]} lines
   * @param {(lines: Line[]) => HTMLElement[]} render
   */
  say(lines, render) {
    if (String(lines) !== this.said) this.element.replaceChildren(...render(lines));
    this.said = String(lines);
  }
}

/** @extends {Words<NoteSpec, string>} */
class Note extends Words {
  /** @param {Clock} clock */
  show({ frame }) {
    this.say(atFrame(this.spec.text, frame).split("\n"), (lines) => lines.map((line) => h("p", {}, line)));
  }
}

/** @extends {Words<TableSpec, string[]>} */
class Table extends Words {
  /** @param {Clock} clock */
  show({ frame }) {
    const rows = this.spec.rows.map((row) => row.map((cell) => String(atFrame(cell, frame))));
    this.say(rows, () => [this.table(rows)]);
  }

  /** @param {string[][]} rows */
  table(rows) {
    const { header, colours } = this.spec;
    const head = h("tr", {}, ...header.map((name) => h(name ? "th" : "td", {}, name)));
    const body = rows.map((row, i) => {
      const cells = row.map((text) => h("td", {}, text));
      if (colours) cells[0].prepend(swatch(this.stage.theme, colours[i]));
      return h("tr", {}, ...cells);
    });
    return h("table", {}, h("thead", {}, head), h("tbody", {}, ...body));
  }
}

const BODIES = { picture: Picture, chart: Chart, note: Note, table: Table };

export class Panel {
  title = h("h2");
  hint = h("span", { class: "hint" });
  legend = h("span", { class: "legend" });
  header = h("header", {}, this.title, this.hint, this.legend);

  /** @param {Stage} stage @param {PanelSpec} spec */
  constructor(stage, { kind, id }) {
    this.stage = stage;
    this.body = new BODIES[kind](stage);
    this.element = h("div", { class: `panel is-${kind}`, "data-panel": id }, this.header, this.body.element);
  }

  dispose() {
    if ("dispose" in this.body) this.body.dispose();
  }

  /** @param {PanelSpec} spec */
  update(spec) {
    this.spec = spec;
    const keys = Object.entries(spec.legend).map(([name, colour]) =>
      h("span", {}, swatch(this.stage.theme, colour), name),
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

export class Panels {
  element = h("div", { class: "panels" });
  pool = new Pool();
  /** @type {Panel[]} */
  all = [];

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** @param {Layout} layout @param {string} page */
  update(layout, page) {
    this.all = [];
    setChildren(this.element, [this.place(layout, page)]);
    this.pool.sweep();
  }

  /** @param {Layout} spec @param {string} page */
  place(spec, page) {
    const element = "panels" in spec ? this.placeBox(spec, page) : this.placePanel(spec, page);
    element.style.setProperty("--size", String(spec.size));
    return element;
  }

  /**
   * @param {{kind: string, panels: Layout[]}} spec
   * @param {string} page
   * @returns {HTMLElement}
   */
  placeBox({ kind, panels }, page) {
    const box = this.pool.take(`${page} ${kind}`, () => h("div", { class: kind }));
    const children = panels.map((child) => this.place(child, page));
    setChildren(box, children);
    return box;
  }

  /** @param {PanelSpec} spec @param {string} page */
  placePanel(spec, page) {
    const panel = this.pool.take(`${page} ${spec.kind} ${spec.id}`, () => new Panel(this.stage, spec));
    panel.update(spec);
    this.all.push(panel);
    return panel.element;
  }

  /**
   * Returns true while any panel has more to draw.
   * @param {Clock} clock
   */
  show(clock) {
    return this.all.map((panel) => panel.show(clock)).some(Boolean);
  }
}
