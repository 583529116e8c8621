// Lays out the panels of view/panels.py, keeping each one from view to view by its id.
import { html, setChildren } from "../dom.js";
import { Pool } from "../pool.js";
import { Panel } from "./panel.js";

/** @import { Layout, PanelSpec } from "../../types.js" */
/** @import { Clock } from "../clock.js" */
/** @import { Stage } from "../stage.js" */

export class Panels {
  element = html("div", { class: "panels" });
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
    this.pool.dropUnused();
  }

  dispose() {
    for (const panel of this.all) panel.dispose();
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
    const box = this.pool.take(`${page} ${kind}`, () => html("div", { class: kind }));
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
