// Generated from valuenet.search.steering by scripts/share_constants.py. Do not edit.
export const LEAD_WEIGHT = 0.5;
export const SATURATED = 0.95;
export const SATURATING = 0.8;
