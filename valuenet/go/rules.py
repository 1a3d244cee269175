"""Questions about a board: is a move legal, what would it do, and who owns each point?"""

import numpy as np

from valuenet.go.board import (
    BLACK,
    CELLS,
    DIAGONALS,
    EDGE,
    EMPTY,
    NEIGHBOURS,
    NOWHERE,
    STONE_HASH,
    WHITE,
    Board,
    cell_at,
    in_atari,
    index_of,
    opponent,
    sign_of,
)
from valuenet.go.compiled import kernel

LEGAL, OCCUPIED, SUICIDE, KO, SUPERKO = range(5)


@kernel
def is_suicide(board: Board, cell: int) -> bool:
    """Would the mover's stone on this empty cell have no liberty, even after its captures?"""
    if _touches(board, cell, EMPTY):
        return False
    lives = False
    for step in NEIGHBOURS:
        colour = board.colour[cell + step]
        # It lives by joining a friend that is not in atari, or taking an enemy that is.
        atari = in_atari(board, board.head[cell + step])
        lives |= (colour != EDGE) & ((colour == board.to_move) != atari)
    return not lives


@kernel
def is_playable(board: Board, cell: int) -> bool:
    """Is this empty cell legal under simple ko, the rule of rollouts and ladder reading?"""
    return cell != board.ko and not is_suicide(board, cell)


@kernel
def is_own_eye(board: Board, cell: int) -> bool:
    """Is this empty cell ringed by the mover's stones, with too few enemy diagonals to cut them?"""
    ringed = True
    for step in NEIGHBOURS:
        colour = board.colour[cell + step]
        ringed &= (colour == board.to_move) | (colour == EDGE)
    if not ringed:
        return False
    enemies, on_edge = 0, False
    for step in DIAGONALS:
        enemies += board.colour[cell + step] == opponent(board.to_move)
        on_edge |= board.colour[cell + step] == EDGE
    return enemies + on_edge < 2


@kernel
def new_chain_beside(board: Board, cell: int, side: int, colour: int) -> int:
    """The head of the `colour` chain on one side (0 to 3) of a cell, or NOWHERE.

    A chain that touches several sides is given only for the first of them.
    """
    neighbour = cell + NEIGHBOURS[side]
    if board.colour[neighbour] != colour:
        return NOWHERE
    for earlier in range(side):
        if board.head[cell + NEIGHBOURS[earlier]] == board.head[neighbour]:
            return NOWHERE
    return board.head[neighbour]


@kernel
def self_atari_size(board: Board, cell: int) -> int:
    """How many stones a playable move leaves in atari, if it captures nothing. Otherwise 0."""
    stones, contacts, total, squares = 1, 0, 0, 0  # of the chain that the move would make
    for side in range(4):
        neighbour = cell + NEIGHBOURS[side]
        colour = board.colour[neighbour]
        if colour == EMPTY:
            contacts, total, squares = contacts + 1, total + neighbour, squares + neighbour**2
        elif colour == board.to_move:
            contacts, total, squares = contacts - 1, total - cell, squares - cell**2
            head = new_chain_beside(board, cell, side, colour)
            if head != NOWHERE:
                stones += board.stones[head]
                contacts += board.contacts[head]
                total += board.contact_sum[head]
                squares += board.contact_squares[head]
        elif colour != EDGE and in_atari(board, board.head[neighbour]):
            return 0
    return stones if contacts * squares == total * total else 0


@kernel
def is_safe(board: Board, cell: int) -> bool:
    """Is this empty cell playable, and no self-atari?"""
    return is_playable(board, cell) and self_atari_size(board, cell) == 0


@kernel
def hash_after(board: Board, cell: int) -> np.uint64:
    """What the board's hash would be after a playable move."""
    enemy = opponent(board.to_move)
    result = board.hash ^ STONE_HASH[board.to_move, cell]
    for side in range(4):
        stone = new_chain_beside(board, cell, side, enemy)
        if stone != NOWHERE and in_atari(board, stone):
            for _ in range(board.stones[stone]):
                result ^= STONE_HASH[enemy, stone]
                stone = board.next_stone[stone]
    return result


@kernel
def judge_move(board: Board, cell: int, history: np.ndarray) -> int:
    """LEGAL, or why a move is not. `history` (n,) holds the hashes of the game's boards so far."""
    if board.colour[cell] != EMPTY:
        return OCCUPIED
    if cell == board.ko:
        return KO
    if is_suicide(board, cell):
        return SUICIDE
    new_hash, repeats = hash_after(board, cell), 0
    for turn in range(len(history)):
        repeats += history[turn] == new_hash
    return SUPERKO if repeats else LEGAL


@kernel
def find_legal(board: Board, history: np.ndarray, legal: np.ndarray) -> None:
    """Fill `legal` (size*size + 1,), by move index."""
    legal[:] = False
    legal[-1] = True
    for slot in range(board.empty_count):
        cell = board.empties[slot]
        legal[index_of(cell, board.size)] = judge_move(board, cell, history) == LEGAL


@kernel
def find_liberties(board: Board, head: int, found: np.ndarray, limit: int) -> int:
    """Put up to `limit` of a chain's liberties in `found`, and return how many."""
    count, stone = 0, head
    for _ in range(board.stones[head]):
        for step in NEIGHBOURS:
            if board.colour[stone + step] == EMPTY:
                count = add_once(found, count, stone + step)
                if count == limit:
                    return count
        stone = board.next_stone[stone]
    return count


@kernel
def add_once(cells: np.ndarray, count: int, cell: int) -> int:
    """Append `cell` to `cells[:count]` unless it is there already. Returns the new count."""
    for i in range(count):
        if cells[i] == cell:
            return count
    cells[count] = cell
    return count + 1


@kernel
def has_chain_without_liberties(board: Board) -> bool:
    """Is there a chain with no liberty? Play never leaves one, but set-up stones can."""
    found = False
    for cell in range(1, CELLS):
        found |= board.head[cell] == cell and board.contacts[cell] == 0
    return found


@kernel
def owners(board: Board) -> np.ndarray:
    """(size, size): +1 for Black's area, -1 for White's, 0 for neither's.

    A side's area is its stones and the empty regions that touch only its stones.
    """
    # BLACK and WHITE are one bit each. Spread both over the empty cells until nothing changes.
    reached = np.zeros(CELLS, np.uint8)
    for cell in range(CELLS):
        reached[cell] = board.colour[cell] if board.colour[cell] != EDGE else 0
    changed = True
    while changed:
        changed = False
        for slot in range(board.empty_count):
            cell = board.empties[slot]
            before = reached[cell]
            for step in NEIGHBOURS:
                reached[cell] |= reached[cell + step]
            changed |= reached[cell] != before

    result = np.empty((board.size, board.size), np.int8)
    for row in range(board.size):
        for column in range(board.size):
            colours = reached[cell_at(row, column)]
            result[row, column] = int(colours == BLACK) - int(colours == WHITE)
    return result


@kernel
def black_margin(board: Board, komi: float) -> float:
    """Black's area minus White's area and komi."""
    return owners(board).sum() - komi


@kernel
def counted_value(board: Board, komi: float) -> float:
    """The result for the side to move if the board were counted now: -1, 0 or +1."""
    result = np.sign(black_margin(board, komi))
    return sign_of(board.to_move) * result


@kernel
def _touches(board: Board, cell: int, colour: int) -> bool:
    touches = False
    for step in NEIGHBOURS:
        touches |= board.colour[cell + step] == colour
    return touches
