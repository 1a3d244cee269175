// Generated from valuenet.records.annotation by scripts/share_constants.py. Do not edit.
export const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
export const MAX_BYTES = 2097152;
export const MAX_NESTING = 10000;
export const NOTE_LINES = "VNL";
export const SIGNATURE = "valuenet: ";
