// Arithmetic on colours, which are written as #rrggbb.

/** @param {string} hex */
export const rgbOf = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

const mixes = new Map();

/**
 * A colour part of the way from one to another, in twentieths.
 * @param {string} from
 * @param {string} to
 * @param {number} part
 */
export function mixColours(from, to, part) {
  const step = Math.round(Math.min(1, Math.max(0, part)) * 20);
  if (from === to || step === 20) return to;
  const key = from + to + step;
  if (!mixes.has(key)) {
    const end = rgbOf(to);
    const mixed = rgbOf(from).map((start, i) => Math.round(start + ((end[i] - start) * step) / 20));
    if (mixes.size > 5000) mixes.clear();
    mixes.set(key, `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`);
  }
  return mixes.get(key);
}

/**
 * Black or white, whichever reads better on a colour.
 * @param {string} hex
 */
export function inkOn(hex) {
  const [r, g, b] = rgbOf(hex).map((value) => (value / 255) ** 2.2);
  return 0.2126 * r + 0.7152 * g + 0.0722 * b > 0.27 ? "#10151d" : "#ffffff";
}
