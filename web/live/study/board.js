// The study board. It plays the network, reviews a game, and explores from any of its moves.

import { areaPosition, lastPosition, objection, ruleset, sideToMove } from "../../engine/game.js";
import { BLACK, EMPTY, opponent } from "../../engine/grid.js";
import { parseKomi, typedKomi } from "../../records/dialects.js";
import { RecordError, parseRecord } from "../../records/read.js";
import { gameOf } from "../../records/tree.js";
import { writeRecord } from "../../records/write.js";
import { add, say } from "../../view/dom.js";
import { mount } from "../../view/viewer.js";
import { t } from "../language.js";
import { failureInWords, refusalInWords } from "../refusals.js";
import { onReturn, packed, recall, store, unpacked } from "../storage.js";
import { lines, objectionInWords } from "../words.js";
import { addControls } from "./controls.js";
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
  const scrubber = add(body, "div", { class: "vn-controls" });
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
  const given = options.given && { ...options.given, record: parseRecord(options.given.sgf) };
  let study = firstStudy();
  let [news, refusal, isKept, isUsed] = [options.news ?? "", "", true, false];
  body.hidden = kind === "review" && !options.given;
  restore();

  const viewer = mount(viewerPlace, scene(), pick, goToGame);
  const run = thinker.oneTaskAtATime((error) => tell(failureInWords(error)), element);
  const review = addReviewPanel({ turningPoints, about }, thinker, {
    more: draw,
    failure: (error) => tell(failureInWords(error)),
    choice: (at) => {
      goToGame(at);
      bringIntoView();
    },
    done: (at) => (at === null ? go() : goToGame(at)),
  });

  viewer.words.tabIndex = 0; // a long message scrolls
  const showControls = addControls(
    { body, actions: viewer.actions, scrubber, tools },
    {
      goTo: (at) => go(() => study.goTo(at)),
      step: (by) => go(() => study.goTo(study.state.at + by)),
      playOrExplore,
      back: () => goToGame(study.fork),
      pass: () => pick(study.state.record.size ** 2),
      undo: () => go(() => study.undo()),
      count: () => go(() => study.act({ wantsCount: true })),
      newGame: kind === "play" ? newGame : undefined,
      guess,
      review: startReview,
      save: () => save(saved, "game.sgf", writeRecord(study.record)),
      write: options.writesReviews ? write : undefined,
    },
  );
  tools.hidden = Boolean(options.isSimple);
  if (kind === "play" && !options.isSimple) addOpener(tools, element, open, refuse);
  if (kind === "review" && !options.given) {
    const zone = add(head, "div", { class: "vn-drop" });
    add(zone, "p", {}, t("Drop an SGF, GIB or NGF file here."));
    addOpener(zone, element, open, refuse);
    head.append(status);
  }

  thinker.addEventListener("notice", draw);
  onReturn(() => {
    restore();
    refresh();
  });
  refresh();

  function firstStudy() {
    if (!given) return new Study(...emptyBoard());
    const at = Math.max((given.report.turningPoints[0]?.move ?? 0) - 1, 0);
    return new Study(given.record, { at, isClosed: true });
  }

  /** The review that the board came with holds whenever the rules and komi are those of its own. */
  function attachGiven() {
    const { record, findings } = study.state;
    if (!given || findings.report === given.report) return;
    if (record.rules !== given.record.rules || record.komi !== given.record.komi) return;
    findings.addReport(study.mainLine, given.report);
    Object.assign(findings, { mayGuess: true, wantsReview: true });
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
    study = found;
    body.hidden = false;
  }

  /** Nothing is stored until the reader has done something. */
  function keep() {
    if (!isUsed) return;
    const stored = packed(study.state, weightsFor, given?.report);
    isKept = store(options.name, { study: stored, choices: settings.choices });
  }

  /** Every action comes through here. @param {() => unknown} change @param {string} said */
  function go(change = () => {}, said = "") {
    change();
    [news, refusal, isUsed] = [said, "", true];
    refresh();
  }

  function refresh() {
    if (body.hidden) return say(status, news);
    attachGiven();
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
    viewer.update(scene());
    settings.show(study.state);
    review.show(study);
    showControls(study, obstacleOf(study, network()), review.isRunning());
    element.dataset.at = `${study.state.at}`;

    const { record, mainLine } = study;
    const facts = !study.state.isOwn && factsInWords(record, gameOf(record, mainLine));
    const unkept = !isKept && t("This browser does not keep the game. Save it before you leave.");
    say(status, refusal || lines(facts, unkept));
  }

  /** At the top of a phone's screen, it leaves room for its buttons and message. */
  function bringIntoView() {
    viewer.board.scrollIntoView({ block: "start" });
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
      if (isStone) go(() => study.correct(board.chain(move), tally.dead));
    } else if (isStone && !study.state.person && isReviewed(study) && game.moves.includes(move)) {
      goToGame(game.moves.lastIndexOf(move) + 1);
    } else {
      const reason = objection(game, move);
      if (reason) tell(objectionInWords(reason));
      else go(() => study.play(move));
    }
  }

  function guess() {
    viewer.root.focus(); // the button is about to go
    go(() => (study.state.findings.mayGuess = true));
    bringIntoView();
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
    const isAsGiven = given && ruleset(given.record).by_territory === byTerritory;
    const rules = isAsGiven ? given.record.rules : rulesName(byTerritory);
    go(() => study.restate({ rules, assumesRules: false, komi }));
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
    if (kind === "review" || news) bringIntoView();
  }

  /** On a board that plays, an unfinished game goes on. @param {GameRecord} record */
  function open(record) {
    const isFirst = body.hidden;
    body.hidden = false;
    go(
      () => {
        const more = { isClosed: kind === "review" };
        if (isFirst) study = new Study(record, more);
        else study.open(record, more);
        const isUnfinished = kind === "play" && !record.result;
        if (isUnfinished) study.change({ person: personIn(record) ?? sideToMove(study.game) });
        study.state.findings.wantsReview = kind === "review";
      },
      record.root.children.length ? "" : refusalInWords({ kind: "no moves" }),
    );
    bringIntoView();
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
      study.act();
      study.adoptLine();
      study.change({ person: null, wantsCount: false });
      Object.assign(study.state.findings, { wantsReview: true, report: null });
    });
    bringIntoView();
  }

  /** @param {string} job @param {string} name */
  function write(job, name) {
    const { record, mainLine } = study;
    thinker.oneTaskAtATime((error) => refuse(failureInWords(error)))(async (think) => {
      save(saved, name, await think(job, gameOf(record, mainLine), writeRecord(record)));
    });
  }
}
