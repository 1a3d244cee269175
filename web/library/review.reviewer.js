// Generated from valuenet.review.reviewer by scripts/share_constants.py. Do not edit.
export const FEWEST_SUSPECTS = 15;
export const MAX_MOVES = 4000;
export const MOST_SUSPECTS = 30;
export const MOVES_PER_SUSPECT = 8;
