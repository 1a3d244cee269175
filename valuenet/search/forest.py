"""Many games, each with its search tree, stepped together so that the evaluator gets one batch."""

import math
from concurrent.futures import wait
from functools import cache, partial

import numpy as np

from valuenet.data.inputs import Inputs
from valuenet.errors import BadInput
from valuenet.go.board import sign_of
from valuenet.go.patterns import RolloutPolicy, load_rollout_policy
from valuenet.go.planes import WORKSPACE
from valuenet.go.position import Position
from valuenet.go.randomness import start_stream
from valuenet.go.rollouts import strengths_of
from valuenet.nets.inference import Evaluation
from valuenet.nets.threads import pool
from valuenet.search import simulation
from valuenet.search.evaluators import Evaluator, Leaves
from valuenet.search.gumbel import CANDIDATE, improve_all
from valuenet.search.result import SearchResult
from valuenet.search.settings import SearchSettings
from valuenet.search.simulation import GAME, MAX_HISTORY, SETTINGS, Gathered, Trees
from valuenet.search.tree import EDGE, NODE, ROOT

MAX_TREE_BYTES = 4 * 2**30
GPU_BATCHES = 2  # in a step
POINTS_PER_WORKER = 8000  # games × their points: less work is not worth a thread


class Forest:
    """A game's life: `reset`, `step` until it is `idle`, `begin`, `step` likewise, and `play`."""

    def __init__(self, size: int, settings: SearchSettings) -> None:
        self.size = size
        self.settings = settings
        moves = size * size + 1
        self.trees = Trees(
            games=np.zeros(0, GAME),
            candidates=np.zeros((0, moves), CANDIDATE),
            nodes=np.zeros((0, 1), NODE),
            edges=np.zeros((0, 1, moves), EDGE),
            ownership=np.zeros((0, 1, moves - 1), np.float32),
        )
        fields = tuple(getattr(settings, name) for name in SETTINGS.names or ())
        self._compiled_settings = np.array([fields], SETTINGS)[0]
        self._strengths = strengths_of(rollout_policy(settings.rollouts) if settings.mix else None)

    def reset(self, slot: int, position: Position, seed: int, game_number: int) -> None:
        """Start a new tree. All that is random in it follows from the seed and the number."""
        history = position.history
        if len(history) >= MAX_HISTORY:
            raise BadInput(f"a game of {MAX_HISTORY:,} moves is too long to search")
        self.make_room(slots=slot + 1)
        game = self.trees.games[slot]
        game["board"] = position.board
        game["komi"] = position.komi
        game["history"][: len(history)] = history
        game["hashes"] = len(history)
        game["nodes"] = game["simulations"] = game["remaining"] = 0
        start_stream(game["stream"], seed, game_number)

    def begin(self, slots: np.ndarray, simulations: np.ndarray | int) -> None:
        """Ask for this many more simulations of each game."""
        counts = np.full(len(slots), simulations, np.int64)
        self.make_room(nodes=int((self.trees.games["nodes"][slots] + counts).max(initial=0)) + 1)
        simulation.begin(self.trees, slots, counts)

    def idle(self, slots: np.ndarray) -> np.ndarray:
        """(n,) of bool: the root has been evaluated, and no simulation is left to run."""
        games = self.trees.games
        return (games["nodes"][slots] > 0) & (games["remaining"][slots] == 0)

    def step(self, slots: np.ndarray, evaluator: Evaluator) -> None:
        """Evaluate the next leaves of these games."""
        num_workers = getattr(evaluator, "num_workers", 0)
        if num_workers and len(slots) * self.size**2 >= 2 * POINTS_PER_WORKER:
            self._step_with_workers(slots, evaluator, num_workers)
            return
        gathered = self._gather(slots)
        if len(gathered.leaves):
            self._expand_and_backup(gathered, self._ask(gathered, evaluator))

    def play(self, slots: np.ndarray, moves: np.ndarray) -> None:
        """Play a legal move in each game. The subtree below it becomes the tree."""
        simulation.advance(self.trees, slots, moves)

    def forget(self, slots: np.ndarray, more_than: int) -> None:
        """Between moves, drop each of these trees that has more than so many nodes."""
        nodes = self.trees.games["nodes"]
        nodes[slots[nodes[slots] > more_than]] = 0

    def results(self, slots: np.ndarray) -> SearchResult:
        """Without the variations, which self-play has no use for."""
        edges = self.trees.edges[slots, ROOT]
        own_values = self.trees.nodes["value"][slots, ROOT]
        prior = edges["prior"]
        visits = edges["visits"] * (prior > 0)  # a kept tree may have tried what is now ruled out
        q = np.where(visits > 0, edges["total"] / np.maximum(visits, 1), np.nan)
        if self.settings.uses_gumbel:
            completed, logits = improve_all(edges, own_values, float(self.settings.value_scale))
            weights = np.exp(logits - logits.max(1, keepdims=True))
            candidates = self.trees.candidates[slots]
            finalists = candidates["tries"] == candidates["tries"].max(1, keepdims=True)
            noisy = logits + candidates["noise"]
            above_all_others = 1 + np.ptp(np.where(prior > 0, noisy, 0), axis=1, keepdims=True)
            ranking = noisy + finalists * above_all_others
        else:
            completed = np.where(visits > 0, q, own_values[:, None])
            weights = np.where(visits.any(1, keepdims=True), visits, prior)
            ranking = np.where(prior > 0, visits + prior.astype(np.float64), -np.inf)
        policy = weights / weights.sum(1, keepdims=True)
        ownership = self.trees.ownership[slots, ROOT].reshape(-1, self.size, self.size)
        value = (policy * completed).sum(1)
        totals = -self.trees.nodes["lead_total"][slots[:, None], edges["child"]]
        own_leads = self.trees.nodes["lead"][slots, ROOT, None]
        leads = np.where(
            (visits > 0) & ~np.isnan(own_leads), totals / np.maximum(visits, 1), np.nan
        )
        lead = (policy * np.where(visits > 0, leads, own_leads)).sum(1)
        return SearchResult(value, policy, ranking, visits, q, prior, ownership, lead, leads)

    def position(self, slot: int, node: int = ROOT) -> Position:
        if node != ROOT:
            record = self.trees.nodes[slot, node]
            return self.position(slot, record["parent"]).play(int(record["move"]))
        game = self.trees.games[slot]
        return Position.from_board(game["board"], game["history"][: game["hashes"]], game["komi"])

    def make_room(self, slots: int = 0, nodes: int = 0) -> None:
        """Grow to hold at least this many games, and this many nodes in each."""
        old_slots, old_nodes = self.trees.nodes.shape
        if slots <= old_slots and nodes <= old_nodes:
            return
        slots = max(slots, old_slots)
        nodes = old_nodes if nodes <= old_nodes else nodes * 5 // 4  # room to spare, to grow seldom
        check_tree_size(self.size, nodes, slots)
        self.trees = Trees(
            *(_grown(array, slots) for array in self.trees[:2]),
            *(_grown(array, slots, nodes) for array in self.trees[2:]),
        )

    def _step_with_workers(self, slots: np.ndarray, evaluator: Evaluator, num_workers: int) -> None:
        """While a GPU evaluates one batch, threads gather the next and back up the last."""
        threads = pool(num_workers)
        shares = min(
            len(slots) * self.size**2 // POINTS_PER_WORKER, len(slots), GPU_BATCHES * num_workers
        )
        gathering = [threads.submit(self._gather, share) for share in np.array_split(slots, shares)]
        per_batch = math.ceil(shares / GPU_BATCHES)
        backups = []
        try:
            for first in range(0, shares, per_batch):
                parts = [future.result() for future in gathering[first : first + per_batch]]
                gathered = Gathered(*map(np.concatenate, zip(*parts, strict=True)))
                if len(gathered.leaves):
                    answers = self._ask(gathered, evaluator)
                    backups.append(threads.submit(self._expand_and_backup, gathered, answers))
        finally:
            wait(gathering)  # no thread may touch the trees after this call
            for future in backups:
                future.result()

    def _gather(self, slots: np.ndarray) -> Gathered:
        work = np.empty(1, WORKSPACE)[0]
        return simulation.gather(self.trees, slots, self._compiled_settings, self._strengths, work)

    def _ask(self, gathered: Gathered, evaluator: Evaluator) -> Evaluation:
        found, planes, legal = gathered
        komi = self.trees.games["komi"][found["slot"]]
        inputs = Inputs(
            planes.reshape(-1, self.size, self.size),
            (-sign_of(found["to_move"]) * komi).astype(np.float32),
            (found["passes"] > 0).astype(np.float32),
        )
        positions = partial(self._positions, found)
        boards = partial(simulation.leaf_boards, self.trees, found)
        answers = evaluator(Leaves(inputs, legal, komi, found["view"], positions, boards))
        return answers if isinstance(answers, Evaluation) else Evaluation(*answers)

    def _expand_and_backup(self, gathered: Gathered, answers: Evaluation) -> None:
        found, planes, legal = gathered
        value, policy, ownership = answers
        if value is None and self.settings.mix < 1 and self.settings.simulations:
            raise BadInput("the model has no value head: give it a value network, or use mix 1")
        values = _checked("values", value, (len(found),), -1, default=0)
        policies = _checked("policy", policy, legal.shape, 0, default=1)
        leads = np.full(len(found), np.nan if answers.lead is None else answers.lead, np.float32)
        simulation.expand_and_backup(
            self.trees, gathered, values, leads, policies, float(self.settings.mix)
        )
        self.trees.ownership[found["slot"], found["node"]] = (
            np.nan if ownership is None else ownership.reshape(planes.shape)
        )

    def _positions(self, leaves: np.ndarray) -> list[Position]:
        return [self.position(leaf["slot"], leaf["node"]) for leaf in leaves]


def check_tree_size(size: int, nodes: int, trees: int = 1) -> None:
    if trees * nodes * (size**2 + 1) * (EDGE.itemsize + 4) > MAX_TREE_BYTES:
        raise BadInput(
            f"the trees would take over {MAX_TREE_BYTES // 2**30} GB: "
            "use fewer simulations, or fewer games at once"
        )


def rollout_policy(name: str) -> RolloutPolicy | None:
    """The policy that a `rollouts` setting names; None is the uniform one."""
    if name == "uniform":
        return None
    return _shipped_rollout_policy() if name == "learned" else load_rollout_policy(name)


_shipped_rollout_policy = cache(load_rollout_policy)


def _grown(array: np.ndarray, *lengths: int) -> np.ndarray:
    larger = np.zeros(lengths + array.shape[len(lengths) :], array.dtype)
    larger[tuple(map(slice, array.shape))] = array
    return larger


def _checked(
    name: str, answer: np.ndarray | None, shape: tuple[int, ...], lowest: int, default: int
) -> np.ndarray:
    """Compiled code checks nothing, so an evaluator's answer is checked here."""
    if answer is None:
        return np.full(shape, default, np.float32)
    answer = np.ascontiguousarray(answer, np.float32)
    if answer.shape != shape:
        raise BadInput(f"the evaluator's {name} must have shape {shape}, not {answer.shape}")
    if not lowest <= answer.min() <= answer.max() <= 1.001:
        raise BadInput(f"the evaluator's {name} must be numbers from {lowest} to 1")
    return answer
