// A slider that reports while it is dragged, with a box for typing an exact value.
import { snap } from "../../layers/common/arithmetic.js";
import { html, setText } from "../dom.js";
import { readNumber } from "./numbers.js";

/** @import { Setting } from "../../types.js" */
/** @import { Stage } from "../stage.js" */

const POSITIONS = 1000;
/** @type {Record<string, number>} */
const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

/** @param {Stage} stage @param {string} name */
export function slider(stage, name) {
  const { store } = stage;
  const spec = () => store.specs[name];
  const range = html("input", { type: "range", min: 0, max: POSITIONS, id: `${stage.id}-${name}` });
  const box = html("input", { type: "text", class: "value", inputmode: "decimal", autocomplete: "off" });
  const label = html("label", { for: range.id });
  const unit = html("span", { class: "unit" });
  const complaint = html("p", { class: "complaint", role: "alert" });

  /** @param {number} value */
  function choose(value) {
    store.set(name, store.clamped(name, value));
    show();
  }

  /**
   * Whenever the setting does not become what was typed, the user is told why.
   * @param {string} text
   */
  function enter(text) {
    const { kind, low, high, names } = spec();
    const typed = names?.length ? readName(text, names, low) : readNumber(text, kind === "integer");
    if ("complaint" in typed) return complain(`“${text}” ${typed.complaint}, so nothing has changed.`);
    choose(typed.value);
    if (typed.value < low || typed.value > high)
      complain(`This goes from ${formatValue(spec(), low)} to ${formatValue(spec(), high)}.`);
  }

  /**
   * The sentence stays until the user does something else.
   * @param {string} sentence
   */
  function complain(sentence) {
    setText(complaint, sentence);
    const surroundings = stage.host.surroundings ?? stage.root;
    for (const type of ["pointerdown", "keydown"])
      surroundings.addEventListener(type, () => setText(complaint, ""), { once: true, capture: true });
  }

  function show() {
    const value = store.get(name);
    const part = partOf(spec(), value);
    range.valueAsNumber = part * POSITIONS;
    range.style.setProperty("--filled", String(part));
    range.ariaValueText = formatValue(spec(), value);
    if (!box.dataset.typing) box.value = range.ariaValueText;
  }

  range.oninput = () => choose(valueAt(spec(), range.valueAsNumber / POSITIONS));
  range.onkeydown = (event) => {
    if (!(event.key in KEYS)) return;
    event.preventDefault();
    choose(neighbour(spec(), store.get(name), KEYS[event.key]));
  };
  box.onfocus = () => box.select();
  box.oninput = () => {
    box.dataset.typing = "yes";
  };
  const finishTyping = () => {
    if (!box.dataset.typing) return;
    delete box.dataset.typing;
    if (box.value.trim()) enter(box.value.trim());
    show();
  };
  box.onchange = finishTyping;
  box.onblur = finishTyping;
  const element = html("div", { class: "slider" }, label, box, unit, range, complaint);
  return {
    element,
    update() {
      label.textContent = spec().label;
      unit.textContent = spec().unit ?? "";
      box.ariaLabel = `${spec().label}, exact value`;
      show();
    },
  };
}

/** @param {Setting} setting @param {number} value */
function partOf({ low, high, log }, value) {
  if (low === high) return 0;
  return log ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);
}

/** @param {Setting} setting @param {number} part */
function valueAt({ kind, low, high, log, step }, part) {
  if (part <= 0 || part >= 1) return part <= 0 ? low : high;
  if (!log) return snap(low + part * (high - low), step);
  const value = Number((low * (high / low) ** part).toPrecision(2));
  return kind === "integer" ? Math.round(value) : value;
}

/**
 * The next different value that way: a step, or a fiftieth of a log slider.
 * @param {Setting} spec
 * @param {number} value
 * @param {number} way
 */
function neighbour(spec, value, way) {
  if (!spec.log) return snap(value + way * spec.step, spec.step);
  for (let part = partOf(spec, value) + way / 50; ; part += way / 200) {
    const next = valueAt(spec, part);
    if (next !== value || part <= 0 || part >= 1) return next;
  }
}

/** @param {Setting} setting @param {number} value */
export function formatValue({ names, low, kind }, value) {
  if (names?.length) return names[value - low];
  if (kind === "integer") return String(value);
  return value && Math.abs(value) < 1e-4
    ? Number(value.toPrecision(3)).toExponential()
    : String(Number(value.toPrecision(5)));
}

/** @param {string} text @param {string[]} names @param {number} low */
function readName(text, names, low) {
  const index = names.findIndex((name) => name.toLowerCase() === text.toLowerCase());
  return index < 0 ? { complaint: `is not one of ${names[0]} to ${names.at(-1)}` } : { value: low + index };
}
