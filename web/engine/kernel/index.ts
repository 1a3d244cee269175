// The arithmetic of layers.js, in AssemblyScript. `npm run build` compiles it to WebAssembly, and
// writes that to compiled.js.

import { VECTOR, allocate, bytesOf } from "./memory";

export { GROUP, allocate, bytesOf, freeFrom, zeros } from "./memory";
export { multiply } from "./multiply";
export { convolve, transformFilters } from "./winograd";

/** In place. `other` is repeated as often as it fits. */
export function add(features: usize, bytes: usize, other: usize, otherBytes: usize): void {
  for (const end = features + bytes; features < end;) {
    for (let from = other; from < other + otherBytes; from += VECTOR, features += VECTOR) {
      v128.store(features, f32x4.add(v128.load(features), v128.load(from)));
    }
  }
}

/** In place. */
export function relu(features: usize, bytes: usize): void {
  for (const end = features + bytes; features < end; features += VECTOR) {
    v128.store(features, f32x4.pmax(v128.load(features), f32x4.splat(0)));
  }
}

/** (points, channels) -> (2, channels): each channel's mean, and its maximum. */
export function meanAndMost(features: usize, points: usize, channels: usize): usize {
  const point = bytesOf(channels);
  const result = allocate(2 * point);
  for (let channel: usize = 0; channel < point; channel += VECTOR) {
    let sum = f32x4.splat(0);
    let most = f32x4.splat(-Infinity);
    for (let from = features + channel; from < features + points * point; from += point) {
      sum = f32x4.add(sum, v128.load(from));
      most = f32x4.pmax(most, v128.load(from));
    }
    v128.store(result + channel, f32x4.div(sum, f32x4.splat(f32(points))));
    v128.store(result + point + channel, most);
  }
  return result;
}
