"""Lab 3's checks, and the rollouts that let a student's search match the library's."""

import hashlib
from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any

import numpy as np

from valuenet.display.language import t
from valuenet.go.board import sign_of
from valuenet.go.game import Game
from valuenet.go.position import Position
from valuenet.go.randomness import STREAM, random_below, start_stream
from valuenet.go.rollouts import play_out, strengths_of
from valuenet.go.symmetry import SYMMETRIES
from valuenet.labs.checking import NotYet, check, require
from valuenet.nets.inference import Evaluation
from valuenet.search.evaluators import Leaves
from valuenet.search.forest import rollout_policy
from valuenet.search.gumbel import CANDIDATE, draw_noise
from valuenet.search.search import Search
from valuenet.search.settings import SearchSettings

SIMULATIONS = 120
MIXES = (0.0, 0.25)  # at 0.5, a swapped λ would not show
OPENING = ("C3", "C2", "D2")
ENDING = (*OPENING, "B2", "B3", "D1", "E2", "A3", "A4", "C1", "A2", "B1", "D4", "pass")


def library_rollouts(
    root: Position, seed: int = 0, policy: str = "learned"
) -> Callable[[Position], float]:
    """A function that plays one rollout from a position, and gives the result for Black.

    Its nth call gets the random numbers of the nth rollout in a new `Search` from `root`, with
    one leaf at a time. For that it also draws, and discards, all else that the search draws.
    """
    stream, strengths = np.zeros(1, STREAM)[0], strengths_of(rollout_policy(policy))
    start_stream(stream, seed, (int(root.board["hash"]) >> 2) + root.move_number)
    at_root = True

    def rollout(position: Position) -> float:
        nonlocal at_root
        random_below(stream, SYMMETRIES)
        scratch = Position.from_board(position.board, position.history, position.komi)
        result = play_out(scratch.board, position.komi, stream, strengths)
        if at_root:
            draw_noise(np.zeros(root.size**2 + 1, CANDIDATE), stream)
            at_root = False
        return sign_of(position.to_move) * result

    return rollout


@check
def check_priors(legal_priors: Callable[..., Any]) -> None:
    policy, legal = np.array([0.4, 0.3, 0.0, 0.2, 0.1]), np.array([0, 1, 1, 0, 1], bool)
    given = policy.copy()
    answer = legal_priors(given, legal.copy())
    require(isinstance(answer, np.ndarray), _array_hint())  # `scores` could not multiply a list
    priors = _per_move(answer, len(policy))
    require(_close(given, policy), t("Make a new array, and leave `policy` as it was."))
    require(_close(priors[~legal], 0), t("An illegal move must have a prior of 0."))
    require(
        _close(priors, [0, 0.75, 0, 0, 0.25]),
        t("Scale the legal moves' probabilities by one factor, so that they add up to 1."),
    )
    with np.errstate(invalid="ignore"):
        priors = _per_move(legal_priors(policy * ~legal, legal.copy()), len(policy))
    require(
        _close(priors, legal / 3),
        t("If the policy gives every legal move 0, they share the prior equally."),
    )


@check
def check_leaf(new_node: Callable[..., Any]) -> None:
    for moves, mix in ((OPENING[:2], 0.25), (OPENING, 0.25), (OPENING, 0.0), (OPENING, 1.0)):
        _check_unfinished(new_node, _after(moves), mix)

    def never(position: Position) -> None:
        raise NotYet(t("Count a finished game. Ask neither the judge nor a rollout."))

    for moves_made in (["C3"], ["C3", "C2", "D2", "B2"]):
        for komi in (-3.5, 0, 30.5):
            position = _after([*moves_made, "pass", "pass"], komi)
            value = _a_node(new_node(position, never, never, 0.25)).value
            right = sign_of(position.to_move) * np.sign(position.score())
            require(
                _close(abs(value), abs(right)),
                t("A finished game is worth +1, −1, or 0 for a draw, whatever the margin."),
            )
            require(_close(value, right), _for_the_mover())


@check
def check_scores(scores: Callable[..., Any]) -> None:
    priors, visits = np.array([0.4, 0.3, 0.2, 0, 0.1]), np.array([5, 3, 0, 0, 0])
    totals, untried_q = np.array([2.0, -0.6, 0, 0, 0]), (0.4 + 1.4) / 9
    q = np.array([0.4, -0.2, untried_q, 0, untried_q])
    tried, allowed = visits > 0, priors > 0

    def ask(*settings: float) -> np.ndarray:
        node = _node(_after([], size=2), 0.4, priors.copy())
        node.visits, node.totals = visits.copy(), totals.copy()
        with np.errstate(invalid="ignore", divide="ignore"):
            answer = _per_move(scores(node, *settings), len(priors))
        require(_close(node.totals, totals) and _close(node.visits, visits), _only_look())
        return answer

    # With c = 0 the scores are Q alone, so each term can be looked at by itself.
    plain, penalised, whole = ask(0.0, 0.0), ask(0.0, 0.3), ask(1.5, 0.3)
    require(whole[3] == -np.inf, t("A move with a prior of 0 must score `-np.inf`."))
    require(np.isfinite(whole[allowed]).all(), t("You divide by 0 for a move with no visits."))
    require(
        not _close(plain[tried], totals[tried]), t("Q is the mean of the tries, not their sum.")
    )
    require(
        _close(penalised[tried], q[tried]),
        t("With `c_puct` at 0, a tried move should score W / N, with no change of sign."),
    )
    require(
        _close(plain[allowed], q[allowed]) and _close(penalised[2], untried_q - 0.3),
        t("An untried move's Q is the node's mean value, counting its own V, less `penalty`."),
    )
    # What is left of U is the square root of the node's 9 visits.
    root = (whole[allowed] - penalised[allowed]) * (1 + visits[allowed]) / (1.5 * priors[allowed])
    require(not (_close(root, 9) or _close(root, 8)), t("U needs a square root."))
    require(not _close(root, 8**0.5), t("The node's own evaluation counts as one of its visits."))
    require(_close(root, 3), t("U is in proportion to `c_puct` and P, and is divided by 1 + N."))


@check
def check_descent(descend: Callable[..., Any]) -> None:
    def path_from(root: Any, *below: Any) -> list[tuple[int, int]]:
        """Each step as the node's depth and its move."""
        nodes, before = [root, *below], [(n.visits.sum(), len(n.children)) for n in (root, *below)]
        depths = {id(node): depth for depth, node in enumerate(nodes)}
        path = descend(root)
        require(before == [(n.visits.sum(), len(n.children)) for n in nodes], _only_look())
        require(
            isinstance(path, list | tuple)
            and all(isinstance(step, list | tuple) and len(step) == 2 for step in path)
            and all(id(node) in depths for node, _ in path),
            t("Return a list of (node, move) pairs."),
        )
        return [(depths[id(node)], move) for node, move in path]

    # Move 1 is best by Q + U, although move 0 has the higher prior and more visits.
    root = _node(_after([], size=2), 0.0, np.array([0.5, 0.3, 0.1, 0.05, 0.05]))
    root.visits[:2], root.totals[:2] = (2, 1), (-1.0, 0.5)
    child = root.children[1] = _node(root.position.play(1), -0.5, np.array([0.1, 0, 0, 0.7, 0.2]))
    require(
        path_from(root, child) == [(0, 1), (1, 3)],
        t("From the root down, pair each node with its best-scoring move, until one has no child."),
    )
    tied = _node(root.position, 0.0, np.array([0.1, 0.3, 0.3, 0.3, 0]))
    require(path_from(tied) == [(0, 1)], t("Of equal scores, take the lowest index."))

    root = _node(_after(["pass"], komi=-0.5, size=2), 0.0, np.array([0, 0, 0, 0, 1.0]))
    root.visits[4], root.totals[4] = 1, -1.0
    end = root.children[4] = _node(root.position.play("pass"), 1.0, None)
    stop_hint = t("Stop at the move that leads to a finished game.")
    try:
        require(path_from(root, end) == [(0, 4)], stop_hint)
    except (TypeError, ValueError, AttributeError) as error:  # it used priors that are not there
        raise NotYet(stop_hint) from error


@check
def check_backup(back_up: Callable[..., Any]) -> None:
    for depth in (3, 2, 1):
        path = [(_node(_after([], size=2), 0.0, np.full(5, 0.2)), move) for move in range(depth)]
        for node, move in path:
            node.visits[move], node.totals[move] = 2, 0.25
        back_up(list(path), 0.5)
        visits, totals = (np.array([vars(n)[key] for n, _ in path]) for key in ("visits", "totals"))
        on_path = np.eye(depth, 5)
        require(_close(visits, 3 * on_path), t("Add one visit to each move of the path."))
        added, right = totals.diagonal() - 0.25, 0.5 * (-1.0) ** np.arange(depth, 0, -1)
        require(
            _close(abs(added), 0.5) and _close(totals * (1 - on_path), 0),
            t("Add the value to the move's total. W is a sum, not a mean."),
        )
        require(_close(added[1:], -added[:-1]), t("The sign must turn at every move of the path."))
        require(
            _close(added, right),
            t("Start at the last move. Its player is the opponent of the leaf's side to move."),
        )


@check
def check_search(search: Callable[..., Any]) -> None:
    """The student's visits against the library's, in an opening and where passes end the game."""
    for mix in MIXES:
        for position in (_after(OPENING), _after(ENDING)):
            rollout = library_rollouts(position, policy="uniform")
            root = _a_node(search(position, _made_up_judge, rollout, mix, SIMULATIONS))
            require(root.position == position, t("Return the root."))
            require(
                root.visits.sum() == SIMULATIONS,
                t("A simulation adds one visit at the root. Making the root is not one."),
            )
            require(
                set(root.children) == set(np.flatnonzero(root.visits)),
                t("Keep each new node in its parent's `children`."),
            )
            settings = SearchSettings(
                simulations=SIMULATIONS, mix=mix, rollouts="uniform", leaves_at_once=1
            )
            library = Search(_made_up_evaluator, settings).run([position])
            require(
                np.array_equal(root.visits, library.visits[0]),
                t("λ = 0 matches. Now make each node once, the root too, with the given `mix`.")
                if mix
                else t("The visits differ. Back up the leaf's own value, and keep the defaults."),
            )


def _check_unfinished(new_node: Callable[..., Any], position: Position, mix: float) -> None:
    value, policy, rollouts = 0.6, np.full(26, 1 / 26), []

    def black_loses(start: Position) -> float:
        rollouts.append(start)
        return -1.0

    node = _a_node(new_node(position, lambda _: (value, policy.copy()), black_loses, mix))
    legal, result = position.legal_mask(), -sign_of(position.to_move)
    require(mix == 0 or rollouts == [position], t("Play exactly one rollout from the position."))
    if not _close(node.value, (1 - mix) * value + mix * result):
        swapped = mix * value + (1 - mix) * result
        require(not _close(node.value, swapped), t("λ is the rollout's share, not the judge's."))
        require(not _close(node.value, (1 - mix) * value - mix * result), _for_the_mover())
        raise NotYet(t("Mix the two by the formula. The judge's value needs no change of sign."))
    require(
        np.shape(node.priors) == legal.shape and _close(node.priors, legal / legal.sum()),
        t("Pass the judge's policy through `legal_priors`."),
    )


def _made_up_judge(position: Position) -> tuple[float, np.ndarray]:
    """Arbitrary answers that every processor gives alike, in numbers that 32 bits hold exactly."""
    stones = position.diagram().rpartition("\n")[0]
    key = f"{stones}{position.to_move} {position.passes}"
    first, *rest = hashlib.shake_128(key.encode()).digest(position.size**2 + 2)
    policy = (np.array(rest) // 16) ** 4 / 2**16
    policy[-1] = 0.5  # passes are likely, so the tree reaches finished games
    return (first - 128) / 256, policy


def _made_up_evaluator(leaves: Leaves) -> Evaluation:
    values, policies = zip(*map(_made_up_judge, leaves.positions()), strict=True)
    return Evaluation(np.array(values), np.array(policies), None)


def _after(moves: Iterable[str], komi: float = 0.5, size: int = 5) -> Position:
    return Game(size, komi, tuple(moves)).position()


def _node(position: Position, value: float, priors: np.ndarray | None) -> SimpleNamespace:
    """With the fields of the lab's `Node`."""
    moves = position.size**2 + 1
    visits, totals = np.zeros(moves, int), np.zeros(moves)
    return SimpleNamespace(
        position=position, value=value, priors=priors, visits=visits, totals=totals, children={}
    )


def _a_node(answer: Any) -> Any:
    require(hasattr(answer, "children"), t("Return a `Node`."))
    return answer


def _per_move(answer: Any, moves: int) -> np.ndarray:
    require(np.shape(answer) == (moves,), _array_hint())
    return np.asarray(answer, float)


def _close(answer: Any, right: Any) -> bool:
    return bool(np.allclose(answer, right, rtol=0, atol=1e-5))


def _array_hint() -> str:
    return t("Return an array with one number for each move.")


def _for_the_mover() -> str:
    return t("A rollout and a score speak for Black. A node's value is for the side to move.")


def _only_look() -> str:
    return t("Selection only reads the tree. It must not change it.")
