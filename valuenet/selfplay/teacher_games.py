"""Games in which a teacher's policy plays like people of every level, and labels each position.

Each side draws its moves at a temperature of its own, and now and then blunders. The side that is
ahead relaxes, so the lead changes hands. Some games have amateurs' `habits`, and some start from a
capturing race. Games go on until the board can be counted as it stands.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from valuenet.data.labels import Labels
from valuenet.errors import BadInput
from valuenet.go.coordinates import vertices
from valuenet.go.game import Game
from valuenet.go.handicap import fixed_handicap, handicap_position, most_fixed_stones
from valuenet.go.position import Position
from valuenet.nets.threads import prefetch
from valuenet.search.evaluators import Evaluator
from valuenet.search.forest import POINTS_PER_WORKER
from valuenet.search.settings import SearchSettings
from valuenet.search.tree import ROOT
from valuenet.selfplay import races
from valuenet.selfplay.countable import keep_to_countable_moves
from valuenet.selfplay.habits import NO_HABIT, draw_habits, follow_habits
from valuenet.selfplay.loop import GAMES_AT_ONCE, Slots
from valuenet.validation import check_numbers

BLUNDER_TEMPERATURE = 2.5
RELAXATION = 0.5  # at most this much temperature is added for each unit of the mover's value
FREE_HANDICAP_SHARE = 0.2
NEAR_KOMI = 3  # half points


@dataclass(frozen=True, kw_only=True)
class GameSettings:
    komi: float = 7.0  # half the even games are within 1.5 points of it
    lowest_komi: float = -7.0  # and the others anywhere from here
    highest_komi: float = 15.0  # to here
    most_handicap: int = 9
    handicap_share: float = 0.25
    most_blunders: float = 0.07  # each side blunders in some share of its moves up to this
    habit_share: float = 0.5  # of the games
    race_share: float = 0.1  # of the games
    careful_after: float = 3.0  # moves per point; from then on the policy's favourite is played
    at_once: int = GAMES_AT_ONCE

    def __post_init__(self) -> None:
        komi = self.lowest_komi, self.komi, self.highest_komi
        if not -math.inf < komi[0] <= komi[1] <= komi[2] < math.inf:
            raise BadInput(f"lowest_komi, komi and highest_komi must be in order, not {komi}")
        shares = ("handicap_share", "most_blunders", "habit_share", "race_share")
        signed = ("lowest_komi", "komi", "highest_komi")
        check_numbers(self, counts=("at_once",), shares=shares, signed=signed)

    def any_komi(self, random: np.random.Generator, count: int | None = None) -> np.ndarray:
        half_points = round(2 * (self.highest_komi - self.lowest_komi))
        komi = self.lowest_komi + random.integers(half_points + 1, size=count) / 2
        return np.minimum(komi, self.highest_komi)


class TaughtGame(NamedTuple):
    number: int
    game: Game
    labels: Labels  # of the position before each move
    running_moves: np.ndarray  # (moves,): what would run a dead ladder there, or NO_LADDER


def teacher_games(
    teacher: Evaluator,
    numbers: Sequence[int],
    size: int,
    settings: GameSettings,
    seed: int = 0,
    name: str = "teacher",
) -> Iterator[TaughtGame]:
    """Yield each game as it ends. Its random choices follow from the seed and its number alone."""

    def start(number: int) -> Position:
        random = np.random.default_rng([seed, number, 2])
        if size >= races.SMALLEST and random.random() < settings.race_share:
            return races.race_position(size, float(settings.any_komi(random)), random)
        return _first_position(size, settings, np.random.default_rng([seed, number, 0]))

    games = Slots(numbers, start, SearchSettings(simulations=0, seed=seed), settings.at_once)
    games.forest.make_room(nodes=2)  # now, so that the trees never grow under a worker thread
    temperatures = np.zeros(games.moves.shape)
    relaxation = np.zeros(len(games.numbers))
    habits = np.zeros(games.moves.shape, np.int8)
    running_moves = np.zeros_like(games.moves)
    notes = Labels.blank(size, *games.moves.shape)
    num_workers = getattr(teacher, "num_workers", 0)

    def on_start(slot: int) -> None:
        random = np.random.default_rng([seed, games.numbers[slot], 1])
        moves = games.moves.shape[1]
        temperatures[slot] = _temperatures(size, moves, settings, random)
        relaxation[slot] = RELAXATION * random.random() * (settings.most_blunders > 0)
        has_habits = random.random() < settings.habit_share
        habits[slot] = draw_habits(size, moves, random) if has_habits else NO_HABIT

    def choose(slots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        games.forest.step(slots, teacher)
        shares = min(num_workers, len(slots) * size**2 // (4 * POINTS_PER_WORKER))
        if shares < 2:
            return slots, note_and_draw(slots)
        jobs = (partial(note_and_draw, share) for share in np.array_split(slots, shares))
        return slots, np.concatenate(list(prefetch(jobs, num_workers)))

    def note_and_draw(slots: np.ndarray) -> np.ndarray:
        games.forest.begin(slots, 0)
        trees = games.forest.trees
        turns = games.turn[slots]
        roots = trees.nodes[slots, ROOT]
        ownership = trees.ownership[slots, ROOT]
        priors = trees.edges["prior"][:, ROOT]
        answers = Labels.of(roots["value"], priors[slots], ownership, roots["lead"])
        for note, answer in zip(notes, answers, strict=True):
            note[slots, turns] = answer

        keep_to_countable_moves(trees, slots)
        running_moves[slots, turns] = follow_habits(trees, slots, habits[slots, turns])
        temperature = temperatures[slots, turns] * (1 + relaxation[slots] * roots["value"])
        return games.draw(slots, priors[slots], temperature)

    for slot, number, game in games.play(choose, name, on_start):
        *labels, running = (n[slot, : len(game.moves)].copy() for n in (*notes, running_moves))
        yield TaughtGame(number, game, Labels(*labels), running)


def _first_position(size: int, settings: GameSettings, random: np.random.Generator) -> Position:
    komi = float(settings.any_komi(random))
    is_usual = random.random() < 0.5
    limits = settings.lowest_komi, settings.highest_komi
    most = min(settings.most_handicap, size) if most_fixed_stones(size) else 0
    if most < 2 or random.random() >= settings.handicap_share:
        near = settings.komi + random.integers(-NEAR_KOMI, NEAR_KOMI + 1) / 2
        return Position(size, np.clip(near, *limits) if is_usual else komi)

    count = 2 + int((most - 1) * random.random() ** (19 / size))  # small boards get fewer
    if count <= most_fixed_stones(size) and random.random() >= FREE_HANDICAP_SHARE:
        stones = fixed_handicap(size, count)
    else:
        inner = np.array(vertices(size)[:-1]).reshape(size, size)[2:-2, 2:-2]
        stones = random.choice(inner.ravel(), count, replace=False).tolist()
    # A review adds a point for each stone to the half point that such games usually have.
    return handicap_position(size, np.clip(count + 0.5, *limits) if is_usual else komi, stones)


def _temperatures(
    size: int, moves: int, settings: GameSettings, random: np.random.Generator
) -> np.ndarray:
    """(moves,): how loosely each move of one game is drawn. At 0 it is the favourite."""
    usual = np.resize(random.uniform(0.7, 1.2, 2), moves)
    blunder_rate = np.resize(settings.most_blunders * random.random(2), moves)
    temperature = np.where(random.random(moves) < blunder_rate, BLUNDER_TEMPERATURE, usual)
    return temperature * (np.arange(moves) < settings.careful_after * size**2)
