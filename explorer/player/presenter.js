// Presenter mode: large type, no prose, and one key that walks through the whole lesson.
import { iconButton } from "./dom.js";
import { atFrame } from "./payload.js";

// A click covers at least this much playing time, so that a long, quick animation takes few clicks.
const CLICK_SECONDS = 0.4;
const LAST_FRAME = 9999999;

export class Presenter {
  on = false;
  button = iconButton("present", "Presenter mode", () => this.toggle());

  constructor(stage) {
    this.stage = stage;
    this.button.ariaPressed = false;
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || this.set(false));
  }

  set(on) {
    this.button.ariaPressed = this.on = on;
    this.stage.root.classList.toggle("presenting", on);
  }

  toggle() {
    this.set(!this.on);
    this.button.blur();
    if (this.on && document.fullscreenEnabled) document.documentElement.requestFullscreen();
    else if (document.fullscreenElement) document.exitFullscreen();
  }

  /** Steps through the animation, and on to the next tab, the answer, and the next page. */
  click(by) {
    const { clock, channel } = this.stage;
    if (channel && !channel.idle) return;
    const seconds = atFrame(clock.timeline?.seconds, clock.frame + 1) || CLICK_SECONDS;
    const stride = Math.max(1, Math.round((CLICK_SECONDS * clock.speed) / seconds));
    const room = by > 0 ? clock.last - clock.frame : clock.frame;
    if (room) clock.step(by * Math.min(stride, room));
    else this.turn(by, by > 0 ? 0 : LAST_FRAME);
  }

  turn(by, frame) {
    const { clock, navigation, question, store, view } = this.stage;
    const tabs = view?.tabs ? store.specs[view.tabs].options.map(([value]) => value) : [];
    const next = tabs.length && tabs[tabs.indexOf(store.get(view.tabs)) + by];
    if (!next && by > 0 && question.reveal()) return;
    if (!next) return navigation.turn(by, `&frame=${frame}`);
    clock.cue = frame;
    store.set(view.tabs, next);
  }
}
