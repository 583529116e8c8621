// @ts-check
// Pointer and keyboard on a picture: which mark is meant, and which gesture it starts.
import { h, setText } from "./dom.js";
import { distanceToDot, GESTURES, nearest, Pen, visible } from "./gestures.js";
import { LAYERS } from "./layers/index.js";
import { atFrame } from "./payload.js";
import { clamp } from "./space.js";

/** @import { AnyGesture } from "./gestures.js" */
/** @import { Picture } from "./picture.js" */
/** @import { Space } from "./space.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Mark, Marks } from "./types.js" */

/** @type {Record<string, [right: number, up: number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const HELP = "Arrow keys choose, Enter picks up and puts down";

export class Hands {
  tip = h("div", { class: "tip", role: "status" });
  /** @type {Mark | null} The mark under the pointer, or the one that the keyboard has reached. */
  current = null;
  /** @type {AnyGesture | null} */
  gesture = null;
  /** @type {AnyGesture | null} A finished gesture, which holds its mark until the server replies. */
  settling = null;
  /** @type {{px: number, py: number, moved: boolean} | null} Where the pointer went down. */
  pressed = null;
  /** @type {[px: number, py: number] | null} The ring with which the keyboard adds points. */
  cursor = null;
  tabbed = false;

  /** @param {Picture} picture @param {Stage} stage */
  constructor(picture, stage) {
    this.picture = picture;
    this.stage = stage;
    /** @param {string} type @param {(event: any) => void} action */
    const on = (type, action) =>
      picture.canvas.addEventListener(type, (event) => picture.space && action.call(this, event), {
        passive: false,
      });
    on("pointerdown", this.press);
    on("pointermove", this.move);
    on("pointerup", this.release);
    on("pointercancel", this.leave);
    on("pointerleave", () => this.gesture || this.leave());
    on("touchstart", (event) => this.gesture && event.preventDefault());
    on("keydown", this.key);
    on("focus", this.focus);
    on("blur", this.leave);
    picture.element.append(this.tip);
  }

  get layers() {
    return this.stage.channel ? this.picture.spec.layers.filter((layer) => layer.click || layer.drag) : [];
  }

  update() {
    const { canvas, spec } = this.picture;
    const live = this.layers.length || (spec.draw && this.stage.channel);
    canvas.role = live ? "application" : "img";
    canvas.ariaLabel =
      [atFrame(spec.title, 0), atFrame(spec.hint, 0), live && HELP].filter(Boolean).join(". ") || "Picture";
    if (live) canvas.tabIndex = 0;
    else canvas.removeAttribute("tabindex");
    const layer = spec.layers.find(({ id }) => id === this.current?.layer.id);
    this.current = layer ? { ...this.current, layer } : null;
    if (this.stage.channel?.idle) this.settling = null;
  }

  /** @param {Mark} mark */
  usable({ layer, index }) {
    const marks = this.picture.space.marks[layer.id];
    return (
      visible(marks, index) &&
      !(layer.drag?.kind === "adjust" && !Number.isFinite(layer.drag.values[index] ?? NaN))
    );
  }

  /**
   * What is at a pixel. An arrow ends just short of a dot, so between the two the nearer one is meant.
   * @param {number} px
   * @param {number} py
   */
  find(px, py) {
    const mark = this.findMark(px, py);
    if (!mark) return this.findArrow(px, py, Infinity);
    const marks = this.picture.space.marks[mark.layer.id];
    return (marks.r && this.findArrow(px, py, distanceToDot(marks, mark.index, px, py))) ?? mark;
  }

  /** @param {number} px @param {number} py */
  findMark(px, py) {
    const { spec, space } = this.picture;
    const named = spec.layers.filter((layer) => layer.names && !this.layers.includes(layer));
    for (const layer of [...named, ...this.layers].reverse()) {
      const marks = space.marks[layer.id];
      const { hit } = LAYERS[layer.kind];
      const index = hit ? hit(marks, px, py) : marks.px ? nearest(marks, px, py, 6) : -1;
      if (index >= 0 && this.usable({ layer, index })) return { layer, index };
    }
    return null;
  }

  /**
   * An arrow stands for the customer it leaves.
   * @param {number} px
   * @param {number} py
   * @param {number} reach
   */
  findArrow(px, py, reach) {
    const { spec, space } = this.picture;
    for (const arrows of spec.layers.filter(({ kind, source }) => kind === "arrows" && source == null)) {
      const layer = this.layers.find(({ id, drag }) => id === arrows.on && drag?.kind === "relink");
      const index = layer ? LAYERS.arrows.hit(space.marks[arrows.id], px, py, reach) : -1;
      if (index >= 0) return { layer, index };
    }
    return null;
  }

  /** @param {PointerEvent} event */
  press({ offsetX: px, offsetY: py, pointerId, button }) {
    if (button || !this.stage.channel) return;
    this.tabbed = false;
    this.cursor = null;
    this.current = this.find(px, py);
    this.pressed = { px, py, moved: false };
    this.picture.canvas.setPointerCapture(pointerId);
    if (this.current?.layer.drag) this.grab();
    else if (!this.current?.layer.click && this.picture.spec.draw) {
      this.gesture = new Pen(this.picture, this.stage.store);
      this.gesture.to(px, py);
    }
  }

  grab() {
    const { drag } = this.current.layer;
    if (drag.kind === "relink") this.stage.clock.pause();
    this.gesture = new GESTURES[drag.kind](this.picture, this.stage.store, this.current);
    this.picture.redraw();
  }

  /** @param {PointerEvent} event */
  move({ offsetX: px, offsetY: py }) {
    if (this.pressed) {
      this.pressed.moved ||= Math.hypot(px - this.pressed.px, py - this.pressed.py) > 4;
      if (this.pressed.moved) this.gesture?.to(px, py, this.pressed);
      return this.say("");
    }
    const found = this.find(px, py);
    const { drag, click } = (this.stage.channel && found?.layer) || {};
    this.picture.canvas.style.cursor = drag
      ? "grab"
      : click
        ? "pointer"
        : this.picture.spec.draw
          ? "crosshair"
          : "";
    if (this.gesture || (found?.index === this.current?.index && found?.layer === this.current?.layer))
      return;
    this.current = found;
    this.say(found ? this.tooltip(found) : "");
  }

  /**
   * Nothing, if the mark already shows its name.
   * @param {Mark} mark
   */
  tooltip({ layer, index }) {
    const shown =
      layer.text?.[index] === layer.names?.[index] && this.picture.space.marks[layer.id].r?.[index] > 6.5;
    return shown ? "" : layer.names?.[index];
  }

  release() {
    if (!this.pressed) return;
    if (this.pressed.moved) this.gesture?.drop?.();
    else if (this.current?.layer.click) this.pick();
    else this.gesture?.tap?.();
    this.letGo();
  }

  letGo() {
    this.settling = this.stage.channel?.idle ? null : (this.gesture ?? this.settling);
    this.gesture = this.pressed = null;
    this.picture.redraw();
  }

  leave() {
    this.letGo();
    this.current = this.cursor = null;
    this.say("");
  }

  pick() {
    const { layer, index } = this.current;
    this.stage.store.set(layer.click.setting, layer.click.values?.[index] ?? index);
  }

  focus() {
    this.tabbed = !this.pressed;
    if (this.tabbed) this.choose(0, HELP);
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const way = ARROWS[event.key];
    // After a click the keys still drive the animation; Tab brings them to the picture.
    if (!this.tabbed || !(way || ["Enter", "Escape"].includes(event.key))) return;
    event.preventDefault();
    if (this.cursor) this.aim(way, event.key === "Enter");
    else if (!this.current) this.choose(0, HELP);
    else if (way && this.gesture) {
      this.gesture.nudge(...way);
      this.say(`${this.name} ${this.gesture.said}`);
    } else if (way) this.choose(way[0] - way[1]);
    else if (event.key === "Enter" && !this.gesture) this.enter();
    else {
      this.letGo();
      this.say(this.name);
    }
  }

  get name() {
    return this.current.layer.names?.[this.current.index] ?? `Item ${this.current.index + 1}`;
  }

  enter() {
    if (this.current.layer.click) this.pick();
    if (this.current.layer.drag) this.grab();
    this.say(this.gesture ? `${this.name}: arrow keys change it, Enter puts it down` : `${this.name} chosen`);
  }

  /** @param {number} by @param {string} [help] */
  choose(by, help) {
    const { space, spec } = this.picture;
    if (spec.draw) {
      this.cursor = [space.middle.px, space.middle.py];
      return this.say("Arrow keys move the ring, Enter adds a point");
    }
    const all = this.layers.flatMap((layer) =>
      Array.from({ length: space.marks[layer.id].count }, (_, index) => ({ layer, index })),
    );
    const stops = all.filter((stop) => this.usable(stop));
    const at = stops.findIndex(
      ({ layer, index }) => layer === this.current?.layer && index === this.current.index,
    );
    this.current = stops.at((Math.max(0, at) + by) % stops.length) ?? null;
    if (this.current) this.say(help ? `${this.name}. ${help}` : this.name);
  }

  /** @param {number[] | undefined} way @param {boolean} add */
  aim(way, add) {
    const { left, right, top, bottom } = this.picture.space;
    if (way)
      this.cursor = [
        clamp(this.cursor[0] + 14 * way[0], left, right),
        clamp(this.cursor[1] - 14 * way[1], top, bottom),
      ];
    if (add) new Pen(this.picture, this.stage.store).to(...this.cursor);
    this.picture.redraw();
  }

  /** @param {string} text */
  say(text) {
    setText(this.tip, text ?? "");
    this.picture.redraw();
  }

  /** @param {Marks} marks */
  hold(marks) {
    const gesture = this.gesture ?? this.settling;
    if (gesture?.layer?.id === marks.spec.id) gesture.hold?.(marks);
  }

  /** @param {CanvasRenderingContext2D} ctx @param {Space} space */
  draw(ctx, space) {
    this.gesture?.draw?.(ctx, space);
    const marks = space.marks[this.current?.layer.id];
    const i = this.current?.index;
    const [x, y, r] = this.cursor ? [...this.cursor, 3] : [marks?.px?.[i], marks?.py?.[i], marks?.r?.[i]];
    if (x === undefined) return;
    [ctx.strokeStyle, ctx.lineWidth] = [space.inks.accent, 2.5];
    ctx.beginPath();
    if (marks?.boxes) ctx.rect(...marks.boxes[i]);
    else ctx.arc(x, y, r * 1.3 + 3, 0, 2 * Math.PI);
    ctx.stroke();
  }
}
