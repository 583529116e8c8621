// Lays out the panels of panels.py, keeping each one from view to view by its id.
import { Chart } from "./chart.js";
import { h, Pool, setChildren, setText } from "./dom.js";
import { shapeOf } from "./layers/dots.js";
import { atFrame } from "./payload.js";
import { Picture } from "./picture.js";

function swatch(theme, colour) {
  const corners = shapeOf(colour).map(([x, y]) => `${50 + x * 42}% ${50 + y * 42}%`);
  const outline = corners.length ? `polygon(${corners})` : "circle(42%)";
  return h("span", {
    class: "swatch",
    "data-colour": colour,
    style: `background:${theme.colour(colour)};clip-path:${outline}`,
  });
}

/** A panel of text that is rebuilt when the frame changes what it says. */
class Words {
  element = h("div", { class: "words", tabindex: 0, role: "group" });

  constructor(stage) {
    this.stage = stage;
  }

  update(spec) {
    [this.spec, this.said] = [spec, null];
    this.element.ariaLabel = atFrame(spec.title, 0) || "Text";
  }

  show({ frame }) {
    const content = this.content(frame);
    if (String(content) !== this.said) this.element.replaceChildren(...this.render(content));
    this.said = String(content);
  }
}

class Note extends Words {
  content = (frame) => atFrame(this.spec.text, frame).split("\n");
  render = (lines) => lines.map((line) => h("p", {}, line));
}

class Table extends Words {
  content = (frame) => this.spec.rows.map((row) => row.map((cell) => String(atFrame(cell, frame))));

  render(rows) {
    const { header, colours } = this.spec;
    const cell = (i) => (text, k) => h("td", {}, colours && !k && swatch(this.stage.theme, colours[i]), text);
    const head = h("thead", {}, h("tr", {}, ...header.map((name) => h(name ? "th" : "td", {}, name))));
    return [h("table", {}, head, h("tbody", {}, ...rows.map((row, i) => h("tr", {}, ...row.map(cell(i))))))];
  }
}

const BODIES = { picture: Picture, chart: Chart, note: Note, table: Table };

class Panel {
  title = h("h2");
  hint = h("span", { class: "hint" });
  legend = h("span", { class: "legend" });
  header = h("header", {}, this.title, this.hint, this.legend);

  constructor(stage, { kind, id }) {
    this.stage = stage;
    this.body = new BODIES[kind](stage);
    this.element = h("div", { class: `panel is-${kind}`, "data-panel": id }, this.header, this.body.element);
  }

  dispose() {
    this.body.dispose?.();
  }

  update(spec) {
    this.spec = spec;
    const keys = Object.entries(spec.legend).map(([name, colour]) =>
      h("span", {}, swatch(this.stage.theme, colour), name),
    );
    this.legend.replaceChildren(...keys);
    this.title.hidden = !spec.title.length;
    this.header.hidden = !(spec.title.length || spec.hint.length || keys.length);
    this.body.update(spec);
  }

  show(clock) {
    setText(this.title, atFrame(this.spec.title, clock.frame));
    setText(this.hint, atFrame(this.spec.hint, clock.frame));
    return this.body.show(clock);
  }
}

export class Panels {
  element = h("div", { class: "panels" });
  pool = new Pool();
  all = [];

  constructor(stage) {
    this.stage = stage;
  }

  update(layout, page) {
    this.all = [];
    setChildren(this.element, [this.place(layout, page)]);
    this.pool.sweep();
  }

  place(spec, page) {
    const box = () => ({ element: h("div", { class: spec.kind }) });
    const item = this.pool.take(
      `${page} ${spec.kind} ${spec.id}`,
      spec.panels ? box : () => new Panel(this.stage, spec),
    );
    item.element.style.setProperty("--size", spec.size);
    if (spec.panels)
      setChildren(
        item.element,
        spec.panels.map((child) => this.place(child, page)),
      );
    else {
      item.update(spec);
      this.all.push(item);
    }
    return item.element;
  }

  /** Returns true while any panel has more to draw. */
  show(clock) {
    return this.all.map((panel) => panel.show(clock)).some(Boolean);
  }
}
