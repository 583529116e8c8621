// A picture's axes.

/** @import { Space } from "../../layers/common/space.js" */
/** @import { Axis, PictureSpec } from "../../types.js" */

const SIZE = 13.5;

/**
 * The room that the axes need on the left and below.
 * @param {PictureSpec} spec
 * @param {number} zoom
 */
export function axisMargins({ x_axis, y_axis, y }, zoom) {
  const ticks = y_axis ? ticksOf(y_axis, y[0], y[1], 5) : [];
  const longest = Math.max(0, ...ticks.map(({ name }) => name.length));
  const left = y_axis ? 4 + longest * 7.2 + (y_axis.label ? 20 : 0) : 0;
  return [left * zoom, (x_axis ? 14 + (x_axis.label ? 17 : 0) : 0) * zoom];
}

/** @param {Axis} axis @param {number} from @param {number} to @param {number} wanted */
function ticksOf({ ticks, names }, from, to, wanted) {
  const [low, high] = [Math.min(from, to), Math.max(from, to)];
  const all = [...(ticks ?? roundNumbers(low, high, wanted))].map((value, i) => ({
    value,
    name: names?.[i] ?? formatTick(value),
  }));
  const slack = (high - low) * 1e-6;
  return all.filter(({ value }) => value >= low - slack && value <= high + slack);
}

/** @param {number} low @param {number} high @param {number} wanted */
function roundNumbers(low, high, wanted) {
  const rough = (high - low) / Math.max(2, wanted);
  if (!(rough > 0 && Number.isFinite(rough))) return [];
  const step = [1, 2, 5, 10]
    .map((m) => m * 10 ** Math.floor(Math.log10(rough)))
    .find((size) => size >= rough * 0.9);
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => (first + i) * step);
}

/** @param {number} value */
const formatTick = (value) => String(Number(value.toPrecision(12))).replace("-", "−");

/** @param {CanvasRenderingContext2D} ctx @param {PictureSpec} spec @param {Space} space */
export function drawAxes(ctx, { x_axis, y_axis }, space) {
  const { left, right, top, bottom, zoom, inks } = space;
  const style = { size: SIZE * zoom, colour: inks.muted };
  const [low, high] = [space.point(left, bottom), space.point(right, top)];
  ctx.strokeStyle = inks.faint;
  ctx.lineWidth = 1;
  ctx.beginPath();
  if (x_axis) {
    ctx.moveTo(left, bottom);
    ctx.lineTo(right, bottom);
    let free = -Infinity;
    for (const { value, name } of ticksOf(x_axis, low.x, high.x, (right - left) / (80 * zoom))) {
      const px = space.px(value);
      const half = name.length * 3.6 * zoom;
      ctx.moveTo(px, bottom);
      ctx.lineTo(px, bottom + 4 * zoom);
      if (px - half < free) continue;
      space.write(ctx, name, Math.min(px, space.width - half), bottom + 13 * zoom, style);
      free = px + half + 2;
    }
    space.write(ctx, x_axis.label, (left + right) / 2, bottom + 30 * zoom, style);
  }
  if (y_axis) {
    for (const { value, name } of ticksOf(y_axis, low.y, high.y, Math.min(5, (bottom - top) / (34 * zoom)))) {
      ctx.moveTo(left, space.py(value));
      ctx.lineTo(right, space.py(value));
      space.write(ctx, name, left - 6 * zoom, space.py(value), { ...style, align: "right" });
    }
  }
  ctx.stroke();
  if (!y_axis?.label) return;
  ctx.save();
  ctx.translate(15 * zoom, (top + bottom) / 2);
  ctx.rotate(-Math.PI / 2);
  space.write(ctx, y_axis.label, 0, 0, style);
  ctx.restore();
}
