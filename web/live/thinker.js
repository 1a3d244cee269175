// The page's side of the worker. It fetches weights when they are first needed.

/** @import { JOBS } from "../engine/jobs.js" */
/** @import { Game } from "../engine/position.js" */
/** @import { Judge } from "../engine/review.js" */

/* global WORKER -- the text of engine/worker.js, which build.js puts here */

/**
 * A shipped model, and what it was trained for.
 * @typedef {object} Network
 * @property {string} name
 * @property {number} size The board that `opening_rate` and `judge` are of.
 * @property {number[]} sizes
 * @property {[number, number]} komi_range
 * @property {number} usual_komi
 * @property {number} most_handicap
 * @property {number} opening_rate Black's win rate on its empty board.
 * @property {Judge & { against_gnu_go: number, games: number }} judge
 */

/**
 * @template {keyof typeof JOBS} Job
 * @typedef {ReturnType<(typeof JOBS)[Job]> extends Generator<any, infer Result> ? Result : never} ResultOf
 */

/**
 * Runs a job on a game. `onMore` hears of its result so far.
 * @typedef {<Job extends keyof typeof JOBS>(job: Job, game: Game, option?: unknown,
 *   onMore?: (result: ResultOf<Job>) => void) => Promise<ResultOf<Job>>} Think
 */

const JOBS_THAT_COUNT = ["move", "finalOwnership"]; // they need the "counter" file too

export class Thinker {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Record<string, Promise<void> | undefined>} By name. */
  #loading = {};
  #jobs = 0;

  /**
   * @param {Network[]} networks By board size, the smallest first.
   * @param {(name: string) => Promise<ArrayBuffer>} fetchWeights
   */
  constructor(networks, fetchWeights) {
    this.networks = networks;
    this.fetchWeights = fetchWeights;
  }

  /** The one for this size, or else for the next larger. @param {number} size */
  networkFor(size) {
    const nearest = this.networks.find((network) => network.size >= size);
    return nearest ?? this.networks[this.networks.length - 1];
  }

  /**
   * What in a game is outside its network's training, if anything.
   * @param {Game} game
   * @returns {"size" | "handicap" | "komi" | null}
   */
  doubtAbout({ size, komi, handicap }) {
    const network = this.networkFor(size);
    if (!network.sizes.includes(size)) return "size";
    if (handicap.length > network.most_handicap) return "handicap";
    return komi < network.komi_range[0] || komi > network.komi_range[1] ? "komi" : null;
  }

  /**
   * Gives a board a way to start a task, which stops the task before it at that one's next `think`.
   * @param {(error: unknown) => void} onError
   */
  oneTaskAtATime(onError) {
    let current = new AbortController();
    /** @param {(think: Think) => Promise<void>} task */
    return (task) => {
      current.abort();
      const { signal } = (current = new AbortController());
      task((job, game, option, onMore) => this.#run({ job, game, option }, signal, onMore)).catch(
        (error) => signal.aborted || onError(error),
      );
    };
  }

  /**
   * @param {{ job: string, game: Game, option: unknown }} request
   * @param {AbortSignal} signal
   * @param {(result: any) => void} [onMore]
   */
  async #run(request, signal, onMore) {
    const id = ++this.#jobs;
    const { name, usual_komi: usualKomi } = this.networkFor(request.game.size);
    // A page on disk may not start a worker from a file, but it may from a text.
    const worker = (this.#worker ??= new Worker(
      URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" })),
    ));
    for (const needed of JOBS_THAT_COUNT.includes(request.job) ? [name, "counter"] : [name]) {
      await (this.#loading[needed] ??= this.fetchWeights(needed).then((file) =>
        worker.postMessage({ name: needed, file }, [file]),
      ));
    }
    signal.throwIfAborted();
    worker.postMessage({ id, name, usualKomi, ...request });

    const over = new AbortController();
    /** @type {Promise<any>} */
    const result = new Promise((resolve, reject) => {
      /** @param {MessageEvent} message */
      const hear = ({ data }) => {
        if (data.id !== id) return;
        if (data.error) reject(data.error);
        else (data.done ? resolve : onMore)?.(data.value);
      };
      worker.addEventListener("message", hear, over);
      worker.addEventListener("error", reject, over);
      signal.addEventListener("abort", reject, over);
    });
    return result.finally(() => {
      over.abort();
      worker.postMessage({ id });
    });
  }
}
