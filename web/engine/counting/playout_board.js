// A board for playouts, which ask about every empty point at every move.
//
// As in the library's go/board.py, a chain counts its contacts with empty points, and sums those
// points and their squares. If they have no variance, they are all one point: it is in atari.

import { Board } from "../board.js";
import { BLACK, EMPTY, WHITE } from "../grid.js";
import { range } from "../lists.js";

export const UNKNOWN = -1;
const FEW_LIBERTIES = 3; // with more, one stone leaves a chain out of reach of any atari

export class PlayoutBoard extends Board {
  /** @param {number} size @param {PlayoutBoard} [original] A board to copy. */
  constructor(size, original) {
    super(size, original);
    /** @type {number} */
    this.lastMove = original?.lastMove ?? this.pass;
    /** @type {number[]} Kept in the library's order, so that a draw picks the same one. */
    this.empties = original?.empties.slice() ?? range(this.pass);
    /** @type {Int32Array} This and the next three are valid at heads. */
    this.stones = original?.stones.slice() ?? new Int32Array(this.pass);
    /** @type {Int32Array} */
    this.contacts = original?.contacts.slice() ?? new Int32Array(this.pass);
    /** @type {Int32Array} */
    this.contactSum = original?.contactSum.slice() ?? new Int32Array(this.pass);
    /** @type {Int32Array} */
    this.contactSquares = original?.contactSquares.slice() ?? new Int32Array(this.pass);
    // By the mover's colour and a point: what a playout has found out about that move. It is kept
    // until a stone comes or goes that could change it.
    this.features = range(3).map(() => new Int32Array(this.pass).fill(UNKNOWN));
  }

  /** @param {Board} start Only its stones are taken. */
  static withStonesOf(start) {
    const board = new PlayoutBoard(start.size);
    start.colour.forEach((colour, point) => colour === EMPTY || board.add(point, colour));
    return board;
  }

  copy() {
    return new PlayoutBoard(this.size, this);
  }

  /** @param {number} point */
  inAtari(point) {
    const head = this.head[point];
    const total = this.contactSum[head];
    return this.contacts[head] * this.contactSquares[head] === total * total;
  }

  /** How many stones a move leaves in atari, if it captures nothing. @param {number} move */
  selfAtariSize(move) {
    const neighbours = this.grid.neighbours[move];
    let stones = 1; // these four are of the chain that the move would make
    let contacts = 0;
    let total = 0;
    let squares = 0;
    for (let side = 0; side < neighbours.length; side++) {
      const beside = neighbours[side];
      if (this.colour[beside] === EMPTY) {
        contacts += 1;
        total += beside;
        squares += beside * beside;
      } else if (this.colour[beside] === this.toMove) {
        contacts -= 1;
        total -= move;
        squares -= move * move;
        if (!this.isFirstOfChain(neighbours, side)) continue;
        const head = this.head[beside];
        stones += this.stones[head];
        contacts += this.contacts[head];
        total += this.contactSum[head];
        squares += this.contactSquares[head];
      } else if (this.inAtari(beside)) return 0;
    }
    return contacts * squares === total * total ? stones : 0;
  }

  /** Is no earlier one of `points` in the same chain? @param {number[]} points @param {number} n */
  isFirstOfChain(points, n) {
    for (let earlier = 0; earlier < n; earlier++) {
      const point = points[earlier];
      if (this.colour[point] !== EMPTY && this.head[point] === this.head[points[n]]) return false;
    }
    return true;
  }

  /** @param {number} move */
  play(move) {
    this.lastMove = move;
    return super.play(move);
  }

  /** @param {number} point @param {number} colour */
  add(point, colour) {
    this.forgetAround(point);
    this.empties[this.empties.indexOf(point)] = this.empties[this.empties.length - 1];
    this.empties.pop();
    this.stones[point] = 1;
    this.contacts[point] = this.contactSum[point] = this.contactSquares[point] = 0;
    for (const beside of this.grid.neighbours[point]) {
      if (this.colour[beside] === EMPTY) this.addContact(point, beside, 1);
      else this.addContact(this.head[beside], point, -1);
    }
    super.add(point, colour);
  }

  /** @param {number} head @param {number} other */
  join(head, other) {
    super.join(head, other);
    for (const totals of [this.stones, this.contacts, this.contactSum, this.contactSquares]) {
      totals[head] += totals[other];
    }
  }

  /** @param {number} point */
  remove(point) {
    for (const stone of this.chain(point)) {
      this.forgetAround(stone);
      this.empties.push(stone);
      for (const beside of this.grid.neighbours[stone]) {
        if (this.colour[beside] !== EMPTY) this.addContact(this.head[beside], stone, 1);
      }
    }
    return super.remove(point);
  }

  /** Before a point changes. @param {number} point */
  forgetAround(point) {
    this.forget(point);
    for (const diagonal of this.grid.diagonals[point]) this.forget(diagonal);
    for (const beside of this.grid.neighbours[point]) {
      this.forget(beside);
      const contacts = this.colour[beside] === EMPTY ? 0 : this.contacts[this.head[beside]];
      if (!contacts || contacts > 4 * FEW_LIBERTIES) continue;
      for (const liberty of this.liberties(beside)) this.forget(liberty);
    }
  }

  /** @param {number} point */
  forget(point) {
    this.features[BLACK][point] = this.features[WHITE][point] = UNKNOWN;
  }

  /** @param {number} head @param {number} empty @param {number} count */
  addContact(head, empty, count) {
    this.contacts[head] += count;
    this.contactSum[head] += count * empty;
    this.contactSquares[head] += count * empty * empty;
  }
}
