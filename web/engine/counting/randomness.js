// The library's seeded random numbers (SplitMix64, in go/randomness.py).

/** @param {bigint} bits */
const wrapped = (bits) => BigInt.asUintN(64, bits);

/**
 * A function that gives the stream's next number between 0 and 1.
 * @param {number} seed
 * @param {number} gameNumber
 */
export function randomStream(seed, gameNumber) {
  let state = scramble(wrapped(scramble(BigInt(seed)) + BigInt(gameNumber)));
  return () => {
    state = wrapped(state + 0x9e3779b97f4a7c15n);
    return (Number(scramble(state) >> 12n) + 0.5) / 2 ** 52;
  };
}

/** @param {bigint} bits */
function scramble(bits) {
  bits = wrapped((bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
  bits = wrapped((bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
  return bits ^ (bits >> 31n);
}
