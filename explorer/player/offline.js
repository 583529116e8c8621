// Plays the one view that an exported file holds.
import { unpack } from "./payload.js";
import { written } from "./slider.js";
import { Stage } from "./stage.js";

export function play(base64) {
  const stage = new Stage(null);
  const reply = unpack(Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)));
  const { view, settings } = reply;
  // Whatever needs the server is left out, and the controls become a record of their values.
  Object.assign(view, {
    tabs: null,
    controls: view.controls.flatMap((control) => record(control, settings)),
  });
  dropInvitations(view.panels);
  if (view.question) view.question.show = null;
  if (view.timeline) Object.assign(view.timeline, { start: 0, autoplay: true });
  stage.root.classList.add("offline");
  document.body.append(stage.root);
  stage.show(reply, true);
  stage.showBusy(false);
}

function record(control, settings) {
  if (typeof control !== "string") return control.controls?.flatMap((part) => record(part, settings)) ?? [];
  const setting = settings[control];
  const { kind, label, value, options, unit = "" } = setting;
  if (kind === "seed") return [];
  const words = options ?? [
    [true, "yes"],
    [false, "no"],
  ];
  const shown = words.find(([option]) => option === value)?.[1] ?? `${written(setting, value)} ${unit}`;
  return { kind: "hint", text: `${label}: ${shown}` };
}

/** The hint of a picture with handles asks the reader to use them. */
function dropInvitations(panel) {
  panel.panels?.forEach(dropInvitations);
  if (panel.draw || panel.layers?.some(({ click, drag }) => click || drag)) panel.hint = "";
}
