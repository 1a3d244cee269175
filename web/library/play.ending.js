// Generated from valuenet.play.ending by scripts/share_constants.py. Do not edit.
export const DEFICIT_PER_STONE = 0.02;
export const HOPELESS_DEFICIT = 0.1;
export const HOPELESS_VALUE = -0.97;
export const QUICK_PLAYOUTS = 32;
export const TOO_EARLY = 0.2;
export const TOO_EARLY_WITH_HANDICAP = 0.5;
export const WALLED_OFF = 0.8;
