"""The one loop that plays many games: each of its slots is given a new game as its last ends.

Every game moves as soon as its own search is done, so the evaluator's batches stay full.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from valuenet.go.board import WHITE, opponent
from valuenet.go.coordinates import vertices
from valuenet.go.game import Game, SetUp, counted_result
from valuenet.go.position import Position
from valuenet.go.rollouts import MOVES_PER_POINT
from valuenet.go.rulesets import TROMP_TAYLOR
from valuenet.search.forest import Forest
from valuenet.search.settings import SearchSettings
from valuenet.search.tree import ROOT

GAMES_AT_ONCE = 256
VACANT = -1

# Given the slots in play (n,), it gives those that move now (k,) and their moves' indices (k,).
Chooser = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


class Slots:
    """`start` gives the first position of the game with a number."""

    def __init__(
        self,
        numbers: Sequence[int],
        start: Callable[[int], Position],
        settings: SearchSettings,
        at_once: int = GAMES_AT_ONCE,
    ) -> None:
        self._waiting = iter(numbers)
        self._start = start
        size = start(0).size
        at_once = min(at_once, len(numbers))
        self.forest = Forest(size, settings)
        self.forest.make_room(slots=at_once)
        self.numbers = np.full(at_once, VACANT)  # the game in each slot
        self._starts: dict[int, Position] = {}  # by slot
        self.turn = np.zeros(at_once, np.int64)  # moves played
        self.moves = np.zeros((at_once, MOVES_PER_POINT * size * size), np.int64)

    def play(
        self, choose: Chooser, name: str = "valuenet", on_start: Callable[[int], None] | None = None
    ) -> Iterator[tuple[int, int, Game]]:
        """Play all the games, and yield the slot, number and record of each as it ends.

        on_start: is told the slot of each new game, before its first move.
        """
        while True:
            vacant = np.flatnonzero(self.numbers == VACANT).tolist()
            for slot, number in zip(vacant, self._waiting, strict=False):
                self._starts[slot] = self._start(number)
                self.forest.reset(slot, self._starts[slot], self.forest.settings.seed, number)
                self.numbers[slot] = number
                self.turn[slot] = 0
                if on_start:
                    on_start(slot)
            playing = np.flatnonzero(self.numbers != VACANT)
            if not len(playing):
                return

            slots, moves = choose(playing)
            self.forest.play(slots, moves)
            self.moves[slots, self.turn[slots]] = moves
            self.turn[slots] += 1
            passes = self.forest.trees.games["board"]["passes"][slots]
            for slot in slots[(passes >= 2) | (self.turn[slots] == self.moves.shape[1])].tolist():
                yield slot, int(self.numbers[slot]), self._record(slot, name)
                self.numbers[slot] = VACANT

    def draw(self, slots: np.ndarray, weights: np.ndarray, temperature: np.ndarray) -> np.ndarray:
        """A move for each game, with chances as `weights` (n, moves) ** (1 / `temperature` (n,)).

        The largest of logits plus Gumbel noise is such a draw, and each search has fresh noise.
        """
        with np.errstate(divide="ignore"):
            noise = self.forest.trees.candidates["noise"][slots]
            return (np.log(weights) + temperature[:, None] * noise).argmax(1)

    def roots(self, slots: np.ndarray) -> np.ndarray:
        """(n, moves) of EDGE."""
        return self.forest.trees.edges[slots, ROOT]

    def _record(self, slot: int, name: str) -> Game:
        start = self._starts[slot]
        names = vertices(self.forest.size)
        moves = tuple(names[index] for index in self.moves[slot, : self.turn[slot]].tolist())
        sides = (start.to_move, opponent(start.to_move))
        stones = start.stones.ravel()
        setup = tuple(SetUp(0, int(stones[at]), names[at]) for at in np.flatnonzero(stones))
        return Game(
            start.size,
            start.komi,
            moves,
            turns=(sides * (len(moves) // 2 + 1))[: len(moves) + 1],
            setup=setup,
            handicap=0 if WHITE in stones else len(setup),
            black=name,
            white=name,
            result=counted_result(self.forest.position(slot).score()),
            # Chinese rules would add to the komi of a handicap game.
            rules=TROMP_TAYLOR.name if setup else "Chinese",
        )
