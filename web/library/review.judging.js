// Generated from valuenet.review.judging by scripts/share_constants.py. Do not edit.
export const KOMI_SLACK = 2;
export const MEDIUM = 13;
export const SMALL = 9;
export const VIEWS = [0, 7, 2, 5, 1, 6, 3, 4];
