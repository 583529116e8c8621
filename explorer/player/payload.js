// Reads what payload.py wrote. An array with several axes becomes nested lists of typed arrays.
const TYPES = {
  uint8: Uint8Array,
  int16: Int16Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

export function unpack(data) {
  // A copy starts at offset zero, which typed views need.
  const { buffer } = new Uint8Array(data);
  const length = new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  return JSON.parse(header, (_, value) => {
    if (!value?.$array) return value;
    const size = value.shape.reduce((a, b) => a * b);
    return nest(new TYPES[value.$array](buffer, 4 + length + value.at, size), value.shape);
  });
}

function nest(flat, [count, ...rest]) {
  if (!rest.length) return flat;
  const stride = flat.length / count;
  return Array.from({ length: count }, (_, i) => nest(flat.subarray(i * stride, (i + 1) * stride), rest));
}

/** The entry for a frame, of something that is either a list by frame or the same in all. */
export const atFrame = (value, frame) =>
  Array.isArray(value) || ArrayBuffer.isView(value) ? value[Math.min(frame, value.length - 1)] : value;
