// Dots, in a shape and a colour for each table.
import { lerp } from "./common/arithmetic.js";
import { inkOn, mixColours } from "./common/colours.js";
import { textOf } from "./common/frames.js";

/** @import { Marks } from "../types.js" */
/** @import { Space } from "./common/space.js" */

export const smooth = ["x", "y", "radius", "fit", "ring", "hollow", "enter_x", "enter_y"];

// Corners, turn, and the reach that gives about a circle's area. No corners is a circle.
const SHAPES = [[0], [4, 0.125, 1.24], [4, 0, 1.24], [6, 0.25, 1.09], [5, 0, 1.13]].map(
  ([corners, turn, reach]) =>
    Array.from({ length: corners }, (_, k) => {
      const angle = 2 * Math.PI * (turn + k / corners);
      return [reach * Math.sin(angle), -reach * Math.cos(angle)];
    }),
);

/** @param {number} colour */
export const shapeOf = (colour) => SHAPES[colour < 0 ? 0 : colour % SHAPES.length];

/** @param {Marks} marks @param {Space} space */
export function place(marks, space) {
  const { count, grown } = marks;
  marks.px = new Float64Array(count);
  marks.py = new Float64Array(count);
  marks.r = new Float64Array(count);
  for (let i = 0; i < count; i++) {
    const entering = marks.born && grown[i] < 1;
    marks.px[i] = space.px(entering ? lerp(marks.enter_x?.[i] ?? NaN, marks.x[i], grown[i]) : marks.x[i]);
    marks.py[i] = space.py(entering ? lerp(marks.enter_y?.[i] ?? NaN, marks.y[i], grown[i]) : marks.y[i]);
    const cap = marks.fit ? marks.fit[i] * Math.abs(space.unitX) : Infinity;
    marks.r[i] = Math.max(1.1, Math.min(marks.radius[i] * space.zoom, cap));
  }
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {number[][]} corners
 * @param {number} x
 * @param {number} y
 * @param {number} r
 */
export function traceShape(ctx, corners, x, y, r) {
  ctx.beginPath();
  if (!corners.length) return ctx.arc(x, y, r, 0, 2 * Math.PI);
  for (const [dx, dy] of corners) ctx.lineTo(x + dx * r, y + dy * r);
  ctx.closePath();
}

/** @param {CanvasRenderingContext2D} ctx @param {Marks} marks @param {Space} space */
export function draw(ctx, marks, space) {
  // Ringed dots go over the others, and the dot that was dragged last goes over them all.
  const ringed = [];
  for (let i = 0; i < marks.count; i++) {
    if (i === marks.onTop) continue;
    if (marks.ring[i] > 0.01) ringed.push(i);
    else drawDot(ctx, marks, i, space);
  }
  for (const i of ringed) drawDot(ctx, marks, i, space);
  if (marks.onTop !== undefined) drawDot(ctx, marks, marks.onTop, space);
}

/** @param {CanvasRenderingContext2D} ctx @param {Marks} marks @param {number} i @param {Space} space */
function drawDot(ctx, marks, i, space) {
  const alpha = marks.opacity[i] * Math.min(1, marks.grown[i] * 3);
  if (!(alpha > 0.01) || Number.isNaN(marks.px[i] + marks.py[i])) return;
  ctx.globalAlpha = alpha;
  const x = marks.px[i];
  const y = marks.py[i];
  const r = marks.r[i];
  const hollow = marks.hollow[i];
  const colour = space.colour(marks, i);
  const fill = hollow > 0 ? mixColours(colour, space.inks.paper, hollow * 0.85) : colour;
  const nearerFrame = marks.mix < 0.5 ? marks.was : marks;
  const corners = shapeOf(marks.spec.shaped ? nearerFrame.colour[i] : -1);
  ctx.fillStyle = fill;
  // A shape this small cannot be made out, and a square is by far the quickest to fill.
  if (r < 2) ctx.fillRect(x - r * 0.9, y - r * 0.9, r * 1.8, r * 1.8);
  else {
    traceShape(ctx, corners, x, y, r);
    ctx.fill();
    if (hollow > 0 || r > 5) {
      ctx.strokeStyle = hollow > 0 ? colour : space.inks.paper;
      ctx.lineWidth = Math.min(r / 4, 1.6 * space.zoom);
      ctx.stroke();
    }
  }
  const text = r > 6.5 && textOf(marks, i);
  const size = text && Math.min(r * 1.12, (r * 3.1) / text.length);
  if (size > 7) space.write(ctx, text, x, y, { size, colour: inkOn(fill), bold: true });
  if (marks.ring[i] > 0.01) {
    ctx.globalAlpha *= marks.ring[i];
    ctx.strokeStyle = space.inks.ink;
    ctx.lineWidth = 2 * space.zoom;
    traceShape(ctx, corners, x, y, r + 3.5 * space.zoom);
    ctx.stroke();
  }
}
