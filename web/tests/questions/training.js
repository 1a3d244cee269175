import { Adam } from "../../training/adam.js";
import { VIEWS, examplesOf, onesOf, splitByPosition, unpack } from "../../training/examples.js";
import { gamesOf } from "../../training/main.js";
import { PARTS, dropoutMask, gradientOf } from "../../training/network.js";
import { seeded } from "../../training/random.js";
import { check, train } from "../../training/run.js";

export { verdict } from "../../training/verdict.js";

const eachPart = (weights, Kind) =>
  Object.fromEntries(PARTS.map((part) => [part, Kind.from(weights[part])]));

export function steps({ start, batches, rates }) {
  const weights = eachPart(start, Float64Array);
  const optimizer = new Adam(weights);
  return batches.map((batch, step) => {
    const gradient = gradientOf(weights, batch);
    optimizer.step(gradient, rates[step]);
    return { gradient: eachPart(gradient, Array), weights: eachPart(weights, Array) };
  });
}

export function masks({ rate, count }) {
  const random = seeded(0);
  return Array.from({ length: count }, () => dropoutMask(rate, random));
}

export const examples = ({ text, first_code, count }) =>
  examplesOf(unpack(text, first_code), count, seeded(0)).map((example) => ({
    views: VIEWS.map((view) => onesOf(example, view)),
    result: example.result,
  }));

export const split = (items) => splitByPosition(items, seeded(0));

export const errors = ({ weights, measured }) => check(eachPart(weights, Float64Array), measured);

/** The last check of each run. */
export function runs({ plan, runs }) {
  const games = gamesOf(plan);
  return runs.map(({ seed, ...settings }) => [...train(games, settings, seed)].at(-1));
}
