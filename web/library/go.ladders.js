// Generated from valuenet.go.ladders by scripts/share_constants.py. Do not edit.
export const MAX_DEPTH = 200;
export const MAX_OPTIONS = 16;
export const MAX_STEPS = 2000;
