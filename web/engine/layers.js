// The layers of a network. Features are flat arrays (points, channels).

/** @import { Tensor } from "./weights.js" */

const AT_ONCE = 8; // outputs that a convolution sums side by side

/**
 * A convolution that keeps the board's size. Nearly all of a pass is spent here.
 * @param {Tensor} weight (outputs, inputs, width, width), with outputs a multiple of 8.
 * @param {ArrayLike<number>} scale (outputs,), which multiplies each output.
 * @param {ArrayLike<number>} shift (outputs,), which is then added to it.
 */
export function convolution({ shape: [outputs, inputs, width], numbers }, scale, shift) {
  if (outputs % AT_ONCE) throw new Error(`the page needs filters in multiples of ${AT_ONCE}`);
  const [taps, reach] = [width * width, (width - 1) / 2];
  const weights = new Float64Array(numbers.length); // (outputs / 8, width, width, inputs, 8)
  numbers.forEach((number, n) => {
    const [tap, input] = [n % taps, Math.floor(n / taps) % inputs];
    const output = Math.floor(n / taps / inputs);
    const row = (Math.floor(output / AT_ONCE) * taps + tap) * inputs + input;
    weights[row * AT_ONCE + (output % AT_ONCE)] = number * scale[output];
  });
  const [values, rows] = [new Float64Array(taps * inputs), new Int32Array(taps * inputs)];

  /**
   * List the inputs around a point, and the row of weights for each. Most are 0, and are left out.
   * @param {Float32Array} features
   * @param {number} size
   * @param {number} point
   */
  function gather(features, size, point) {
    let count = 0;
    for (let tap = 0; tap < taps; tap++) {
      const y = Math.floor(point / size) + Math.floor(tap / width) - reach;
      const x = (point % size) + (tap % width) - reach;
      if (y < 0 || y >= size || x < 0 || x >= size) continue;
      const first = (y * size + x) * inputs;
      for (let input = 0; input < inputs; input++) {
        const value = (values[count] = features[first + input]);
        rows[count] = (tap * inputs + input) * AT_ONCE;
        count += +(value !== 0); // an `if` would be guessed wrong half the time, which is slow
      }
    }
    return count;
  }

  /** @param {Float32Array} features @param {number} size */
  return (features, size) => {
    const result = new Float32Array(size * size * outputs);
    for (let point = 0; point < size * size; point++) {
      const count = gather(features, size, point);
      for (let output = 0; output < outputs; output += AT_ONCE) {
        addUp(weights, output * taps * inputs, values, rows, count);
        for (let n = 0; n < AT_ONCE; n++) {
          result[point * outputs + output + n] = sums[n] + shift[output + n];
        }
      }
    }
    return result;
  };
}

const sums = new Float64Array(AT_ONCE);

/**
 * Fill `sums`. They grow in eight plain variables, which a processor keeps in its registers.
 * @param {Float64Array} weights
 * @param {number} first
 * @param {Float64Array} values
 * @param {Int32Array} rows
 * @param {number} count
 */
// prettier-ignore
function addUp(weights, first, values, rows, count) {
  let a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0;
  for (let n = 0; n < count; n++) {
    const value = values[n], at = first + rows[n];
    a += value * weights[at];     b += value * weights[at + 1];
    c += value * weights[at + 2]; d += value * weights[at + 3];
    e += value * weights[at + 4]; f += value * weights[at + 5];
    g += value * weights[at + 6]; h += value * weights[at + 7];
  }
  sums[0] = a; sums[1] = b; sums[2] = c; sums[3] = d;
  sums[4] = e; sums[5] = f; sums[6] = g; sums[7] = h;
}

/**
 * A fully connected layer. Given several points' features, it is a 1×1 convolution.
 * @param {Tensor} weight (outputs, inputs)
 * @param {Tensor} [bias] (outputs,)
 */
export function linear({ shape: [outputs, inputs], numbers }, bias) {
  /** @param {ArrayLike<number>} features */
  return (features) =>
    new Float32Array((features.length / inputs) * outputs).map((_, n) => {
      const [point, output] = [Math.floor(n / outputs), n % outputs];
      let sum = bias?.numbers[output] ?? 0;
      for (let input = 0; input < inputs; input++) {
        sum += features[point * inputs + input] * numbers[output * inputs + input];
      }
      return sum;
    });
}

/**
 * ReLU, in place, after adding either other features or one number for each channel.
 * @param {Float32Array} features
 * @param {Float32Array} added
 */
export function relu(features, added = new Float32Array(1)) {
  for (let first = 0; first < features.length; first += added.length) {
    for (let n = 0; n < added.length; n++) {
      features[first + n] = Math.max(features[first + n] + added[n], 0);
    }
  }
  return features;
}

/**
 * Summarise the whole board: each channel's mean, that mean scaled by size, and its maximum.
 * @param {Float32Array} features
 * @param {number} size
 */
export function pool(features, size) {
  const channels = features.length / size ** 2;
  const [mean, most] = [Array(channels).fill(0), Array(channels).fill(-Infinity)];
  for (let n = 0; n < features.length; n++) {
    mean[n % channels] += features[n] / size ** 2;
    most[n % channels] = Math.max(most[n % channels], features[n]);
  }
  return [...mean, ...mean.map((each) => (each * (size - 9)) / 10), ...most];
}
