// Generated from valuenet.go.planes by scripts/share_constants.py. Do not edit.
export const BINS = 8;
export const BLACK_TO_MOVE = 48;
export const CAPTURE_SIZE = 20;
export const EMPTY_POINT = 2;
export const ENEMY_STONE = 1;
export const FEATURE_VERSION = 1;
export const LADDER_CAPTURE = 44;
export const LADDER_ESCAPE = 45;
export const LIBERTIES = 12;
export const LIBERTIES_AFTER = 36;
export const ONES = 3;
export const OWN_STONE = 0;
export const PLANES = 49;
export const SELF_ATARI_SIZE = 28;
export const SENSIBLE = 46;
export const TURNS_SINCE = 4;
