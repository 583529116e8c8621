// A control for each kind of setting in view/settings.py.
import { html, setText } from "../dom.js";
import { slider } from "./slider.js";

/** @import { Stage } from "../stage.js" */

/** @param {Stage} stage @param {string} name */
function choice({ store, id }, name) {
  const { options } = store.specs[name];
  const radios = options.map(([value]) =>
    html("input", { type: "radio", name: `${id}-${name}`, value, onchange: () => store.set(name, value) }),
  );
  const labels = options.map(([, label], i) => html("label", {}, radios[i], html("span", {}, label)));
  const legend = html("legend");
  return {
    element: html("fieldset", { class: "choice" }, legend, html("div", {}, ...labels)),
    update() {
      setText(legend, store.specs[name].label);
      for (const radio of radios) radio.checked = radio.value === store.get(name);
    },
  };
}

/** @param {Stage} stage @param {string} name */
function menu({ store }, name) {
  const { options } = store.specs[name];
  const select = html("select", {}, ...options.map(([value, label]) => html("option", { value }, label)));
  select.onchange = () => store.set(name, select.value);
  const label = html("span");
  return {
    element: html("label", { class: "menu" }, label, select),
    update() {
      setText(label, store.specs[name].label);
      if (select.value !== store.get(name)) select.value = store.get(name);
    },
  };
}

/** @param {Stage} stage @param {string} name */
function toggle({ store }, name) {
  const box = html("input", { type: "checkbox", role: "switch" });
  box.onchange = () => store.set(name, box.checked);
  const label = html("span");
  return {
    element: html("label", { class: "toggle" }, label, box),
    update() {
      setText(label, store.specs[name].label);
      box.checked = store.get(name);
    },
  };
}

/** @param {Stage} stage @param {string} name */
function seed({ store }, name) {
  const element = html("button", {
    onclick: () => store.set(name, (store.get(name) + 1) % (store.specs[name].high + 1)),
  });
  return { element, update: () => setText(element, store.specs[name].label) };
}

/** @type {Record<string, (stage: Stage, name: string) => {element: HTMLElement, update(): void}>} */
export const SETTING_CONTROLS = { number: slider, integer: slider, choice, menu, toggle, seed };
