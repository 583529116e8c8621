// Words set as a paragraph, with arrows between them.
import { mixColours } from "./common/colours.js";
import { drawArrow } from "./common/curves.js";
import { FONT } from "./common/space.js";

/** @import { Marks } from "../types.js" */
/** @import { Space } from "./common/space.js" */

export { hit } from "./rects.js";
export const smooth = ["strength", "ring"];
export const stepped = ["target"];

// In units of the type's size.
const PADDING = 0.28;
const GAP = 0.14;
const HEIGHT = 1.25;
const LEAST_LINE = 1.95;

const widths = new WeakMap();

/** @param {string[]} words */
function measure(words) {
  const ctx = document.createElement("canvas").getContext("2d");
  ctx.font = `450 100px ${FONT}`;
  return words.map((word) => ctx.measureText(word).width / 100 + 2 * PADDING);
}

/**
 * Each word's left edge and line, when a line is `length` long.
 * @param {number[]} lengths
 * @param {number} length
 */
function wrap(lengths, length) {
  let x = 0;
  let line = 0;
  return lengths.map((width) => {
    if (x && x + width > length) {
      x = 0;
      line = line + 1;
    }
    x += width + GAP;
    return [x - width - GAP, line];
  });
}

/**
 * Sets the words in the largest type that fits.
 * @param {Marks} marks
 * @param {Space} space
 */
export function place(marks, space) {
  if (!widths.has(marks.spec)) widths.set(marks.spec, measure(marks.spec.text));
  const lengths = widths.get(marks.spec);
  const across = space.right - space.left;
  const down = space.bottom - space.top + 6;
  let size = 23 * space.zoom;
  let spots;
  do {
    size *= 0.97;
    spots = wrap(lengths, across / size);
  } while (size > 6 && (spots.at(-1)[1] + 1) * LEAST_LINE * size > down);
  const leading = Math.min(down / (spots.at(-1)[1] + 1), 2.6 * size);
  marks.size = size;
  marks.boxes = spots.map(([x, line], i) => [
    space.left + x * size,
    space.top + (line + 1) * leading - HEIGHT * size - 4,
    lengths[i] * size,
    HEIGHT * size,
  ]);
  marks.px = marks.boxes.map(([x, , width]) => x + width / 2);
  marks.py = marks.boxes.map(([, y, , height]) => y + height / 2);
  marks.r = marks.boxes.map(([, , , height]) => height / 2);
}

/**
 * From the top of word i: an arch along its own line, or up to the foot of a word on an earlier one.
 * @param {Marks} marks
 * @param {number} i
 * @param {number} j
 */
function curve({ px, py, r, size }, i, j) {
  const top = py[i] - r[i];
  const rise = 0.95 * size;
  if (py[i] === py[j])
    return [px[i], top, px[i] - rise / 2, top - rise, px[j] + rise, top - rise, px[j] + size / 4, top];
  return [px[i], top, px[i], top - rise, px[j], py[j] + r[j] + rise * 1.2, px[j], py[j] + r[j]];
}

/** @param {CanvasRenderingContext2D} ctx @param {Marks} marks @param {Space} space */
export function draw(ctx, marks, space) {
  const { inks, zoom } = space;
  for (let i = 0; i < marks.count; i++) {
    if (marks.target[i] < 0 || marks.strength[i] < 1e-4) continue;
    ctx.globalAlpha = Math.min(1, 0.25 + marks.strength[i] * 2);
    ctx.strokeStyle = space.colour(marks, i);
    ctx.fillStyle = ctx.strokeStyle;
    drawArrow(ctx, curve(marks, i, marks.target[i]), (1 + 2.6 * marks.strength[i]) * zoom, 0.5 * marks.size);
  }
  ctx.globalAlpha = 1;
  marks.boxes.forEach((box, i) => {
    const repeated = marks.colour[i] >= 0;
    ctx.fillStyle = mixColours(inks.paper, space.colour(marks, i), 0.3);
    if (repeated) ctx.fillRect(...box);
    const style = { size: marks.size, colour: repeated ? inks.ink : inks.muted, halo: !repeated };
    space.write(ctx, marks.spec.text[i], marks.px[i], marks.py[i], style);
    ctx.strokeStyle = inks.ink;
    ctx.lineWidth = 2.2 * zoom;
    if (marks.ring[i] > 0.5) ctx.strokeRect(...box);
  });
}
