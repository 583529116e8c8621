// Numbers as people type them, whichever marks they use for decimals and for thousands.

/**
 * The number that `text` stands for when `point` is its decimal mark, or NaN if there is none.
 * @param {string} text
 * @param {"." | ","} point
 */
function reading(text, point) {
  const groupMark = `[\\s'’${point === "." ? "," : "."}]`;
  const decimals = `([${point}]\\d*)?`;
  const plain = new RegExp(`^[+-]?\\d*${decimals}(e[+-]?\\d+)?$`, "i");
  const grouped = new RegExp(`^[+-]?[1-9]\\d{0,2}(${groupMark})\\d{3}(\\1\\d{3})*${decimals}$`);
  if (!/\d/.test(text) || !(plain.test(text) || grouped.test(text))) return NaN;
  return Number(text.replace(new RegExp(groupMark, "g"), "").replace(point, "."));
}

/**
 * Reads a typed number, or says why it cannot. The complaint is the rest of a sentence about the text.
 * @param {string} typed
 * @param {boolean} whole Whether only whole numbers are allowed.
 * @returns {{value: number} | {complaint: string}}
 */
export function readNumber(typed, whole) {
  const text = typed.trim().replace(/[−–]/g, "-");
  const readings = [reading(text, "."), reading(text, ",")].filter((value) => !Number.isNaN(value));
  if (!readings.length) return { complaint: "is not a number" };
  if (whole) {
    // Nobody gives a count three decimals, so "1,000" and "1.000" are both a thousand.
    const value = readings.reduce((a, b) => (Math.abs(a) > Math.abs(b) ? a : b));
    return value === Math.round(value) ? { value } : { complaint: "is not a whole number" };
  }
  // The page writes its own decimals with a point, so only a comma can leave a doubt.
  const [value, other = value] = readings;
  if (value !== other && text.includes(",")) return { complaint: `could be ${value} or ${other}` };
  return { value };
}
