// The Swap handle of timelines/trading.py: a dragged customer trades places with whoever has the one it reaches.
import { clamp } from "./space.js";

export class Swap {
  constructor(picture, store, { layer, index }) {
    Object.assign(this, { picture, store, layer, index });
    this.places = [...picture.space.marks[layer.id].place];
    this.x = this.places[index];
  }

  to(px, py) {
    this.put(this.picture.space.point(px, py).x);
  }

  nudge(right, up) {
    this.put(this.x + right + up);
  }

  drop() {
    this.x = Math.round(this.x);
  }

  put(x) {
    this.x = clamp(x, 1, this.places.length);
    const [from, to] = [this.places[this.index], Math.round(this.x)];
    const { clock } = this.picture.stage;
    clock.seek(clock.last);
    this.store.set(this.layer.drag.setting, this.places.map((place) => (place === from ? to : place === to ? from : place)));
    this.picture.redraw();
    this.said = `is at time ${to}`;
  }

  /** The mark stays under the pointer, without waiting for the server. */
  hold(marks) {
    marks.x = Float64Array.from(marks.x);
    marks.x[this.index] = this.x;
    marks.held = this.index;
  }
}
