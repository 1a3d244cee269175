// Generated from valuenet.go.rollouts by scripts/share_constants.py. Do not edit.
export const MOVES_PER_POINT = 3;
