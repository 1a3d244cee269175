// Takes a record that the reader drops or chooses, and shows its review as that comes in.

import { MAX_BYTES, RecordError, otherEncoding, readRecord } from "../records/sgf.js";
import { add, button, say } from "../view/dom.js";
import { mount } from "../view/viewer.js";
import { isolated, t } from "./language.js";
import { failure } from "./line.js";
import { aboutTheJudge, doubtInWords, faultInWords, reviewScene } from "./review_words.js";
import { guessWarning, komiInWords, lines, resultInWords } from "./words.js";

/** @import { Review } from "../engine/review.js" */
/** @import { GameRecord } from "../records/sgf.js" */
/** @import { Think, Thinker } from "./thinker.js" */

/**
 * @param {HTMLElement} element
 * @param {Thinker} thinker
 */
export function reviewer(element, thinker) {
  const zone = add(element, "div", { class: "vn-drop" });
  add(zone, "p", {}, t("Drop an SGF file here. It never leaves this page."));
  const tools = add(zone, "div", { class: "vn-tools" });
  const chooser = add(tools, "input", { type: "file", hidden: "" });
  button(tools, t("Choose a file"), () => chooser.click());
  const komiLabel = add(tools, "label", {}, t("Komi, instead of the record's"));
  const komiBox = add(komiLabel, "input", { type: "text", size: 4, dir: "ltr" });
  const status = add(element, "p", { class: "vn-status", role: "status", tabindex: -1 });
  const result = add(element, "div");
  const run = thinker.oneTaskAtATime((error) => say(status, failure(error)));
  /** @type {File | undefined} */
  let file;
  let typedKomi = "";

  /** @param {File | undefined} chosen */
  function take(chosen) {
    if (!chosen) return;
    file = chosen;
    begin();
  }

  function begin(isGuess = false) {
    const chosen = file;
    typedKomi = komiBox.value;
    if (!chosen) return;
    run(async (think) => {
      result.replaceChildren();
      if (chosen.size > MAX_BYTES) {
        return refuse(
          t("The file is over the limit of {mebibytes} MiB.", { mebibytes: MAX_BYTES >> 20 }),
        );
      }
      const asUnicode = await readText(chosen);
      const encoding = otherEncoding(asUnicode ?? "");
      const text = encoding ? await readText(chosen, encoding) : asUnicode;
      if (chosen !== file) return;
      if (text === null) return refuse(t("The browser could not read the file."));
      try {
        await check(readRecord(text), isGuess, think);
      } catch (error) {
        if (!(error instanceof RecordError)) throw error;
        const command = isolated("valuenet review");
        refuse(
          faultInWords(error),
          t("The command {command} reads more kinds of record than this page does.", { command }),
        );
      }
    });
  }

  /** @param {string[]} reasons */
  function refuse(...reasons) {
    const name = `\u2068${file?.name}\u2069`; // its own direction, whatever the page's
    say(status, lines(`${t("This record cannot be reviewed:")} ${name}`, ...reasons));
  }

  /** @param {GameRecord} record @param {boolean} isGuess @param {Think} think */
  async function check(record, isGuess, think) {
    const komi = typedKomi.trim() ? typedNumber(typedKomi) : record.komi;
    if (komi === null)
      return refuse(t("Its komi is missing or unclear. Type it in the box above."));
    if (!Number.isFinite(komi)) return refuse(t("Type the komi as a number, such as 6.5."));
    const game = { ...record.game, komi: record.game.komi + komi };
    const [network, doubt] = [thinker.networkFor(game.size), thinker.doubtAbout(game)];
    if (doubt && !isGuess) {
      const command = isolated("valuenet review --model katago-b7");
      refuse(
        doubtInWords(doubt, game, network),
        t("The command {command} can judge it.", { command }),
      );
      button(add(result, "div", { class: "vn-tools" }), t("Guess anyway"), () => {
        status.focus(); // the button is about to go
        begin(true);
      });
      return;
    }

    const players = [record.black, record.white].map((name) => `\u2068${name || "?"}\u2069`);
    const facts = [
      `${t("Black")}: ${players[0]}`,
      `${t("White")}: ${players[1]}`,
      komiInWords(komi),
      resultInWords(record.result),
    ];
    const heading = lines(facts.filter(Boolean).join(" · "), doubt && guessWarning());
    say(status, lines(heading, t("Reviewing…")));
    const progress = add(result, "progress", { value: 0, "aria-label": t("Reviewing…") });
    const board = add(result, "div");
    /** @type {ReturnType<typeof mount> | undefined} */
    let viewer;
    /** @param {Review} review */
    function show(review) {
      progress.value = review.done;
      const shown = reviewScene({ ...record, game }, review);
      // It opens on the worst move, unless the reader is already looking at another.
      const start = viewer?.frame() || (review.done === 1 && review.turningPoints[0]?.move) || 0;
      if (viewer) viewer.update({ ...shown, start });
      else viewer = mount(board, shown);
    }
    const review = await think("review", game, network.judge, show);
    show(review);
    progress.remove();
    const verdict = review.turningPoints.length
      ? t("Turning points, the largest first")
      : t("No move lost enough to be called a turning point.");
    say(status, lines(heading, verdict));
    for (const sentence of aboutTheJudge(game, record.game.komi, network))
      add(result, "p", { class: "vn-about" }, sentence);
  }

  chooser.addEventListener("change", () => {
    take(chooser.files?.[0]);
    chooser.value = ""; // or choosing the same file again would be no change
  });
  komiBox.addEventListener("change", () => komiBox.value === typedKomi || begin());
  element.addEventListener("dragover", (event) => event.preventDefault());
  element.addEventListener("drop", (event) => {
    event.preventDefault();
    take(event.dataTransfer?.files[0]);
  });
}

/**
 * Unlike `file.text()`, a FileReader heeds a byte order mark.
 * @param {File} file
 * @param {string} [encoding]
 * @returns {Promise<string | null>}
 */
function readText(file, encoding) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(/** @type {string | null} */ (reader.result));
    reader.readAsText(file, encoding);
  });
}

/** As a person types it: 6.5 or 6,5, in wide or Arabic digits too. @param {string} text */
function typedNumber(text) {
  const plain = text.normalize("NFKC").replace(/[,،٫]/, ".").replace("−", "-");
  return Number(plain.replace(/[٠-٩۰-۹]/g, (digit) => `${digit.charCodeAt(0) % 16}`));
}
