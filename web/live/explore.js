// A board on which the reader places both sides' stones. A lens shows what the network makes of it.

import { lastPosition } from "../engine/position.js";
import { add, button } from "../view/dom.js";
import { mount } from "../view/viewer.js";
import { t } from "./language.js";
import { cutTo, failure, judge, withMove } from "./line.js";
import { frame, scene } from "./scenes.js";
import { caption, guessWarning, lines, objectionInWords, turnName } from "./words.js";

/** @import { Evaluation } from "../engine/network.js" */
/** @import { Position } from "../engine/position.js" */
/** @import { Frame, Scene } from "../view/viewer.js" */
/** @import { Line } from "./line.js" */
/** @import { Think, Thinker } from "./thinker.js" */

/**
 * What a lens is given.
 * @typedef {object} Sight
 * @property {Line} line
 * @property {Position} position
 * @property {Evaluation} [answers] None until the board is used, and just after each move.
 * @property {Think} think
 * @property {(frames: Partial<Frame>[], more?: Partial<Scene>) => void} show Draws over the stones.
 */

/** @typedef {{ viewer: ReturnType<typeof mount>, tools: Element, refresh: () => void }} Parts */
/** @typedef {(parts: Parts) => (sight: Sight) => void | Promise<void>} Lens */

/**
 * @param {Element} element
 * @param {Thinker} thinker
 * @param {Line} start The book's position.
 * @param {Lens} makeLens
 */
export function explore(element, thinker, start, makeLens) {
  const memory = remembered(start);
  let line = memory.load() ?? start;
  /** @type {Line[]} */
  const earlier = [];
  let said = "";
  const viewer = mount(element, scene([frame(lastPosition(line.game))]), play);
  const tools = add(viewer.root, "div", { class: "vn-tools" });
  const run = thinker.oneTaskAtATime((error) => viewer.note(failure(error)));
  const lens = makeLens({ viewer, tools, refresh: () => goTo(line) });

  const actions = add(viewer.root, "div", { class: "vn-tools" });
  button(actions, t("Pass"), () => play(line.game.size ** 2));
  const oneMoveBack = () => cutTo(line, Math.max(line.game.moves.length - 1, 0));
  button(actions, t("Undo"), () => goTo(earlier.pop() ?? oneMoveBack()));
  button(actions, t("Empty the board"), () => act(cutTo(start, 0)));
  button(actions, t("The book's position"), () => act(start));

  /** @param {Line} next */
  function act(next) {
    earlier.push(line);
    goTo(next);
  }

  /** @param {number} move */
  function play(move) {
    const objection = lastPosition(line.game).objection(move);
    if (objection) viewer.note(objectionInWords(objection));
    else act(withMove(line, move));
  }

  /** @param {Line} next */
  function goTo(next) {
    line = next;
    run(async (think) => {
      look(think);
      const answers = await judge(line, think);
      memory.save(line.game === start.game ? null : line);
      await look(think, answers);
    });
  }

  /** @param {Think} think @param {Evaluation} [answers] */
  function look(think, answers) {
    const position = lastPosition(line.game);
    const rate = line.rates[position.moveNumber];
    if (rate !== undefined) said = caption(position, rate);
    const warning = thinker.doubtAbout(line.game) && guessWarning();
    /** @type {Sight["show"]} */
    const show = (frames, more) => {
      const whole = frames.map((each) => {
        const note = lines(each.note, turnName(position), warning);
        return frame(position, { caption: said, ...each, note });
      });
      viewer.update(scene(whole, more));
    };
    return lens({ line, position, answers, think, show });
  }

  run(async (think) => look(think));
}

/**
 * The reader's position follows them from chapter to chapter, for as long as the tab is open.
 * @param {Line} start
 */
function remembered({ game: { size, komi, handicap } }) {
  const key = `valuenet position ${[size, komi, ...handicap]}`;
  /** A browser may forbid storage. @param {(storage: Storage) => any} use */
  function withStorage(use) {
    try {
      return use(sessionStorage);
    } catch {
      return null;
    }
  }
  return {
    /** @returns {Line | null} */
    load: () => withStorage((storage) => JSON.parse(storage.getItem(key) ?? "null")),
    /** @param {Line | null} line */
    save: (line) => withStorage((storage) => storage.setItem(key, JSON.stringify(line))),
  };
}
