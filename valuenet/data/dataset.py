"""A dataset: making one from games, storing it, and taking parts of it."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from valuenet.data.arrays import ARRAY_NAMES, GameArrays
from valuenet.errors import BadInput
from valuenet.go.board import BLACK, BOARD, EMPTY, WHITE, give_turn
from valuenet.go.counting.finishing import finishing_actions
from valuenet.go.game import Game, RecordError
from valuenet.go.position import Position
from valuenet.go.replay import FIRST_MOVE_ACTION, KIND, mover_of, replay
from valuenet.go.symmetry import move_table
from valuenet.storage import StorageError, load_arrays, save_arrays

if TYPE_CHECKING:
    from valuenet.data.examples import Examples

# A game validates if its key is a multiple of this. Changing it, or `game_key`, would put games
# that existing models trained on into validation.
VALIDATION_ONE_IN = 20


class Dataset(GameArrays):
    """Games of one board size, and the positions in them that serve as examples."""

    @classmethod
    def from_games(
        cls, games: Iterable[Game], size: int | None = None, *, play_out: bool = False
    ) -> Dataset:
        """Every position before a move, less duplicate games. The default size is the commonest.

        play_out: finish counted games with a rollout, which gives them ownership labels.
        """
        return cls.numbered(games, size, play_out=play_out)[0]

    @classmethod
    def numbered(
        cls,
        games: Iterable[Game],
        size: int | None = None,
        *,
        play_out: bool = False,
        duplicates: bool = False,
    ) -> tuple[Dataset, list[int]]:
        """The dataset, and the place in `games` of each game that it kept."""
        left_out: Counter[str] = Counter()
        by_size: dict[int, dict[int, _Row]] = {}
        for number, game in enumerate(games):
            try:
                row = _row(game, number, play_out)
            except RecordError:
                left_out["impossible to replay"] += 1
                continue
            identity = number if duplicates else row.key
            if not game.moves:
                left_out["without moves"] += 1
            elif by_size.setdefault(game.size, {}).setdefault(identity, row) is not row:
                left_out["duplicates"] += 1

        size = size or max(by_size, key=lambda size: len(by_size[size]), default=None)
        if size is None or size not in by_size:
            raise BadInput(f"the records hold no playable game{f' of size {size}' if size else ''}")
        rows = by_size.pop(size).values()
        left_out["of other board sizes"] = sum(map(len, by_size.values()))
        starts = np.cumsum([0, *(len(row.actions) for row in rows)])
        dataset = cls(
            size=size,
            actions=np.concatenate([row.actions for row in rows]),
            starts=starts,
            keys=np.array([row.key for row in rows], np.uint64),
            komi=np.array([row.komi for row in rows], np.float64),
            results=np.array([row.result for row in rows], np.float32),
            played_out=np.array([row.played_out for row in rows]),
            examples=np.concatenate(
                [at + row.moves.astype(np.int64) for at, row in zip(starts, rows, strict=False)]
            ),
            left_out=dict(+left_out),
        )
        return dataset, [row.number for row in rows]

    @classmethod
    def join(cls, parts: Sequence[Dataset]) -> Dataset:
        """Datasets of one board size, end to end."""
        shifts = np.cumsum([0, *(len(part.actions) for part in parts)])

        def joined(name: str) -> np.ndarray:
            arrays = [getattr(part, name) for part in parts]
            if name in ("starts", "examples", "searched"):
                arrays = [offsets + shift for offsets, shift in zip(arrays, shifts, strict=False)]
            whole = np.concatenate([array for array in arrays if len(array)] or arrays[:1])
            return np.unique(whole) if name == "starts" else whole

        arrays: dict[str, Any] = {name: joined(name) for name in ARRAY_NAMES}
        return cls(size=parts[0].size, **arrays)

    @classmethod
    def load(cls, path: str | Path) -> Dataset:
        arrays, details = load_arrays(Path(path), "dataset")
        try:
            dataset = cls(**details, **cast(dict[str, Any], arrays))
        except TypeError:
            raise StorageError(f"{path}: it does not hold the parts of a dataset") from None
        if not dataset.is_in_bounds():
            raise StorageError(f"{path}: it is damaged: its moves or offsets are out of range")
        return dataset

    def save(self, path: str | Path) -> None:
        arrays = {name: getattr(self, name) for name in ARRAY_NAMES}
        save_arrays(Path(path), "dataset", arrays, size=self.size, left_out=self.left_out)

    def handicaps(self) -> np.ndarray:
        """(games,): the stones set up in each game."""
        set_up = np.flatnonzero(self.actions < FIRST_MOVE_ACTION)
        return np.bincount(self.games_of(set_up), minlength=len(self.keys))

    def split(self) -> tuple[Dataset, Dataset]:
        """Training and validation examples. A game is on the same side in every dataset."""
        validates = (self.keys % VALIDATION_ONE_IN == 0)[self.games_of(self.examples)]
        return self.select(~validates), self.select(validates)

    def select(self, which: np.ndarray) -> Dataset:
        """Some of the examples, chosen by a mask or by their numbers."""
        return replace(self, examples=self.examples[which])

    def sample(self, count: int, seed: int = 0) -> Dataset:
        """`count` of the examples at random, or all of them if there are no more."""
        if len(self) <= count:
            return self
        return self.select(np.random.default_rng(seed).choice(len(self), count, replace=False))

    def compacted(self) -> Dataset:
        """The same examples, without the labels of any others, which take most of the memory."""
        kept = np.isin(self.searched, self.examples)
        labels = {name: getattr(self, name) for name in ARRAY_NAMES if name.startswith("search")}
        return replace(self, **{name: array[kept] for name, array in labels.items() if len(array)})

    def for_torch(self, symmetries: bool = False) -> Examples[Dataset]:
        """A `torch.utils.data.Dataset`. With `symmetries`, each example comes in a random view."""
        from valuenet.data.examples import Examples  # here, since nothing else needs torch

        return Examples(self, symmetries)

    def excerpts(self, examples: np.ndarray) -> Dataset:
        """A small dataset with a game for each of `examples` (n,), cut off after its move."""
        games = self.games_of(examples)
        lengths = examples + 1 - self.starts[games]
        starts = np.concatenate([[0], np.cumsum(lengths)])
        offsets = np.arange(starts[-1]) + np.repeat(self.starts[games] - starts[:-1], lengths)
        facts = self.keys[games], self.komi[games], self.results[games], np.zeros(len(games), bool)
        return Dataset(self.size, self.actions[offsets], starts, *facts, starts[1:] - 1)

    def positions(self, examples: np.ndarray) -> list[Position]:
        """The position of each of `examples` (n,)."""
        board = np.zeros(1, BOARD)[0]
        positions = []
        for example, game in zip(examples, self.games_of(examples), strict=True):
            actions = self.actions[self.starts[game] : example]
            history = np.empty(len(actions) + 1, np.uint64)
            _, hashes = replay(board, self.size, actions, history)
            give_turn(board, mover_of(self.actions[example]))
            positions.append(Position.from_board(board, history[:hashes], self.komi[game]))
        return positions

    def digest(self) -> str:
        """A fingerprint of everything that training reads."""
        digest = hashlib.sha256(bytes([self.size]))
        for name in ARRAY_NAMES:
            digest.update(np.ascontiguousarray(getattr(self, name)).ravel().data)
        return digest.hexdigest()[:16]


def game_key(game: Game) -> int:
    """A 64-bit hash of a game's stones and moves, whatever its orientation and its passes."""
    actions = game.actions[game.actions % KIND != game.size**2]
    views = (actions - actions % KIND + move_table(game.size)[:, actions % KIND]).astype("<i2")
    views[:, : sum(stone.after_moves == 0 for stone in game.setup)].sort()  # set-up has no order
    smallest = min(view.tobytes() for view in views)
    return int.from_bytes(hashlib.blake2b(smallest, digest_size=8).digest(), "little")


class _Row(NamedTuple):
    number: int
    key: int
    actions: np.ndarray
    moves: np.ndarray  # the offsets of the recorded ones in `actions`
    komi: float
    result: float
    played_out: bool


def _row(game: Game, number: int, play_out: bool) -> _Row:
    last = game.position()
    actions = game.actions
    # A game that was counted with no compensation had none, whatever rules it names.
    if game.compensation and not (last.is_over and last.score() == game.margin):
        game = game.by_area()
        last = game.position()
    # A loss on time or by forfeit says nothing about the board.
    winner = None if game.result.endswith(("+T", "+F")) else game.winner
    result = {BLACK: 1.0, WHITE: -1.0, EMPTY: 0.0, None: np.nan}[winner]
    moves = np.flatnonzero(actions >= FIRST_MOVE_ACTION).astype(np.int16)[game.placing_moves :]
    played_out = last.is_over and last.score() == game.margin
    if play_out and not played_out:
        ending = finishing_actions(game)
        if len(ending):
            actions = np.concatenate([actions, ending])
            played_out = True
    key = game_key(game) if game.moves else 0
    return _Row(number, key, actions, moves, game.komi, result, played_out)
