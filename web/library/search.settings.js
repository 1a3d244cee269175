// Generated from valuenet.search.settings by scripts/share_constants.py. Do not edit.
export const DEFAULTS = {"simulations": 400, "mix": 0.0, "rollouts": "learned", "c_puct": 2.0, "first_play_penalty": 0.2, "leaves_at_once": null, "root": "puct", "candidates": 8, "value_scale": 0.1, "seed": 0};
export const FEWEST_BATCHES = 32;
export const LARGEST_BATCH = 16;
