// The page's side of its workers. One serves the boards' jobs, and others join it for a review.

import { range } from "../engine/lists.js";
import { review } from "../engine/review/reviewer.js";

/** @import { Game } from "../engine/game.js" */
/** @import { JOBS, Network, ResultOf } from "../engine/jobs.js" */
/** @import { Ask, Review } from "../engine/review/reviewer.js" */

/* global WORKER -- the text of engine/worker.js, which build.js puts here */

const MOST_WORKERS = 4; // each has its own copy of the network
const JOBS_THAT_COUNT = ["move", "count"]; // they need the "counter" file too

/**
 * @typedef {object} Context
 * @property {Network} network
 * @property {AbortSignal} [signal]
 * @property {(soFar: any) => void} [onMore] Hears of the result so far.
 */

/** @typedef {(name: string) => Promise<ArrayBuffer>} Load A network's file, or the "counter". */

export class Workers {
  /** @type {Record<string, Promise<ArrayBuffer>>} */
  #files = {};
  /** @type {Load} */
  #load;
  #first;

  /** @param {Load} load */
  constructor(load) {
    this.#load = (name) =>
      (this.#files[name] ??= load(name).catch((error) => {
        delete this.#files[name]; // the next job tries again
        throw error;
      }));
    this.#first = new Thread(this.#load);
  }

  /**
   * @template {keyof typeof JOBS | "review"} Job
   * @param {Job} job
   * @param {Game} game
   * @param {any} option
   * @param {Context} context
   * @returns {Promise<Job extends keyof typeof JOBS ? ResultOf<Job> : Review>}
   */
  run(job, game, option, context) {
    if (job !== "review") return this.#first.run(job, game, option, context);
    return /** @type {Promise<any>} */ (this.#review(game, option, context));
  }

  /**
   * A worker has only one of the review's jobs at a time, so a reader's job gets every other turn.
   * @param {Game} game
   * @param {{ extrapolate?: boolean } | undefined} option
   * @param {Context} context
   */
  async #review(game, option, { network, signal, onMore }) {
    signal?.throwIfAborted();
    const over = new AbortController();
    signal?.addEventListener("abort", () => over.abort(signal.reason), over);
    const count = Math.min(navigator.hardwareConcurrency, MOST_WORKERS);
    const extras = range(count - 1).map(() => new Thread(this.#load));
    const idle = [this.#first, ...extras];
    /** @type {((thread: Thread) => void)[]} */
    const waiting = [];

    /** @type {Ask} */
    async function ask(job, option) {
      /** @type {Thread} */
      const thread = idle.shift() ?? (await new Promise((resume) => waiting.push(resume)));
      const result = await thread.run(job, game, option, { network, signal: over.signal });
      if (waiting.length) waiting.shift()?.(thread);
      else idle.push(thread);
      return result;
    }

    try {
      return await review(game, network, ask, { ...option, onMore });
    } finally {
      over.abort();
      for (const thread of extras) thread.end();
    }
  }
}

/** A worker that starts with its first job, and again after it has failed. */
class Thread {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Set<string>} The files that the worker has. */
  #sent = new Set();
  #jobs = 0;
  #load;

  /** @param {Load} load */
  constructor(load) {
    this.#load = load;
  }

  /**
   * @param {string} job
   * @param {Game} game
   * @param {unknown} option
   * @param {Context} context
   * @returns {Promise<any>}
   */
  async run(job, game, option, { network, signal, onMore }) {
    signal?.throwIfAborted();
    const over = new AbortController();
    const names = JOBS_THAT_COUNT.includes(job) ? [network.name, "counter"] : [network.name];

    /** @param {ArrayBuffer[]} files @param {(result: unknown) => void} resolve @param {(error: unknown) => void} reject */
    const send = (files, resolve, reject) => {
      const [id, worker] = [++this.#jobs, (this.#worker ??= this.#start())];
      /** @param {MessageEvent} message */
      const hear = ({ data }) => {
        if (data.id !== id) return;
        if (data.error) reject(data.error);
        else (data.done ? resolve : onMore)?.(data.value);
      };
      worker.addEventListener("message", hear, over);
      worker.addEventListener("error", (event) => reject(failure(event)), over);
      over.signal.addEventListener("abort", () => worker.postMessage({ id }));
      const unsent = names.flatMap((name, n) => (this.#sent.has(name) ? [] : [[name, files[n]]]));
      worker.postMessage({ id, job, game, option, network, newFiles: Object.fromEntries(unsent) });
      for (const name of names) this.#sent.add(name);
    };

    return new Promise((resolve, reject) => {
      signal?.addEventListener("abort", () => reject(signal.reason), over);
      Promise.all(names.map(this.#load))
        .then((files) => signal?.aborted || send(files, resolve, reject))
        .catch(reject);
    }).finally(() => over.abort());
  }

  end() {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#sent.clear();
  }

  #start() {
    // A page on disk may not start a worker from a file, but it may from a text.
    address ??= URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));
    const worker = new Worker(address);
    worker.addEventListener("error", () => this.end(), { once: true });
    return worker;
  }
}

/** @type {string | undefined} Of the workers' text. */
let address;

/** A worker that a page's policy refuses gives an event with no message. @param {ErrorEvent} event */
const failure = (event) => new Error(event.message ?? "the browser did not start a worker");
