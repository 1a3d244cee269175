// Generated from valuenet.go.board by scripts/share_constants.py. Do not edit.
export const CELLS = 421;
export const EDGE = 3;
export const MAX_SIZE = 19;
export const MIN_SIZE = 2;
export const ROW = 20;
