import numpy as np

import valuenet as vn
from valuenet.go.coordinates import to_vertex
from valuenet.go.game import counted_result
from valuenet.go.planes import SENSIBLE


def drawn(diagram, to_move=vn.BLACK, komi=0):
    return vn.Position.from_diagram(diagram, to_move=to_move, komi=komi)


def played(position, moves):
    for move in moves.split():
        position = position.play(move)
    return position


def marked(plane):
    """The vertices at which a (size, size) array is not zero."""
    return {to_vertex(index, len(plane)) for index in np.flatnonzero(plane)}


def random_game(size, random, komi=0.5):
    """Sensible random moves to the end, and a count."""
    position, moves = vn.Position(size, komi), []
    while not position.is_over:
        options = sorted(marked(vn.feature_planes(position)[SENSIBLE])) or ["pass"]
        moves.append(str(random.choice(options)))
        position = position.play(moves[-1])
    return vn.Game(size, komi, moves, result=counted_result(position.score()))
