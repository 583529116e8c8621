// A pale band round the dots of each table, along their links.

/** @import { Marks } from "../types.js" */
/** @import { Space } from "./common/space.js" */

/** @type {string[]} */
export const smooth = [];
export const stepped = ["target"];

/** @param {CanvasRenderingContext2D} ctx @param {Marks} marks @param {Space} space */
export function draw(ctx, marks, space) {
  const dots = space.marks[marks.spec.on];
  const { colour, target } = marks.mix < 0.5 ? marks.was : marks;
  const tables = new Map();
  for (let i = 0; i < marks.count; i++) {
    if (marks.grown[i] < 0.5 || marks.opacity[i] < 0.01) continue;
    if (!tables.has(colour[i])) tables.set(colour[i], []);
    tables.get(colour[i]).push(i);
  }
  // One stroke a table, so that its bands do not darken where they overlap.
  for (const [shade, members] of tables) {
    ctx.beginPath();
    for (const i of members) {
      const j = target[i] < 0 ? i : target[i];
      ctx.moveTo(dots.px[i], dots.py[i]);
      ctx.lineTo(dots.px[j] + 0.01, dots.py[j]);
    }
    ctx.globalAlpha = 0.16 * marks.opacity[members[0]];
    ctx.strokeStyle = space.theme.colour(shade);
    ctx.lineWidth = 2 * (dots.r[members[0]] + marks.spec.margin * space.zoom);
    ctx.stroke();
  }
}
