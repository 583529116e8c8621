// A layer's marks at one moment: between two frames, and between the last view and this one.
import { clamp, lerp } from "../../layers/common/arithmetic.js";
import { LAYERS } from "../../layers/index.js";

/** @import { Layer, Marks, Numbers } from "../../types.js" */

/**
 * Eases, and arrives early, so that each frame is held for a moment.
 * @param {number} part
 */
function ease(part) {
  const t = clamp(part / 0.8);
  return t * t * (3 - 2 * t);
}

/** @param {any} value @param {number} frame */
const row = (value, frame) => (Array.isArray(value) ? value[Math.min(frame, value.length - 1)] : value);

export class Tween {
  constants = new Map();

  /**
   * `from` is the marks on show when this view arrived.
   * @param {Layer} spec
   * @param {Marks} [from]
   */
  constructor(spec, from) {
    this.spec = spec;
    this.kind = LAYERS[spec.kind];
    this.from = from?.spec.kind === spec.kind ? from : null;
    /** @param {string[]} names */
    const given = (names) => names.filter((name) => spec[name] != null);
    this.smooth = given(["opacity", ...this.kind.smooth]);
    this.stepped = given(["colour", "born", ...(this.kind.stepped ?? [])]);
    const lengths = [...this.smooth, ...this.stepped].map((name) => row(spec[name], 0)?.length ?? 1);
    this.count = lengths.includes(0) ? 0 : Math.max(...lengths);
    /** @param {unknown} value */
    const varies = (value) => Array.isArray(value) && value.length > 1 && typeof value[0] === "object";
    this.animated = spec.born != null || Object.values(spec).some(varies);
  }

  /** @param {string} name @param {number} frame */
  values(name, frame) {
    const value = row(this.spec[name], frame);
    if (value?.length === this.count) return value;
    const constant = Number(value?.[0] ?? value);
    if (!this.constants.has(constant))
      this.constants.set(constant, new Float64Array(this.count).fill(constant));
    return this.constants.get(constant);
  }

  /**
   * An array for each attribute, and `grown` (0 to 1) for marks being born. Attributes that cannot be
   * blended have their new value, with the old one in `was` and the progress in `mix`.
   * @param {number} time
   * @param {number} arrival
   */
  at(time, arrival) {
    const [before, after] = [Math.floor(time), Math.ceil(time)];
    const part = before === after ? 1 : ease(time - before);
    /** @type {Marks} */
    const marks = {
      spec: this.spec,
      count: this.count,
      frame: part < 0.5 ? before : after,
      mix: part,
      was: {},
    };
    for (const name of this.smooth)
      marks[name] = blend(this.values(name, before), this.values(name, after), part);
    for (const name of this.stepped) {
      marks.was[name] = this.values(name, before);
      marks[name] = this.values(name, after);
    }
    marks.grown = new Float64Array(this.count).fill(1);
    marks.born?.forEach((born, i) => {
      marks.grown[i] = born <= before ? 1 : born <= after ? part : 0;
    });
    if (this.from && arrival < 1) this.arrive(marks, arrival);
    else this.from = null;
    return marks;
  }

  /** @param {Marks} marks @param {number} part */
  arrive(marks, part) {
    const { from } = this;
    if (this.kind.whole && from.count !== this.count) return;
    for (const name of this.smooth) if (from[name]) marks[name] = blend(from[name], marks[name], part);
    marks.grown = marks.grown.map((grown, i) => lerp(from.grown[i] ?? 0, grown, part));
    if (marks.mix < 1) return;
    for (const name of this.stepped)
      marks.was[name] = Float64Array.from(marks[name], (value, i) => from[name]?.[i] ?? value);
    marks.mix = part;
  }
}

/** @param {Numbers} from @param {Numbers} to @param {number} part */
function blend(from, to, part) {
  if (from === to || part === 1) return to;
  const mixed = new Float64Array(to.length);
  for (let i = 0; i < to.length; i++) mixed[i] = lerp(from[i] ?? NaN, to[i], part);
  return mixed;
}
