// The library's DualHeadNetwork (nets/dual_head.py), from a position to its value.

import { KOMI_SCALE } from "../library/nets.dual_head.js";
import { signOf, viewOf } from "./grid.js";
import {
  add,
  convolution,
  inScratchMemory,
  linear,
  pool,
  read,
  relu,
  startKernel,
  write,
} from "./layers.js";
import { sum } from "./lists.js";
import { featurePlanes } from "./planes.js";
import { readWeights } from "./weights.js";

/** @import { Features } from "./layers.js" */
/** @import { Position } from "./position.js" */

const NORM_EPSILON = 1e-5;

/**
 * All for the side to move.
 * @typedef {object} Evaluation
 * @property {number} value From -1 to +1.
 * @property {number} lead In points, after komi.
 * @property {number[]} policy By move, with 0 where it is illegal.
 * @property {number[]} ownership By point: +1 where it will be the mover's.
 * @property {number[][]} layers (points, channels) after the stem, each block and each head. It is
 *   empty unless `withLayers` asks for it.
 */

/** @typedef {(position: Position, view?: number, withLayers?: boolean) => Evaluation} Evaluate */

/**
 * @param {ArrayBuffer} file A model file's bytes.
 * @returns {Evaluate} It shows the network a position in one of its 8 views.
 */
export function loadNetwork(file) {
  startKernel();
  const forward = makeForward(readWeights(file));
  return (position, view = 0, withLayers = false) =>
    inScratchMemory(() => {
      const { size, toMove, pass } = position.board;
      const [legal, moved] = [position.legalMoves(), viewOf(size, view)];
      const planes = write(featurePlanes(position, legal), moved);
      const komi = -signOf(toMove) * position.komi; // the points that the mover receives
      const outputs = forward(planes, size, komi, +(position.passes > 0));

      const odds = softmax(legal.map((move) => outputs.logits[move === pass ? pass : moved[move]]));
      const policy = Array(pass + 1).fill(0);
      legal.forEach((move, n) => (policy[move] = odds[n]));
      return {
        value: outputs.value,
        lead: outputs.lead,
        policy,
        ownership: moved.map((point) => outputs.ownership[point]),
        layers: withLayers ? outputs.layers.map(read) : [],
      };
    });
}

/** @param {number[]} logits */
function softmax(logits) {
  const highest = Math.max(...logits);
  const odds = logits.map((logit) => Math.exp(logit - highest));
  const total = sum(odds);
  return odds.map((each) => each / total);
}

/** @param {ReturnType<typeof readWeights>} weights */
function makeForward(weights) {
  /** @param {string} name */
  const dense = (name) => linear(weights[`${name}.weight`], weights[`${name}.bias`]?.numbers);

  /**
   * After training, batch normalisation only scales and shifts each channel, which the convolution
   * before it can do with its own weights and a bias.
   * @param {string} name
   */
  function normalised(name) {
    const [gain, bias, mean, variance] = ["weight", "bias", "running_mean", "running_var"].map(
      (part) => weights[`${name}.1.${part}`].numbers,
    );
    const scale = gain.map((each, n) => each / Math.sqrt(variance[n] + NORM_EPSILON));
    const shift = bias.map((each, n) => each - mean[n] * scale[n]);
    const { shape, numbers } = weights[`${name}.0.weight`];
    const [scaled, perOutput] = [numbers.slice(), numbers.length / scale.length];
    for (let n = 0; n < scaled.length; n++) scaled[n] *= scale[Math.floor(n / perOutput)];
    return (shape[2] === 1 ? linear : convolution)({ shape, numbers: scaled }, shift);
  }

  /** Two convolutions, added to their input. @param {string} name */
  function residualBlock(name) {
    const [first, second] = [normalised(`${name}.first`), normalised(`${name}.second`)];
    const fromBoard =
      weights[`${name}.from_whole_board.weight`] && dense(`${name}.from_whole_board`);
    /** @param {Features} features */
    return (features) => {
      const change = first(features);
      if (fromBoard) add(change, fromBoard(pool(features)));
      return relu(add(second(relu(change)), features));
    };
  }

  const blocks = Object.keys(weights)
    .filter((name) => name.endsWith(".first.0.weight"))
    .map((_, n) => residualBlock(`blocks.${n}`));
  const [stem, fromContext] = [normalised("stem"), dense("from_context")];
  const [policyFeatures, valueFeatures] = ["policy_features", "value_features"].map(normalised);
  const [toMoves, toPass, toOwnership] = ["to_moves", "to_pass", "to_ownership"].map(dense);
  const [hidden, toValue] = ["to_value.0", "to_value.2"].map(dense);

  /** @param {Features} planes @param {number} size @param {number} komi @param {number} passed */
  return (planes, size, komi, passed) => {
    const context = [komi / KOMI_SCALE, passed];
    let trunk = relu(add(stem(planes), fromContext(write(context))));
    const layers = [trunk, ...blocks.map((block) => (trunk = block(trunk)))];

    const forPolicy = relu(policyFeatures(trunk));
    const logits = read(toMoves(forPolicy)).concat(read(toPass(pool(forPolicy, context))));

    const forValue = relu(valueFeatures(trunk));
    const ownership = read(toOwnership(forValue)).map(Math.tanh);
    const lead = sum(ownership) + komi;
    // A network that counts has a second output: how far to trust that lead.
    const [guess, trust] = read(toValue(relu(hidden(pool(forValue, context)))));
    const counted = trust === undefined ? 0 : (Math.log1p(Math.exp(trust)) * lead) / size;
    const value = Math.tanh(guess + counted);
    return { value, lead, logits, ownership, layers: [...layers, forPolicy, forValue] };
  };
}
