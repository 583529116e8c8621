// Rectangles, each with an optional text.
import { inkOn, mixColours } from "./common/colours.js";
import { textOf } from "./common/frames.js";

/** @import { Marks } from "../types.js" */
/** @import { Space } from "./common/space.js" */

export const smooth = ["x0", "y0", "x1", "y1", "shade", "outline"];

/** @param {Marks} marks @param {Space} space */
export function place(marks, space) {
  marks.boxes = Array.from({ length: marks.count }, (_, i) => {
    const x0 = space.px(marks.x0[i]);
    const y0 = space.py(marks.y0[i]);
    const x1 = space.px(marks.x1[i]);
    const y1 = space.py(marks.y1[i]);
    return [Math.min(x0, x1), Math.min(y0, y1), Math.abs(x1 - x0), Math.abs(y1 - y0)];
  });
  marks.px = marks.boxes.map(([x, , width]) => x + width / 2);
  marks.py = marks.boxes.map(([, y, , height]) => y + height / 2);
  marks.r = marks.boxes.map(([, , width, height]) => Math.min(width, height) / 2);
}

/** @param {Marks} marks @param {number} px @param {number} py */
export const hit = (marks, px, py) =>
  marks.boxes.findLastIndex(
    ([x, y, width, height]) => px >= x && px <= x + width && py >= y - 2 && py <= y + height + 2,
  );

/** @param {CanvasRenderingContext2D} ctx @param {Marks} marks @param {Space} space */
export function draw(ctx, marks, space) {
  marks.boxes.forEach((box, i) => {
    const alpha = marks.opacity[i] * marks.grown[i];
    if (!(alpha > 0.01) || box.some(Number.isNaN)) return;
    const colour = space.colour(marks, i);
    const fill = mixColours(space.inks.paper, colour, marks.shade[i]);
    ctx.globalAlpha = alpha;
    ctx.fillStyle = fill;
    if (marks.shade[i] > 0) ctx.fillRect(...box);
    if (marks.outline[i] > 0) {
      ctx.strokeStyle = colour;
      ctx.lineWidth = marks.outline[i] * space.zoom;
      ctx.strokeRect(...box);
    }
    const text = textOf(marks, i);
    const size = text && Math.min(marks.spec.size * space.zoom, box[3] * 0.85, (box[2] * 1.8) / text.length);
    if (size > 7.5) space.write(ctx, text, marks.px[i], marks.py[i], { size, colour: inkOn(fill) });
  });
}
