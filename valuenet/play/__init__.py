"""Whole games: players, clocks, other programs, matches, and a person's game."""
