// Generated from valuenet.review.mistakes by scripts/share_constants.py. Do not edit.
export const CONFIRMED = 1.0;
export const GRAVE_IF_UNSEEN = 2.0;
export const LOOK_BACK = 8;
export const MOST_FALLS = 3;
export const MOST_LADDERS = 3;
export const SEEN_UNSEARCHED = 0.5;
export const SHARED_BLAME = 0.5;
export const SLIP_POINTS = 5.0;
