// Lines and filled outlines. A NaN breaks a line.

/** @import { Marks } from "../types.js" */
/** @import { Space } from "./common/space.js" */

export const smooth = ["x", "y"];
// Points are not matched one to one with those of a line of another length.
export const whole = true;

/** @param {CanvasRenderingContext2D} ctx @param {Marks} marks @param {Space} space */
export function draw(ctx, marks, space) {
  const { width, dashed, fill } = marks.spec;
  ctx.lineWidth = width * space.zoom;
  if (dashed) ctx.setLineDash([6 * space.zoom, 6 * space.zoom]);
  /** @param {number} i */
  const drawn = (i) => marks.grown[i] > 0.5 && !Number.isNaN(marks.x[i] + marks.y[i]);
  for (let first = 0, i = 0; first < marks.count; first = ++i) {
    if (!drawn(first)) continue;
    ctx.beginPath();
    for (; i < marks.count && drawn(i); i++) ctx.lineTo(space.px(marks.x[i]), space.py(marks.y[i]));
    ctx.strokeStyle = space.colour(marks, first);
    ctx.fillStyle = ctx.strokeStyle;
    ctx.globalAlpha = marks.opacity[first] * fill;
    if (fill) ctx.fill();
    ctx.globalAlpha = marks.opacity[first];
    if (width) ctx.stroke();
  }
}
