// Seeded random numbers. Dropout needs millions, and the engine's 64-bit ones are too slow for that.

/** @typedef {() => number} Random Gives the next number, from 0 up to but not including 1. */

/**
 * A counter that is scrambled, as in the library's SplitMix64, but with MurmurHash3's 32-bit mix.
 * @param {number} seed
 * @returns {Random}
 */
export function seeded(seed) {
  const counter = Uint32Array.of(seed); // it wraps round at 2³²
  return () => {
    counter[0] += 0x9e3779b9;
    let bits = counter[0];
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {Random} random
 */
export const oneOf = (items, random) => items[Math.floor(random() * items.length)];

/**
 * `count` of the items, or all if there are fewer, in a random order. None comes twice.
 * @template Item
 * @param {Item[]} items
 * @param {number} count
 * @param {Random} random
 */
export function someOf(items, count, random) {
  const left = [...items];
  const chosen = [];
  while (left.length && chosen.length < count) {
    const place = Math.floor(random() * left.length);
    chosen.push(left[place]);
    left[place] = left[left.length - 1];
    left.pop();
  }
  return chosen;
}
