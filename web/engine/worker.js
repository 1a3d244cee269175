// Runs the jobs on a thread of their own, so that the page still answers while a network thinks.

import { loadCounter } from "./counting/counter.js";
import { JOBS } from "./jobs.js";
import { loadNetwork } from "./network.js";

/** @import { Evaluate } from "./network.js" */
/** @import { Game } from "./position.js" */

const TURN_MILLISECONDS = 40; // then other jobs have a turn, and messages are read

/** @type {Record<string, Evaluate>} */
const networks = {};
/** @type {ReturnType<typeof loadCounter>} */
let counter;
/** @type {Set<number>} */
const wanted = new Set();

/**
 * @typedef {object} Request
 * @property {number} id
 * @property {keyof typeof JOBS} [job] None stops the job with that id.
 * @property {string} name A network's, or "counter".
 * @property {ArrayBuffer} [file] Its weights, which are sent alone before their first job.
 * @property {number} usualKomi
 * @property {Game} game
 * @property {any} option
 */

/** @param {MessageEvent<Request>} message */
self.onmessage = async ({ data: { id, job, name, file, usualKomi, game, option } }) => {
  if (file && name === "counter") return (counter = loadCounter(file));
  if (file) return (networks[name] = loadNetwork(file));
  if (!job) return wanted.delete(id);
  wanted.add(id);
  try {
    const steps = JOBS[job](game, networks[name], option, { ...counter, usualKomi });
    for (let began = performance.now(); wanted.has(id);) {
      const { value, done } = steps.next();
      if (done || value) self.postMessage({ id, value, done });
      if (done) break;
      if (performance.now() - began < TURN_MILLISECONDS) continue;
      await new Promise((resume) => setTimeout(resume));
      began = performance.now();
    }
  } catch (error) {
    self.postMessage({ id, error });
  }
  wanted.delete(id);
};
