// The layers of a network. Their arithmetic is done by the WebAssembly in kernel/, and their arrays
// stay in its memory, which all networks share.

import { COMPILED } from "./kernel/compiled.js";

/** @import { Tensor } from "./weights.js" */

/**
 * An array (points, channels) in the kernel's memory. One for the whole board has a single point.
 * @typedef {{ address: number, points: number, channels: number }} Features
 */

/**
 * @typedef {Record<string, (...numbers: number[]) => number>
 *   & { memory: WebAssembly.Memory, GROUP: WebAssembly.Global }} Kernel
 */

/** @type {Kernel} */
let kernel;

/** Call this before making a layer. It throws in a browser that has no WebAssembly SIMD. */
export function startKernel() {
  const bytes = Uint8Array.from(atob(COMPILED), (letter) => letter.charCodeAt(0));
  kernel ??= /** @type {Kernel} */ (
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports
  );
}

/**
 * Run a pass, and then free the features that it made.
 * @template Result
 * @param {() => Result} pass
 */
export function inScratchMemory(pass) {
  const start = kernel.allocate(0);
  try {
    return pass();
  } finally {
    kernel.freeFrom(start);
  }
}

/** The memory from an address on. It is good only until the next allocation. @param {number} address */
const floatsAt = (address) => new Float32Array(kernel.memory.buffer, address);

/** @param {Features} features */
const bytesIn = ({ points, channels }) => points * kernel.bytesOf(channels);

/** From one point's first channel to the next point's. @param {number} channels */
const strideOf = (channels) => kernel.bytesOf(channels) / Float32Array.BYTES_PER_ELEMENT;

/**
 * Copy numbers into the kernel.
 * @param {ArrayLike<number>} numbers (points, channels)
 * @param {number[]} places Where each point goes.
 * @returns {Features}
 */
export function write(numbers, places = [0]) {
  const [points, channels] = [places.length, numbers.length / places.length];
  const address = kernel.zeros(points * kernel.bytesOf(channels));
  const [floats, stride] = [floatsAt(address), strideOf(channels)];
  for (let point = 0; point < points; point++) {
    const [from, to] = [point * channels, places[point] * stride];
    for (let n = 0; n < channels; n++) floats[to + n] = numbers[from + n];
  }
  return { address, points, channels };
}

/** Copy (points, channels) out of the kernel. @param {Features} features */
export function read({ address, points, channels }) {
  const [floats, stride] = [floatsAt(address), strideOf(channels)];
  /** @type {number[]} */
  const numbers = [];
  for (let point = 0; point < points; point++) {
    for (let n = 0; n < channels; n++) numbers.push(floats[point * stride + n]);
  }
  return numbers;
}

/**
 * Copy weights into the kernel, in the order that it reads them: (taps, outputs / 16, inputs, 16).
 * @param {Tensor} weight (outputs, inputs, ...taps)
 */
function writeWeights({ shape: [outputs, inputs], numbers }) {
  const [taps, group] = [numbers.length / outputs / inputs, kernel.GROUP.value];
  const address = kernel.zeros(taps * inputs * kernel.bytesOf(outputs));
  const [floats, perTap] = [floatsAt(address), inputs * strideOf(outputs)];
  for (let output = 0, n = 0; output < outputs; output++) {
    const place = output % group;
    for (let input = 0; input < inputs; input++) {
      const first = (output - place) * inputs + input * group + place;
      for (let tap = 0; tap < taps; tap++) floats[tap * perTap + first] = numbers[n++];
    }
  }
  return address;
}

/**
 * A 3×3 convolution that keeps the board's size.
 * @param {Tensor} weight (outputs, inputs, 3, 3)
 * @param {Float32Array} bias (outputs,)
 * @returns {(features: Features) => Features}
 */
export function convolution(weight, bias) {
  const [outputs, inputs] = weight.shape;
  const bytes = inputs * kernel.bytesOf(outputs);
  const [biases, filters] = [write(bias), kernel.allocate(6 * 6 * bytes)];
  inScratchMemory(() => kernel.transformFilters(writeWeights(weight), filters, bytes));
  return ({ address, points }) => {
    const result = kernel.convolve(address, filters, Math.sqrt(points), inputs, outputs);
    return add({ address: result, points, channels: outputs }, biases);
  };
}

/**
 * A fully connected layer. Given several points' features, it is a 1×1 convolution.
 * @param {Tensor} weight (outputs, inputs)
 * @param {Float32Array} bias (outputs,)
 * @returns {(features: Features) => Features}
 */
export function linear(weight, bias = new Float32Array(weight.shape[0])) {
  const [outputs, inputs] = weight.shape;
  const [biases, weights] = [write(bias), writeWeights(weight)];
  return ({ address, points }) => {
    const result = kernel.allocate(points * kernel.bytesOf(outputs));
    kernel.multiply(address, weights, result, points, inputs, outputs);
    return add({ address: result, points, channels: outputs }, biases);
  };
}

/**
 * In place. If `other` has a single point, it is added to every point.
 * @param {Features} features
 * @param {Features} other
 */
export function add(features, other) {
  kernel.add(features.address, bytesIn(features), other.address, bytesIn(other));
  return features;
}

/** In place. @param {Features} features */
export function relu(features) {
  kernel.relu(features.address, bytesIn(features));
  return features;
}

/**
 * Summarise the whole board: each channel's mean, that mean scaled by size, and its maximum.
 * @param {Features} features
 * @param {number[]} context More numbers, which are put after those.
 */
export function pool({ address, points, channels }, context = []) {
  const both = read({
    address: kernel.meanAndMost(address, points, channels),
    points: 2,
    channels,
  });
  const [mean, most] = [both.slice(0, channels), both.slice(channels)];
  const scaled = mean.map((each) => (each * (Math.sqrt(points) - 9)) / 10);
  return write(mean.concat(scaled, most, context));
}
