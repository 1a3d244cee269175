// The Adam optimizer, with torch's defaults.

import { PARTS, zeros } from "./network.js";

/** @typedef {import("./network.js").Weights} Weights */

const [BETA_1, BETA_2, EPSILON] = [0.9, 0.999, 1e-8];

export class Adam {
  /** @param {Weights} weights Each step changes them in place. */
  constructor(weights) {
    this.weights = weights;
    this.means = zeros(); // a running mean of each weight's gradient,
    this.squares = zeros(); // and of its square
    this.steps = 0;
  }

  /** @param {Weights} gradient @param {number} learningRate */
  step(gradient, learningRate) {
    this.steps++;
    // Both means start at 0, so at first they are too small. These factors make up for it.
    const meanScale = 1 / (1 - BETA_1 ** this.steps);
    const squareScale = 1 / (1 - BETA_2 ** this.steps);
    for (const part of PARTS) {
      const [weights, slopes] = [this.weights[part], gradient[part]];
      const [means, squares] = [this.means[part], this.squares[part]];
      for (let n = 0; n < weights.length; n++) {
        means[n] = BETA_1 * means[n] + (1 - BETA_1) * slopes[n];
        squares[n] = BETA_2 * squares[n] + (1 - BETA_2) * slopes[n] * slopes[n];
        const usualSlope = Math.sqrt(squares[n] * squareScale) + EPSILON;
        weights[n] -= (learningRate * means[n] * meanScale) / usualSlope;
      }
    }
  }
}
