// Generated from valuenet.go.counting.playouts by scripts/share_constants.py. Do not edit.
export const LARGEST_SACRIFICE = 6;
export const LEARNING_SHARE = 4;
export const PLAYOUTS = 400;
export const REPLY_REACH = 3;
export const SACRIFICE_CREDIT = 6;
export const SACRIFICE_REWARD = 4;
