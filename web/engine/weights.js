// Reads one of the library's model files, which are in the safetensors format: the length of a
// header, the header as JSON, and then each array's bytes.

import { FEATURE_VERSION } from "../library/go.planes.js";

/** @typedef {{ shape: number[], numbers: Float32Array }} Tensor */

/**
 * A network's arrays, by the names that torch gives them.
 * @param {ArrayBuffer} file
 */
export function readWeights(file) {
  const { about, tensors } = readArrays(file);
  if (about.architecture !== '"dual"' || Number(about.feature_version) !== FEATURE_VERSION) {
    throw new Error("the page runs only dual-head networks on the 49 planes");
  }
  return tensors;
}

/**
 * @param {ArrayBuffer} file
 * @returns {{ about: Record<string, string>, tensors: Record<string, Tensor> }}
 */
export function readArrays(file) {
  const start = 8 + new DataView(file).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(file.slice(8, start)));
  const { __metadata__: about, ...arrays } = header;
  /** @type {Record<string, Tensor>} */
  const tensors = {};
  for (const [name, { dtype, shape, data_offsets: ends }] of Object.entries(arrays)) {
    const bytes = file.slice(start + ends[0], start + ends[1]);
    if (dtype === "F32") tensors[name] = { shape, numbers: new Float32Array(bytes) };
    if (dtype === "F16") tensors[name] = { shape, numbers: fromHalves(new Uint16Array(bytes)) };
  }
  return { about, tensors };
}

/** What the last bit of a 16-bit float is worth, by its exponent. */
const UNITS = Float64Array.from({ length: 32 }, (_, exponent) => 2 ** (Math.max(exponent, 1) - 25));

/** A 16-bit float has a sign, 5 bits of exponent and 10 of fraction. @param {Uint16Array} halves */
function fromHalves(halves) {
  const numbers = new Float32Array(halves.length);
  for (let n = 0; n < halves.length; n++) {
    const sign = 1 - 2 * (halves[n] >> 15);
    const exponent = (halves[n] >> 10) & 31;
    numbers[n] = sign * ((exponent ? 1024 : 0) + (halves[n] & 1023)) * UNITS[exponent];
  }
  return numbers;
}
