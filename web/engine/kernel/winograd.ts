// A 3×3 convolution by Winograd's method, F(4×4, 3×3) in Lavin and Gray (2016).
//
// Along a line, four outputs of a filter of three take 12 products. But filtering is much like
// multiplying two polynomials, and that takes one product for each place where both are evaluated:
// here 0, 1, -1, 2, -2 and infinity. So six inputs and the filter are each turned into six numbers,
// these are multiplied in pairs, and the six products are turned into the four outputs.
//
// Done down and then across, a 4×4 tile of the board takes 36 products instead of 144. Summed over
// the input channels, each of the 36 is a matrix product, beside which the turning costs little.

import { VECTOR, allocate, bytesOf, freeFrom, zeros } from "./memory";
import { multiply, plus } from "./multiply";

/** (3, 3, bytes) -> (6, 6, bytes). It is done once, when a network is loaded. */
export function transformFilters(filters: usize, result: usize, bytes: usize): void {
  const tall = allocate(6 * 3 * bytes);
  turnFilter(filters, tall, 3 * bytes);
  for (let y: usize = 0; y < 6; y++)
    turnFilter(tall + y * 3 * bytes, result + y * 6 * bytes, bytes);
  freeFrom(tall);
}

/** (size, size, inputs) -> (size, size, outputs), with zeros beyond the board's edge. */
export function convolve(
  features: usize,
  filters: usize,
  size: usize,
  inputs: usize,
  outputs: usize,
): usize {
  const across = (size + 3) / 4;
  const tiles = across * across;
  const result = allocate(4 * across * size * bytesOf(outputs)); // the last tiles may overhang
  const turned = allocate(36 * tiles * bytesOf(inputs));
  const products = allocate(36 * tiles * bytesOf(outputs));
  toTiles(features, turned, size, across, bytesOf(inputs));
  for (let n: usize = 0; n < 36; n++) {
    const from = turned + n * tiles * bytesOf(inputs);
    const to = products + n * tiles * bytesOf(outputs);
    multiply(from, filters + n * inputs * bytesOf(outputs), to, tiles, inputs, outputs);
  }
  fromTiles(products, result, size, across, bytesOf(outputs));
  freeFrom(turned);
  return result;
}

/** (size, size, point) -> (6, 6, tiles, point), where `point` is the bytes of one point. */
function toTiles(features: usize, result: usize, size: usize, across: usize, point: usize): void {
  const row = size * point;
  const padded = zeros((4 * across + 2) * row); // with empty rows above and below
  memory.copy(padded + row, features, size * row);
  const stripRow = (4 * across + 2) * point;
  const strip = zeros(6 * stripRow); // one row of tiles, with empty columns on both sides
  const plane = across * across * point;
  for (let down: usize = 0; down < across; down++) {
    turnInputs(padded + 4 * down * row, row, strip + point, stripRow, row);
    for (let y: usize = 0; y < 6; y++) {
      for (let right: usize = 0; right < across; right++) {
        const to = result + 6 * y * plane + (down * across + right) * point;
        turnInputs(strip + y * stripRow + 4 * right * point, point, to, plane, point);
      }
    }
  }
  freeFrom(padded);
}

/** (6, 6, tiles, point) -> (size, size, point) */
function fromTiles(products: usize, result: usize, size: usize, across: usize, point: usize): void {
  const row = size * point;
  const stripRow = 4 * across * point;
  const strip = allocate(6 * stripRow);
  const plane = across * across * point;
  for (let down: usize = 0; down < across; down++) {
    for (let y: usize = 0; y < 6; y++) {
      for (let right: usize = 0; right < across; right++) {
        const from = products + 6 * y * plane + (down * across + right) * point;
        turnProducts(from, plane, strip + y * stripRow + 4 * right * point, point, point);
      }
    }
    turnProducts(strip, stripRow, result + 4 * down * row, row, row);
  }
  freeFrom(strip);
}

// The three turnings along a line. Each reads arrays of `bytes` that lie `step` apart, and writes
// others that lie `toStep` apart.

/** Three weights become six: the paper's matrix G. */
function turnFilter(from: usize, to: usize, bytes: usize): void {
  for (const end = from + bytes; from < end; from += VECTOR, to += VECTOR) {
    const g0 = v128.load(from);
    const g1 = v128.load(from + bytes);
    const g2 = v128.load(from + 2 * bytes);
    v128.store(to, times(1.0 / 4, g0));
    storePair(to + bytes, bytes, times(-1.0 / 6, f32x4.add(g0, g2)), times(-1.0 / 6, g1));
    const even = plus(times(1.0 / 24, g0), f32x4.splat(1.0 / 6), g2);
    storePair(to + 3 * bytes, bytes, even, times(1.0 / 12, g1));
    v128.store(to + 5 * bytes, g2);
  }
}

/** Six inputs become six: the paper's Bᵀ. */
function turnInputs(from: usize, step: usize, to: usize, toStep: usize, bytes: usize): void {
  for (const end = from + bytes; from < end; from += VECTOR, to += VECTOR) {
    const d0 = v128.load(from);
    const d1 = v128.load(from + step);
    const d2 = v128.load(from + 2 * step);
    const d3 = v128.load(from + 3 * step);
    const d4 = v128.load(from + 4 * step);
    const d5 = v128.load(from + 5 * step);
    const even = f32x4.sub(d4, d2);
    const odd = f32x4.sub(d3, d1);
    v128.store(to, f32x4.add(even, times(4, f32x4.sub(d0, d2))));
    storePair(to + toStep, toStep, f32x4.sub(d4, times(4, d2)), f32x4.sub(d3, times(4, d1)));
    storePair(to + 3 * toStep, toStep, even, times(2, odd));
    v128.store(to + 5 * toStep, f32x4.sub(f32x4.sub(d5, d3), times(4, odd)));
  }
}

/** Six products become four outputs: the paper's Aᵀ. */
function turnProducts(from: usize, step: usize, to: usize, toStep: usize, bytes: usize): void {
  for (const end = from + bytes; from < end; from += VECTOR, to += VECTOR) {
    const m0 = v128.load(from);
    const m1 = v128.load(from + step);
    const m2 = v128.load(from + 2 * step);
    const m3 = v128.load(from + 3 * step);
    const m4 = v128.load(from + 4 * step);
    const m5 = v128.load(from + 5 * step);
    const evenAt1 = f32x4.add(m1, m2);
    const evenAt2 = f32x4.add(m3, m4);
    const oddAt1 = f32x4.sub(m1, m2);
    const oddAt2 = f32x4.sub(m3, m4);
    v128.store(to, f32x4.add(f32x4.add(evenAt1, evenAt2), m0));
    v128.store(to + toStep, f32x4.add(oddAt1, times(2, oddAt2)));
    v128.store(to + 2 * toStep, f32x4.add(evenAt1, times(4, evenAt2)));
    v128.store(to + 3 * toStep, f32x4.add(f32x4.add(oddAt1, times(8, oddAt2)), m5));
  }
}

/** A polynomial at x and at -x, from the sums of its even and its odd powers. */
function storePair(to: usize, step: usize, even: v128, odd: v128): void {
  v128.store(to, f32x4.add(even, odd));
  v128.store(to + step, f32x4.sub(even, odd));
}

function times(factor: f32, vector: v128): v128 {
  return f32x4.mul(f32x4.splat(factor), vector);
}
