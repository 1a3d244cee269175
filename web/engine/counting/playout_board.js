// A board for playouts, which ask about every empty point at every move. It cannot be copied.
//
// As in the library's go/board.py, a chain counts its contacts with empty points, and sums those
// points and their squares. If they have no variance, they are all one point: it is in atari.

import { Board } from "../board.js";
import { EMPTY } from "../grid.js";
import { range } from "../lists.js";

export class PlayoutBoard extends Board {
  /** @param {Board} start Only its stones are taken. @param {number} toMove */
  constructor(start, toMove) {
    super(start.size);
    this.toMove = toMove;
    this.lastMove = this.pass;
    this.empties = range(this.pass); // kept in the library's order, so a draw picks the same one
    // These four are valid at heads.
    this.stones = new Int32Array(this.pass);
    this.contacts = new Int32Array(this.pass);
    this.contactSum = new Int32Array(this.pass);
    this.contactSquares = new Int32Array(this.pass);
    start.colour.forEach((colour, point) => colour === EMPTY || this.add(point, colour));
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
      this.empties.push(stone);
      for (const beside of this.grid.neighbours[stone]) {
        if (this.colour[beside] !== EMPTY) this.addContact(this.head[beside], stone, 1);
      }
    }
    return super.remove(point);
  }

  /** @param {number} head @param {number} empty @param {number} count */
  addContact(head, empty, count) {
    this.contacts[head] += count;
    this.contactSum[head] += count * empty;
    this.contactSquares[head] += count * empty * empty;
  }
}
