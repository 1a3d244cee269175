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
 * @property {number | null} person Their colour against the network, or null if they play both.
 * @property {boolean} hasJustMoved
 * @property {{ dead?: number[] } | null} count It has been asked for, with any corrections.
 * @property {string} countedResult Of the main line, once that has been played out and counted.
 */

export class Study {
  /** @type {{ state: State, added: number }[]} */
  #earlier = [];
  /** @type {[Node, Node][]} Each move that has been added to a tree, after its parent. */
  #added = [];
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
    return Boolean(this.state.count) || this.isOver;
  }

  /** The network answers a move that has just been made, but not one that is only looked at. */
  get isNetworksTurn() {
    const { person, hasJustMoved } = this.state;
    if (!person || this.isCounting || sideToMove(this.game) === person) return false;
    return hasJustMoved || !(this.node.children.length || this.#isRecordedEnd);
  }

  get #isRecordedEnd() {
    return Boolean(this.state.record.result) && this.node === this.mainLine.at(-1);
  }

  get canUndo() {
    return this.#earlier.length > 0 || this.#ownMoveToTakeBack() >= 0;
  }

  /** A change that Undo can take back. @param {Partial<State>} changes */
  act(changes = {}) {
    this.#earlier.push({ state: this.state, added: this.#added.length });
    this.change(changes);
  }

  /** A change that is part of the last action. @param {Partial<State>} changes */
  change(changes) {
    this.state = { ...this.state, ...changes };
    if ("at" in changes || "record" in changes || "count" in changes) this.tally = null;
  }

  /** @param {GameRecord} record @param {Partial<State>} more */
  open(record, more = {}) {
    this.act(opened(record, more));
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
    const known = parent.children.length;
    if (parent === this.mainLine.at(-1)) this.change({ countedResult: "" });
    const child = addMove(parent, move, sideToMove(this.game));
    if (parent.children.length > known) this.#added.push([parent, child]);
    const next = line[at + 1] === child ? line : [...line.slice(0, at + 1), ...mainLine(child)];
    this.change({ line: next, at: at + 1, count: null, hasJustMoved: false });
  }

  /** A move after a record's end would change the game, so its last move starts a variation. */
  #repeatLastMove() {
    const [last, before] = [this.node, this.state.line.slice(0, -1)];
    const parent = before[before.length - 1];
    let twin = parent.children.slice(1).find(({ move }) => move === last.move);
    if (!twin) {
      twin = { ...newNode(last.move, last.colour, last.before), after: last.after };
      parent.children.push(twin);
      this.#added.push([parent, twin]);
    }
    this.change({ line: [...before, twin] });
  }

  /** Along the line. Before its fork, the way forward is the game's again. @param {number} at */
  goTo(at) {
    if (at < this.fork) return this.goToGame(at);
    at = Math.min(at, this.state.line.length - 1);
    this.change({ at, count: null, hasJustMoved: false });
  }

  /** @param {number} at */
  goToGame(at) {
    const line = this.mainLine;
    at = Math.max(0, Math.min(at, line.length - 1));
    this.change({ line, at, count: null, hasJustMoved: false });
  }

  undo() {
    const last = this.#earlier.pop();
    if (last) {
      for (const [parent, child] of this.#added.splice(last.added)) remove(parent, child);
      this.change(last.state);
    } else {
      this.#takeBack(this.#ownMoveToTakeBack());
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
    if (at < 0) return;
    const { line } = this.state;
    for (let n = line.length - 1; n > at && !line[n].children.length; n--) {
      remove(line[n - 1], line[n]);
    }
    const rest = [...line.slice(0, at), ...mainLine(line[at])];
    this.change({ line: rest, at, count: null, countedResult: "", hasJustMoved: false });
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
    person: null,
    hasJustMoved: false,
    count: null,
    countedResult: "",
    ...more,
  };
}

/** @param {Node} parent @param {Node} child */
function remove(parent, child) {
  parent.children = parent.children.filter((each) => each !== child);
}
