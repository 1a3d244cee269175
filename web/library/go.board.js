// Generated from valuenet.go.board by scripts/share_constants.py. Do not edit.
export const MAX_SIZE = 19;
export const MIN_SIZE = 2;
