// @ts-check
// The handles of handles.py. A gesture follows the pointer with to(), or the arrow keys with nudge().
import { drawArrow } from "./layers/arrows.js";
import { clamp } from "./space.js";
import { snap } from "./store.js";
import { Swap } from "./swap.js";

/** @import { Picture } from "./picture.js" */
/** @import { Space } from "./space.js" */
/** @import { Store } from "./store.js" */
/** @import { Layer, Mark, Marks } from "./types.js" */

const PIXELS_A_STEP = 6;

/**
 * How far a pixel is from the rim of dot i. It is negative inside.
 * @param {Marks} marks
 * @param {number} i
 * @param {number} px
 * @param {number} py
 */
export const distanceToDot = (marks, i, px, py) =>
  Math.hypot(marks.px[i] - px, marks.py[i] - py) - marks.r[i];

/** @param {Marks} marks @param {number} px @param {number} py @param {number} reach */
export function nearest(marks, px, py, reach) {
  let found = -1;
  for (let i = 0; i < marks.count; i++) {
    const distance = distanceToDot(marks, i, px, py);
    if (distance < reach && visible(marks, i)) [found, reach] = [i, distance];
  }
  return found;
}

/** @param {Marks} marks @param {number} i */
export const visible = (marks, i) => marks.opacity[i] * marks.grown[i] > 0.05;

class Gesture {
  /** @param {Picture} picture @param {Store} store @param {Mark} mark */
  constructor(picture, store, { layer, index }) {
    this.picture = picture;
    this.store = store;
    this.layer = layer;
    this.index = index;
    this.handle = layer.drag;
    this.name = layer.drag.setting;
  }

  get marks() {
    return this.picture.space.marks[this.layer.id];
  }
}

class Move extends Gesture {
  at = { x: this.marks.x[this.index], y: this.marks.y[this.index] };

  /** @param {number} px @param {number} py */
  to(px, py) {
    const { space } = this.picture;
    this.put(space.point(clamp(px, space.left, space.right), clamp(py, space.top, space.bottom)));
  }

  /** @param {number} right @param {number} up */
  nudge(right, up) {
    const { space } = this.picture;
    /** @param {number} unit */
    const stride = (unit) =>
      Math.max(this.handle.step, snap(8 / Math.abs(unit), this.handle.step)) * Math.sign(unit);
    this.put({ x: this.at.x + right * stride(space.unitX), y: this.at.y + up * stride(space.unitY) });
  }

  /** @param {{x: number, y: number}} point */
  put(point) {
    const axes = [...this.handle.axes];
    for (const axis of axes)
      this.at[axis] = this.store.within(this.name, snap(point[axis], this.handle.step));
    this.store.setItem(
      this.name,
      this.index,
      axes.map((axis) => this.at[axis]),
    );
    this.said = `at ${axes.map((axis) => this.at[axis]).join(", ")}`;
  }

  /**
   * The mark stays under the pointer, without waiting for the server.
   * @param {Marks} marks
   */
  hold(marks) {
    for (const axis of this.handle.axes) {
      marks[axis] = Float64Array.from(marks[axis]);
      marks[axis][this.index] = this.at[axis];
    }
  }
}

class Relink extends Gesture {
  /** @type {number[] | null} */
  pointer = null;
  target = this.handle.links[this.index];

  /** @param {number} j */
  allows(j) {
    return (
      j >= 0 && j < this.marks.count && visible(this.marks, j) && !(this.handle.earlier && j > this.index)
    );
  }

  /** @param {number} px @param {number} py */
  to(px, py) {
    const found = nearest(this.marks, px, py, 22);
    this.pointer = [px, py];
    this.target = this.allows(found) ? found : null;
  }

  /** @param {number} right @param {number} up */
  nudge(right, up) {
    if (this.allows(this.target + right + up)) this.target += right + up;
    this.said = `links to ${this.layer.names?.[this.target] ?? this.target + 1}`;
    this.drop();
  }

  drop() {
    if (this.target !== null) this.store.setItem(this.name, this.index, [this.target]);
    this.pointer = null;
  }

  /** @param {CanvasRenderingContext2D} ctx @param {Space} space */
  draw(ctx, space) {
    const { marks, index, target } = this;
    ctx.strokeStyle = ctx.fillStyle = space.inks.accent;
    for (let j = 0; j < marks.count && marks.count <= 100; j++) {
      ctx.lineWidth = j === target ? 3.5 : 1;
      ctx.beginPath();
      if (this.allows(j)) ctx.arc(marks.px[j], marks.py[j], marks.r[j] * 1.3 + 3, 0, 2 * Math.PI);
      ctx.stroke();
    }
    if (!this.pointer || target === index) return;
    const [x0, y0] = [marks.px[index], marks.py[index] - marks.r[index]];
    const [x1, y1] = target === null ? this.pointer : [marks.px[target], marks.py[target] - marks.r[target]];
    const top = Math.min(y0, y1) - Math.min(90, Math.abs(x1 - x0) * 0.4);
    drawArrow(ctx, [x0, y0, x0, top, x1, top, x1, y1], 3 * space.zoom, 14 * space.zoom);
  }
}

class Adjust extends Gesture {
  start = this.handle.values[this.index];
  value = this.start;

  /** @param {number} px @param {number} py @param {{px: number, py: number}} from */
  to(px, py, from) {
    this.put(this.start + ((from.py - py + px - from.px) / PIXELS_A_STEP) * this.handle.step);
  }

  /** @param {number} right @param {number} up */
  nudge(right, up) {
    this.put(this.value + (right + up) * this.handle.step);
  }

  tap() {
    this.put(this.start ? 0 : this.handle.on);
  }

  /** @param {number} value */
  put(value) {
    this.value = this.store.within(this.name, snap(value, this.handle.step));
    this.store.setItem(this.name, this.index, [this.value]);
    this.said = `is ${this.value}`;
  }
}

/**
 * @typedef {object} AnyGesture
 * @property {(px: number, py: number, from?: {px: number, py: number}) => void} to
 * @property {(right: number, up: number) => void} [nudge]
 * @property {() => void} [tap]
 * @property {() => void} [drop]
 * @property {(marks: Marks) => void} [hold]
 * @property {(ctx: CanvasRenderingContext2D, space: Space) => void} [draw]
 * @property {Layer} [layer]
 * @property {string} [said] What the last nudge did, for a screen reader.
 */

/** @type {Record<string, new (picture: Picture, store: Store, mark: Mark) => AnyGesture>} */
export const GESTURES = { move: Move, relink: Relink, adjust: Adjust, swap: Swap };

/** Adds points along a stroke. */
export class Pen {
  /** @type {number[] | null} The pixel of the last point. */
  last = null;

  /** @param {Picture} picture @param {Store} store */
  constructor(picture, store) {
    this.picture = picture;
    this.store = store;
  }

  /** @param {number} px @param {number} py */
  to(px, py) {
    if (this.last && Math.hypot(px - this.last[0], py - this.last[1]) < 20) return;
    this.last = [px, py];
    const { setting, step } = this.picture.spec.draw;
    const { x, y } = this.picture.space.point(px, py);
    const points = this.store.get(setting);
    if (points.length / 2 >= this.store.specs[setting].most) return;
    this.store.set(setting, [
      ...points,
      ...[x, y].map((value) => this.store.within(setting, snap(value, step))),
    ]);
  }
}
