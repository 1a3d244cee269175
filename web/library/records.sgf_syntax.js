// Generated from valuenet.records.sgf_syntax by scripts/share_constants.py. Do not edit.
export const BARE_NODE = "\\s*+[A-Z]{1,2}\\[";
export const BLANK = "(?:\\s|[\\0\\x1a]|\\xc2\\xa0|\\xe3\\x80\\x80|\\xef\\xbb\\xbf)";
export const GAME_START = "\\((?=(?:\\s|\\xc2\\xa0)*+(?:;|[A-Z]{1,2}\\[))";
export const MAX_PARTS = 500000;
export const MOVE = ";\\s*[BW]\\[";
export const NEXT_MARK = "(?s)(?:[^()[\\]]++|\\[[^\\\\\\]]*+(?:\\\\.[^\\\\\\]]*+)*+\\])*+(?P<mark>.?)";
export const NODE = "(?:\\s|[\\0\\x1a]|\\xc2\\xa0|\\xe3\\x80\\x80|\\xef\\xbb\\xbf)*+;";
export const ROOT = "\\s*+;[^;(]{0,500}?(?<![A-Z])(?:GM|FF|SZ|KM|PB|PW|RE|EV|DT)\\[";
export const RUN_ON = "[\\x80-\\xff](?:\\\\\\])?[\\s;()]*+[A-Z]{1,2}\\s*+\\[[^[\\]]*+\\]\\Z";
export const VALUE = "\\[[^\\\\\\]]*+(?:\\\\.[^\\\\\\]]*+)*+\\]";
export const WHOLE_END = "[\\]);][ \\t]*[\\r\\n](?:\\s|[\\0\\x1a]|\\xc2\\xa0|\\xe3\\x80\\x80|\\xef\\xbb\\xbf)*\\Z";
