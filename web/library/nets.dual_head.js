// Generated from valuenet.nets.dual_head by scripts/share_constants.py. Do not edit.
export const KOMI_SCALE = 10.0;
