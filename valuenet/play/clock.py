"""One side's clock: main time, then Canadian overtime, in which each period is for some stones."""

import math
from dataclasses import dataclass

SAFETY_SHARE, LAG_SECONDS = 0.8, 0.15  # a search overruns by a batch, and replies take time
FEWEST_MOVES_LEFT = 15


@dataclass
class Clock:
    period: float = 1  # a period with no stones means no limit
    period_stones: int = 0
    seconds_left: float = 0
    stones_left: int = 0  # in this period; 0 during the main time

    def allowance(self, empty_points: int) -> float:
        """The seconds that the next move may take."""
        if self.period and not self.period_stones:
            return math.inf
        if self.stones_left:
            share = self.seconds_left / self.stones_left
        else:
            share = self.seconds_left / max(empty_points / 2, FEWEST_MOVES_LEFT)
            share += self.period / max(self.period_stones, 1)
        return max(0.0, SAFETY_SHARE * share - LAG_SECONDS)

    def report(self, seconds: float, stones: int) -> None:
        """Take the controller's word for the time left.

        With a period for each move, `stones` counts periods.
        """
        self.seconds_left = seconds
        self.stones_left = min(stones, 1) if self.period_stones == 1 else stones

    def spend(self, seconds: float) -> None:
        """Keep count of a move, for a controller that does not report the time left."""
        self.seconds_left -= seconds
        if not self.stones_left and self.seconds_left < 0 and self.period_stones:
            self.seconds_left += self.period
            self.stones_left = self.period_stones
        if self.stones_left == 1:
            self.seconds_left = self.period
            self.stones_left = self.period_stones
        elif self.stones_left:
            self.stones_left -= 1
