// Why something cannot be done, in the reader's language.

import { isolated, number, t } from "./language.js";

/** Its message is for the reader. */
export class Refusal extends Error {}

/** What a board says when a task has failed. @param {unknown} error */
export function failureInWords(error) {
  if (error instanceof Refusal) return error.message;
  if (error instanceof Error && "kind" in error) return refusalInWords(/** @type {any} */ (error));
  console.warn(error);
  return t("The network could not be run. It needs a page that allows workers and WebAssembly.");
}

/**
 * The kinds are those of the library's errors.py. An error with none, such as one from a reader's
 * own network, stays in English.
 * @param {{ kind?: string | null, facts?: Record<string, number>, message?: string }} error
 */
export function refusalInWords({ kind, facts = {}, message = "" }) {
  const fields = Object.fromEntries(Object.entries(facts).map(([name, n]) => [name, number(n)]));
  /** @type {Record<string, string>} */
  const sentences = {
    "unreadable file": t("The browser could not read the file."),
    "large file": t("The file is over the limit of {mebibytes} MiB.", fields),
    "not a record": t("The file is not in SGF, GIB or NGF format."),
    UGF: t("The file is in Pandanet's UGF format. Open it there, and save it as SGF."),
    "not Go": t("It is not a game of Go."),
    "cut short": t("The file is cut short. Download or save it again."),
    damaged: t("The file is damaged."),
    "damaged line": t("The file is damaged at line {line}.", fields),
    "damaged move": t("Move {move} is damaged, or is not on the board.", fields),
    "impossible move": t("The board is impossible at move {move}.", fields),
    "too long": t("It has too many moves, stones or variations."),
    "no moves": t("It has no moves."),
    "impossible size": t("Its board must be square, with {lowest} to {highest} lines.", fields),
    "untrained size": t("The judge was not trained on boards of {size} lines.", fields),
    "unreadable komi": t("Its komi is not a number."),
    "mistyped komi": t("Type the komi as a number, such as 6.5."),
    "no komi": t("The record gives no komi. Type one in the box below."),
    "untrained komi": t("The judge knows komi from {lowest} to {highest}, but not {komi}.", fields),
    "unplaced handicap": t("It does not say where its handicap stones are."),
    "untrained handicap": t(
      "It has too many handicap stones. The judge's limit is {most}.",
      fields,
    ),
    "set-up stones": t("It has stones that were set up, and the judge knows only real games."),
    "no value head": t("The model has no value head, so it cannot judge a position."),
  };
  return sentences[kind ?? ""] ?? isolated(message);
}
