// Records that the reader opens, and files that they save.

import { MAX_BYTES, RecordError, readRecord } from "../../records/read.js";
import { add, button } from "../../view/dom.js";
import { t } from "../language.js";
import { refusalInWords } from "../refusals.js";
import { lines, quoted } from "../words.js";

/** @import { GameRecord } from "../../records/tree.js" */

/**
 * A button that opens a record. One can also be dropped anywhere on the `board`.
 * @param {Element} parent
 * @param {HTMLElement} board
 * @param {(record: GameRecord) => void} onRecord
 * @param {(reason: string) => void} onRefusal
 */
export function addOpener(parent, board, onRecord, onRefusal) {
  const chooser = add(parent, "input", { type: "file", hidden: "" });
  button(parent, t("Open a record"), () => chooser.click());
  /** @type {File | undefined} */
  let latest;

  /** @param {File | undefined} file */
  async function open(file) {
    if (!file) return;
    latest = file;
    // One byte past the limit is enough for a refusal.
    const start = file.slice(0, MAX_BYTES + 1);
    const content = await start.arrayBuffer().catch(() => null);
    if (file !== latest) return;
    try {
      if (!content) throw new RecordError("unreadable file");
      onRecord(readRecord(new Uint8Array(content), file.name));
    } catch (error) {
      if (!(error instanceof RecordError)) throw error;
      const refusal = `${t("This record cannot be opened:")} ${quoted(file.name)}`;
      onRefusal(lines(refusal, refusalInWords(error)));
    }
  }

  chooser.addEventListener("change", () => {
    open(chooser.files?.[0]);
    chooser.value = ""; // or choosing the same file again would be no change
  });
  board.addEventListener("dragover", (event) => event.preventDefault());
  board.addEventListener("drop", (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files[0]);
  });
}

/**
 * A frame that forbids downloads does not say so. So a file's text is offered for copying too.
 * @param {Element} place For that offer.
 * @param {string} name
 * @param {string} text
 */
export function save(place, name, text) {
  place.replaceChildren();
  const address = URL.createObjectURL(new Blob([text]));
  const link = add(place, "a", { download: name, href: address });
  link.click();
  link.remove();

  const details = add(place, "details");
  const advice = t("If no file was saved, copy this text into one named {name}.", {
    name: quoted(name),
  });
  add(details, "summary", {}, advice);
  const box = add(details, "textarea", { readonly: "", rows: 4, dir: "ltr", "aria-label": name });
  details.addEventListener("toggle", () => {
    box.value = text;
    box.select();
  });
}
