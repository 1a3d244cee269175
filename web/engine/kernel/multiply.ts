// The matrix product, where most of a pass is spent.

import { FLOAT, GROUP, bytesOf } from "./memory";

/**
 * (rows, inputs) times (inputs, outputs), written to `result`.
 * The weights are laid out in the order in which they are read: (outputs / 16, inputs, 16).
 */
export function multiply(
  features: usize,
  weights: usize,
  result: usize,
  rows: usize,
  inputs: usize,
  outputs: usize,
): void {
  const inputRow = bytesOf(inputs);
  const outputRow = bytesOf(outputs);
  for (let group: usize = 0; group < outputRow; group += GROUP * FLOAT) {
    const first = weights + group * inputs;
    const end = first + GROUP * FLOAT * inputs;
    for (let row: usize = 0; row < rows;) {
      const from = features + row * inputRow;
      const to = result + row * outputRow + group;
      // Inlined, each call is compiled for its own number of rows.
      if (row + 3 <= rows) {
        inline.always(block(3, from, inputRow, first, end, to, outputRow));
        row += 3;
      } else {
        inline.always(block(1, from, inputRow, first, end, to, outputRow));
        row += 1;
      }
    }
  }
}

/**
 * Sixteen outputs for one row (a) or three (a, b and c). Reading memory is slower than arithmetic,
 * so the sums stay in the processor's registers, and each number that is read is used several times.
 */
// prettier-ignore
function block(
  rows: usize, from: usize, fromRow: usize, weights: usize, end: usize, to: usize, toRow: usize,
): void {
  const zero = f32x4.splat(0);
  let a0 = zero, a1 = zero, a2 = zero, a3 = zero;
  let b0 = zero, b1 = zero, b2 = zero, b3 = zero;
  let c0 = zero, c1 = zero, c2 = zero, c3 = zero;
  do {
    const w3 = v128.load(weights, 48), w2 = v128.load(weights, 32);
    const w1 = v128.load(weights, 16), w0 = v128.load(weights);
    const a = v128.load32_splat(from); // one input, four times over
    a0 = plus(a0, a, w0); a1 = plus(a1, a, w1); a2 = plus(a2, a, w2); a3 = plus(a3, a, w3);
    if (rows == 3) {
      const b = v128.load32_splat(from + fromRow), c = v128.load32_splat(from + 2 * fromRow);
      b0 = plus(b0, b, w0); b1 = plus(b1, b, w1); b2 = plus(b2, b, w2); b3 = plus(b3, b, w3);
      c0 = plus(c0, c, w0); c1 = plus(c1, c, w1); c2 = plus(c2, c, w2); c3 = plus(c3, c, w3);
    }
    from += FLOAT;
    weights += GROUP * FLOAT;
  } while (weights < end);
  storeGroup(to, a0, a1, a2, a3);
  if (rows == 3) {
    storeGroup(to + toRow, b0, b1, b2, b3);
    storeGroup(to + 2 * toRow, c0, c1, c2, c3);
  }
}

/** sum + x * y */
export function plus(sum: v128, x: v128, y: v128): v128 {
  return f32x4.add(sum, f32x4.mul(x, y));
}

function storeGroup(to: usize, first: v128, second: v128, third: v128, fourth: v128): void {
  v128.store(to, first);
  v128.store(to, second, 16);
  v128.store(to, third, 32);
  v128.store(to, fourth, 48);
}
