// The playhead. `time` is in frames, and is fractional on the way from one to the next.
import { atFrame } from "../layers/common/frames.js";

/** @import { Timeline } from "../types.js" */

const STEP_SECONDS = 0.45;

export class Clock {
  time = 0;
  speed = 1;
  playing = false;
  /** Whether a run is still adding frames. */
  growing = false;
  /** @type {number | null} The frame that a step, or a pause, is heading for. */
  goal = null;
  /** @type {number | null} The frame to be on, once a run has reached it. */
  awaited = null;
  /** @type {number | null} The frame on which the next timeline is to open, paused. */
  openingFrame = null;
  /** @type {Timeline | null} */
  timeline = null;
  /** @type {string | null} A timeline with another key starts again. */
  key = null;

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

  /**
   * Takes the timeline of a new view. `frame` is the one that its link names.
   * @param {Timeline | null} timeline
   * @param {{opening: boolean, frame: number | null, growing: boolean}} state
   */
  load(timeline, { opening, frame, growing }) {
    const restingAtEnd = this.last > 0 && this.time >= this.last && !this.playing;
    if (opening) {
      this.key = null;
      this.openingFrame = frame;
    }
    this.timeline = timeline;
    this.growing = growing;
    if (timeline && timeline.key !== this.key) this.restart();
    else if (restingAtEnd) this.awaited ??= Infinity;
    else if (this.time > this.last) this.awaited ??= this.time;
    // A run that has made no frame yet may have no timeline either.
    if (timeline || !growing) {
      this.key = timeline?.key;
      this.openingFrame = null;
    }
    if (!timeline && !growing) this.seek(0);
    if (this.goal > this.last) this.goal = null;
    if (this.awaited !== null) this.time = Math.min(this.awaited, this.last);
    if (!growing || this.awaited < this.last) this.awaited = null;
  }

  restart() {
    const { start, autoplay } = this.timeline;
    const toEnd = start < 0 || (autoplay && prefersReducedMotion());
    this.seek(0);
    this.playing = autoplay && this.openingFrame === null && !prefersReducedMotion();
    this.awaited = this.openingFrame ?? (toEnd ? Infinity : start);
  }

  /** @param {number} frame */
  seek(frame) {
    this.time = Math.min(this.last, frame);
    this.playing = false;
    this.goal = null;
    this.awaited = null;
  }

  play() {
    if (!this.timeline) return;
    this.seek(this.time >= this.last && !this.growing ? 0 : this.time);
    this.playing = true;
  }

  playOrPause() {
    if (this.playing) this.pause();
    else this.play();
  }

  replay() {
    this.seek(prefersReducedMotion() ? this.last : 0);
    this.playing = !prefersReducedMotion();
  }

  pause() {
    if (this.playing) this.glide(this.frame);
  }

  /**
   * Returns false if there is no frame that way.
   * @param {number} by
   */
  step(by) {
    const goal = this.frame + by;
    if (goal < 0 || goal > this.last) return false;
    this.glide(goal);
    return true;
  }

  /** @param {number} goal */
  glide(goal) {
    this.seek(Math.min(goal + 1, Math.max(goal - 1, this.time)));
    if (prefersReducedMotion()) this.time = goal;
    else this.goal = goal;
  }

  /** @param {number} seconds */
  tick(seconds) {
    if (this.goal !== null) {
      const reach = (seconds / STEP_SECONDS) * Math.max(1, this.speed);
      const gap = this.goal - this.time;
      if (Math.abs(gap) <= reach) this.seek(this.goal);
      else this.time += Math.sign(gap) * reach;
    } else if (this.playing && this.timeline) this.advance(seconds * this.speed);
  }

  /** @param {number} seconds */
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

export const prefersReducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
