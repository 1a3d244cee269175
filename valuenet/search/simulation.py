"""Simulations, for many games at once, in two halves with the evaluator between them.

`gather` walks down each tree to new leaves and writes their planes into one batch. Once the
evaluator has judged the batch, `expand_and_backup` expands those leaves and backs their values up.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from valuenet.go.board import BOARD, Board, cell_of, play, sign_of
from valuenet.go.compiled import kernel
from valuenet.go.planes import Workspace, write_planes
from valuenet.go.randomness import STREAM, random_below
from valuenet.go.rollouts import play_out
from valuenet.go.rules import black_margin, counted_value, find_legal
from valuenet.go.symmetry import SYMMETRIES
from valuenet.search.gumbel import draw_noise, gumbel_move, improve
from valuenet.search.puct import puct_move
from valuenet.search.steering import write_bonuses
from valuenet.search.tree import (
    EXPANDED,
    FINISHED,
    NO_CHILD,
    ROOT,
    WAITING,
    add_waiting,
    back_up,
    expand,
    keep_subtree,
)

MAX_HISTORY = 4096  # a line that reaches this many boards is counted as it stands

GAME = np.dtype(
    [
        ("board", BOARD),  # at the root
        ("stream", STREAM),
        ("komi", np.float64),
        ("lead_weight", np.float64),  # see `steering`
        ("nodes", np.int64),  # in use; 0 until the root has been sent to the evaluator
        ("simulations", np.int64),  # asked of this search
        ("remaining", np.int64),
        ("hashes", np.int64),  # in `history`, up to the root; a simulation writes its own after
        ("history", np.uint64, MAX_HISTORY),
    ],
    align=True,
)
LEAF = np.dtype(
    [
        ("slot", np.int64),  # its game
        ("node", np.int64),
        ("to_move", np.int64),
        ("passes", np.int64),
        ("view", np.int64),  # a random symmetry, for the evaluator to use
    ]
)
SETTINGS = np.dtype(
    [
        *((name, np.float64) for name in ("mix", "c_puct", "first_play_penalty", "value_scale")),
        *((name, np.int64) for name in ("batch_per_game", "uses_gumbel", "candidates")),
    ]
)
Record: TypeAlias = Any  # one record of the dtype that its name says


class Trees(NamedTuple):
    """Each game has a *slot*, which is its place on the first axis."""

    games: np.ndarray  # (slots,) of GAME
    candidates: np.ndarray  # (slots, moves) of CANDIDATE
    nodes: np.ndarray  # (slots, capacity) of NODE
    edges: np.ndarray  # (slots, capacity, moves) of EDGE
    ownership: np.ndarray  # (slots, capacity, size*size); NaN if the evaluator gives none


class Gathered(NamedTuple):
    leaves: np.ndarray  # (n,) of LEAF
    planes: np.ndarray  # (n, size*size), packed
    legal: np.ndarray  # (n, moves)


@kernel
def begin(trees: Trees, slots: np.ndarray, simulations: np.ndarray) -> None:
    for n, slot in enumerate(slots):
        game = trees.games[slot]
        game.simulations = game.remaining = simulations[n]
        draw_noise(trees.candidates[slot], game.stream)


@kernel
def gather(
    trees: Trees, slots: np.ndarray, settings: Record, strengths: np.ndarray, work: Workspace
) -> Gathered:
    """Start the next simulations of these games, and return the leaves that need a value."""
    room, moves = len(slots) * settings.batch_per_game, trees.edges.shape[2]
    leaves, planes = np.empty(room, LEAF), np.empty((room, moves - 1), np.int64)
    legal, boards = np.empty((room, moves), np.bool_), np.empty(1, BOARD)
    count, bonus = 0, np.empty(moves)
    for slot in slots:
        bonus[:] = 0
        game, nodes, edges = trees.games[slot], trees.nodes[slot], trees.edges[slot]
        first, board = count, boards[0]
        while count - first < settings.batch_per_game and (game.nodes == 0 or game.remaining > 0):
            boards[0] = game.board
            node, hashes, is_new = _descend(
                game, nodes, edges, trees.candidates[slot], board, settings, bonus
            )
            if nodes[node].state == FINISHED:
                back_up(nodes, edges, node)
                continue
            if not is_new:  # an earlier simulation of this batch is waiting there
                break
            add_waiting(nodes, edges, node, 1)
            leaf = leaves[count]
            leaf.slot, leaf.node, leaf.to_move = slot, node, board.to_move
            leaf.passes, leaf.view = board.passes, random_below(game.stream, SYMMETRIES)
            find_legal(board, game.history[:hashes], legal[count])
            write_planes(board, legal[count], work, planes[count])
            if settings.mix > 0:
                nodes[node].value = play_out(board, game.komi, game.stream, strengths)
            count += 1
    return Gathered(leaves[:count], planes[:count], legal[:count])


@kernel
def expand_and_backup(
    trees: Trees,
    gathered: Gathered,
    values: np.ndarray,
    leads: np.ndarray,
    policies: np.ndarray,
    mix: float,
) -> None:
    """Finish the simulations, given `values` (n,), `leads` (n,) and `policies` (n, moves)."""
    for n, leaf in enumerate(gathered.leaves):
        nodes, edges = trees.nodes[leaf.slot], trees.edges[leaf.slot]
        node = nodes[leaf.node]
        node.value = (1 - mix) * values[n] + mix * node.value
        node.state, node.lead = EXPANDED, leads[n]
        expand(edges[leaf.node], gathered.legal[n], policies[n])
        add_waiting(nodes, edges, leaf.node, -1)
        back_up(nodes, edges, leaf.node)


@kernel
def leaf_boards(trees: Trees, leaves: np.ndarray) -> np.ndarray:
    """(n,) of BOARD: each leaf's path, played again from its root."""
    boards, path = np.empty(len(leaves), BOARD), np.empty(MAX_HISTORY, np.int64)
    for n, leaf in enumerate(leaves):
        nodes, node, depth = trees.nodes[leaf.slot], leaf.node, 0
        while node != ROOT:
            path[depth], node, depth = nodes[node].move, nodes[node].parent, depth + 1
        boards[n] = trees.games[leaf.slot].board
        for move in path[:depth][::-1]:
            play(boards[n], cell_of(move, boards[n].size))
    return boards


@kernel
def advance(trees: Trees, slots: np.ndarray, moves: np.ndarray) -> None:
    """Play a move in each game, and keep what its tree knows of the new position."""
    for n, slot in enumerate(slots):
        game, nodes, edges = trees.games[slot], trees.nodes[slot], trees.edges[slot]
        child = edges[ROOT, moves[n]].child if game.nodes > 0 else NO_CHILD
        if child != NO_CHILD and nodes[child].state == EXPANDED:
            game.nodes = keep_subtree(nodes[: game.nodes], edges, trees.ownership[slot], child)
        else:
            game.nodes = 0
        play(game.board, cell_of(moves[n], game.board.size))
        game.history[game.hashes] = game.board.hash
        game.hashes += 1
        game.simulations = game.remaining = 0


@kernel
def _descend(
    game: Record,
    nodes: np.ndarray,
    edges: np.ndarray,
    candidates: np.ndarray,
    board: Board,
    settings: Record,
    bonus: np.ndarray,
) -> tuple[int, int, bool]:
    """Play on `board` from the root to a leaf. Returns it, its hashes, and whether it is new."""
    if game.nodes == 0:
        return _add_node(game, nodes, ROOT, 0), game.hashes, True
    node, hashes, is_new, first_move = ROOT, game.hashes, False, 0
    while nodes[node].state == EXPANDED:
        value = nodes[node].value
        if node == ROOT and settings.uses_gumbel:
            _, logits = improve(edges[ROOT], value, settings.value_scale)
            move = gumbel_move(logits, candidates, game.simulations, settings.candidates)
        else:
            if game.lead_weight > 0:
                write_bonuses(nodes, edges[node], node, game.lead_weight, board.size, bonus)
            move = puct_move(
                edges[node], value, settings.c_puct, settings.first_play_penalty, bonus
            )
        first_move = move if node == ROOT else first_move
        play(board, cell_of(move, board.size))
        game.history[hashes] = board.hash
        hashes += 1
        is_new = edges[node, move].child == NO_CHILD
        if is_new:
            edges[node, move].child = _add_node(game, nodes, node, move)
        node = edges[node, move].child

    if is_new and (board.passes >= 2 or hashes == MAX_HISTORY):
        nodes[node].state, nodes[node].value = FINISHED, counted_value(board, game.komi)
        nodes[node].lead = black_margin(board, game.komi) * sign_of(board.to_move)
    if is_new or nodes[node].state == FINISHED:
        game.remaining -= 1
        candidates[first_move].tries += 1
    return node, hashes, is_new


@kernel
def _add_node(game: Record, nodes: np.ndarray, parent: int, move: int) -> int:
    node = nodes[game.nodes]
    node.state, node.parent, node.move = WAITING, parent, move
    node.value = node.lead = node.lead_total = 0.0
    game.nodes += 1
    return game.nodes - 1
