// Generated from valuenet.go.symmetry by scripts/share_constants.py. Do not edit.
export const SYMMETRIES = 8;
