// Texts and numbers at points of the picture.
import { textOf } from "./common/frames.js";

/** @import { Marks } from "../types.js" */
/** @import { Space } from "./common/space.js" */

export const smooth = ["x", "y", "value"];

/** @param {CanvasRenderingContext2D} ctx @param {Marks} marks @param {Space} space */
export function draw(ctx, marks, space) {
  const { align, bold, digits, dx, dy, room, size: wanted } = marks.spec;
  for (let i = 0; i < marks.count; i++) {
    const alpha = marks.opacity[i] * marks.grown[i];
    const text = marks.value ? marks.value[i].toFixed(digits).replace("-", "−") : textOf(marks, i);
    const [x, y] = [space.px(marks.x[i]) + dx * space.zoom, space.py(marks.y[i]) - dy * space.zoom];
    if (!(alpha > 0.01) || !text || text === "NaN" || Number.isNaN(x + y)) continue;
    const size = Math.min(
      wanted * space.zoom,
      room ? (room * Math.abs(space.unitX) * 1.9) / Math.max(1.6, text.length) : Infinity,
    );
    ctx.globalAlpha = alpha;
    if (size > 8) space.write(ctx, text, x, y, { size, colour: space.colour(marks, i), align, bold });
  }
}
