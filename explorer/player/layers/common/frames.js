// Reads values that may differ from frame to frame.

/** @import { Marks } from "../../types.js" */

/**
 * The entry for a frame, of something that is either a list by frame or the same in all.
 * @template Entry
 * @param {Entry | Entry[] | (ArrayLike<Entry> & ArrayBufferView)} value
 * @param {number} frame
 * @returns {Entry}
 */
export function atFrame(value, frame) {
  if (!Array.isArray(value) && !ArrayBuffer.isView(value)) return value;
  const byFrame = /** @type {ArrayLike<Entry>} */ (value);
  return byFrame[Math.min(frame, byFrame.length - 1)];
}

/**
 * A mark's text, from a string, a list by mark, or such a list for each frame.
 * @param {Marks} marks
 * @param {number} i
 */
export function textOf(marks, i) {
  let { text } = marks.spec;
  if (Array.isArray(text?.[0])) text = text[Math.min(marks.frame, text.length - 1)];
  return Array.isArray(text) ? text[text.length === 1 ? 0 : i] : text;
}
