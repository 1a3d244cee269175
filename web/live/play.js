// A game against the network. Each action keeps the state before it, so Undo takes back anything.

import { count } from "../engine/counting/agreed.js";
import { BLACK, EMPTY, WHITE, handicapPoints } from "../engine/grid.js";
import { lastPosition } from "../engine/position.js";
import { writeRecord } from "../records/sgf.js";
import { add, button, menu } from "../view/dom.js";
import { mount } from "../view/viewer.js";
import { countFrame, finalResult, gameFrame } from "./commentary.js";
import { isolated, t } from "./language.js";
import { failure, judge, withMove } from "./line.js";
import { frame, rateGraph, scene } from "./scenes.js";
import {
  caption,
  compensationInWords,
  guessWarning,
  lines,
  objectionInWords,
  turnName,
} from "./words.js";

/** @import { Line } from "./line.js" */
/** @import { Think, Thinker } from "./thinker.js" */

const HANDICAPS = [0, 2, 3, 4, 5, 6, 7, 8, 9];
const HANDICAP_KOMI = 0.5;
const SIMULATIONS = [25, 100, 400];
const STRENGTHS = [
  { simulations: 0, temperature: 2 },
  ...[0, ...SIMULATIONS].map((simulations) => ({ simulations })),
];
const PAUSE = 300; // milliseconds before a reply, in which to see what one's own move did

/**
 * @typedef {object} State
 * @property {Line} line
 * @property {number} person Their colour.
 * @property {{ ownership: number[], dead?: number[] }} [tally] Once the game is being counted.
 */

/**
 * @typedef {object} PlayOptions
 * @property {number[]} sizes With only one, there is no choice of colour or handicap either.
 * @property {number} size
 * @property {number} colour
 * @property {number} simulations The nearest strength is chosen. Below 0 is the gentle one.
 * @property {boolean} hints
 * @property {boolean} coaches Point out the chains in atari.
 */

/**
 * @param {Element} element
 * @param {Thinker} thinker
 * @param {PlayOptions} options
 */
export function play(element, thinker, options) {
  /** @type {State[]} */
  const earlier = [];
  let state = newGame(options.size, options.colour, 0);
  let said = "";
  /** @type {number[] | undefined} */
  let policy;

  const isBusy = () => element.hasAttribute("data-thinking");
  /** @param {boolean} busy */
  const setBusy = (busy) => element.toggleAttribute("data-thinking", busy);
  const make = () => mount(board, scene([frame(lastPosition(state.line.game))]), pick);
  const board = add(element, "div");
  let [viewer, size] = [make(), options.size];
  const run = thinker.oneTaskAtATime((error) => {
    setBusy(false);
    viewer.note(failure(error));
  });

  const actions = add(element, "div", { class: "vn-tools" });
  button(actions, t("Pass"), () => isBusy() || state.tally || pick(size * size));
  button(actions, t("Undo"), () => goTo(earlier.pop() ?? state));
  button(actions, t("Count"), () => isBusy() || state.tally || act({ ...state }, true));
  button(actions, t("New game"), restart);
  const save = button(actions, t("Save this game"), download);

  const choices = add(element, "div", { class: "vn-tools" });
  const sizeNames = options.sizes.map((n) => isolated(`${n}×${n}`));
  const gameMenus = [
    menu(choices, t("Go board"), sizeNames, restart),
    menu(choices, t("Colour"), [t("I play Black"), t("I play White")], restart),
    menu(choices, t("Handicap"), HANDICAPS.map(String), restart),
  ];
  const searches = SIMULATIONS.map((count) => t("{count} simulations", { count }));
  const strength = menu(
    choices,
    t("Opponent"),
    [t("Gentle"), t("Policy alone"), ...searches],
    () => {},
  );
  const nearest = STRENGTHS.findLastIndex(({ simulations }) => simulations <= options.simulations);
  strength.selectedIndex = Math.max(nearest, 0);
  const hints = add(add(choices, "label", {}, t("Show hints")), "input", { type: "checkbox" });
  hints.checked = options.hints;
  hints.addEventListener("change", () => (policy || isBusy() ? draw() : goTo(state)));
  if (options.sizes.length < 2) {
    for (const each of [save, ...gameMenus.map((select) => select.closest("label"))])
      each?.remove();
  }

  /** @param {number} size @param {number} person @param {number} stones @returns {State} */
  function newGame(size, person, stones) {
    const network = thinker.networkFor(size);
    // Counting by area makes each handicap stone a point for Black, which White is given back.
    const komi = stones ? HANDICAP_KOMI + stones : network.usual_komi;
    const game = { size, komi, handicap: handicapPoints(size, stones), moves: [] };
    const isUsual = !stones && size === network.size;
    return { line: { game, rates: isUsual ? [network.opening_rate] : [] }, person };
  }

  function restart() {
    const [n, colour, stones] = gameMenus.map((select) => select.selectedIndex);
    act(newGame(options.sizes[n], [BLACK, WHITE][colour], HANDICAPS[stones]));
  }

  /** Play there or, during the count, switch a chain between dead and alive. @param {number} move */
  function pick(move) {
    const position = lastPosition(state.line.game);
    if (isBusy()) return;
    if (state.tally) {
      if (position.board.colour[move] === EMPTY) return;
      const { ownership, dead } = state.tally;
      const [was, chain] = [count(position, ownership, dead).dead, position.board.chain(move)];
      const now = was.includes(move) ? was.filter((at) => !chain.includes(at)) : [...was, ...chain];
      earlier.push(state);
      state = { ...state, tally: { ownership, dead: now } };
      return draw();
    }
    if (position.board.toMove !== state.person) return goTo(state); // the network has yet to open
    const objection = position.objection(move);
    if (objection) viewer.note(objectionInWords(objection));
    else act({ ...state, line: withMove(state.line, move) });
  }

  /** @param {State} next */
  function act(next, isCounting = false) {
    earlier.push(state);
    goTo(next, isCounting);
  }

  /** @param {State} next */
  function goTo(next, isCounting = false) {
    state = next;
    setBusy(true);
    run(async (think) => {
      await answer(think, isCounting);
      setBusy(false);
      draw();
    });
  }

  /** Go on until it is the person's turn. @param {Think} think @param {boolean} isCounting */
  async function answer(think, isCounting) {
    for (;;) {
      const { line, person } = state;
      const position = lastPosition(line.game);
      policy = undefined;
      draw();
      ({ policy } = await judge(line, think));
      if (isCounting || position.isOver) {
        state.tally ??= { ownership: await think("finalOwnership", line.game) };
      }
      if (state.tally || position.board.toMove === person) return;
      draw();
      await new Promise((resume) => setTimeout(resume, PAUSE));
      const move = await think("move", line.game, STRENGTHS[strength.selectedIndex]);
      state = { line: withMove(line, move), person };
    }
  }

  function draw() {
    const { line, person, tally } = state;
    const position = lastPosition(line.game);
    if (size !== line.game.size) viewer = make();
    size = line.game.size;
    const chosen = [
      options.sizes.indexOf(size),
      +(person === WHITE),
      HANDICAPS.indexOf(line.game.handicap.length),
    ];
    gameMenus.forEach((select, n) => (select.selectedIndex = chosen[n]));

    const rate = line.rates[position.moveNumber];
    if (rate !== undefined) said = caption(position, rate);
    else if (!position.moveNumber) said = turnName(position);
    const isOwnTurn = position.board.toMove === person && !isBusy();
    const shown = tally
      ? countFrame(position, count(position, tally.ownership, tally.dead))
      : gameFrame(position, isOwnTurn, hints.checked ? policy : undefined, options.coaches);
    const note = lines(
      shown.note,
      compensationInWords(line.game.handicap.length),
      thinker.doubtAbout(line.game) && guessWarning(),
    );
    const frames = [frame(position, { caption: said, ...shown, note })];
    viewer.update(scene(frames, { graph: rateGraph(line.rates) }));
  }

  function download() {
    const { line, person, tally } = state;
    const position = lastPosition(line.game);
    const info = { [person === BLACK ? "PW" : "PB"]: thinker.networkFor(size).name };
    const result = tally && finalResult(position, count(position, tally.ownership, tally.dead));
    if (result) info.RE = result;
    const link = add(element, "a", { download: "game.sgf" });
    link.href = URL.createObjectURL(new Blob([writeRecord(line.game, info)]));
    link.click();
    link.remove();
  }

  draw();
}
