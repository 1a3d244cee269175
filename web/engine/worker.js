// Runs the jobs on a thread of their own, so that the page still answers while a network thinks.

import { JOBS } from "./jobs.js";
import { loadNetwork } from "./network.js";
import { readArrays } from "./weights.js";

/** @import { Game } from "./game.js" */
/** @import { Model, Network } from "./jobs.js" */
/** @import { Evaluate } from "./network.js" */

const TURN_MILLISECONDS = 40; // then other jobs have a turn, and messages are read

/** @type {Record<string, ArrayBuffer>} By name: a network's, or "counter". */
const files = {};
/** @type {Record<string, Evaluate>} */
const networks = {};
/** @type {Set<number>} */
const wanted = new Set();

/**
 * @typedef {object} Request
 * @property {number} id
 * @property {keyof typeof JOBS} [job] None stops the job with that id.
 * @property {Game} game
 * @property {any} option
 * @property {Network} network
 * @property {Record<string, ArrayBuffer>} newFiles Each comes with the first job that needs it.
 */

/** @param {MessageEvent<Request>} message */
self.onmessage = async ({ data: { id, job, game, option, network, newFiles } }) => {
  if (!job) return wanted.delete(id);
  wanted.add(id);
  Object.assign(files, newFiles);
  try {
    const evaluate = (networks[network.name] ??= loadNetwork(files[network.name]));
    const strengths = files.counter && readArrays(files.counter).tensors.strengths.numbers;
    /** @type {(game: Game, model: Model, option: any) => Generator} */
    const start = JOBS[job];
    const steps = start(game, { evaluate, network, strengths }, option);
    for (let began = performance.now(); wanted.has(id);) {
      const { value, done } = steps.next();
      if (done || value) self.postMessage({ id, value, done });
      if (done) break;
      if (performance.now() - began < TURN_MILLISECONDS) continue;
      await nextTurn();
      began = performance.now();
    }
  } catch (error) {
    self.postMessage({ id, error });
  }
  wanted.delete(id);
};

/** A timer would do, but browsers make one wait at least 4 ms. */
async function nextTurn() {
  const { port1, port2 } = new MessageChannel();
  await new Promise((resume) => {
    port1.onmessage = resume;
    port2.postMessage(null);
  });
  port1.close();
}
