// Generated from valuenet.go.counting.agreed by scripts/share_constants.py. Do not edit.
export const FEWEST_BEHIND_A_GAP = 3;
export const MOST_GAPS_TO_CLOSE = 60;
