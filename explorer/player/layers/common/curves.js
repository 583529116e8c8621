// Cubic Bézier curves, each given as the x and y of its four points, and arrows along them.
import { lerp } from "./arithmetic.js";

/**
 * The first `part` of a curve.
 * @param {number[]} points
 * @param {number} part
 */
export function shorten([x0, y0, x1, y1, x2, y2, x3, y3], part) {
  /** @param {number} a @param {number} b @param {number} c @param {number} d */
  const split = (a, b, c, d) => {
    const ab = lerp(a, b, part);
    const bc = lerp(b, c, part);
    const cd = lerp(c, d, part);
    const abc = lerp(ab, bc, part);
    return [a, ab, abc, lerp(abc, lerp(bc, cd, part), part)];
  };
  const [xs, ys] = [split(x0, x1, x2, x3), split(y0, y1, y2, y3)];
  return [xs[0], ys[0], xs[1], ys[1], xs[2], ys[2], xs[3], ys[3]];
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {number[]} points
 * @param {number} width
 * @param {number} head
 */
export function drawArrow(ctx, points, width, head) {
  const [x0, y0, x1, y1, x2, y2, x3, y3] = points;
  const angle = Math.atan2(y3 - y2, x3 - x2);
  /** @param {number} turn @param {number} distance */
  const back = (turn, distance) => [
    x3 - distance * Math.cos(angle + turn),
    y3 - distance * Math.sin(angle + turn),
  ];
  ctx.lineWidth = width;
  ctx.beginPath();
  ctx.moveTo(x0, y0);
  const [neckX, neckY] = back(0, head * 0.75);
  ctx.bezierCurveTo(x1, y1, x2, y2, neckX, neckY);
  ctx.stroke();
  if (!head) return;
  ctx.beginPath();
  for (const [x, y] of [[x3, y3], back(0.42, head), back(-0.42, head)]) ctx.lineTo(x, y);
  ctx.fill();
}
