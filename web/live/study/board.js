// The study board. It plays the network, reviews a game, and explores from any of its moves.

import { areaPosition, lastPosition, objection, sideToMove } from "../../engine/game.js";
import { BLACK, EMPTY, opponent } from "../../engine/grid.js";
import { parseKomi, typedKomi } from "../../records/dialects.js";
import { RecordError, parseRecord } from "../../records/read.js";
import { gameOf } from "../../records/tree.js";
import { writeRecord } from "../../records/write.js";
import { add, button, enable, say } from "../../view/dom.js";
import { FRAME_KEYS, mount } from "../../view/viewer.js";
import { t } from "../language.js";
import { failureInWords, refusalInWords } from "../refusals.js";
import { onReturn, packed, recall, store, unpacked } from "../storage.js";
import { lines, objectionInWords } from "../words.js";
import { addOpener, save } from "./files.js";
import { picture } from "./picture.js";
import { addReviewPanel } from "./review_panel.js";
import { factsInWords } from "./review_words.js";
import { addSettings, evenKomi, rulesName } from "./settings.js";
import { Study } from "./study.js";
import { isReviewed, obstacleOf, work } from "./work.js";

/** @import { GameRecord } from "../../records/tree.js" */
/** @import { Thinker } from "../thinker.js" */
/** @import { Report } from "./findings.js" */

/**
 * @typedef {object} Options
 * @property {string} name Boards of one name share what they store.
 * @property {number[]} sizes
 * @property {number} size
 * @property {number} colour
 * @property {number} simulations Below 0 is the gentle opponent.
 * @property {boolean} [hints]
 * @property {boolean} [coaches] Point out the chains in atari.
 * @property {boolean} [isSimple] It has nothing for files or reviews, and few menus.
 * @property {{ sgf: string, report: Report }} [given] The review that it opens on.
 * @property {boolean} [writesReviews] A kernel can write a review's page and record.
 * @property {string} [news] What it says at first.
 */

/**
 * @param {HTMLElement} element
 * @param {Thinker} thinker
 * @param {"play" | "review"} kind It starts with an empty board, or with a record.
 * @param {Options} options
 */
export function studyBoard(element, thinker, kind, options) {
  const head = add(element, "div");
  const body = add(element, "div");
  const viewerPlace = add(body, "div");
  const slider = add(add(body, "div", { class: "vn-controls" }), "input", {
    type: "range",
    min: 0,
    "aria-label": t("Moves played"),
  });
  const turningPoints = add(body, "div", { class: "vn-turning-points" });
  const tools = add(body, "div", { class: "vn-tools" });
  const choices = add(body, "div", { class: "vn-tools" });
  const status = add(kind === "play" ? body : head, "p", { class: "vn-status", role: "status" });
  const saved = add(body, "div", { class: "vn-saved" });
  const about = add(body, "div", { class: "vn-about" });

  const settings = addSettings(choices, thinker, kind, options, {
    newGame,
    rules: changeRules,
    komi: changeKomi,
    other: () => go(),
  });
  const network = () => thinker.networkFor(study.state.record.size);
  /** @param {number} size */
  const weightsFor = (size) => thinker.networkFor(size).weights;
  let study = firstStudy();
  let [news, refusal, isKept, isUsed] = [options.news ?? "", "", true, false];
  body.hidden = kind === "review" && !options.given;
  restore();

  const viewer = mount(viewerPlace, scene(), pick, goToGame);
  const run = thinker.oneTaskAtATime((error) => tell(failureInWords(error)), element);
  const review = addReviewPanel({ turningPoints, about }, thinker, {
    more: show,
    failure: (error) => tell(failureInWords(error)),
    choice: (at) => {
      goToGame(at);
      viewer.board.scrollIntoView({ block: "nearest" });
    },
    done: (at) => (at === null ? go() : goToGame(at)),
  });

  // The two rows under the board never change their size or their number.
  viewer.words.tabIndex = 0;
  const [steps, acts] = ["vn-steps", "vn-acts"].map((name) =>
    add(viewer.actions, "div", { class: name }),
  );
  const arrows = add(steps, "div", { dir: "ltr" });
  const previous = button(arrows, "‹", () => step(-1), { "aria-label": t("Previous step") });
  const next = button(arrows, "›", () => step(1), { "aria-label": t("Next step") });
  const switchMode = button(steps, "", playOrExplore);
  const back = button(steps, t("Back to the game"), () => goToGame(study.fork));
  const pass = button(acts, t("Pass"), () => pick(study.state.record.size ** 2));
  const undo = button(acts, t("Undo"), () => go(() => study.undo()));
  const count = button(acts, t("Count"), () => go(() => study.act({ count: {} })));
  if (kind === "play") button(acts, t("New game"), newGame);

  const guess = button(tools, t("Guess anyway"), () => {
    viewer.root.focus(); // the button is about to go
    go(() => (study.state.findings.mayGuess = true));
    viewer.board.scrollIntoView({ block: "nearest" });
  });
  const reviewButton = button(tools, t("Review this game"), startReview);
  button(tools, t("Save this game"), () => save(saved, "game.sgf", writeRecord(study.record)));
  const writers = options.writesReviews
    ? [
        button(tools, t("Save the page"), () => write("page", "review.html")),
        button(tools, t("Save the annotated record"), () => write("annotated", "review.sgf")),
      ]
    : [];
  tools.hidden = Boolean(options.isSimple);
  if (kind === "play" && !options.isSimple) addOpener(tools, element, open, refuse);
  if (kind === "review" && !options.given) {
    const zone = add(head, "div", { class: "vn-drop" });
    add(zone, "p", {}, t("Drop an SGF, GIB or NGF file here."));
    addOpener(zone, element, open, refuse);
    head.append(status);
  }

  slider.addEventListener("input", () => go(() => study.goTo(Number(slider.value))));
  element.addEventListener("keydown", (event) => {
    const isTyping = /** @type {Element} */ (event.target).matches("input, select, textarea");
    if (!FRAME_KEYS[event.key] || isTyping || event.altKey || body.hidden) return;
    event.preventDefault();
    step(FRAME_KEYS[event.key]);
  });
  thinker.addEventListener("notice", draw);
  onReturn(() => {
    restore();
    refresh();
  });
  refresh();

  function firstStudy() {
    if (!options.given) return new Study(...emptyBoard());
    const { sgf, report } = options.given;
    const at = Math.max((report.turningPoints[0]?.move ?? 0) - 1, 0);
    return withGivenReport(new Study(parseRecord(sgf), { at }));
  }

  /** @param {Study} opened */
  function withGivenReport(opened) {
    const { report } = /** @type {NonNullable<Options["given"]>} */ (options.given);
    opened.state.findings.addReport(opened.mainLine.slice(0, report.blackRates.length), report);
    opened.state.findings.mayGuess = true;
    return opened;
  }

  /** @returns {[GameRecord, Partial<Study["state"]>]} */
  function emptyBoard() {
    return [settings.newRecord(), { isOwn: true, person: settings.choices.colour }];
  }

  function restore() {
    const stored = recall(options.name);
    const found = unpacked(stored?.study, weightsFor);
    if (!found) return;
    Object.assign(settings.choices, stored.choices);
    study = stored.hasGivenReport && options.given ? withGivenReport(found) : found;
    body.hidden = false;
  }

  /** Nothing is stored until the reader has done something. */
  function keep() {
    if (!isUsed) return;
    const hasGivenReport = study.state.findings.report === options.given?.report;
    const stored = packed(study, network().weights);
    if (hasGivenReport) stored.figures = { weights: "", rates: [], report: null };
    isKept = store(options.name, { study: stored, choices: settings.choices, hasGivenReport });
  }

  /** Every action comes through here. @param {() => unknown} change @param {string} said */
  function go(change = () => {}, said = "") {
    change();
    [news, refusal, isUsed] = [said, "", true];
    refresh();
  }

  function refresh() {
    if (body.hidden) return say(status, news);
    const { record, findings, isOwn } = study.state;
    const [model, { hints }] = [network(), settings.choices];
    if (isOwn && record.size === model.size && !record.handicap && isEven(record)) {
      findings.addRates([record.root], model.opening_rates); // so that no weights need be loaded
    }
    const isBlocked = Boolean(obstacleOf(study, model));
    review.follow(isBlocked ? null : study);
    run(async (think) => {
      show();
      const asked = { network: model, strength: settings.strength(), hints };
      if (!isBlocked) await work(study, think, asked, show);
    });
  }

  /** Does the network see its usual komi? @param {GameRecord} record */
  function isEven(record) {
    return areaPosition(gameOf(record, [record.root])).komi === network().usual_komi;
  }

  function show() {
    keep();
    draw();
  }

  /** @param {string} text */
  function tell(text) {
    news = text;
    draw();
  }

  function scene() {
    const first = lines(news, element.hasAttribute("data-thinking") && thinker.notice);
    const { hints } = settings.choices;
    return picture(study, network(), { hints, coaches: Boolean(options.coaches), news: first });
  }

  function draw() {
    if (body.hidden) return;
    const { record, findings, line, at, person, isOwn } = study.state;
    const [obstacle, { mainLine }] = [obstacleOf(study, network()), study];
    viewer.update(scene());
    settings.show(study.state);
    review.show(study);
    slider.max = `${line.length - 1}`;
    slider.value = element.dataset.at = `${at}`;

    const facts = !isOwn && factsInWords(study.record, gameOf(record, mainLine));
    const unkept = !isKept && t("This browser does not keep the game. Save it before you leave.");
    say(status, refusal || lines(facts, unkept));
    say(switchMode, person ? t("Explore") : t("Play from here"));
    enable(previous, at > 0);
    enable(next, at < line.length - 1);
    enable(switchMode, !obstacle);
    enable(back, study.fork < line.length);
    enable(pass, !study.isCounting && !study.isNetworksTurn);
    enable(undo, study.canUndo);
    enable(count, !obstacle && !study.isCounting);
    const reviewed = findings.report?.done === 1 ? findings.report.blackRates.length : 0;
    enable(
      reviewButton,
      !obstacle && mainLine.length > Math.max(reviewed, 1) && !review.isRunning(),
    );
    for (const writer of writers) enable(writer, reviewed === mainLine.length);
    guess.hidden = !obstacle || obstacle.kind === "no komi";
  }

  /** The reader has picked a point, or passed. @param {number} move */
  function pick(move) {
    const { game, tally } = study;
    const { board } = lastPosition(game);
    const isStone = move < board.pass && board.colour[move] !== EMPTY;
    if (study.isNetworksTurn || (study.isCounting && !tally)) {
      // The point is not played. If the network had failed, it is asked again.
      if (!element.hasAttribute("data-thinking")) go();
    } else if (tally) {
      if (isStone)
        go(() => study.act({ count: { dead: switched(tally.dead, board.chain(move)) } }));
    } else if (isStone && !study.state.person && isReviewed(study) && game.moves.includes(move)) {
      goToGame(game.moves.lastIndexOf(move) + 1);
    } else {
      const reason = objection(game, move);
      if (reason) tell(objectionInWords(reason));
      else go(() => study.play(move));
    }
  }

  /** @param {number} by */
  function step(by) {
    go(() => study.goTo(study.state.at + by));
  }

  /** Coming back to a reviewed game ends any play against the network. @param {number} at */
  function goToGame(at) {
    go(() => {
      study.goToGame(at);
      if (study.state.findings.report) study.change({ person: null });
    });
  }

  /** The network answers a move that the reader has just tried. Otherwise the reader begins. */
  function playOrExplore() {
    const { person, hasJustMoved } = study.state;
    const side = hasJustMoved ? opponent(sideToMove(study.game)) : sideToMove(study.game);
    go(() => study.change({ person: person ? null : side }));
  }

  function newGame() {
    const hasMoves = study.state.record.root.children.length > 0;
    const said = hasMoves ? t("Undo brings back the game before this one.") : "";
    go(() => study.open(...emptyBoard()), said);
  }

  /** The moves stay. A game that began here with the usual komi gets that of its new rules. */
  function changeRules() {
    const [{ byTerritory }, { record, isOwn }] = [settings.choices, study.state];
    const isUsual = isOwn && record.komi === evenKomi(network(), !byTerritory);
    const komi = isUsual ? evenKomi(network(), byTerritory) : record.komi;
    go(() => study.restate({ rules: rulesName(byTerritory), assumesRules: false, komi }));
  }

  /** @param {string} typed */
  function changeKomi(typed) {
    try {
      // Chinese players state komi in stones, such as 3.75, and a record's is read so too.
      const written = typedKomi(typed);
      const komi = written % 0.5 ? parseKomi({ KM: `${written}` }) : written;
      if (komi === null || komi % 0.5) throw new RecordError("mistyped komi");
      go(() => study.restate({ komi, hasKomi: true }));
    } catch (error) {
      if (!(error instanceof RecordError)) throw error;
      tell(refusalInWords(error));
    }
    if (kind === "review" || news) viewer.board.scrollIntoView({ block: "nearest" });
  }

  /** On a board that plays, an unfinished game goes on. @param {GameRecord} record */
  function open(record) {
    const isFirst = body.hidden;
    body.hidden = false;
    go(() => {
      if (isFirst) study = new Study(record);
      else study.open(record);
      const isUnfinished = kind === "play" && !record.result;
      if (isUnfinished) study.change({ person: personIn(record) ?? sideToMove(study.game) });
      study.state.findings.wantsReview = kind === "review";
    });
    viewer.board.scrollIntoView({ block: "nearest" });
  }

  /** The reader's colour, if it was a game against this network. @param {GameRecord} record */
  function personIn({ black, white }) {
    const { name } = network();
    if (![black, white].includes(name)) return null;
    return white === name ? BLACK : opponent(BLACK);
  }

  /** The game on the board stays. @param {string} reason */
  function refuse(reason) {
    say(status, (refusal = reason));
    status.scrollIntoView({ block: "nearest" });
  }

  function startReview() {
    go(() => {
      study.change({ person: null, count: null });
      Object.assign(study.state.findings, { wantsReview: true, report: null });
    });
    viewer.board.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} job @param {string} name */
  function write(job, name) {
    const { record, mainLine } = study;
    thinker.oneTaskAtATime((error) => refuse(failureInWords(error)))(async (think) => {
      save(saved, name, await think(job, gameOf(record, mainLine), writeRecord(record)));
    });
  }
}

/** The dead stones, with a chain taken out of them or put in. @param {number[]} dead @param {number[]} chain */
const switched = (dead, chain) =>
  dead.includes(chain[0]) ? dead.filter((point) => !chain.includes(point)) : [...dead, ...chain];
