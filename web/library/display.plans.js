// Generated from valuenet.display.plans by scripts/share_constants.py. Do not edit.
export const GENTLE = -1;
