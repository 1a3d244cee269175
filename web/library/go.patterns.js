// Generated from valuenet.go.patterns by scripts/share_constants.py. Do not edit.
export const DISTANCES = 8;
export const ENEMY = 2;
export const ENEMY_IN_ATARI = 5;
export const OWN = 1;
export const OWN_IN_ATARI = 4;
export const PATTERNS = 331776;
export const PATTERN_SHAPE = [6, 6, 6, 6, 4, 4, 4, 4];
export const SIZES = 4;
export const TOUCHING = 3;
