"""How far a measured win rate can be trusted."""

import math

Z = 1.96  # standard deviations that hold 95%


def win_rate_interval(wins: float, games: int) -> tuple[float, float]:
    """Wilson's 95% interval. Count a draw as half a win."""
    if games < 1 or not 0 <= wins <= games:
        raise ValueError(f"{wins} wins in {games} games is not possible")
    centre = wins + Z**2 / 2
    spread = Z * math.sqrt(wins * (games - wins) / games + Z**2 / 4)
    return max(0.0, (centre - spread) / (games + Z**2)), min(
        1.0, (centre + spread) / (games + Z**2)
    )
