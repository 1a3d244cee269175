// Generated from valuenet.records.sgf by scripts/share_constants.py. Do not edit.
export const ASSUMED_RULES = "VNR";
export const COLOURS = {"B": 1, "W": 2};
export const EARLY_FOX = ["2000", "2018"];
export const GAME_INFO = ["AP", "DT", "GM", "GN", "HA", "HD", "KM", "KO", "PB", "PC", "PW", "RE", "RL", "RU", "SZ", "TC", "TT", "VNR"];
export const MAX_MOVES = 5000;
export const MAX_SET_UP_STONES = 20000;
export const SET_UP = {"AE": 0, "AB": 1, "AW": 2};
export const SQUARE_SIZE = "(\\d{1,3})(?:\\s*[:x]\\s*\\1)?";
