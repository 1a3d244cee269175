import { sideToMove } from "../../engine/game.js";
import { typedKomi } from "../../records/dialects.js";
import { RecordError, readRecord } from "../../records/read.js";
import { addMove, commentOf, gameOf, mainLine, recordOf } from "../../records/tree.js";
import { writeRecord } from "../../records/write.js";

const opened = (text) => readRecord(new TextEncoder().encode(text), "game.sgf");

function orRefusal(answer) {
  try {
    return answer();
  } catch (error) {
    if (!(error instanceof RecordError)) throw error;
    return { kind: error.kind, facts: error.facts };
  }
}

function described(record) {
  const { hasKomi, assumesRules, black, white, date, root } = record;
  const nodes = mainLine(root);
  const comments = nodes.map(commentOf);
  return { ...gameOf(record, nodes), hasKomi, assumesRules, black, white, date, comments };
}

/** The game to the end of each line, in the tree's order. */
function lines(record) {
  const [games, waiting] = [[], [[record.root]]];
  for (let path; (path = waiting.pop());) {
    const { children } = path.at(-1);
    if (!children.length) games.push(gameOf(record, path));
    waiting.push(...children.map((child) => [...path, child]).reverse());
  }
  return games;
}

export const read = ({ file, name }) =>
  orRefusal(() => {
    const record = readRecord(
      Uint8Array.from(atob(file), (byte) => byte.charCodeAt(0)),
      name,
    );
    return { record: described(record), saved: writeRecord(record) };
  });

/** Each of `moves` is a path of child indices, and a move to add at its end. */
export function edit({ text, changes = {}, moves = [] }) {
  const record = Object.assign(opened(text), changes);
  for (const [indices, move] of moves) {
    const path = [record.root];
    for (const index of indices) path.push(path.at(-1).children[index]);
    addMove(path.at(-1), move, sideToMove(gameOf(record, path)));
  }
  const saved = writeRecord(record);
  const again = opened(saved);
  return { saved, record: described(again), lines: lines(record), linesAgain: lines(again) };
}

export const save = (game) => writeRecord(recordOf(game));

export const komi = (text) => orRefusal(() => typedKomi(text));
