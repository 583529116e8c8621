// @ts-check
// The controls of controls.py and settings.py. Each is an element with an update(spec).
import { download, h, Pool, setChildren, setText } from "./dom.js";
import { slider } from "./slider.js";

/** @import { Stage } from "./stage.js" */
/** @import { Store } from "./store.js" */
/** @import { ControlSpec } from "./types.js" */

const LETTERS_THAT_FIT = 34;

export class Controls {
  pool = new Pool();

  /** @param {Stage} stage @param {string} className */
  constructor(stage, className) {
    this.stage = stage;
    this.element = h("div", { class: className });
  }

  /** @param {(string | ControlSpec)[]} specs */
  update(specs) {
    this.fill(this.element, specs);
    this.pool.sweep();
  }

  /** @param {HTMLElement} parent @param {(string | ControlSpec)[]} specs */
  fill(parent, specs) {
    setChildren(
      parent,
      specs.map((spec) => this.place(spec)),
    );
  }

  /** @param {string | ControlSpec} spec @returns {HTMLElement} */
  place(spec) {
    const { store } = this.stage;
    if (typeof spec !== "string") {
      const control = this.pool.take(`${spec.kind} ${spec.kind === "group" ? spec.label : ""}`, () =>
        OTHERS[spec.kind](this, spec),
      );
      control.update(spec);
      return control.element;
    }
    const setting = store.specs[spec];
    const crowded = setting.options?.reduce((sum, [, label]) => sum + label.length + 2, 0) > LETTERS_THAT_FIT;
    const kind = crowded && this.element.className !== "tabs" ? "menu" : setting.kind;
    const control = this.pool.take(`${kind} ${spec} ${setting.options}`, () => SETTINGS[kind](store, spec));
    control.element.dataset.setting = spec;
    control.update();
    return control.element;
  }
}

/** @param {Store} store @param {string} name */
function choice(store, name) {
  const { options } = store.specs[name];
  const radios = options.map(([value]) =>
    h("input", { type: "radio", name, value, onchange: () => store.set(name, value) }),
  );
  const labels = options.map(([, label], i) => h("label", {}, radios[i], h("span", {}, label)));
  const legend = h("legend");
  return {
    element: h("fieldset", { class: "choice" }, legend, h("div", {}, ...labels)),
    update() {
      setText(legend, store.specs[name].label);
      for (const radio of radios) radio.checked = radio.value === store.get(name);
    },
  };
}

/** @param {Store} store @param {string} name */
function menu(store, name) {
  const { options } = store.specs[name];
  const select = h("select", {}, ...options.map(([value, label]) => h("option", { value }, label)));
  select.onchange = () => store.set(name, select.value);
  const label = h("span");
  return {
    element: h("label", { class: "menu" }, label, select),
    update() {
      setText(label, store.specs[name].label);
      if (select.value !== store.get(name)) select.value = store.get(name);
    },
  };
}

/** @param {Store} store @param {string} name */
function toggle(store, name) {
  const box = h("input", { type: "checkbox", role: "switch" });
  box.onchange = () => store.set(name, box.checked);
  const label = h("span");
  return {
    element: h("label", { class: "toggle" }, label, box),
    update() {
      setText(label, store.specs[name].label);
      box.checked = store.get(name);
    },
  };
}

/** @param {Store} store @param {string} name */
function seed(store, name) {
  const element = h("button", {
    onclick: () => store.set(name, (store.get(name) + 1) % (store.specs[name].high + 1)),
  });
  return { element, update: () => setText(element, store.specs[name].label) };
}

/** @param {(spec: ControlSpec) => void} action @returns {Control} */
export function button(action) {
  const element = h("button");
  return {
    element,
    update(spec) {
      setText(element, spec.label);
      element.disabled = Boolean(spec.disabled);
      element.classList.toggle("primary", spec.primary);
      element.onclick = () => action(spec);
    },
  };
}

/** @type {Record<string, (store: Store, name: string) => {element: HTMLElement, update(): void}>} */
const SETTINGS = { number: slider, integer: slider, choice, menu, toggle, seed };

/** @typedef {{element: HTMLElement, update(spec: ControlSpec): void}} Control */

/** @type {Record<string, (controls: Controls, spec: ControlSpec) => Control>} */
const OTHERS = {
  button: ({ stage }) => button((spec) => stage.store.change(spec.sets)),
  download: () => button(({ name, text }) => download(name, text)),
  drawer: ({ stage }) => button(() => stage.openDrawer(true)),
  hint() {
    const element = h("p", { class: "hint" });
    return { element, update: (spec) => setText(element, spec.text) };
  },
  inline(controls) {
    const element = h("div", { class: "inline" });
    return { element, update: (spec) => controls.fill(element, spec.controls) };
  },
  group(controls, { label, open }) {
    const body = h("div", { class: "controls" });
    const element = h("details", { open }, h("summary", {}, label), body);
    return { element, update: (spec) => controls.fill(body, spec.controls) };
  },
};
