import { useLanguage } from "../../live/language.js";
import { refusalInWords } from "../../live/refusals.js";
import { aboutTheJudge, describe } from "../../live/study/review_words.js";
import { komiInWords, leadInWords, resultInWords } from "../../live/words.js";

export function numbers({ language, result, komi, lead }) {
  useLanguage(language);
  return [resultInWords(result), komiInWords(komi), leadInWords(lead)];
}

export function review({ language, game, report }) {
  useLanguage(language);
  const points = report.turningPoints.map((point) => describe(game, point));
  return [...points, ...aboutTheJudge(game, report)];
}

export function refusal({ language, error }) {
  useLanguage(language);
  return refusalInWords(error);
}
