"""How far a measured win rate can be trusted."""

import math

from valuenet.errors import BadInput

Z = 1.96  # standard deviations that hold 95%


def win_rate_interval(wins: float, games: int) -> tuple[float, float]:
    """Wilson's 95% interval. Count a draw as half a win."""
    if games < 1 or not 0 <= wins <= games:
        raise BadInput(f"{wins} wins in {games} games is not possible")
    centre = wins + Z**2 / 2
    spread = Z * math.sqrt(wins * (games - wins) / games + Z**2 / 4)
    low, high = (centre - spread) / (games + Z**2), (centre + spread) / (games + Z**2)
    return low if wins > 0 else 0.0, high if wins < games else 1.0


def elo_difference(win_rate: float) -> float:
    """Each 400 points multiply the odds of winning by 10. Infinite for a rate of 0 or 1."""
    if win_rate in (0, 1):
        return math.inf if win_rate else -math.inf
    return 400 * math.log10(win_rate / (1 - win_rate))


def elo_interval(wins: float, games: int) -> tuple[float, float, float]:
    """The Elo difference, and the ends of its 95% interval."""
    low, high = win_rate_interval(wins, games)
    return elo_difference(wins / games), elo_difference(low), elo_difference(high)
