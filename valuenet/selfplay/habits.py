"""What amateurs do and a teacher never would. A student has to judge such positions too.

A habit narrows the moves that a side chooses from, and the teacher's policy still chooses.
"""

import numpy as np

from valuenet.go.board import (
    BOARD,
    EDGE,
    EMPTY,
    NEIGHBOURS,
    NOWHERE,
    PASS,
    ROW,
    Board,
    cell_of,
    in_atari,
    index_of,
    last_liberty,
    opponent,
    play,
)
from valuenet.go.compiled import kernel, kernel_not_inlined
from valuenet.go.ladders import is_caught_after
from valuenet.go.planes import WORKSPACE, Workspace
from valuenet.go.rules import find_liberties, is_playable
from valuenet.search.simulation import Trees
from valuenet.search.tree import ROOT

(
    NO_HABIT,
    INTO_LADDER,  # play a stone that a long ladder catches
    LADDERS,  # chase it, or run although the ladder works
    FIGHTING,  # take liberties near the last move, which starts capturing races
    ELSEWHERE,  # ignore the last move, so that groups die
    STUBBORN,  # add stones to a dead group, which then stays on the board
    TERRITORY,  # leave the neutral points unfilled
) = range(7)

NO_LADDER = -1
LONG_LADDER = 4  # stones that the prey can add before it is taken
NEAR = 3  # lines from the last move
FIGHT_LIBERTIES = 5  # a chain with fewer is worth attacking
SURE = 0.7  # of ownership
HOPELESS = -0.8  # a side with a lower value throws nothing more away


def draw_habits(size: int, moves: int, random: np.random.Generator) -> np.ndarray:
    """(moves,): the habit of each move of one game. Most come in a few short spells."""
    habits, turn, points = np.full(moves, NO_HABIT, np.int8), np.arange(moves), size * size
    if random.random() < 0.5:
        habits[(turn >= 0.5 * points) & (turn < points) & (random.random(moves) < 0.8)] = TERRITORY
    for habit, longest, step in ((FIGHTING, size, 1), (ELSEWHERE, 6, 2), (STUBBORN, size, 2)):
        for first in random.integers(size, points * 3 // 4 + size, random.integers(3)):
            habits[first : first + random.integers(2, longest + 1) : step] = habit
    for first in random.integers(size // 2, points * 2 // 5 + size, random.integers(1, 3)):
        habits[first : first + random.integers(2, 2 * size + 1)] = LADDERS
        habits[first] = INTO_LADDER
    return habits


@kernel
def follow_habits(trees: Trees, slots: np.ndarray, habits: np.ndarray) -> np.ndarray:
    """Rule out each move that is against its game's habit (n,), unless no move would be left.

    Returns (n,): the move with which the mover could run a dead ladder, or NO_LADDER.
    """
    workspaces, scratch = np.empty(1, WORKSPACE), np.empty(2, BOARD)
    running_moves = np.full(len(slots), NO_LADDER)
    for n, slot in enumerate(slots):
        board, edges, work = trees.games[slot].board, trees.edges[slot, ROOT], workspaces[0]
        habit, running = habits[n], dead_ladder(board, scratch, work)
        if running != NOWHERE:
            running_moves[n] = index_of(running, board.size)
        is_lost = trees.nodes[slot, ROOT].value < HOPELESS
        if habit == NO_HABIT or (is_lost and habit in (INTO_LADDER, ELSEWHERE, STUBBORN)):
            continue

        suits = np.zeros(len(edges), np.bool_)
        if habit == LADDERS:
            cell = running if running != NOWHERE else _ladder_chase(board, scratch, work)
            suits[index_of(cell, board.size)] = cell != NOWHERE
        else:
            for move in np.flatnonzero(edges["prior"][:-1]):
                cell = cell_of(int(move), board.size)
                if habit == INTO_LADDER:
                    scratch[1] = board
                    play(scratch[1], cell)
                    suits[move] = _ladder_chase(scratch[1], scratch, work) != NOWHERE
                else:
                    suits[move] = _suits(habit, board, cell, trees.ownership[slot, ROOT], work)
        if (suits & (edges["prior"] > 0)).any():
            for index in range(len(edges)):
                edges[index].prior *= suits[index]
    return running_moves


@kernel
def dead_ladder(board: Board, scratch: np.ndarray, work: Workspace) -> int:
    """If the last move caught a chain in a long ladder, the cell where it would run. Or NOWHERE."""
    if board.last_move == PASS:
        return NOWHERE
    for step in NEIGHBOURS:
        prey = board.last_move + step
        if board.colour[prey] == board.to_move and in_atari(board, board.head[prey]):
            scratch[0] = board
            if _runs_far_and_dies(scratch[0], prey, work):
                return last_liberty(board, board.head[prey])
    return NOWHERE


@kernel
def _ladder_chase(board: Board, scratch: np.ndarray, work: Workspace) -> int:
    """The atari that catches the stone just played in a long ladder, or NOWHERE."""
    prey = board.last_move
    atari = NOWHERE if prey == PASS else _catching_atari(board, prey, work)
    if atari == NOWHERE:
        return NOWHERE
    scratch[0] = board
    play(scratch[0], atari)
    return atari if _runs_far_and_dies(scratch[0], prey, work) else NOWHERE


@kernel_not_inlined
def _runs_far_and_dies(board: Board, prey: int, work: Workspace) -> bool:
    """Play out on `board` the first steps of the ladder of a chain in atari, whose turn it is."""
    for _ in range(LONG_LADDER):
        running = last_liberty(board, board.head[prey])
        if not is_playable(board, running):
            return False
        play(board, running)
        atari = _catching_atari(board, prey, work)
        if atari == NOWHERE:
            return False
        play(board, atari)
    return True


@kernel_not_inlined
def _catching_atari(board: Board, prey: int, work: Workspace) -> int:
    """The move that catches the opponent's chain of two liberties in a ladder, or NOWHERE."""
    if board.colour[prey] != opponent(board.to_move):
        return NOWHERE
    if find_liberties(board, board.head[prey], work.found, 3) == 2:
        for cell in work.found[:2]:
            if is_playable(board, cell) and is_caught_after(board, cell, prey, work.reader, True):
                return cell
    return NOWHERE


@kernel
def _suits(habit: int, board: Board, cell: int, ownership: np.ndarray, work: Workspace) -> bool:
    """Would a side with this habit play on the empty cell? `ownership` is (size*size,)."""
    last = board.last_move
    is_near = max(abs(cell // ROW - last // ROW), abs(cell % ROW - last % ROW)) <= NEAR
    if habit == ELSEWHERE:
        return not is_near

    beside_own_dead = beside_own_living = beside_living_enemy = beside_weak_enemy = False
    for step in NEIGHBOURS:
        colour = board.colour[cell + step]
        if colour in (EMPTY, EDGE):
            continue
        owner = ownership[index_of(cell + step, board.size)]
        if colour == board.to_move:
            beside_own_dead |= owner < -SURE
            beside_own_living |= owner > SURE
        else:
            beside_living_enemy |= owner < -SURE
            if habit == FIGHTING and is_near:
                count = find_liberties(board, board.head[cell + step], work.found, FIGHT_LIBERTIES)
                beside_weak_enemy |= count < FIGHT_LIBERTIES
    if habit == TERRITORY:
        is_nobodys = abs(ownership[index_of(cell, board.size)]) < SURE
        return not (is_nobodys and beside_own_living and beside_living_enemy)
    return beside_weak_enemy if habit == FIGHTING else beside_own_dead
