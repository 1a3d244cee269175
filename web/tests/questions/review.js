import { JOBS } from "../../engine/jobs.js";
import { doubtAbout } from "../../engine/review/doubt.js";
import { review } from "../../engine/review/reviewer.js";

export function reviewed(game, model) {
  async function ask(job, option) {
    const steps = JOBS[job](game, model, option);
    for (;;) {
      const { done, value } = steps.next();
      if (done) return value;
    }
  }
  return review(game, model.network, ask, { extrapolate: true });
}

export const doubt = (game, { network }) => doubtAbout(game, network);
