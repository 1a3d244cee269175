// Generated from valuenet.go.board by scripts/share_constants.py. Do not edit.
export const EDGE = 3;
