// The playhead. `time` is in frames, and is fractional on the way from one to the next.
import { atFrame } from "./payload.js";

const STEP_SECONDS = 0.45;

export class Clock {
  time = 0;
  speed = 1;
  playing = false;
  goal = null; // Where a step, or a pause, is heading.
  awaited = null; // The frame to be on, once a run has reached it.
  cue = null; // The frame on which the next timeline is to open, paused.
  timeline = null;

  get last() {
    return (this.timeline?.frames ?? 1) - 1;
  }

  /** The frame whose words are shown: the one being approached. */
  get frame() {
    return Math.min(this.last, this.goal ?? Math.ceil(this.time - 1e-9));
  }

  get moving() {
    return this.goal !== null || (this.playing && (this.time < this.last || Boolean(this.timeline?.loop)));
  }

  load(timeline, { opening, frame, growing }) {
    const restingAtEnd = this.last > 0 && this.time >= this.last && !this.playing;
    if (opening) [this.key, this.cue] = [null, frame];
    Object.assign(this, { timeline, growing });
    if (timeline && timeline.key !== this.key) this.restart();
    else if (restingAtEnd) this.awaited ??= Infinity;
    else if (this.time > this.last) this.awaited ??= this.time;
    // A run that has made no frame yet may have no timeline either.
    if (timeline || !growing) [this.key, this.cue] = [timeline?.key, null];
    if (!timeline && !growing) this.seek(0);
    if (this.goal > this.last) this.goal = null;
    if (this.awaited !== null) this.time = Math.min(this.awaited, this.last);
    if (!growing || this.awaited < this.last) this.awaited = null;
  }

  restart() {
    const { start, autoplay } = this.timeline;
    const toEnd = start < 0 || (autoplay && prefersStillness());
    this.seek(0);
    this.playing = autoplay && this.cue === null && !prefersStillness();
    this.awaited = this.cue ?? (toEnd ? Infinity : start);
  }

  seek(frame) {
    Object.assign(this, { time: Math.min(this.last, frame), playing: false, goal: null, awaited: null });
  }

  play() {
    if (!this.timeline) return;
    this.seek(this.time >= this.last && !this.growing ? 0 : this.time);
    this.playing = true;
  }

  replay() {
    this.seek(prefersStillness() ? this.last : 0);
    this.playing = !prefersStillness();
  }

  pause() {
    if (this.playing) this.glide(this.frame);
  }

  /** Returns false if there is no frame that way. */
  step(by) {
    const goal = this.frame + by;
    if (goal < 0 || goal > this.last) return false;
    this.glide(goal);
    return true;
  }

  glide(goal) {
    this.seek(Math.min(goal + 1, Math.max(goal - 1, this.time)));
    if (prefersStillness()) this.time = goal;
    else this.goal = goal;
  }

  tick(seconds) {
    if (this.goal !== null) {
      const reach = (seconds / STEP_SECONDS) * Math.max(1, this.speed);
      const gap = this.goal - this.time;
      if (Math.abs(gap) <= reach) this.seek(this.goal);
      else this.time += Math.sign(gap) * reach;
    } else if (this.playing && this.timeline) this.advance(seconds * this.speed);
  }

  advance(seconds) {
    if (this.time >= this.last && this.timeline.loop) this.time = 0;
    while (seconds > 0 && this.time < this.last) {
      const next = Math.floor(this.time) + 1;
      const duration = atFrame(this.timeline.seconds, next);
      const needed = (next - this.time) * duration;
      this.time = needed <= seconds ? next : this.time + seconds / duration;
      seconds -= needed;
    }
    if (this.time >= this.last && !this.growing && !this.timeline.loop) this.playing = false;
  }
}

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
