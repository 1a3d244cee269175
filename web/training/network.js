// A dense value network and its backpropagation. In torch it would be
// Sequential(Linear(162, 32), ReLU(), Dropout(rate), Linear(32, 1), Tanh()).
//
// Each input is 0 or 1, so a position is given as the list of the inputs that are 1. The first
// layer then needs no multiplication: it adds up those inputs' rows of weights.

export const SIZE = 9;
export const INPUTS = 2 * SIZE * SIZE; // the mover's stones, and then the opponent's
export const HIDDEN = 32;

/**
 * A number for each weight: the weight itself, its gradient, or what Adam keeps for it.
 * @typedef {object} Weights
 * @property {Float64Array} hidden (INPUTS, HIDDEN)
 * @property {Float64Array} hiddenBias (HIDDEN,)
 * @property {Float64Array} output (HIDDEN,)
 * @property {Float64Array} outputBias (1,)
 */

/** @type {(keyof Weights)[]} */
export const PARTS = ["hidden", "hiddenBias", "output", "outputBias"];

/** @returns {Weights} */
export const zeros = () => ({
  hidden: new Float64Array(INPUTS * HIDDEN),
  hiddenBias: new Float64Array(HIDDEN),
  output: new Float64Array(HIDDEN),
  outputBias: new Float64Array(1),
});

/**
 * Weights within ±1/√(the layer's inputs), as torch starts them, and biases of 0.
 * @param {import("./random.js").Random} random
 * @returns {Weights}
 */
export function initialWeights(random) {
  const weights = zeros();
  const hidden = weights.hidden.map(() => (2 * random() - 1) / Math.sqrt(INPUTS));
  const output = weights.output.map(() => (2 * random() - 1) / Math.sqrt(HIDDEN));
  return { ...weights, hidden, output };
}

/**
 * (HIDDEN,): 0 for a unit that is dropped, and for the others the scale that keeps the average.
 * @param {number} rate
 * @param {import("./random.js").Random} random
 */
export function dropoutMask(rate, random) {
  const mask = [];
  for (let unit = 0; unit < HIDDEN; unit++) mask.push(random() < rate ? 0 : 1 / (1 - rate));
  return mask;
}

const NO_DROPOUT = dropoutMask(0, () => 0);

// The last forward pass leaves its hidden layer here for the backward pass, which uses the other.
const activations = new Float64Array(HIDDEN);
const slopes = new Float64Array(HIDDEN);

/**
 * The value for the side to move, between -1 and +1.
 * @param {Weights} weights
 * @param {number[]} ones The inputs that are 1.
 * @param {number[]} mask (HIDDEN,)
 */
export function forward({ hidden, hiddenBias, output, outputBias }, ones, mask = NO_DROPOUT) {
  activations.set(hiddenBias);
  for (const input of ones) {
    const row = input * HIDDEN;
    for (let unit = 0; unit < HIDDEN; unit++) activations[unit] += hidden[row + unit];
  }
  let total = outputBias[0];
  for (let unit = 0; unit < HIDDEN; unit++) {
    activations[unit] = Math.max(activations[unit], 0) * mask[unit];
    total += activations[unit] * output[unit];
  }
  return Math.tanh(total);
}

/**
 * The gradient of a batch's mean squared error, by the chain rule from the value backwards.
 * @param {Weights} weights
 * @param {{ ones: number[], mask: number[], result: number }[]} batch
 */
export function gradientOf(weights, batch) {
  const gradient = zeros();
  const { hidden, hiddenBias, output, outputBias } = gradient;
  for (const { ones, mask, result } of batch) {
    const value = forward(weights, ones, mask);
    // The slope of (value - result)², times that of tanh.
    const slope = (2 * (value - result) * (1 - value * value)) / batch.length;
    outputBias[0] += slope;
    for (let unit = 0; unit < HIDDEN; unit++) {
      output[unit] += slope * activations[unit];
      // Nothing flows back through a unit that was dropped, or that ReLU held at 0.
      slopes[unit] = activations[unit] > 0 ? slope * weights.output[unit] * mask[unit] : 0;
      hiddenBias[unit] += slopes[unit];
    }
    for (const input of ones) {
      const row = input * HIDDEN;
      for (let unit = 0; unit < HIDDEN; unit++) hidden[row + unit] += slopes[unit];
    }
  }
  return gradient;
}
