// A picture's coordinates, colours and type, as its layers see them.
import { mix } from "./theme.js";

export const FONT = '"Source Sans", "Source Sans 3", system-ui, sans-serif';

export const lerp = (a, b, part) => (Number.isNaN(a) ? b : a + (b - a) * part);
export const clamp = (value, low = 0, high = 1) => Math.min(high, Math.max(low, value));

export class Space {
  /** The marks of each layer, by id, once they are placed. */
  marks = {};

  /** `zoom` is how much larger than on a 1280×720 page things are drawn. */
  constructor({ width, height, zoom, theme }, [x0, x1, y0, y1], equal, [left, bottom]) {
    const edge = 10 * zoom;
    Object.assign(this, { width, height, zoom, theme, inks: theme.named, domain: [x0, y0, x1, y1] });
    [this.left, this.right, this.top, this.bottom] = [
      edge + left,
      width - edge,
      edge,
      height - edge - bottom,
    ];
    [this.unitX, this.unitY] = [
      (this.right - this.left) / (x1 - x0 || 1),
      (this.bottom - this.top) / (y1 - y0 || 1),
    ];
    if (equal) {
      const unit = Math.min(Math.abs(this.unitX), Math.abs(this.unitY));
      [this.unitX, this.unitY] = [unit * Math.sign(this.unitX), unit * Math.sign(this.unitY)];
    }
    this.middle = {
      x: (x0 + x1) / 2,
      y: (y0 + y1) / 2,
      px: (this.left + this.right) / 2,
      py: (this.top + this.bottom) / 2,
    };
  }

  px(x) {
    return this.middle.px + (x - this.middle.x) * this.unitX;
  }

  py(y) {
    return this.middle.py - (y - this.middle.y) * this.unitY;
  }

  /** The data coordinates of a pixel. */
  point(px, py) {
    return {
      x: this.middle.x + (px - this.middle.px) / this.unitX,
      y: this.middle.y - (py - this.middle.py) / this.unitY,
    };
  }

  colour(marks, i) {
    return mix(this.theme.colour(marks.was.colour[i]), this.theme.colour(marks.colour[i]), marks.mix);
  }

  /** Writes at a size in pixels. A `halo` keeps the text legible over lines. */
  write(ctx, text, x, y, { size, colour, align = "center", bold = false, halo = false }) {
    ctx.font = `${bold ? 650 : 450} ${size.toFixed(1)}px ${FONT}`;
    [ctx.textAlign, ctx.textBaseline, ctx.fillStyle] = [align, "alphabetic", colour];
    if (halo) {
      [ctx.strokeStyle, ctx.lineWidth] = [this.inks.paper, size / 4];
      ctx.strokeText(text, x, y + size * 0.33);
    }
    ctx.fillText(text, x, y + size * 0.33);
  }
}

/** A mark's text, from a string, a list by mark, or such a list for each frame. */
export function textOf(marks, i) {
  let { text } = marks.spec;
  if (Array.isArray(text?.[0])) text = text[Math.min(marks.frame, text.length - 1)];
  return Array.isArray(text) ? text[text.length === 1 ? 0 : i] : text;
}
