"""Everything that a chapter draws, under one name: `from valuenet.display import show`."""

from valuenet.display.boards import board, boards, planes, policy_and_value
from valuenet.display.language import use_language
from valuenet.display.plots import architecture, curves, win_rate_graph
from valuenet.display.tables import check, table

__all__ = [
    "architecture",
    "board",
    "boards",
    "check",
    "curves",
    "planes",
    "policy_and_value",
    "table",
    "use_language",
    "win_rate_graph",
]
