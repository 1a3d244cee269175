// Reads one of the library's model files, which are in the safetensors format: the length of a
// header, the header as JSON, and then each array's bytes.

import { FEATURE_VERSION } from "./planes.js";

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
    if (dtype === "F16") {
      tensors[name] = { shape, numbers: Float32Array.from(new Uint16Array(bytes), fromHalf) };
    }
  }
  return { about, tensors };
}

/** A 16-bit float has a sign, 5 bits of exponent and 10 of fraction. @param {number} bits */
function fromHalf(bits) {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const size = exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14;
  return bits >> 15 ? -size : size;
}
