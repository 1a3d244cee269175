// Generated from valuenet.records.decoding by scripts/share_constants.py. Do not edit.
export const BEFORE_DECLARATION = "(?=\\(\\s*+;[^;(]{0,2000}?CA\\[)";
export const DECLARATION = "CA\\[\\s*([\\w -]{1,40}?)\\s*\\]";
export const SAMPLE_BYTES = 20000;
export const WIDER = {"gb2312": "gb18030", "gbk": "gb18030", "xgbk": "gb18030", "euckr": "cp949", "ksc56011987": "cp949", "windows949": "cp949", "shiftjis": "cp932", "sjis": "cp932", "xsjis": "cp932", "windows31j": "cp932", "iso88591": "cp1252", "iso88599": "cp1254", "tis620": "cp874"};
export const WORD = "[A-Za-z]{0,20}+(?:[\\x80-\\xff]++[@-~]?+[a-z]*+)++";
