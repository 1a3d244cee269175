"""Self-play with Gumbel search, which labels its own positions. A game has three kinds of move.

- In the *opening*, of random length, moves are drawn from the policy. The side that is ahead plays
  more loosely, so games differ widely and yet stay close. These moves teach nothing.
- Later moves are *searched*, and get the search's value and improved policy as labels. That
  policy's favourite is played, without Gumbel's noise: the openings give variety enough.
- While the network thinks the game *decided*, the policy plays alone, to reach a count cheaply.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from valuenet.data.dataset import Dataset
from valuenet.go.game import Game
from valuenet.go.handicap import fixed_handicap, handicap_position, most_fixed_stones
from valuenet.go.position import Position
from valuenet.nets.model import Model
from valuenet.search.evaluators import Evaluator, as_evaluator
from valuenet.search.settings import SearchSettings
from valuenet.search.tree import ROOT
from valuenet.selfplay.countable import keep_to_countable_moves
from valuenet.selfplay.loop import GAMES_AT_ONCE, Slots
from valuenet.validation import check_numbers

OPENING_TEMPERATURE = 1.25  # plus the mover's value
DECIDED_ONE_IN = 5  # of the decided positions are kept as examples; odd, so both colours are
HANDICAP_SHARE = 0.125
KEPT_SEARCHES = 3  # a larger subtree is dropped, since every game gets the room of the largest


@dataclass(frozen=True, kw_only=True)
class SelfPlaySettings:
    simulations: int = 16  # AlphaGo Zero: 1,600, with PUCT at the root
    candidates: int = 4
    value_scale: float = SearchSettings.value_scale
    komi_spread: int = 7  # half the games have a komi up to this many points away
    most_handicap: int = 0  # an eighth of the games start with 2 to this many stones
    longest_opening: float = 0.6  # as a share of the board's points; most are far shorter
    decided: float = 0.97  # the value beyond which a game is not searched
    lookahead: float = 0.9  # a value label is TD(λ) with this λ: 0 is the search's, 1 the result
    games_at_once: int = GAMES_AT_ONCE

    def __post_init__(self) -> None:
        check_numbers(self, counts=("candidates", "games_at_once"), shares=("lookahead",))


class SearchedGame(NamedTuple):
    number: int
    game: Game
    turns: np.ndarray  # (k,) the moves that have labels, counted from 0
    values: np.ndarray  # (k,) for the side to move
    policies: np.ndarray  # (k, size*size + 1)


def search_games(
    player: Model | Evaluator,
    numbers: Sequence[int],
    settings: SelfPlaySettings | None = None,
    *,
    size: int | None = None,
    komi: float | None = None,
    seed: int = 0,
) -> Iterator[SearchedGame]:
    """Yield each game as it ends. Its random choices follow from the seed and its number alone.

    The size and komi are by default the model's, or for another evaluator 9 and 7. The spread of
    komi stops at the ends of a model's range.
    """
    settings = settings or SelfPlaySettings()
    evaluator = as_evaluator(player)
    name = "valuenet"
    usual = Position(9, 7)
    if isinstance(player, Model):
        name = player.name
        usual = Position(player.board_size, player.usual_komi)
    size = size or usual.size
    middle = usual.komi if komi is None else komi
    lowest, highest = -math.inf, math.inf
    for model in getattr(evaluator, "models", ()):
        model.check(size, middle)
        lowest, highest = max(lowest, model.komi_range[0]), min(highest, model.komi_range[1])
    search = SearchSettings(
        root="gumbel",
        leaves_at_once=1,
        candidates=settings.candidates,
        value_scale=settings.value_scale,
        seed=seed,
    )

    def start(number: int) -> Position:
        random = np.random.default_rng([seed, number, 0])
        half_points = 2 * settings.komi_spread
        shift = random.integers(-half_points, half_points + 1) / 2
        shifted = float(np.clip(middle + shift, lowest, highest))
        own_komi = shifted if random.random() < 0.5 else middle
        most = min(settings.most_handicap, most_fixed_stones(size))
        if most < 2 or random.random() >= HANDICAP_SHARE:
            return Position(size, own_komi)
        stones = fixed_handicap(size, int(random.integers(2, most + 1)))
        return handicap_position(size, shifted, stones)

    games = Slots(numbers, start, search, settings.games_at_once)
    forest = games.forest
    opening = np.zeros(len(games.numbers), np.int64)
    begun = np.zeros(len(games.numbers), np.bool_)
    labels: dict[int, list[tuple[float, np.ndarray, bool]]] = {}

    def on_start(slot: int) -> None:
        share = np.random.default_rng([seed, games.numbers[slot], 1]).random() ** 2
        opening[slot] = share * settings.longest_opening * size**2
        labels[slot] = []

    def choose(playing: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        forest.forget(playing[~begun[playing]], max(KEPT_SEARCHES * settings.simulations, 64))
        forest.step(playing, evaluator)
        fresh = playing[forest.idle(playing) & ~begun[playing]]
        keep_to_countable_moves(forest.trees, fresh)
        close = np.abs(forest.trees.nodes["value"][fresh, ROOT]) <= settings.decided
        is_searched = close & (games.turn >= opening)[fresh]
        forest.begin(fresh, np.where(is_searched, settings.simulations, 0))
        begun[fresh] = True

        ready = playing[forest.idle(playing) & begun[playing]]
        result = forest.results(ready)
        in_opening = (games.turn < opening)[ready]
        temperature = np.where(in_opening, OPENING_TEMPERATURE + result.value, 0)
        moves = games.draw(ready, result.policy, temperature)
        decided = np.abs(forest.trees.nodes["value"][ready, ROOT]) > settings.decided
        kept = ~decided | ((games.turn + games.numbers)[ready] % DECIDED_ONE_IN == 0)
        for n in np.flatnonzero(~in_opening):
            labels[ready[n]].append((result.value[n], result.policy[n].astype(np.float16), kept[n]))
        begun[ready] = False
        return ready, moves

    for slot, number, game in games.play(choose, name, on_start):
        yield _labelled(number, game, labels[slot], settings.lookahead)


def searched_dataset(games: Iterable[SearchedGame]) -> Dataset:
    """A dataset whose examples are the labelled positions, in the order of the games' numbers."""
    games = sorted(games, key=lambda searched: searched.number)
    data, numbers = Dataset.numbered(searched.game for searched in games)
    kept = [games[number] for number in numbers]
    firsts = data.starts[:-1] + data.handicaps()
    offsets = np.concatenate([first + g.turns for first, g in zip(firsts, kept, strict=True)])
    return replace(
        data,
        examples=offsets,
        searched=offsets,
        search_values=np.concatenate([searched.values for searched in kept]),
        search_policies=np.concatenate([searched.policies for searched in kept]),
    )


def look_ahead(values: np.ndarray, last_movers_result: float, share: float) -> np.ndarray:
    """Blend each of a game's last `values` (k,) with the next one's label, back from the result.

    The result alone is a noisy label, and the search's value alone repeats the network's errors.
    """
    labels = np.empty(len(values), np.float32)
    future = last_movers_result
    for turn in reversed(range(len(values))):
        labels[turn] = (1 - share) * values[turn] + share * future
        future = -labels[turn]
    return labels


def _labelled(
    number: int, game: Game, labels: list[tuple[float, np.ndarray, bool]], lookahead: float
) -> SearchedGame:
    result = game.outcome_for(game.turns[-2])
    values = look_ahead(np.array([label[0] for label in labels]), result, lookahead)
    policies = np.array([label[1] for label in labels], np.float16).reshape(-1, game.size**2 + 1)
    kept = np.flatnonzero([label[2] for label in labels])
    turns = len(game.moves) - len(labels) + kept
    return SearchedGame(number, game, turns, values[kept], policies[kept])
