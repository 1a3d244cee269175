// Stones, chains and captures: the board that reading and playouts play on.
//
// A chain's stones form a ring through `next`, and all know one of them as their `head`. The rings
// are joined as in the library's go/board.py, so both read a ladder's moves in the same order.

import { BLACK, EMPTY, NOWHERE, gridOf, opponent } from "./grid.js";

export class Board {
  /**
   * @param {number} size
   * @param {Board} [original] A board to copy. Without one, this one is empty.
   */
  constructor(size, original) {
    this.size = size;
    this.grid = gridOf(size);
    /** @type {number} */
    this.toMove = original?.toMove ?? BLACK;
    /** @type {number} The point that may not be retaken now. */
    this.ko = original?.ko ?? NOWHERE;
    /** @type {number} By the last move. */
    this.captured = original?.captured ?? 0;
    /** @type {number[]} */
    this.colour = original?.colour.slice() ?? Array(size * size).fill(EMPTY);
    /** @type {number[]} */
    this.head = (original?.head ?? this.colour).slice();
    /** @type {number[]} */
    this.next = (original?.next ?? this.colour).slice();
  }

  get pass() {
    return this.size * this.size;
  }

  copy() {
    return new Board(this.size, this);
  }

  /** The stones that are connected to this one. @param {number} point */
  chain(point) {
    const stones = [this.head[point]];
    for (let stone = this.next[stones[0]]; stone !== stones[0]; stone = this.next[stone]) {
      stones.push(stone);
    }
    return stones;
  }

  /**
   * The empty points beside a stone's chain. Looking stops once `most` are found.
   * @param {number} point
   */
  liberties(point, most = Infinity) {
    /** @type {number[]} */
    const found = [];
    let stone = this.head[point];
    do {
      for (const beside of this.grid.neighbours[stone]) {
        if (this.colour[beside] !== EMPTY || found.includes(beside)) continue;
        if (found.push(beside) === most) return found;
      }
      stone = this.next[stone];
    } while (stone !== this.head[point]);
    return found;
  }

  /** Has the stone's chain just one liberty? @param {number} point */
  inAtari(point) {
    return this.liberties(point, 2).length === 1;
  }

  /** Would a stone on this empty point have no liberty, even after its captures? @param {number} point */
  isSuicide(point) {
    // It lives by a free point, by joining a friend that is not in atari, or by taking an enemy that is.
    return !this.grid.neighbours[point].some(
      (beside) =>
        this.colour[beside] === EMPTY ||
        (this.colour[beside] === this.toMove) !== this.inAtari(beside),
    );
  }

  /** Would the mover's stone on this empty point capture? @param {number} point */
  isCapture(point) {
    return this.grid.neighbours[point].some(
      (beside) => this.colour[beside] === opponent(this.toMove) && this.inAtari(beside),
    );
  }

  /** Is the point legal under simple ko? @param {number} point */
  isPlayable(point) {
    return this.colour[point] === EMPTY && point !== this.ko && !this.isSuicide(point);
  }

  /** Is it ringed by the mover's stones, with too few enemies to cut them? @param {number} point */
  isOwnEye(point) {
    const { neighbours, diagonals } = this.grid;
    if (!neighbours[point].every((beside) => this.colour[beside] === this.toMove)) return false;
    const enemies = diagonals[point].filter((at) => this.colour[at] === opponent(this.toMove));
    return enemies.length < (diagonals[point].length === 4 ? 2 : 1);
  }

  /**
   * Play on this board, and return it. Nothing is checked; a suicide removes its own chain.
   * @param {number} move
   */
  play(move) {
    const mover = this.toMove;
    [this.toMove, this.ko, this.captured] = [opponent(mover), NOWHERE, 0];
    if (move === this.pass) return this;
    this.add(move, mover);
    for (const beside of this.grid.neighbours[move]) {
      if (this.colour[beside] === opponent(mover) && !this.liberties(beside, 1).length) {
        this.captured += this.remove(beside);
      }
    }
    const liberties = this.liberties(move, 2);
    if (!liberties.length) this.remove(move);
    else if (this.captured === 1 && this.next[move] === move && liberties.length === 1) {
      this.ko = liberties[0];
    }
    return this;
  }

  /**
   * Put a stone on an empty point, and join it to its neighbours. Nothing is captured.
   * @param {number} point
   * @param {number} colour
   */
  add(point, colour) {
    this.colour[point] = colour;
    this.head[point] = this.next[point] = point;
    for (const beside of this.grid.neighbours[point]) {
      if (this.colour[beside] !== colour || this.head[beside] === this.head[point]) continue;
      const [own, other] = [this.head[point], this.head[beside]];
      if (this.chain(own).length < this.chain(other).length) this.join(other, own);
      else this.join(own, other);
    }
  }

  /** Make two chains one, under the first one's head. @param {number} head @param {number} other */
  join(head, other) {
    for (const stone of this.chain(other)) this.head[stone] = head;
    [this.next[head], this.next[other]] = [this.next[other], this.next[head]];
  }

  /** Take a stone's chain off the board, and return its number of stones. @param {number} point */
  remove(point) {
    const stones = this.chain(point);
    for (const stone of stones) this.colour[stone] = EMPTY;
    return stones.length;
  }
}
