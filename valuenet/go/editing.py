"""Other stones in the same game: a board as if some points had always been different."""

import numpy as np

from valuenet.go import rules
from valuenet.go.board import EMPTY, NEIGHBOURS, NOWHERE, Board, cell_at, on_grid, set_up
from valuenet.go.coordinates import vertices_of


def edit(board: Board, history: np.ndarray, stones: np.ndarray) -> np.ndarray:
    """Give `board` these `stones` (size, size), and return its new history of hashes (n,).

    The history is rewritten back to the last move that touched an edited point, by playing there or
    by capturing on or beside it. What came before no longer leads to this board, and is forgotten.
    """
    old_hash, ko, in_turn_since = board["hash"], board["ko"], board["in_turn_since"]
    touched_at = 0  # a move number
    has_added = False
    for row, column in np.argwhere(stones != on_grid(board["colour"], len(stones))).tolist():
        cell = cell_at(row, column)
        colour = int(stones[row, column])
        nearby = [cell, *(cell + step for step in NEIGHBOURS)]
        touched_at = max(touched_at, int(board["captured_at"][nearby].max()))
        if board["colour"][cell] != EMPTY:
            touched_at = max(touched_at, int(board["played_at"][cell]))
        has_added |= colour != EMPTY
        set_up(board, cell, colour)
        if cell == board["last_move"]:
            board["last_move"] = NOWHERE

    # A hash is an XOR over the stones, so one XOR makes the same edit on each earlier board.
    boards_kept = board["move_number"] - touched_at + 1
    history = history[-boards_kept:] ^ (old_hash ^ board["hash"])

    if ko != NOWHERE and rules.judge_move(board, int(ko), history) == rules.SUPERKO:
        board["ko"] = ko  # retaking would still repeat the board

    # KataGo's planes take recent moves back. Before a capture, a new stone may have had no liberty.
    last_capture = int(board["captured_at"].max()) if has_added else 0
    board["in_turn_since"] = max(in_turn_since, touched_at, last_capture)
    return history


def stones_without_liberties(board: Board) -> str:
    """Their vertices, between spaces. Play never leaves any, but an edit can."""
    lacks_liberty = (board["head"] != NOWHERE) & (board["contacts"][board["head"]] == 0)
    return vertices_of(on_grid(lacks_liberty, board["size"]))
