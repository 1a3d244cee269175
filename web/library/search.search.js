// Generated from valuenet.search.search by scripts/share_constants.py. Do not edit.
export const HASH_GENERATOR = {"state": "0x1aa1b5345996452d09585eb7a69561e3", "inc": "0x418ddadb3af71a82588133bc447873a9"};
