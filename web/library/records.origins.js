// Generated from valuenet.records.origins by scripts/share_constants.py. Do not edit.
export const FOX_STONES = "^[23][27]5$";
export const IN_STONES = "子|[.,][27]5(?!\\d)|[13]/4|[¼¾]";
export const SOURCES = [[{"name": "Japanese", "by_territory": true, "repetition": "ko", "allows_suicide": false, "unpaid_stones": 0}, "\\bigs\\b|pandanet|nihon ?ki-?in|日本棋院|関西棋院"], [{"name": "Korean", "by_territory": true, "repetition": "ko", "allows_suicide": false, "unpaid_stones": 0}, "cyberoro|wbaduk|한국기원"], [{"name": "Chinese", "by_territory": false, "repetition": "positional", "allows_suicide": false, "unpaid_stones": 0}, "cgos|goquest|中国棋院"]];
