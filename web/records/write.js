// A record as SGF, with all its variations and all else that it was read with.

import { ASSUMED_RULES } from "../library/records.sgf.js";
import { parseHandicap, parseKomi, standardResult } from "./dialects.js";
import { gameInfo, letterOf, sgfPoint } from "./properties.js";
import { assumedRules, rulesNamed } from "./rules.js";
import { escaped, formatTree, mainNodes } from "./syntax.js";

/** @import { Info } from "./dialects.js" */
/** @import { Properties, SgfNode } from "./syntax.js" */
/** @import { GameRecord, Interlude, Node } from "./tree.js" */

/** To be saved as UTF-8. @param {GameRecord} record */
export function writeRecord(record) {
  const tree = sgfTree(record);
  const nodes = mainNodes(tree);
  /** @type {Properties} */
  const stated = {};
  const info = gameInfo(nodes);
  for (const [name, text] of Object.entries(changesTo(info, record))) {
    if (text === (info[name] ?? "")) continue;
    for (const node of nodes) delete node[name];
    if (text) stated[name] = [escaped(text)];
  }
  tree.properties = { ...stated, ...tree.properties };
  return formatTree(tree);
}

/**
 * The properties to write, so that the record is read back as it now is. An empty one is removed.
 * @param {Info} info What its nodes say.
 * @param {GameRecord} record
 */
function changesTo(info, record) {
  const { size, komi, hasKomi, rules, assumesRules, handicap, black, white, result, date } = record;
  /** @type {Info} */
  const changes = { FF: "4", GM: "1", CA: "UTF-8", SZ: `${size}`, PB: black, PW: white, DT: date };
  changes.KM = hasKomi ? writtenKomi(komi) : "";
  if (!hasKomi && /\p{Nd}/u.test(info.KO ?? "")) changes.KO = "";
  if (parseHandicap(info) !== handicap) changes.HA = `${handicap}`;
  if (standardResult(info.RE) !== result) changes.RE = writtenResult(result);
  if (rulesNamed(info.RU) !== (assumesRules ? undefined : rules)) {
    changes.RU = assumesRules ? "" : rules;
  }
  changes[ASSUMED_RULES] = "";
  if (assumesRules && assumedRules({ ...info, ...changes }, komi) !== rules) {
    changes[ASSUMED_RULES] = rules;
  }
  return changes;
}

/**
 * As a decimal, which no dialect takes for a code. But 3.75 would be taken for a number of stones,
 * so that many points are written in stones.
 * @param {number} komi
 */
function writtenKomi(komi) {
  const decimal = Number.isInteger(komi) ? komi.toFixed(1) : `${komi}`;
  return parseKomi({ KM: decimal }) === komi ? decimal : `${komi / 2}子`;
}

/** A margin with a quarter point is written in stones, for the same reason. @param {string} result */
const writtenResult = (result) =>
  result.replace(/\d+\.[27]5$/, (margin) => `${Number(margin) / 2}子`);

/** Its properties are copies, but for the asides'. @param {GameRecord} record */
function sgfTree({ root, size }) {
  /** @type {SgfNode} */
  const file = { properties: {}, children: [] };
  /** @type {[Node, SgfNode][]} */
  const waiting = [[root, file]];
  for (let next; (next = waiting.pop());) {
    const [node, written] = next;
    const reach = interludeWriter(written);
    reach(node.after);
    for (const child of node.children) {
      const move = { [letterOf(child.colour)]: [sgfPoint(child.move, size)] };
      waiting.push([child, append(reach(child.before), { ...move, ...child.properties })]);
    }
    for (const { before, tree } of node.asides)
      reach(before).children.push(...(tree ? [tree] : []));
  }
  return file.children[0];
}

/**
 * A function that gives an interlude's SGF node. It writes each one once, when first asked for.
 * @param {SgfNode} move The node that they follow.
 */
function interludeWriter(move) {
  /** @type {Map<Interlude | null, SgfNode>} */
  const written = new Map([[null, move]]);
  return (/** @type {Interlude | null} */ last) => {
    const unwritten = [];
    for (; last && !written.has(last); last = last.previous) unwritten.push(last);
    let node = /** @type {SgfNode} */ (written.get(last));
    for (const interlude of unwritten.reverse()) {
      node = append(node, { ...interlude.properties });
      written.set(interlude, node);
    }
    return node;
  };
}

/** @param {SgfNode} parent @param {Properties} properties @returns {SgfNode} */
function append(parent, properties) {
  const node = { properties, children: [] };
  parent.children.push(node);
  return node;
}
