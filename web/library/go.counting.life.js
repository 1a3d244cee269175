// Generated from valuenet.go.counting.life by scripts/share_constants.py. Do not edit.
export const BEYOND_DOUBT = 0.9;
export const DEEPEST = 250;
export const FEWEST_STONES = 4;
export const MOST_BOARDS = 20000;
export const MOST_EMPTY_POINTS = 12;
export const MOST_EYE_POINTS = 4;
