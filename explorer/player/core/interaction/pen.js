// The gesture that adds points along a stroke.
import { snap } from "../../layers/common/arithmetic.js";

/** @import { Picture } from "../panels/picture.js" */
/** @import { Store } from "../store.js" */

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
      ...[x, y].map((value) => this.store.clamped(setting, snap(value, step))),
    ]);
  }
}
