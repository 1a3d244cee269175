// In a notebook, the kernel answers a board's jobs (the library's display/jobs.py). It may be busy
// with a cell, or gone altogether.

import { t } from "./language.js";
import { Refusal, refusalInWords } from "./refusals.js";

/** @import { WidgetModel } from "../view/viewer.js" */

const PATIENCE = 5000; // milliseconds

export class Kernel {
  /** A kernel cannot be stopped, so it gets one job at a time, and none that is no longer wanted. */
  #free = Promise.resolve();

  /** @param {WidgetModel} model @param {(notice: string) => void} tell */
  constructor(model, tell) {
    this.model = model;
    this.tell = tell;
  }

  /**
   * Waits for as long as it takes, but tells the reader if the kernel does not even begin.
   * @param {object} request
   * @param {{ signal?: AbortSignal, onMore?: (result: any) => void }} details
   * @returns {Promise<any>}
   */
  async ask(request, { signal, onMore } = {}) {
    const earlier = this.#free;
    let release = () => {};
    this.#free = new Promise((resolve) => (release = resolve));
    await earlier;
    try {
      signal?.throwIfAborted();
      return await this.#answer(request, release, (more) => signal?.aborted || onMore?.(more));
    } finally {
      release();
    }
  }

  /**
   * @param {object} request
   * @param {() => void} onSilence
   * @param {(result: any) => void} onMore
   */
  #answer(request, onSilence, onMore) {
    const id = Math.random(); // each view of a widget hears the answers to the others' jobs
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.tell(silence());
        onSilence();
      }, PATIENCE);

      /** @param {any} message @param {DataView[]} buffers */
      const hear = ({ id: answered, more, done, result, error }, [file] = []) => {
        if (answered !== id) return;
        clearTimeout(timer);
        this.tell("");
        if (more) onMore(more);
        if (!done) return;
        this.model.off("msg:custom", hear);
        if (error) reject(new Refusal(refusalInWords(error)));
        else if (file)
          resolve(file.buffer.slice(file.byteOffset, file.byteOffset + file.byteLength));
        else resolve(result);
      };

      this.model.on("msg:custom", hear);
      try {
        this.model.send({ id, ...request });
      } catch {
        // Some notebooks throw when the kernel has gone. The others say nothing.
        clearTimeout(timer);
        this.model.off("msg:custom", hear);
        reject(new Refusal(silence()));
      }
    });
  }
}

const silence = () =>
  t(
    "The notebook has not answered. If a cell is running, wait for it to finish. Otherwise, run this cell again.",
  );
