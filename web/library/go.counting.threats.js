// Generated from valuenet.go.counting.threats by scripts/share_constants.py. Do not edit.
export const REACH = 3;
