// What the user is doing to a picture: which mark is meant, and which gesture has hold of it.
// pointer.js and keyboard.js drive it.
import { atFrame } from "../../layers/common/frames.js";
import { html, setText } from "../dom.js";
import { GESTURES } from "./gestures.js";
import { isVisible } from "./hit-test.js";
import { Keyboard, KEYBOARD_HELP } from "./keyboard.js";
import { Pointer } from "./pointer.js";

/** @import { Space } from "../../layers/common/space.js" */
/** @import { Mark, Marks } from "../../types.js" */
/** @import { Picture } from "../panels/picture.js" */
/** @import { Stage } from "../stage.js" */
/** @import { AnyGesture } from "./gestures.js" */

export class Interaction {
  tip = html("div", { class: "tip", role: "status" });
  /** @type {Mark | null} The mark under the pointer, or the one that the keyboard has reached. */
  current = null;
  /** @type {AnyGesture | null} */
  gesture = null;
  /** @type {AnyGesture | null} A finished gesture, which holds its mark until the server replies. */
  finishedGesture = null;
  /** @type {Mark | null} It stays above the others of its layer, so that it is not lost when dropped on one. */
  lastGrabbed = null;
  /** @type {{px: number, py: number, moved: boolean} | null} Where the pointer went down. */
  pressed = null;
  /** @type {[px: number, py: number] | null} The ring with which the keyboard adds points. */
  cursor = null;
  /** After a click the keys still drive the animation. Only Tab brings them to the picture. */
  tabbedTo = false;

  /** @param {Picture} picture @param {Stage} stage */
  constructor(picture, stage) {
    this.picture = picture;
    this.stage = stage;
    const pointer = new Pointer(this);
    const keyboard = new Keyboard(this);
    this.listen("pointerdown", (event) => pointer.press(event));
    this.listen("pointermove", (event) => pointer.move(event));
    this.listen("pointerup", () => pointer.release());
    this.listen("pointercancel", () => this.leave());
    this.listen("pointerleave", () => {
      if (!this.gesture) this.leave();
    });
    this.listen("touchstart", (event) => {
      // A finger that drags a mark must not scroll the page.
      if (this.gesture) event.preventDefault();
    });
    this.listen("keydown", (event) => keyboard.press(event));
    this.listen("focus", () => keyboard.focus());
    this.listen("blur", () => this.leave());
    picture.element.append(this.tip);
  }

  /**
   * Events count only once the picture has been drawn.
   * @template {keyof HTMLElementEventMap} Type
   * @param {Type} type
   * @param {(event: HTMLElementEventMap[Type]) => void} action
   */
  listen(type, action) {
    const { picture } = this;
    picture.canvas.addEventListener(type, (event) => picture.space && action(event), { passive: false });
  }

  /** The layers that can be clicked or dragged. With no server there are none. */
  get liveLayers() {
    return this.stage.channel ? this.picture.spec.layers.filter((layer) => layer.click || layer.drag) : [];
  }

  /** Follows the picture to a new view. */
  update() {
    const { canvas, spec } = this.picture;
    const live = this.liveLayers.length || (spec.draw && this.stage.channel);
    const sentences = [atFrame(spec.title, 0), atFrame(spec.hint, 0), live && KEYBOARD_HELP];
    canvas.role = live ? "application" : "img";
    canvas.ariaLabel = sentences.filter(Boolean).join(". ") || "Picture";
    if (live) canvas.tabIndex = 0;
    else canvas.removeAttribute("tabindex");
    const layer = spec.layers.find(({ id }) => id === this.current?.layer.id);
    this.current = layer ? { ...this.current, layer } : null;
    if (this.stage.channel?.idle) this.finishedGesture = null;
  }

  /** @param {Mark} mark */
  isUsable({ layer, index }) {
    const lacksValue = layer.drag?.kind === "adjust" && !Number.isFinite(layer.drag.values[index] ?? NaN);
    return isVisible(this.picture.space.marks[layer.id], index) && !lacksValue;
  }

  /** @param {Mark | null} mark */
  isCurrent(mark) {
    return mark?.layer === this.current?.layer && mark?.index === this.current?.index;
  }

  /** Clicks the current mark. */
  click() {
    const { layer, index } = this.current;
    this.stage.store.set(layer.click.setting, layer.click.values?.[index] ?? index);
  }

  /** Starts to drag the current mark. */
  grab() {
    const { drag } = this.current.layer;
    this.lastGrabbed = this.current;
    if (drag.kind === "relink") this.stage.clock.pause();
    this.gesture = new GESTURES[drag.kind](this.picture, this.stage.store, this.current);
    this.picture.redraw();
  }

  letGo() {
    this.finishedGesture = this.stage.channel?.idle ? null : (this.gesture ?? this.finishedGesture);
    this.gesture = null;
    this.pressed = null;
    this.picture.redraw();
  }

  leave() {
    this.letGo();
    this.current = null;
    this.cursor = null;
    this.showTip("");
  }

  /** @param {string} text */
  showTip(text) {
    setText(this.tip, text ?? "");
    this.picture.redraw();
  }

  /**
   * Lets a gesture move its mark before the server has answered, and keeps that mark on top.
   * @param {Marks} marks
   */
  hold(marks) {
    const gesture = this.gesture ?? this.finishedGesture;
    if (gesture?.layer?.id === marks.spec.id) gesture.hold?.(marks);
    const { layer, index } = this.lastGrabbed ?? {};
    if (layer?.id === marks.spec.id && index < marks.count) marks.onTop = index;
  }

  /**
   * Draws the gesture, and an outline round the current mark or the cursor.
   * @param {CanvasRenderingContext2D} ctx
   * @param {Space} space
   */
  draw(ctx, space) {
    this.gesture?.draw?.(ctx, space);
    const marks = space.marks[this.current?.layer.id];
    const i = this.current?.index;
    const [x, y, r] = this.cursor ? [...this.cursor, 3] : [marks?.px?.[i], marks?.py?.[i], marks?.r?.[i]];
    if (x === undefined) return;
    ctx.strokeStyle = space.inks.accent;
    ctx.lineWidth = 2.5;
    ctx.beginPath();
    if (marks?.boxes) ctx.rect(...marks.boxes[i]);
    else ctx.arc(x, y, r * 1.3 + 3, 0, 2 * Math.PI);
    ctx.stroke();
  }
}
