// Curved arrows between the dots of another layer.
import { clamp, lerp } from "./common/arithmetic.js";
import { drawArrow, shorten } from "./common/curves.js";
import { textOf } from "./common/frames.js";

/** @import { Layer, Marks, Numbers } from "../types.js" */
/** @import { Space } from "./common/space.js" */

export const smooth = ["width"];
export const stepped = ["source", "target"];

const CROWD = 300;
// In a crowd, the total length of the arrows drawn, in widths of the picture.
const INK = 50;
// The pointer takes an arrow from this many pixels away, measured to this many straight pieces of it.
const REACH = 12;
const PIECES = 64;

/**
 * The four points of a Bézier curve from dot i to dot j.
 * @param {Marks} dots
 * @param {number} i
 * @param {number} j
 * @param {Layer} spec
 * @param {Space} space
 */
function curve(dots, i, j, spec, space) {
  const x0 = dots.px[i];
  const y0 = dots.py[i];
  const x1 = dots.px[j];
  const y1 = dots.py[j];
  if (i === j) return loop(x0, y0, dots.r[i], spec.loop_angle, space.zoom);
  const [dx, dy] = [x1 - x0, y1 - y0];
  const length = Math.hypot(dx, dy) || 1;
  let rise = spec.bend * length;
  let inset = 0.3;
  if (spec.arch) {
    const room = (dx < 0 ? Math.min(y0, y1) - space.top : space.bottom - Math.max(y0, y1)) - dots.r[i];
    rise =
      dots.r[i] * 0.5 + Math.min(length * 0.5, room * (length / (space.right - space.left)) ** 0.55) * 1.3;
    inset = 0.14;
  }
  const [nx, ny] = [(-dy / length) * rise, (dx / length) * rise];
  const [ax, ay] = [x0 + dx * inset + nx, y0 + dy * inset + ny];
  const [bx, by] = [x1 - dx * inset + nx, y1 - dy * inset + ny];
  const gap = Math.min(3 * space.zoom, dots.r[j] * 0.25);
  return [
    ...towards(x0, y0, ax, ay, dots.r[i] * 0.9),
    ax,
    ay,
    bx,
    by,
    ...towards(x1, y1, bx, by, dots.r[j] + gap),
  ];
}

/** @param {number} x @param {number} y @param {number} toX @param {number} toY @param {number} distance */
function towards(x, y, toX, toY, distance) {
  const part = Math.min(0.9, distance / (Math.hypot(toX - x, toY - y) || 1));
  return [lerp(x, toX, part), lerp(y, toY, part)];
}

/** @param {number} x @param {number} y @param {number} r @param {number} degrees @param {number} zoom */
function loop(x, y, r, degrees, zoom) {
  const reach = r + clamp(r * 2.3, 11 * zoom, 36 * zoom);
  /** @param {number} turn @param {number} distance */
  const at = (turn, distance) => {
    const angle = (degrees * Math.PI) / 180 + turn;
    return [x + distance * Math.cos(angle), y - distance * Math.sin(angle)];
  };
  return [...at(-0.5, r * 0.9), ...at(-0.62, reach * 1.12), ...at(0.62, reach * 1.12), ...at(0.5, r * 1.18)];
}

/**
 * Arrow i as it is now, swinging from its old target or growing out of its source. Null if it is unseen.
 * @param {Marks} marks
 * @param {Marks} dots
 * @param {number} i
 * @param {Space} space
 */
function shape(marks, dots, i, space) {
  /** @param {Record<string, Numbers>} state */
  const ends = (state) => [state.source?.[i] ?? i, state.target[i]];
  const [source, target] = ends(marks);
  const [oldSource, oldTarget] = ends(marks.was);
  /** @param {number} from @param {number} to */
  const make = (from, to) =>
    from < 0 || to < 0 || Math.max(from, to) >= dots.count ? null : curve(dots, from, to, marks.spec, space);
  let points = make(source, target);
  let grown = marks.grown[i];
  if (marks.mix < 1 && (source !== oldSource || target !== oldTarget)) {
    const old = make(oldSource, oldTarget);
    if (old && points && source === oldSource)
      points = points.map((value, k) => lerp(old[k], value, marks.mix));
    else if (points) grown *= marks.mix;
    else {
      points = old;
      grown *= 1 - marks.mix;
    }
  }
  if (!points || grown < 0.02) return null;
  return grown < 1 ? shorten(points, grown) : points;
}

/**
 * One arrow in how many is drawn. A power of two, so that it seldom changes from frame to frame.
 * @param {Marks} marks
 * @param {Marks} dots
 * @param {Space} space
 */
function thinning(marks, dots, space) {
  let length = 0;
  for (let i = 0; i < marks.count; i++) {
    const [from, to] = [marks.source?.[i] ?? i, marks.target[i]];
    if (marks.opacity[i] > 0.01)
      length += Math.abs(dots.px[from] - dots.px[to]) + Math.abs(dots.py[from] - dots.py[to]) || 0;
  }
  return 2 ** Math.max(0, Math.ceil(Math.log2(length / (INK * space.width))));
}

/** @param {CanvasRenderingContext2D} ctx @param {Marks} marks @param {Space} space */
export function draw(ctx, marks, space) {
  const { spec } = marks;
  const dots = space.marks[spec.on];
  const fade = clamp(CROWD / Math.min(dots.count, marks.count), 0.4);
  if (spec.dashed) ctx.setLineDash([5 * space.zoom, 5 * space.zoom]);
  const every = fade < 1 ? thinning(marks, dots, space) : 1;
  marks.curves = [];
  for (let i = 0; i < marks.count; i++) {
    if (i % every && marks.target[i] !== (marks.source?.[i] ?? i)) continue;
    const points =
      marks.opacity[i] > 0.01 && marks.grown[i] > 0 && marks.width[i] > 0 && shape(marks, dots, i, space);
    if (!points) continue;
    marks.curves[i] = points;
    const width = fade < 1 ? Math.min(1, marks.width[i]) : marks.width[i] * space.zoom;
    const head =
      spec.head && fade === 1 && dots.r[0] > 2 ? Math.min(4 + dots.r[0], 6.5 * space.zoom + width * 2.2) : 0;
    ctx.globalAlpha = marks.opacity[i] * fade;
    ctx.strokeStyle = space.colour(marks, i);
    if (head) ctx.fillStyle = ctx.strokeStyle;
    drawArrow(ctx, points, width, head);
  }
  ctx.setLineDash([]);
  if (spec.text) drawLabels(ctx, marks, space);
}

/** @param {CanvasRenderingContext2D} ctx @param {Marks} marks @param {Space} space */
function drawLabels(ctx, marks, space) {
  marks.curves.forEach((points, i) => {
    const text = textOf(marks, i);
    ctx.globalAlpha = clamp(marks.opacity[i] * 3);
    const style = { size: 14 * space.zoom, colour: space.inks.ink, halo: true };
    const [x, y] = shorten(points, 0.5).slice(6);
    if (text) space.write(ctx, text, x, y, style);
  });
}

/**
 * How far a pixel is from the straight line between two points.
 * @param {number} px
 * @param {number} py
 * @param {number[]} from
 * @param {number[]} to
 */
function distanceToSegment(px, py, [x0, y0], [x1, y1]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const part = clamp(((px - x0) * dx + (py - y0) * dy) / (dx * dx + dy * dy || 1));
  return Math.hypot(x0 + dx * part - px, y0 + dy * part - py);
}

/**
 * The arrow that passes closest to a pixel, or -1 if none comes within `reach`.
 * @param {Marks} marks
 * @param {number} px
 * @param {number} py
 * @param {number} reach
 */
export function hit(marks, px, py, reach = REACH) {
  let found = -1;
  if (marks.count > CROWD) return found;
  let nearest = Math.min(reach, REACH);
  marks.curves.forEach((points, i) => {
    let from = points.slice(0, 2);
    for (let piece = 1; piece <= PIECES; piece++) {
      const to = shorten(points, piece / PIECES).slice(6);
      const distance = distanceToSegment(px, py, from, to);
      if (distance < nearest) {
        found = i;
        nearest = distance;
      }
      from = to;
    }
  });
  return found;
}
