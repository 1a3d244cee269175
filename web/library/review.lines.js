// Generated from valuenet.review.lines by scripts/share_constants.py. Do not edit.
export const LONGEST_LINE = 6;
