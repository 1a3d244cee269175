// A board's way to a network: workers in the page, or a notebook's kernel.

import { signOf } from "../engine/grid.js";
import { t } from "./language.js";
import { owners } from "./scenes.js";
import { winRate } from "./words.js";
import { Workers } from "./workers.js";

/** @import { Game } from "../engine/game.js" */
/** @import { Network } from "../engine/jobs.js" */
/** @import { Report } from "./study/findings.js" */

/**
 * Runs one of engine/jobs.js, or "review", on a game. `onMore` hears of its result so far.
 * @typedef {(job: string, game: Game, option?: any, onMore?: (result: any) => void) => Promise<any>} Think
 */

/**
 * @typedef {{ network: Network, signal: AbortSignal, onMore?: (result: any) => void }} Details
 * @typedef {(job: string, game: Game, option: any, details: Details) => Promise<any>} Run
 */

/** It sends a "notice" event whenever `notice` changes. */
export class Thinker extends EventTarget {
  /** Why an answer is slow in coming, in the reader's words. */
  notice = "";

  /** @param {Network[]} networks By board size, the smallest first. @param {Run} run */
  constructor(networks, run) {
    super();
    this.networks = networks;
    this.run = run;
  }

  /** @param {string} notice */
  tell(notice) {
    this.notice = notice;
    this.dispatchEvent(new Event("notice"));
  }

  /** The one for this size, or else for the next larger. @param {number} size */
  networkFor(size) {
    const nearest = this.networks.find((network) => network.size >= size);
    return nearest ?? this.networks[this.networks.length - 1];
  }

  /**
   * Gives a board a way to start a task, which stops the task before it at that one's next `think`.
   * @param {(error: unknown) => void} onError
   * @param {Element} [board] It has the attribute `data-thinking` while a task runs.
   */
  oneTaskAtATime(onError, board) {
    let current = new AbortController();
    /** @param {(think: Think) => Promise<void>} task */
    return (task) => {
      current.abort();
      const { signal } = (current = new AbortController());
      /** @type {Think} */
      const think = async (job, game, option, onMore) => {
        signal.throwIfAborted();
        const network = this.networkFor(game.size);
        const result = await this.run(job, game, option, { network, signal, onMore });
        signal.throwIfAborted();
        return result;
      };
      /** @param {() => void} then */
      const end = (then) => {
        if (signal.aborted) return;
        board?.toggleAttribute("data-thinking", false);
        then();
      };
      board?.toggleAttribute("data-thinking", true);
      task(think).then(
        () => end(() => {}),
        (error) => end(() => onError(error)),
      );
    };
  }
}

/**
 * The shipped networks, run by the page's own workers.
 * @param {Network[]} networks
 * @param {(name: string) => Promise<ArrayBuffer>} load
 */
export function inThePage(networks, load) {
  let loading = 0;
  const workers = new Workers(async (name) => {
    loading += 1;
    thinker.tell(t("Loading the network…"));
    try {
      return await load(name);
    } finally {
      loading -= 1;
      if (!loading) thinker.tell("");
    }
  });

  /** @type {Thinker} */
  const thinker = new Thinker(networks, async (job, game, option, details) => {
    if (job !== "review") return workers.run(/** @type {any} */ (job), game, option, details);
    /** @param {import("../engine/review/reviewer.js").Review} review */
    const reported = (review) => report(review, game, details.network);
    const onMore = (/** @type {any} */ review) => details.onMore?.(reported(review));
    return reported(await workers.run(job, game, option, { ...details, onMore }));
  });
  return thinker;
}

/**
 * @param {import("../engine/review/reviewer.js").Review} review
 * @param {Game} game
 * @param {Network} network
 * @returns {Report}
 */
function report(review, game, { judge }) {
  const { done, values, blackLeads, blackOwnership, turningPoints, isGuess, count } = review;
  return {
    done,
    blackRates: values.map((value, n) => winRate(signOf(game.turns[n]) * value)),
    blackLeads,
    owners: blackOwnership.map(owners),
    turningPoints,
    isGuess,
    margin: count?.margin ?? null,
    judge,
  };
}
