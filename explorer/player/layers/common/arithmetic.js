// Small sums that drawing and dragging share.

/** @param {number} a @param {number} b @param {number} part */
export const lerp = (a, b, part) => (Number.isNaN(a) ? b : a + (b - a) * part);

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low = 0, high = 1) => Math.min(high, Math.max(low, value));

/** @param {number} value @param {number} step */
export const snap = (value, step) => Number((Math.round(value / step) * step).toPrecision(12));
