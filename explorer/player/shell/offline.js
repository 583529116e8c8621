// Plays the one view that an exported file holds.
import { formatValue } from "../core/controls/slider.js";
import { unpack } from "../core/payload.js";
import { Shell } from "./shell.js";

/** @import { ControlSpec, Layout, PictureSpec, Reply, Setting } from "../types.js" */

/** @param {string} base64 The packed reply. */
export function play(base64) {
  const { element, stage } = new Shell();
  /** @type {Reply} */
  const reply = unpack(Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)));
  const { view, settings } = reply;
  // Whatever needs the server is left out, and the controls become a record of their values.
  Object.assign(view, {
    tabs: null,
    controls: view.controls.flatMap((control) => asHints(control, settings)),
  });
  dropHandleHints(view.panels);
  if (view.question) view.question.show = null;
  if (view.timeline) Object.assign(view.timeline, { start: 0, autoplay: true });
  stage.root.classList.add("offline");
  document.body.append(element);
  stage.show(reply, true);
  stage.setState({ busy: false });
}

/** @param {boolean} on */
const yesOrNo = (on) => (on ? "yes" : "no");

/**
 * The settings in a control, each as a line that gives its value.
 * @param {string | ControlSpec} control
 * @param {Record<string, Setting>} settings
 * @returns {ControlSpec[]}
 */
function asHints(control, settings) {
  if (typeof control !== "string") return control.controls?.flatMap((part) => asHints(part, settings)) ?? [];
  const setting = settings[control];
  const { kind, label, value, options, unit = "" } = setting;
  if (kind === "seed") return [];
  const word = kind === "toggle" ? yesOrNo(value) : options?.find(([option]) => option === value)?.[1];
  const shown = word ?? `${formatValue(setting, value)} ${unit}`;
  return [{ kind: "hint", text: `${label}: ${shown}` }];
}

/**
 * The hint of a picture with handles asks the reader to use them.
 * @param {Layout} layout
 */
function dropHandleHints(layout) {
  if ("panels" in layout) layout.panels.forEach(dropHandleHints);
  else if (layout.kind === "picture") {
    const picture = /** @type {PictureSpec} */ (layout);
    if (picture.draw || picture.layers.some(({ click, drag }) => click || drag)) picture.hint = "";
  }
}
