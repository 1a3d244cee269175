// Generated from valuenet.go.counting.endgame by scripts/share_constants.py. Do not edit.
export const SURE = 0.6;
