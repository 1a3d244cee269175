"""`valuenet search`."""

import pytest

import valuenet as vn
from valuenet.go.coordinates import from_vertex

GAME = "(;SZ[9]KM[7]RU[Chinese];B[ee];W[cc];B[gc])"


def test_the_table_is_the_search_of_the_position_after_that_move(valuenet, tmp_path, go9):
    (tmp_path / "g.sgf").write_text(GAME)
    status, output = valuenet("search g.sgf --move 1 --simulations 20 --device cpu")
    position = vn.Position(9, 7).play("E5")
    assert status == 0 and position.diagram() in output
    assert "Black has just played E5" in output and "White's win rate" in output

    result = vn.Search(go9, vn.SearchSettings(simulations=20)).run([position])
    best = from_vertex(result.moves[0], 9)
    lead = result.leads[0, best]
    assert output.split("Variation\n")[1].splitlines()[0].split() == [
        result.moves[0],
        str(result.visits[0, best]),
        f"{(result.q[0, best] + 1) / 2:.1%}",
        f"{'W' if lead > 0 else 'B'}+{abs(lead):.1f}",
        f"{result.prior[0, best]:.1%}",
        *result.principal_variation(),
    ]


def test_it_searches_the_last_position_or_an_empty_board(valuenet, tmp_path):
    (tmp_path / "g.sgf").write_text(GAME)
    models = "--model alphago9-value --policy alphago9-policy"
    output = valuenet(f"search g.sgf {models} --simulations 2")[1]
    assert "after move 3 of 3" in output and "Lead" not in output and "guesses" not in output
    output = valuenet("search --size 13 --rules japanese --simulations 2")[1]
    assert vn.Position(13, 6.5).diagram() in output and "go19" in output
    assert "guesses" in valuenet("search --komi 40 --extrapolate --simulations 2")[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("g.sgf --move 4", "no move 4: the game has 3"),
        ("g.sgf --game 2", "no game 2"),
        ("g.sgf --size 13", "its board is 9x9"),
        ("g.sgf --komi 40", "g.sgf: go9 was trained for komi -7 to 15, not 40"),
        ("--policy alphago9-policy --komi 6", "alphago9-policy was trained for komi 7"),
        ("--size 7", "not 7x7"),
        ("--model go9 --size 13", "not 13x13"),
        ("--model alphago9-policy", "no value head"),
        ("absent.sgf", "no such file"),
    ],
)
def test_a_one_line_reason_and_no_board(valuenet, tmp_path, options, message):
    (tmp_path / "g.sgf").write_text(GAME)
    status, output = valuenet(f"search {options}")
    assert message in status and "\n" not in status and not output
