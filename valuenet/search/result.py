"""What a search has found."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from valuenet import _html
from valuenet.errors import BadInput
from valuenet.go.coordinates import from_vertex, to_vertex


class SearchResult(NamedTuple):
    """What the search knows at each root, for the side to move. Moves are by index."""

    value: np.ndarray  # (n,): the moves' Q, averaged under `policy`
    policy: np.ndarray  # (n, moves): PUCT's share of the visits, or Gumbel's improved policy
    ranking: np.ndarray  # (n, moves): higher is better; -inf for a move that was ruled out
    visits: np.ndarray  # (n, moves)
    q: np.ndarray  # (n, moves): the mean of the leaf values below a move; NaN with no visit
    prior: np.ndarray  # (n, moves)
    ownership: np.ndarray  # (n, size, size), from the evaluator; NaN if it gives none
    lead: np.ndarray  # (n,): in points, averaged like `value`; NaN if the evaluator gives none
    leads: np.ndarray  # (n, moves): the mean of the leaves' leads below a move; NaN with no visit
    # For each position: the variation of each visited move, under its vertex. The best is first.
    variations: Sequence[Mapping[str, tuple[str, ...]]] = ()

    @property
    def size(self) -> int:
        return int(self.ownership.shape[1])

    @property
    def moves(self) -> list[str]:
        """The vertex that the search chooses in each position."""
        return [to_vertex(index, self.size) for index in self.ranking.argmax(1).tolist()]

    def principal_variation(self, n: int = 0, move: str | None = None) -> tuple[str, ...]:
        """The line that the search expects in position `n`, as vertices.

        It starts with the best move, or with `move`, and then takes each most visited reply.
        """
        index = int(self.ranking[n].argmax()) if move is None else from_vertex(move, self.size)
        vertex = to_vertex(index, self.size)
        if self.ranking[n, index] == -np.inf:
            raise BadInput(f"{vertex} has no variation: it is illegal, or the search ruled it out")
        return self.variations[n].get(vertex, (vertex,))

    def _repr_html_(self) -> str:
        lines = [" ".join(self.principal_variation(n)) for n in range(len(self.variations))]
        return _html.columns(
            {
                "Move": self.moves,
                "Value": self.value,
                "Lead": self.lead,
                "Visits": self.visits.sum(1),
                "Principal variation": lines,
            }
        )
