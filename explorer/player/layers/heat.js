// A matrix as an image, with one pixel for each entry.
import { rgbOf } from "./common/colours.js";
import { atFrame } from "./common/frames.js";

/** @import { Box, Marks, Numbers } from "../types.js" */
/** @import { Space } from "./common/space.js" */

/** @type {string[]} */
export const smooth = [];

const images = new WeakMap();

/** @param {Numbers[]} rows @param {string} from @param {string} to */
function paint(rows, from, to) {
  const canvas = Object.assign(document.createElement("canvas"), {
    width: rows[0].length,
    height: rows.length,
  });
  const image = new ImageData(canvas.width, canvas.height);
  const [low, high] = [rgbOf(from), rgbOf(to)];
  let at = 0;
  for (const row of rows) {
    for (const value of row) {
      for (let k = 0; k < 3; k++) image.data[at++] = low[k] + ((high[k] - low[k]) * value) / 255;
      image.data[at++] = 255;
    }
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

/** @param {CanvasRenderingContext2D} ctx @param {Marks} marks @param {Space} space */
export function draw(ctx, marks, space) {
  const { spec } = marks;
  const rows = atFrame(spec.matrix, marks.frame);
  const colour = space.theme.colour(marks.colour[0]);
  const kept = images.get(spec);
  if (kept?.rows !== rows || kept.colour !== colour)
    images.set(spec, { rows, colour, canvas: paint(rows, space.inks.page, colour) });
  const [x0, y0, x1, y1] = spec.box ?? space.domain;
  /** @type {Box} */
  const box = [space.px(x0), space.py(y1), space.px(x1) - space.px(x0), space.py(y0) - space.py(y1)];
  ctx.globalAlpha = marks.opacity[0];
  ctx.imageSmoothingEnabled = rows.length > box[3];
  ctx.drawImage(images.get(spec).canvas, ...box);
}
