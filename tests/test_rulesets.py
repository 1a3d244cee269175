"""A game's rules: which they are, what they allow, and the komi that a model is shown."""

import pytest

import valuenet as vn
from helpers import game_of
from valuenet.go.game import SetUp

# Three kos, one above another. White holds the first two, and Black the last.
THREE_KOS = """
    . X O . . . . . .
    X O . O . . . . .
    . X O . . . . . .
    . X O . . . . . .
    X O . O . . . . .
    . X O . . . . . .
    . X O . . . . . .
    X . X O . . . . .
    . X O . . . . . .
"""
CYCLE = ["C8", "B2", "C5", "B8", "C2", "B5"]
SEND_TWO = """
    . X . O .
    X O O . .
    . . . . .
    . . . . .
    . . . . .
"""
# White's two stones in the corner have one liberty, at C5.
SUICIDE = """
    O O . X .
    X X X . .
    . . . . .
    . . . . .
    . . . . .
"""


def played(game, moves):
    for move in moves:
        game = game.play(move)
    return game


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("RU[Japanese]KM[7.5]", "Japanese"),
        ("RU[chinese]KM[6.5]", "Chinese"),
        ("RU[한국]", "Korean"),
        ("RU[AGA]", "AGA"),
        ("RU[NZ]", "NZ"),
        ("RU[koSIMPLEscoreTERRITORYtaxSEKIsui0]", "Japanese"),
        ("RU[koPOSITIONALscoreAREAtaxNONEsui1]", "Tromp-Taylor"),
    ],
)
def test_a_record_names_its_rules(read, header, name):
    game = read(f"(;CA[UTF-8]{header};B[dd])")
    assert game.ruleset.name == name and not game.assumes_rules


@pytest.mark.parametrize(
    ("header", "name"),
    [
        *((f"KM[{komi}]", "Japanese") for komi in (0, 0.5, 4.5, 5.5, 6.5)),
        *((f"KM[{komi}]", "Chinese") for komi in (7, 7.5, 375, 2.75)),
        ("KM[0]RE[B+1.25]", "Chinese"),
        ("KM[7.5]PC[IGS: igs.example]", "Japanese"),
        ("KM[5.5]PC[GoQuest]", "Chinese"),
        ("KM[6.5]RU[house rules]", "Japanese"),
    ],
)
def test_with_none_its_source_or_its_komi_decides_and_saving_keeps_that(
    read, tmp_path, header, name
):
    game = read(f"(;{header};B[dd])")
    assert game.ruleset.name == name and game.assumes_rules
    vn.write_games([game], tmp_path / "again.sgf")
    assert next(vn.read_games(tmp_path / "again.sgf")).ruleset.name == name


@pytest.mark.parametrize("rules", ["Japanese", "Korean", "Chinese", "AGA", "NZ"])
def test_only_territory_rules_allow_a_long_cycle_and_none_an_instant_retake(rules):
    game = played(game_of(THREE_KOS, rules), CYCLE[:-1])
    with pytest.raises(vn.IllegalMove, match="retake at once"):
        game.play("B2")
    if game.ruleset.by_territory:
        assert (game.play(CYCLE[-1]).position().stones == game.position(0).stones).all()
    else:
        with pytest.raises(vn.IllegalMove, match="superko"):
            game.play(CYCLE[-1])


@pytest.mark.parametrize(("rules", "is_legal"), [("Chinese", False), ("AGA", True), ("NZ", True)])
def test_situational_superko_allows_a_board_to_return_with_the_other_side_to_move(rules, is_legal):
    """Black adds a stone and loses two, and then takes one back."""
    game = played(game_of(SEND_TWO, rules), ["C5", "A5"])
    if is_legal:
        assert (game.play("B5").position().stones == game.position(0).stones).all()
    else:
        with pytest.raises(vn.IllegalMove, match="superko"):
            game.play("B5")


@pytest.mark.parametrize("rules", ["Japanese", "Chinese", "AGA", "new_zealand"])
def test_only_new_zealand_rules_allow_suicide(rules):
    game = game_of(SUICIDE, rules, to_move=vn.WHITE)
    if rules == "new_zealand":
        assert game.play("C5").captured_by(vn.BLACK) == 3
    else:
        with pytest.raises(vn.IllegalMove, match="suicide"):
            game.play("C5")


def test_by_territory_a_model_is_shown_half_a_point_more_and_a_point_for_each_extra_stone():
    game = vn.Game(9, 6.5, ["E5", "C3", "G7", "pass", "G3"])
    assert [game.area_komi(n) for n in range(6)] == [7, 7, 7, 7, 8, 8]
    assert game.as_stated(rules="chinese").area_komi() == 6.5
    stones = [SetUp(0, vn.BLACK, vertex) for vertex in ("C3", "G7", "C7")]
    assert vn.Game(9, 0.5, (), (vn.WHITE,), stones).area_position().komi == 3


def test_unknown_rules_are_refused(valuenet):
    status, _ = valuenet("play --rules chess")
    assert status not in (0, None)
    with pytest.raises(ValueError, match="must be chinese, japanese"):
        vn.Game(9, 7, ()).as_stated(rules="chess")
