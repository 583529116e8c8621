// Play, pause, step, scrub and speed, and the progress of a long run.
import { atFrame } from "../layers/common/frames.js";
import { canStop } from "./channel.js";
import { html, setText } from "./dom.js";
import { icon, iconButton } from "./icons.js";

/** @import { Run } from "../types.js" */
/** @import { Stage } from "./stage.js" */

// The ends of the speed slider, as powers of two.
const SLOWEST = -2;
const FASTEST = 7;

export class PlaybackBar {
  scrubber = html("input", { type: "range", "aria-label": "Playhead", min: 0 });
  frameLabel = html("span", { class: "frame-label" });
  speed = html("input", {
    type: "range",
    "aria-label": "Speed",
    min: SLOWEST,
    max: FASTEST,
    step: 0.5,
    value: 0,
  });
  speedLabel = html("span");
  runStatus = html("span", { class: "run-status", role: "status" });
  progress = html("progress", { max: 1, "aria-label": "Progress of the run" });
  runButton = html("button", { onclick: () => this.stopOrContinue() });
  runBox = html("div", { class: "run" }, this.runStatus, this.progress, this.runButton);

  /** @param {Stage} stage */
  constructor(stage) {
    const { clock } = stage;
    this.stage = stage;
    /** @param {() => unknown} action */
    const thenPaint = (action) => () => {
      action();
      stage.requestPaint();
    };
    const restart = thenPaint(() => clock.seek(0));
    const stepBack = thenPaint(() => clock.step(-1));
    const playOrPause = thenPaint(() => clock.playOrPause());
    const step = thenPaint(() => clock.step(1));
    this.scrubber.oninput = thenPaint(() => clock.seek(this.scrubber.valueAsNumber));
    this.speed.oninput = thenPaint(() => {
      clock.speed = 2 ** this.speed.valueAsNumber;
    });
    this.playButton = iconButton("play", "Play", playOrPause);
    this.playButton.classList.add("primary");
    this.buttons = html(
      "div",
      { class: "playback" },
      iconButton("restart", "Back to the start", restart),
      iconButton("back", "Step back", stepBack),
      this.playButton,
      iconButton("step", "Step", step),
      html("div", { class: "scrubber" }, this.scrubber),
      this.frameLabel,
      html("div", { class: "speed" }, html("span", {}, "Speed"), this.speed, this.speedLabel),
    );
    const attributes = { class: "playback-bar", role: "group", "aria-label": "Playback" };
    this.element = html("div", attributes, this.buttons, this.runBox);
  }

  /** @param {Run | null} run */
  update(run) {
    const { channel, clock } = this.stage;
    this.run = run;
    this.buttons.hidden = !clock.timeline;
    this.runBox.hidden = !channel || !(run?.unfinished || run?.extendable);
    this.element.hidden = this.buttons.hidden && this.runBox.hidden;
    this.scrubber.max = String(clock.last);
    this.progress.hidden = !run?.unfinished;
    this.progress.value = run?.done ?? 0;
    setText(this.runStatus, run?.status ?? "");
    setText(this.runButton, canStop(run) ? "Stop" : "Continue");
    // A single call cannot be stopped part of the way through.
    this.runButton.hidden = Boolean(run?.unfinished) && !canStop(run) && !run.stopped;
  }

  stopOrContinue() {
    const { channel, clock } = this.stage;
    if (canStop(this.run)) return channel.stop(this.run);
    channel.resume(this.run.stopped ? this.run.more : this.run.more + 1);
    clock.growing = true;
    clock.play();
  }

  show() {
    const { timeline, frame, last, playing, speed } = this.stage.clock;
    const action = playing ? "Pause" : "Play";
    if (this.playButton.title !== action) {
      this.playButton.title = action;
      this.playButton.ariaLabel = action;
      this.playButton.replaceChildren(icon(action.toLowerCase()));
    }

    const frameText = atFrame(timeline?.labels, frame) || `${frame} / ${last}`;
    if (this.scrubber.valueAsNumber !== frame) this.scrubber.valueAsNumber = frame;
    this.scrubber.style.setProperty("--filled", String(last ? frame / last : 0));
    this.scrubber.ariaValueText = frameText;
    setText(this.frameLabel, frameText);

    const speedText = `${Number(speed.toPrecision(speed > 99 ? 3 : 2))}×`;
    this.speed.style.setProperty("--filled", String((Math.log2(speed) - SLOWEST) / (FASTEST - SLOWEST)));
    this.speed.ariaValueText = speedText;
    setText(this.speedLabel, speedText);
  }
}
