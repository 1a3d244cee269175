// What a reader is studying: a record with its variations, and a place in it. Each action keeps the
// state before it, so Undo takes back anything.

import { lastPosition, sideToMove } from "../../engine/game.js";
import { addMove, gameOf, mainLine, newNode } from "../../records/tree.js";
import { Findings } from "./findings.js";

/** @import { Count } from "../../engine/counting/agreed.js" */
/** @import { GameRecord, Node } from "../../records/tree.js" */

/**
 * @typedef {object} State
 * @property {GameRecord} record
 * @property {Findings} findings What the network has made of this record, at this komi.
 * @property {Node[]} line From the root to the end of one variation.
 * @property {number} at The number of its moves that are on the board.
 * @property {boolean} isOwn The game began on this board, and not in a file.
 * @property {boolean} isClosed Its main line is not played on, even if it has no result.
 * @property {number | null} person Their colour against the network, or null if they play both.
 * @property {boolean} hasJustMoved
 * @property {boolean} wantsCount
 * @property {{ moves: string, dead: number[] } | null} correction Of the count after those moves.
 * @property {string} countedResult Of the main line, once that has been played out and counted.
 * @property {State | null} replaced The last game that a new one took the place of.
 */

export class Study {
  /** @type {{ state: State, edits: number }[]} */
  #earlier = [];
  /** @type {[Node, Node[]][]} Each change to a tree: a node, and the children that it had. */
  #edits = [];
  /** @type {Count | null} Of the position on the board, once the network has made it. */
  tally = null;

  /** @param {GameRecord} record @param {Partial<State>} more */
  constructor(record, more = {}) {
    this.state = opened(record, more);
  }

  get node() {
    return this.state.line[this.state.at];
  }

  get mainLine() {
    return mainLine(this.state.record.root);
  }

  /** As far as the move on the board. */
  get game() {
    const { record, line, at } = this.state;
    return gameOf(record, line.slice(0, at + 1));
  }

  /** With the result of its count, if it had none of its own. @returns {GameRecord} */
  get record() {
    const { record, countedResult } = this.state;
    return { ...record, result: record.result || countedResult };
  }

  /** The number of moves after which the line leaves the game. Infinity if it does not. */
  get fork() {
    const main = this.mainLine;
    const first = this.state.line.findIndex((node, n) => node !== main[n]);
    return first < 0 ? Infinity : first - 1;
  }

  /** Two passes have ended this variation. */
  get isOver() {
    return !this.node.children.length && lastPosition(this.game).isOver;
  }

  get isCounting() {
    return this.state.wantsCount || this.isOver;
  }

  /** The option of the "count" job. */
  get correction() {
    const { correction } = this.state;
    return correction?.moves === `${this.game.moves}` ? { dead: correction.dead } : {};
  }

  /** The network answers a move that has just been made, but not one that is only looked at. */
  get isNetworksTurn() {
    const { person, hasJustMoved } = this.state;
    if (!person || this.isCounting || sideToMove(this.game) === person) return false;
    return hasJustMoved || !(this.node.children.length || this.#isRecordedEnd);
  }

  get #isRecordedEnd() {
    const { record, isClosed } = this.state;
    return (isClosed || Boolean(record.result)) && this.node === this.mainLine.at(-1);
  }

  get canUndo() {
    return this.#earlier.length > 0 || this.#ownMoveToTakeBack() >= 0 || !!this.state.replaced;
  }

  /** A change that Undo can take back. @param {Partial<State>} changes */
  act(changes = {}) {
    this.#earlier.push({ state: this.state, edits: this.#edits.length });
    this.change(changes);
  }

  /** A change that is part of the last action. @param {Partial<State>} changes */
  change(changes) {
    this.state = { ...this.state, ...changes };
    if (["at", "record", "wantsCount", "correction"].some((name) => name in changes))
      this.tally = null;
  }

  /** @param {GameRecord} record @param {Partial<State>} more */
  open(record, more = {}) {
    this.act(opened(record, { ...more, replaced: this.#worthKeeping ?? this.state.replaced }));
  }

  get #worthKeeping() {
    return this.state.record.root.children.length ? { ...this.state, replaced: null } : null;
  }

  /** Switch a chain between dead and alive. @param {number[]} chain @param {number[]} dead So far. */
  correct(chain, dead) {
    const others = dead.filter((point) => !chain.includes(point));
    const now = dead.includes(chain[0]) ? others : [...others, ...chain];
    this.act({ correction: { moves: `${this.game.moves}`, dead: now } });
  }

  /** The same moves under another komi or other rules. @param {Partial<GameRecord>} facts */
  restate(facts) {
    const record = { ...this.state.record, ...facts };
    const findings = new Findings();
    findings.wantsReview = this.state.findings.wantsReview;
    this.act({ record, findings, countedResult: "" });
  }

  /** The reader's move. Nothing is checked. @param {number} move */
  play(move) {
    this.act();
    if (this.#isRecordedEnd && this.state.at) this.#repeatLastMove();
    this.answer(move);
    this.change({ hasJustMoved: true });
  }

  /** The network's move, which Undo takes back with the reader's. @param {number} move */
  answer(move) {
    const [parent, { line, at }] = [this.node, this.state];
    this.#beforeEditing(parent);
    if (parent === this.mainLine.at(-1)) this.change({ countedResult: "" });
    const child = addMove(parent, move, sideToMove(this.game));
    const next = line[at + 1] === child ? line : [...line.slice(0, at + 1), ...mainLine(child)];
    this.change({ line: next, at: at + 1, wantsCount: false, hasJustMoved: false });
    if (this.state.at >= this.mainLine.length || this.isOver) this.adoptLine();
  }

  /**
   * A reader who went back in their own game, and has played on from there, has left the old moves
   * behind. Their line becomes the game, unless that was already finished or reviewed.
   */
  adoptLine() {
    const { line, isOwn, person, countedResult, findings } = this.state;
    if (!isOwn || !person || countedResult || findings.report) return;
    line.slice(1).forEach((child, n) => {
      if (line[n].children[0] === child) return;
      this.#beforeEditing(line[n]);
      line[n].children = [child, ...line[n].children.filter((each) => each !== child)];
    });
  }

  /** @param {Node} node */
  #beforeEditing(node) {
    this.#edits.push([node, [...node.children]]);
  }

  /** A move after a record's end would change the game, so its last move starts a variation. */
  #repeatLastMove() {
    const [last, before] = [this.node, this.state.line.slice(0, -1)];
    const parent = before[before.length - 1];
    let twin = parent.children.slice(1).find(({ move }) => move === last.move);
    if (!twin) {
      twin = { ...newNode(last.move, last.colour, last.before), after: last.after };
      this.#beforeEditing(parent);
      parent.children.push(twin);
    }
    this.change({ line: [...before, twin] });
  }

  /** Along the line. Before its fork, the way forward is the game's again. @param {number} at */
  goTo(at) {
    if (at < this.fork) return this.goToGame(at);
    at = Math.min(at, this.state.line.length - 1);
    this.change({ at, wantsCount: false, hasJustMoved: false });
  }

  /** @param {number} at */
  goToGame(at) {
    const line = this.mainLine;
    at = Math.max(0, Math.min(at, line.length - 1));
    this.change({ line, at, wantsCount: false, hasJustMoved: false });
  }

  undo() {
    const last = this.#earlier.pop();
    if (last) {
      for (const [node, children] of this.#edits.splice(last.edits).reverse()) {
        node.children = children;
      }
      this.change(last.state);
    } else if (this.#ownMoveToTakeBack() >= 0) {
      this.#takeBack(this.#ownMoveToTakeBack());
    } else if (this.state.replaced) {
      this.change({ ...this.state.replaced, replaced: this.#worthKeeping });
    }
    this.state.findings.keepTo(this.mainLine);
  }

  /**
   * With no actions left, as after a reload, Undo goes on through a game that is the reader's own.
   * Returns the position that it would go back to, or -1.
   */
  #ownMoveToTakeBack() {
    const { isOwn, line, at, person } = this.state;
    if (!isOwn || at < line.length - 1) return -1;
    return line.findLastIndex((node, n) => n > 0 && (!person || node.colour === person)) - 1;
  }

  /** Moves that lead to another variation stay in the tree. @param {number} at */
  #takeBack(at) {
    const { line } = this.state;
    for (let n = line.length - 1; n > at && !line[n].children.length; n--) {
      line[n - 1].children = line[n - 1].children.filter((child) => child !== line[n]);
    }
    const rest = [...line.slice(0, at), ...mainLine(line[at])];
    this.change({ line: rest, at, wantsCount: false, countedResult: "", hasJustMoved: false });
  }
}

/** At the end of its main line. @param {GameRecord} record @param {Partial<State>} more @returns {State} */
function opened(record, more) {
  const line = mainLine(record.root);
  return {
    record,
    findings: new Findings(),
    line,
    at: line.length - 1,
    isOwn: false,
    isClosed: false,
    person: null,
    hasJustMoved: false,
    wantsCount: false,
    correction: null,
    countedResult: "",
    replaced: null,
    ...more,
  };
}
