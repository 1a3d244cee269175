"""Reading drawn boards."""

import numpy as np
import pytest

import valuenet as vn
from helpers import marked, played
from valuenet.errors import BadInput

read = vn.Position.from_diagram


def sides(position):
    return marked(position.stones == vn.BLACK), marked(position.stones == vn.WHITE)


@pytest.mark.parametrize(
    ("size", "komi", "moves"), [(2, 0, "A1"), (9, -3.5, "E5 C3 pass"), (19, 6.5, "A19 T1 K10 T10")]
)
def test_a_diagram_gives_back_the_stones_the_turn_and_komi(size, komi, moves):
    position = played(vn.Position(size, komi), moves)
    again = read(position.diagram())
    assert (sides(again), again.to_move, again.komi) == (sides(position), position.to_move, komi)
    assert read(again.diagram()) == again
    assert sides(read(position.diagram(dead=position.stones == vn.BLACK))) == sides(position)


def test_arguments_come_before_the_diagram_and_the_diagram_before_defaults():
    text = vn.Position(3, 2).play("B2").diagram()
    told, bare = read(text, to_move=vn.BLACK, komi=0), read("..\n..")
    assert (told.to_move, told.komi, bare.to_move, bare.komi) == (vn.BLACK, 0, vn.BLACK, 7.5)


@pytest.mark.parametrize(
    "text",
    [
        "x . .\n. + o\n* , .",
        "\r\nX..\r\n\r\n..O\r\n...\r\n",
        "  a b c\n3 X . . 3\n2 . + O 2\n1 . . . 1\n  a b c",
        "  +-------+\n3 | X . . |\n2 | . . O |\n1 | . . . |\n  +-------+\n    A B C",
        "$$ A title\n$$ -------\n$$ | X . . |\n$$ | . , O |\n$$ | . . . |\n$$ -------",
        "$$ +---+\n$$ |#ax|\n$$ |C,Q|\n$$ |oTM|\n$$ +---+\n$$ [a|A page]\n$$ {AR A1 B2}",
    ],
)
def test_one_board_in_many_styles(text):
    position = read(text)
    assert (position.size, sides(position)) == (3, ({"A3"}, {"C2"}))


def test_senseis_marked_stones_keep_their_colours():
    position = read("$$W5\n$$ ----------\n$$ | X B # Y Z |\n$$ | . . . . . |\n$$ | O W @ Q P |")
    assert sides(position) == ({"A5", "B5", "C5", "D5", "E5"}, {"A3", "B3", "C3", "D3", "E3"})
    assert position.to_move == vn.WHITE


def test_a_senseis_corner_is_placed_by_its_edges_and_its_moves_are_played():
    corner = """
        $$Wcm31 White takes the corner stone
        $$ . . . 2 |
        $$ . , . 1 |
        $$ . . 3 X |
        $$ --------+
    """
    position = read(corner)
    assert (position.size, sides(position)) == (19, ({"T3"}, {"T2", "S1"}))
    assert (position.last_move, position.to_move) == ("S1", vn.BLACK)


def test_senseis_tenth_move_is_0_and_the_header_colours_the_odd_ones():
    position = read("$$B9\n$$ ------\n$$ | 8 9 0")
    assert sides(position) == ({"B9"}, {"A9", "C9"}) and position.last_move == "C9"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (". . .\n. . Q\n. . .", "row 2 from the top of the diagram has 'Q' in column 3"),
        ("   A B\n 2 . .\n 1 0 .", "row 2 .* has '0' in column 1"),
        (". .\n. . .\n. . .", "row 1 .* has 2 points, but row 2 has 3"),
        (". . .\n. . .", "3 points wide and 2 high"),
        ("X O\nO .", "no liberty: A2"),
        (" \n", "empty"),
        ("$$ Only a title", "no rows"),
        ("$$\n$$ ----\n$$ | . ?", "row 1 .* has '\\?' in column 2"),
        ("$$\n$$ ----\n$$ . X .", "3 of the board's 19 columns, and no edge"),
        ("$$\n$$ ----\n$$ | . . . |\n$$ | . . . |\n$$ ----", "3 columns, but its board is 2x2"),
        ("$$25\n$$ ----\n$$ | . .", "2 to 19 lines, not 25"),
        ("$$ 2 at 1\n$$ ----\n$$ | 1 3", "has move 3, but the one after 1 is 2"),
        ("$$\n$$ ----\n$$ | 1 O\n$$ | O .", "Black cannot play A19"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(BadInput, match=message):
        read(text)


def test_drawn_stones_count_as_old():
    assert not np.any(vn.feature_planes(read("X .\n. O"))[4:11])
