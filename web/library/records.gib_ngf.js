// Generated from valuenet.records.gib_ngf by scripts/share_constants.py. Do not edit.
export const DATE = "(\\d{4})[-:./]? ?(\\d\\d?)[-:./]? ?(\\d\\d?)";
export const GIB_COLOURS = {"1": "B", "2": "W"};
export const GIB_COORDINATE = "1[0-8]|\\d";
export const GIB_FACT = "\\b(\\w+):(-?\\d{1,5})\\b";
export const GIB_FIELD = "(?m)^\\\\\\[(\\w+)=(.*?)\\\\?\\]?$";
export const GIB_PLAYER = "(.*?)\\s*(?:\\(([^()]{1,9})\\))?";
export const GIB_RESULTS = [[0, "B+{}"], [1, "W+{}"], [3, "B+R"], [4, "W+R"], [7, "B+T"], [8, "W+T"]];
export const GIB_SIZE = 19;
export const GIB_TAG = "(?:^|,)\\s*([GWZ])(-?\\d{1,5})\\b";
export const GIB_TENTHS = "-?\\d{1,5}";
export const GI_HEADER = ["GN", "PW", "PB", "", "", "DT", "SZ", "HA", "", "KM"];
export const MAX_LINES = 20000;
export const NGF_HEADER = ["GN", "SZ", "PW", "PB", "PC", "HA", "", "KM", "DT", "", "RE"];
export const NGF_MOVE = "(?i)PM[A-Z@]{2}[BW]\\S{2,4}$";
export const NGF_NUMBER = "-?\\d{1,3}([.,]\\d+)?";
export const NGF_PLAYER = "(.*?)(?:\\s+(\\d\\S*|\\S[段단]\\S?))?";
