"""The checks of lab 4: self-play and REINFORCE on a 5×5 board."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn
from torch.nn.modules.module import register_module_forward_hook

from valuenet.analysis.intervals import win_rate_interval
from valuenet.display.language import t
from valuenet.go.board import BLACK, WHITE
from valuenet.go.coordinates import from_vertex
from valuenet.go.game import Game
from valuenet.go.planes import BLACK_TO_MOVE, EMPTY_POINT, PLANES, SENSIBLE, feature_planes
from valuenet.go.position import Position
from valuenet.go.rollouts import is_finished
from valuenet.labs.checking import check, require
from valuenet.nets.alphago import PolicyNetwork
from valuenet.nets.devices import choose_device

Answer = Callable[..., Any]

SIZE, KOMI, PASS = 5, 0.5, 25
GOAL = 0.7  # the whole 95% interval of the final win rate must lie above this

# Black is to move in both. In the first, A5 is Black's own eye and E5 is suicide.
OPEN_BOARD = ".X.O.\nXX.OO\n.....\n.....\n....."
ONLY_EYES = ".XXXX\nXXXXX\nXXXXX\nXXXXX\nXXXX."
EYE = 0


class Probe(nn.Module):
    """A policy with the same logits (25,) in every position, which notes what it is shown."""

    def __init__(self, logits: ArrayLike) -> None:
        super().__init__()
        self.logits = nn.Parameter(_tensor(logits))
        self.colours: set[bool] = set()  # True stands for Black
        self.openings = 0

    def forward(self, planes: Tensor) -> Tensor:
        self.colours |= _colours(planes)
        self.openings += int(planes[:, EMPTY_POINT].flatten(1).bool().all(1).sum())
        return self.logits.repeat(len(planes), 1)


def _tensor(numbers: ArrayLike) -> Tensor:
    return torch.tensor(np.asarray(numbers, np.float32), device=choose_device())


def _planes(positions: Iterable[Position]) -> Tensor:
    return _tensor([feature_planes(position) for position in positions])


def _colours(planes: Tensor) -> set[bool]:
    return set(planes[:, BLACK_TO_MOVE, 0, 0].bool().tolist())


def _game(vertices: Sequence[str]) -> list[Position]:
    return Game(SIZE, KOMI, tuple(vertices)).positions()


def _chances(logits: np.ndarray, position: Position) -> np.ndarray:
    """(26,): the right probabilities, for a position that has a sensible move."""
    weights = np.exp(logits) * feature_planes(position)[SENSIBLE].ravel()
    return np.append(weights / weights.sum(), 0)


def _both_colours_hint() -> str:
    return t("The player must take Black in half of the games, and White in the other half.")


@check
def moves(log_chances: Answer, draw_moves: Answer) -> None:
    position, full = (Position.from_diagram(each, komi=KOMI) for each in (OPEN_BOARD, ONLY_EYES))
    logits = np.zeros(PASS)
    logits[[12, 17]] = 4, 3
    right = _chances(logits, position)

    logs = log_chances(Probe(logits), _planes([position, full]))
    require(
        isinstance(logs, Tensor) and logs.shape == (2, PASS + 1) and logs.requires_grad,
        t("`log_chances` should return a tensor of shape (n, 26) that keeps its gradient."),
    )
    chances, when_full = logs.detach().exp().cpu().numpy()
    require(
        not np.isclose(logs[0].sum().item(), 1),
        t("These are probabilities, where their logarithms are needed."),
    )
    require(
        not np.any(chances[~position.legal_mask()] > 1e-6),
        t("An illegal move can be drawn. Its logit has to be minus infinity, and not 0."),
    )
    require(not chances[EYE] > 1e-6, t("The policy can fill its own eye. Use the SENSIBLE plane."))
    require(
        chances[PASS] < 1e-6 and abs(when_full[PASS] - 1) < 1e-4,
        t("Pass if there is no sensible move, and never otherwise."),
    )
    require(
        np.allclose(chances, right, atol=1e-4),
        t("The probabilities should be the softmax of the sensible moves' logits alone."),
    )

    # With 1,000 draws, a share is out by 0.1 less than once in a billion tries.
    drawn = draw_moves(Probe(logits), [position] * 1000 + [full])
    require(
        np.shape(drawn) == (1001,) and all(isinstance(m, int | np.integer) for m in drawn),
        t("`draw_moves` should return a list with one whole number for each position."),
    )
    require(
        len(set(drawn[:-1])) > 1,
        t("The same move is chosen every time, so nothing new is ever tried. Draw at random."),
    )
    shares = np.bincount(drawn[:-1], minlength=PASS + 1) / 1000
    require(
        np.allclose(shares, right, atol=0.1) and not shares[right == 0].any() and drawn[-1] == PASS,
        t("The moves are not drawn with the probabilities that `log_chances` gives."),
    )


@check
def play_games(answer: Answer) -> None:
    black, white = Probe(np.zeros(PASS)), Probe(np.zeros(PASS))
    games = answer(black, white, 6)
    require(
        isinstance(games, list | tuple) and len(games) == 6 and all(map(_is_a_game, games)),
        t("Return `count` separate lists, each with START and the position after every move."),
    )
    require(
        all(is_finished(game[-1]) and not any(map(is_finished, game[:-1])) for game in games),
        t("Each game should go on until `is_finished` says so, and no longer."),
    )
    require(
        (black.colours, white.colours) == ({True}, {False}),
        t("The network `black` should choose all of Black's moves, and `white` all of White's."),
    )


def _is_a_game(game: Any) -> bool:
    return (
        isinstance(game, list | tuple)
        and all(isinstance(position, Position) for position in game)
        and list(game[:1]) == [Position(SIZE, KOMI)]
        and all(
            after.last_move in before.legal_moves() and before.play(after.last_move) == after
            for before, after in pairwise(game)
        )
    )


@check
def win_rate(answer: Answer) -> None:
    # Logits this far apart leave nothing to chance. The centre's player wins with either colour.
    rows, columns = np.divmod(np.arange(PASS), SIZE)
    outwards = np.argsort((rows - 2) ** 2 + (columns - 2) ** 2, kind="stable").argsort()
    centre, edge = Probe(-1000 * outwards), Probe(1000 * outwards)
    rate = answer(centre, edge, 4)
    require(centre.openings == edge.openings == 2, _both_colours_hint())
    require(
        rate != 0.5, t("Count the player's wins, and not Black's. The score is Black's margin.")
    )
    require(
        rate == 1 and answer(edge, centre, 2) == 0,
        t("Return the share of all the games that the player won, from 0 to 1."),
    )


@check
def lessons(answer: Answer) -> None:
    black_wins = ["C3", "A1", "D2", "pass", "B4", "pass", "pass"]
    white_wins = ["A1", "C3", "pass", "D4", "pass", "pass"]
    for vertices, winner in ((black_wins, BLACK), (white_wins, WHITE)):
        game = _game(vertices)
        for first, colour in enumerate((BLACK, WHITE)):
            rows = answer(list(game), colour)
            require(
                isinstance(rows, list | tuple)
                and len(rows) == len(vertices[first::2])
                and all(len(row) == 3 for row in rows),
                t("Return a (position, move, result) for each turn of that side, passes included."),
            )
            rows = sorted(rows, key=lambda row: getattr(row[0], "move_number", 0))
            positions, played, results = map(list, zip(*rows, strict=True))
            require(
                positions == game[first:-1:2]
                and played == [from_vertex(vertex, SIZE) for vertex in vertices[first::2]],
                t("Pair the index of each move with the position before it."),
            )
            right = 1 if colour == winner else -1
            require(
                colour == BLACK or results != [-right] * len(rows),
                t("White was given Black's result, so it would learn to lose."),
            )
            require(
                results == [right] * len(rows),
                t("The result is 1 for every move of the winner, and -1 for those of the loser."),
            )


@check
def reinforce_loss(answer: Answer) -> None:
    positions = _game(["C3", "B2", "D2"])
    played, results = [12, 16, 18, 3], np.array([1, -1, 1, 1])
    logits = np.linspace(-1, 2, PASS)
    chances = np.array([_chances(logits, p)[m] for p, m in zip(positions, played, strict=True)])
    advantages = results - results.mean()
    right = -np.mean(advantages * np.log(chances))

    batch = _planes(positions), _tensor(played).long(), _tensor(results)
    loss = answer(Probe(logits), *batch)
    require(
        isinstance(loss, Tensor) and loss.numel() == 1 and loss.requires_grad,
        t("Return a tensor that holds one number and keeps its gradient."),
    )

    def equals(number: float) -> bool:
        return bool(abs(loss.item() - number) < 1e-4)

    require(
        not equals(-right),
        t("The sign is wrong. The optimiser lowers the loss, so winning moves would become rarer."),
    )
    require(
        not equals(-np.mean(advantages * chances)),
        t("These are probabilities, where their logarithms are needed."),
    )
    require(
        not equals(-np.mean(results * np.log(chances))),
        t("Subtract the baseline from the results."),
    )
    require(
        not equals(0),
        t("Every move is weighted by every result. Both need the shape (n,), and not (n, 1)."),
    )
    require(
        equals(right),
        t("Follow the formula: take the mean, with `log_chances` of the moves that were played."),
    )


@dataclass
class Call:
    """One use of a policy network during the student's training."""

    step: int
    by_learner: bool
    weights: list[float]
    planes: Tensor  # (n, 49, 5, 5)
    learned_from: bool = False


def _weights(network: PolicyNetwork) -> list[float]:
    """A few of them, which are enough to tell its versions apart."""
    return network.point_bias.tolist()


def _watch_training(
    answer: Answer, steps: int, copy_every: int
) -> tuple[Any, list[list[float]], list[Call]]:
    """The pool that it returns, the learner's weights after 0, 1, ... steps, and every call."""
    learner = PolicyNetwork(PLANES, 16, 2, SIZE).to(choose_device())
    nn.init.normal_(learner.point_bias)
    # Weight decay changes the weights at every step, even if all its games had one result.
    optimizer = torch.optim.SGD(learner.parameters(), lr=0.01, weight_decay=1)
    versions, calls = [_weights(learner)], []

    def note(module: nn.Module, inputs: tuple[Tensor, ...], logits: Tensor) -> None:
        if isinstance(module, PolicyNetwork):
            call = Call(len(versions) - 1, module is learner, _weights(module), inputs[0])
            calls.append(call)
            if logits.requires_grad:
                logits.register_hook(lambda _: setattr(call, "learned_from", True))

    # A softmax's gradient sums to zero. So one that is left over shows, if it is filled with ones.
    def before_step(*_: object) -> None:
        gradient = learner.point_bias.grad
        require(
            gradient is not None,
            t("The optimiser stepped with no gradient. Look at the order of your calls."),
        )
        require(
            gradient is not None and gradient.sum() < 1,
            t("Each gradient is added to the earlier ones. Clear them at every step."),
        )

    def after_step(*_: object) -> None:
        versions.append(_weights(learner))
        learner.point_bias.grad = torch.ones_like(learner.point_bias)

    optimizer.register_step_pre_hook(before_step)
    optimizer.register_step_post_hook(after_step)
    with register_module_forward_hook(note):
        pool = answer(learner, optimizer, steps, 2, copy_every=copy_every)
    return pool, versions, calls


@check
def improve(answer: Answer) -> None:
    steps, copy_every = 14, 2
    pool, versions, calls = _watch_training(answer, steps, copy_every)
    require(len(versions) == steps + 1, t("The optimiser should step once for each of `steps`."))

    opponents = [call for call in calls if not call.by_learner]
    require(
        any(call.weights != versions[call.step] for call in opponents),
        t("The opponent always has the learner's own weights. It needs a copy that stays fixed."),
    )
    require(
        isinstance(pool, list | tuple) and list(map(_weights, pool)) == versions[::copy_every],
        t("The pool should hold a copy from the start, and one after every `copy_every` steps."),
    )
    # A fair draw takes only the first version, or only the newest, once in ten million tries.
    require(
        any(call.weights != versions[0] for call in opponents)
        and any(c.weights != versions[c.step - c.step % copy_every] for c in opponents),
        t("Draw each step's opponent at random from the whole pool."),
    )

    own = [call for call in calls if call.by_learner]
    played = torch.cat([call.planes for call in own if not call.learned_from])
    learned = torch.cat([call.planes for call in own if call.learned_from])
    require(_colours(played) == {True, False}, _both_colours_hint())
    require(
        _distinct(learned) == _distinct(played),
        t("Learn from all of the learner's own moves, and from none of its opponent's."),
    )


def _distinct(planes: Tensor) -> set[bytes]:
    return {each.tobytes() for each in planes.cpu().numpy()}


@check
def goal(rate: float, games: int) -> None:
    """`rate` is the share of that many games that the learner won against its first version."""
    require(
        win_rate_interval(rate * games, games)[0] > GOAL,
        t("The whole interval should lie above 70%. Do all the checks above pass?"),
    )
