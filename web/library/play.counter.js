// Generated from valuenet.play.counter by scripts/share_constants.py. Do not edit.
export const NETWORKS_SAY = 0.3;
