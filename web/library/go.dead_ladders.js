// Generated from valuenet.go.dead_ladders by scripts/share_constants.py. Do not edit.
export const FEWEST_RUNS = 3;
