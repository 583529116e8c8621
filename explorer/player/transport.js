// Play, pause, step, scrub and speed, and the progress of a long run.
import { canStop } from "./channel.js";
import { h, icon, iconButton, setText } from "./dom.js";
import { atFrame } from "./payload.js";

export class Transport {
  constructor(stage) {
    const { clock } = (this.stage = stage);
    const act = (action) => () => (action(), stage.wake());
    this.toggle = iconButton(
      "play",
      "Play",
      act(() => (clock.playing ? clock.pause() : clock.play())),
    );
    this.toggle.classList.add("primary");
    this.scrubber = h("input", { type: "range", "aria-label": "Playhead", min: 0 });
    this.scrubber.oninput = act(() => clock.seek(this.scrubber.valueAsNumber));
    this.label = h("span", { class: "frame-label" });
    this.speed = h("input", { type: "range", "aria-label": "Speed", min: -2, max: 7, step: 0.5, value: 0 });
    this.speed.oninput = act(() => (clock.speed = 2 ** this.speed.valueAsNumber));
    this.speedLabel = h("span");
    this.buttons = h(
      "div",
      { class: "playback" },
      iconButton(
        "restart",
        "Back to the start",
        act(() => clock.seek(0)),
      ),
      iconButton(
        "back",
        "Step back",
        act(() => clock.step(-1)),
      ),
      this.toggle,
      iconButton(
        "step",
        "Step",
        act(() => clock.step(1)),
      ),
      h("div", { class: "scrubber" }, this.scrubber),
      this.label,
      h("div", { class: "speed" }, h("span", {}, "Speed"), this.speed, this.speedLabel),
    );
    this.progress = h("progress", { max: 1, "aria-label": "Progress of the run" });
    this.runButton = h("button", { onclick: () => this.stopOrContinue() });
    this.status = h("span", { class: "run-status", role: "status" });
    this.runBox = h("div", { class: "run" }, this.status, this.progress, this.runButton);
    this.element = h(
      "div",
      { class: "transport", role: "group", "aria-label": "Playback" },
      this.buttons,
      this.runBox,
    );
  }

  update(run) {
    const { channel, clock } = this.stage;
    this.run = run;
    this.buttons.hidden = !clock.timeline;
    this.runBox.hidden = !channel || !(run?.unfinished || run?.extendable);
    this.element.hidden = this.buttons.hidden && this.runBox.hidden;
    this.scrubber.max = clock.last;
    this.progress.hidden = !run?.unfinished;
    this.progress.value = run?.done ?? 0;
    setText(this.status, run?.status ?? "");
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
    const label = atFrame(timeline?.labels, frame) || `${frame} / ${last}`;
    const name = playing ? "Pause" : "Play";
    if (this.toggle.title !== name) {
      this.toggle.title = this.toggle.ariaLabel = name;
      this.toggle.replaceChildren(icon(name.toLowerCase()));
    }
    if (this.scrubber.valueAsNumber !== frame) this.scrubber.value = frame;
    this.scrubber.style.setProperty("--filled", last ? frame / last : 0);
    this.scrubber.ariaValueText = label;
    this.speed.style.setProperty("--filled", (Math.log2(speed) + 2) / 9);
    setText(this.label, label);
    setText(
      this.speedLabel,
      (this.speed.ariaValueText = `${Number(speed.toPrecision(speed > 99 ? 3 : 2))}×`),
    );
  }
}
