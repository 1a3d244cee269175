"""The game itself: rules, planes, rollouts and records. Nothing here needs torch."""
