import { newGame, objection } from "../../engine/game.js";
import { range } from "../../engine/lists.js";
import { packed, unpacked } from "../../live/storage.js";
import { Study } from "../../live/study/study.js";
import { parseRecord } from "../../records/read.js";
import { commentOf, recordOf } from "../../records/tree.js";
import { writeRecord } from "../../records/write.js";

const tree = (node) => [node.move, node.colour, commentOf(node), node.children.map(tree)];
const view = (study) => ({
  game: study.game,
  fork: `${study.fork}`,
  tree: tree(study.record.root),
});

/** Each step is a kind of action, and a number from 0 to 1 that chooses its move or its place. */
export function wander({ sgf, handicap, steps }) {
  const record = sgf ? parseRecord(sgf) : recordOf(newGame(9, 0.5, "Japanese", handicap));
  const study = new Study(record, { isOwn: !sgf });
  const [first, visits] = [writeRecord(record), []];
  let actions = 0;
  for (const [kind, share] of steps) {
    const pick = (choices) => choices[Math.floor(share * choices.length)];
    const moves = [0, 1, 2, 9, 10, 81].filter((move) => !objection(study.game, move));
    if (kind === "play") study.play(pick(moves));
    if (kind === "komi") study.restate({ komi: pick([0, 5.5, 7.5]), hasKomi: true });
    if (kind === "step") study.goTo(pick(range(study.state.line.length)));
    if (kind === "undo" && actions) study.undo();
    actions = Math.max(actions + ({ play: 1, komi: 1, undo: -1 }[kind] ?? 0), 0);
    const restored = unpacked(JSON.parse(JSON.stringify(packed(study, ""))), () => "");
    visits.push([view(study), restored && view(restored)]);
  }
  for (; actions; actions--) study.undo();
  return { visits, first, last: writeRecord(study.record) };
}
