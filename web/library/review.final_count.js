// Generated from valuenet.review.final_count by scripts/share_constants.py. Do not edit.
export const FEWEST_STONES = 0.2;
export const FEWEST_WITH_NO_ENDING = 0.4;
export const MOST_GAPS = 0.04;
