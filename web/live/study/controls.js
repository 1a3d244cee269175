// The study board's buttons, slider and keys.

import { add, button, enable, say } from "../../view/dom.js";
import { FRAME_KEYS } from "../../view/viewer.js";
import { t } from "../language.js";

/** @import { Study } from "./study.js" */

/**
 * What each control does. One that is left out has no button.
 * @typedef {object} Actions
 * @property {(at: number) => void} goTo
 * @property {(by: number) => void} step
 * @property {() => void} playOrExplore
 * @property {() => void} back
 * @property {() => void} pass
 * @property {() => void} undo
 * @property {() => void} count
 * @property {() => void} [newGame]
 * @property {() => void} guess
 * @property {() => void} review
 * @property {() => void} save
 * @property {(job: string, fileName: string) => void} [write]
 */

/**
 * Returns the function that turns them on and off.
 * @param {Record<"body" | "actions" | "scrubber" | "tools", HTMLElement>} places
 * @param {Actions} on
 */
export function addControls({ body, actions, scrubber, tools }, { newGame, write, ...on }) {
  // The two rows under the board never change their size or their number.
  const [steps, acts] = ["vn-steps", "vn-acts"].map((name) => add(actions, "div", { class: name }));
  const arrows = add(steps, "div", { dir: "ltr" });
  const previous = button(arrows, "‹", () => on.step(-1), { "aria-label": t("Previous step") });
  const next = button(arrows, "›", () => on.step(1), { "aria-label": t("Next step") });
  const switchMode = button(steps, "", on.playOrExplore);
  const back = button(steps, t("Back to the game"), on.back);
  const pass = button(acts, t("Pass"), on.pass);
  const undo = button(acts, t("Undo"), on.undo);
  const count = button(acts, t("Count"), on.count);
  if (newGame) button(acts, t("New game"), newGame);

  const slider = add(scrubber, "input", { type: "range", min: 0, "aria-label": t("Moves played") });
  slider.addEventListener("input", () => on.goTo(Number(slider.value)));
  body.addEventListener("keydown", (event) => {
    const isTyping = /** @type {Element} */ (event.target).matches("input, select, textarea");
    if (!FRAME_KEYS[event.key] || isTyping || event.altKey) return;
    event.preventDefault();
    on.step(FRAME_KEYS[event.key]);
  });

  const guess = button(tools, t("Guess anyway"), on.guess);
  const review = button(tools, t("Review this game"), on.review);
  button(tools, t("Save this game"), on.save);
  const writers = write
    ? [
        button(tools, t("Save the page"), () => write("page", "review.html")),
        button(tools, t("Save the annotated record"), () => write("annotated", "review.sgf")),
      ]
    : [];

  /**
   * @param {Study} study
   * @param {{ kind: string } | null} obstacle Why the network gives no figures.
   * @param {boolean} isReviewing
   */
  return (study, obstacle, isReviewing) => {
    const { findings, line, at, person } = study.state;
    slider.max = `${line.length - 1}`;
    slider.value = `${at}`;
    say(switchMode, person ? t("Explore") : t("Play from here"));
    enable(previous, at > 0);
    enable(next, at < line.length - 1);
    enable(switchMode, !obstacle);
    enable(back, study.fork < line.length);
    enable(pass, !study.isCounting && !study.isNetworksTurn);
    enable(undo, study.canUndo);
    enable(count, !obstacle && !study.isCounting);

    const positions = study.mainLine.length;
    const reviewed = findings.report?.done === 1 ? findings.report.blackRates.length : 0;
    enable(review, !obstacle && !isReviewing && positions > Math.max(reviewed, 1));
    for (const writer of writers) enable(writer, reviewed === positions);
    guess.hidden = !obstacle || obstacle.kind === "no komi";
  };
}
