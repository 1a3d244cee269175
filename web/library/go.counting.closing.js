// Generated from valuenet.go.counting.closing by scripts/share_constants.py. Do not edit.
export const CLOSINGS = 5;
export const ENOUGH_LIBERTIES = 8;
