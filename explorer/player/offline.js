// Plays the one view that an exported file holds.
import { unpack } from "./payload.js";
import { Stage } from "./stage.js";

export function play(base64) {
  const stage = new Stage(null);
  const reply = unpack(Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)));
  stage.root.classList.add("offline");
  document.body.append(stage.root);
  // Whatever needs the server is left out.
  if (reply.view.question) reply.view.question.show = null;
  if (reply.view.timeline) Object.assign(reply.view.timeline, { start: 0, autoplay: true });
  stage.show(reply, true);
  stage.showBusy(false);
}
