"""A match's outcome as text."""

from collections.abc import Sequence

from valuenet.analysis.intervals import elo_interval, win_rate_interval
from valuenet.errors import printable
from valuenet.go.board import BLACK, WHITE
from valuenet.go.position import COLOUR_NAMES
from valuenet.play.match import MatchGame


def match_report(first: str, second: str, games: Sequence[MatchGame]) -> str:
    """Every figure is the first player's."""
    points, count = sum(game.points for game in games), len(games)
    rate, (low, high) = points / count, win_rate_interval(points, count)
    elo, lowest, highest = (f"{each:+.0f}" for each in elo_interval(points, count))
    lines = [printable(f"{first} against {second}"), f"{count} games: {_tally(games)}"]
    for colour in (BLACK, WHITE):
        lines.append(
            f"  as {COLOUR_NAMES[colour]}: {_tally([g for g in games if g.colour == colour])}"
        )
    if forfeits := [game for game in games if game.game.result.endswith("+F")]:
        lines.append(f"  ended by an illegal move: {_tally(forfeits)}")
    lines.append(
        f"Win rate {rate:.1%} (95% interval {low:.1%} to {high:.1%}); a draw is half a win"
    )
    lines.append(f"Elo {elo} (95% interval {lowest} to {highest})")
    return "\n".join(lines)


def _tally(games: Sequence[MatchGame]) -> str:
    points = [game.points for game in games]
    return f"{points.count(1)} won, {points.count(0.5)} drawn, {points.count(0)} lost"
