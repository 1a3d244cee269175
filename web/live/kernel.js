// In a notebook, the kernel sends the weights. It may be busy with a cell, or gone altogether.

import { say } from "../view/dom.js";
import { t } from "./language.js";

/** @import { WidgetModel } from "../view/viewer.js" */

const PATIENCE = 5000; // milliseconds

/**
 * Waits for a file for as long as it takes, but tells the reader if that is long.
 * @param {WidgetModel} model
 * @param {string} name
 * @param {Element} board Once the reader has been told, using it asks again.
 * @param {Element} notice
 * @returns {Promise<ArrayBuffer>}
 */
export function askKernel(model, name, board, notice) {
  return new Promise((resolve) => {
    const answered = new AbortController();
    let [timer, isOverdue] = [0, false];

    function ask() {
      isOverdue = false;
      timer = window.setTimeout(tell, PATIENCE);
      try {
        model.send({ name });
      } catch {
        // Some notebooks throw when the kernel has gone. The others say nothing.
      }
    }

    function tell() {
      isOverdue = true;
      say(
        notice,
        t(
          "The notebook has not answered. If a cell is running, wait for it to finish. Otherwise, run this cell again.",
        ),
      );
    }

    /** @param {{ name: string }} message @param {DataView[]} buffers */
    function hear(message, [{ buffer, byteOffset, byteLength }]) {
      if (message.name !== name) return;
      model.off("msg:custom", hear);
      answered.abort();
      clearTimeout(timer);
      say(notice);
      resolve(/** @type {ArrayBuffer} */ (buffer.slice(byteOffset, byteOffset + byteLength)));
    }

    const retry = () => isOverdue && ask();
    for (const type of ["click", "keydown"]) {
      board.addEventListener(type, retry, { capture: true, signal: answered.signal });
    }
    model.on("msg:custom", hear);
    ask();
  });
}
