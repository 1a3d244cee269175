// The library's DualHeadNetwork (nets/dual_head.py), from a position to its value.

import { signOf, viewOf } from "./grid.js";
import { convolution, linear, pool, relu } from "./layers.js";
import { range, sum } from "./lists.js";
import { PLANES, featurePlanes } from "./planes.js";
import { readWeights } from "./weights.js";

/** @import { Position } from "./position.js" */

const KOMI_SCALE = 10;
const NORM_EPSILON = 1e-5;

/**
 * All for the side to move.
 * @typedef {object} Evaluation
 * @property {number} value From -1 to +1.
 * @property {number} lead In points, after komi.
 * @property {number[]} policy By move, with 0 where it is illegal.
 * @property {number[]} ownership By point: +1 where it will be the mover's.
 * @property {Float32Array[]} layers (points, channels) after the stem, each block and each head.
 */

/** @typedef {(position: Position, view?: number) => Evaluation} Evaluate */

/**
 * @param {ArrayBuffer} file A model file's bytes.
 * @returns {Evaluate} It shows the network a position in one of its 8 views.
 */
export function loadNetwork(file) {
  const forward = makeForward(readWeights(file));
  return (position, view = 0) => {
    const { size, toMove, pass } = position.board;
    const [legal, moved] = [position.legalMoves(), [...viewOf(size, view), pass]];
    const planes = featurePlanes(position, legal);
    const turned = new Float32Array(planes.length);
    for (let point = 0; point < pass; point++) {
      turned.set(planes.subarray(point * PLANES, (point + 1) * PLANES), moved[point] * PLANES);
    }
    const komi = -signOf(toMove) * position.komi; // the points that the mover receives
    const { logits, ownership, ...rest } = forward(turned, size, komi, +(position.passes > 0));

    const highest = Math.max(...legal.map((move) => logits[moved[move]]));
    const odds = Array(pass + 1).fill(0);
    for (const move of legal) odds[move] = Math.exp(logits[moved[move]] - highest);
    const total = sum(odds);
    return {
      ...rest,
      policy: odds.map((each) => each / total),
      ownership: range(pass).map((point) => ownership[moved[point]]),
    };
  };
}

/** @param {ReturnType<typeof readWeights>} weights */
function makeForward(weights) {
  /** @param {string} name */
  const dense = (name) => linear(weights[`${name}.weight`], weights[`${name}.bias`]);

  /** After training, batch normalisation only scales and shifts each channel. @param {string} name */
  function normalised(name) {
    const [gain, bias, mean, variance] = ["weight", "bias", "running_mean", "running_var"].map(
      (part) => weights[`${name}.1.${part}`].numbers,
    );
    const scale = gain.map((each, n) => each / Math.sqrt(variance[n] + NORM_EPSILON));
    const shift = bias.map((each, n) => each - mean[n] * scale[n]);
    return convolution(weights[`${name}.0.weight`], scale, shift);
  }

  /** Two convolutions, added to their input. @param {string} name */
  function residualBlock(name) {
    const [first, second] = [normalised(`${name}.first`), normalised(`${name}.second`)];
    const fromBoard =
      weights[`${name}.from_whole_board.weight`] && dense(`${name}.from_whole_board`);
    /** @param {Float32Array} features @param {number} size */
    return (features, size) => {
      const change = relu(first(features, size), fromBoard?.(pool(features, size)));
      return relu(second(change, size), features);
    };
  }

  const blocks = Object.keys(weights)
    .filter((name) => name.endsWith(".first.0.weight"))
    .map((_, n) => residualBlock(`blocks.${n}`));
  const [stem, fromContext] = [normalised("stem"), dense("from_context")];
  const [policyFeatures, valueFeatures] = ["policy_features", "value_features"].map(normalised);
  const [toMoves, toPass, toOwnership] = ["to_moves", "to_pass", "to_ownership"].map(dense);
  const [hidden, toValue] = ["to_value.0", "to_value.2"].map(dense);

  /** @param {Float32Array} planes @param {number} size @param {number} komi @param {number} passed */
  return (planes, size, komi, passed) => {
    const context = [komi / KOMI_SCALE, passed];
    let trunk = relu(stem(planes, size), fromContext(context));
    const layers = [trunk, ...blocks.map((block) => (trunk = block(trunk, size)))];

    const forPolicy = relu(policyFeatures(trunk, size));
    const logits = [...toMoves(forPolicy), ...toPass([...pool(forPolicy, size), ...context])];

    const forValue = relu(valueFeatures(trunk, size));
    const ownership = [...toOwnership(forValue)].map(Math.tanh);
    const lead = sum(ownership) + komi;
    // A network that counts has a second output: how far to trust that lead.
    const [guess, trust] = toValue(relu(hidden([...pool(forValue, size), ...context])));
    const counted = trust === undefined ? 0 : (Math.log1p(Math.exp(trust)) * lead) / size;
    const value = Math.tanh(guess + counted);
    return { value, lead, logits, ownership, layers: [...layers, forPolicy, forValue] };
  };
}
