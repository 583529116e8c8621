// Reads what session/payload.py wrote. An array with several axes becomes nested lists of typed arrays.

/** @import { Numbers } from "../types.js" */

/** @type {Record<string, new (buffer: ArrayBuffer, at: number, size: number) => Numbers>} */
const TYPES = {
  uint8: Uint8Array,
  int16: Int16Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** @param {Uint8Array} data */
export function unpack(data) {
  // A copy starts at offset zero, which typed views need.
  const { buffer } = new Uint8Array(data);
  const length = new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  return JSON.parse(header, (_, value) => {
    if (!value?.$array) return value;
    /** @type {{$array: string, at: number, shape: number[]}} */
    const { $array, at, shape } = value;
    const size = shape.reduce((a, b) => a * b);
    return nest(new TYPES[$array](buffer, 4 + length + at, size), shape);
  });
}

/**
 * @param {Numbers} flat
 * @param {number[]} shape
 * @returns {Numbers | unknown[]}
 */
function nest(flat, [count, ...rest]) {
  if (!rest.length) return flat;
  const stride = flat.length / count;
  return Array.from({ length: count }, (_, i) => nest(flat.subarray(i * stride, (i + 1) * stride), rest));
}
