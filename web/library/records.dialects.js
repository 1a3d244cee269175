// Generated from valuenet.records.dialects by scripts/share_constants.py. Do not edit.
export const AFTER_SIDE = "^\\s*(?:s?\\s*by\\s*|[棋方]?[勝胜])?(?=[\\d.半반])(?P<whole>\\d*[.,]\\d+|\\d+(?![\\d/]))?[ 又]?(?:(?P<above>\\d)/(?P<below>[248]))?\\s*(?:目|집|호|点|點|子|points?|pts?|moku)?\\s*(?P<half>[半반])?";
export const AMOUNT = "(?=[\\d.半반])(?P<whole>\\d*[.,]\\d+|\\d+(?![\\d/]))?[ 又]?(?:(?P<above>\\d)/(?P<below>[248]))?\\s*(?:目|집|호|点|點|子|points?|pts?|moku)?\\s*(?P<half>[半반])?";
export const DECIMAL_AND_UNIT = "([0-9][.,][0-9]+) *[^ -~子].*";
export const DRAW = "^(?:0$|draw|jigo)|持碁|ジゴ|和棋|무승부";
export const ENDINGS = {"R": "\\br\\b|res|中押|中盘|中盤|投了|认输|불계", "T": "\\bt\\b|time|時間|时间|超时|超時|시간", "F": "\\bf\\b|forf|illegal|反則|반칙|기권"};
export const FOX_CHINESE_KOMI = 7.5;
export const FOX_KOMI = 6.5;
export const HAS_AMOUNT = "[\\d半반]";
export const KOMI_IN_STONES = [2.25, 2.75, 3.25, 3.75];
export const SIGNS = [[8722, 45], [8260, 47], [1643, 46], [1548, 44], [8206, null], [8207, null], [1564, null]];
export const SMALLEST_MARGIN = 0.25;
export const VERDICTS = [["^(?:b|black|[黒黑흑]|ด\\u0e4d\\u0e32)\\s*(?:\\+|wins?|won|ชนะ(?:ด้วยแต้ม!?)?|(?=[\\d.]+\\s*win)|棋(?=\\d))|(?<![a-z])(?:b|black|[黒黑흑]|ด\\u0e4d\\u0e32)(?=[^黒黑흑白백]*[勝胜승])", "B"], ["^(?:w|white|[白백]|ขาว)\\s*(?:\\+|wins?|won|ชนะ(?:ด้วยแต้ม!?)?|(?=[\\d.]+\\s*win)|棋(?=\\d))|(?<![a-z])(?:w|white|[白백]|ขาว)(?=[^黒黑흑白백]*[勝胜승])", "W"], ["^(?:b|black|[黒黑흑]|ด\\u0e4d\\u0e32)\\s*(?:los[et]|(?=resign|forfeit|ran out))|(?<![a-z])(?:b|black|[黒黑흑]|ด\\u0e4d\\u0e32)(?=[^黒黑흑白백]*[負负패])", "W"], ["^(?:w|white|[白백]|ขาว)\\s*(?:los[et]|(?=resign|forfeit|ran out))|(?<![a-z])(?:w|white|[白백]|ขาว)(?=[^黒黑흑白백]*[負负패])", "B"]];
