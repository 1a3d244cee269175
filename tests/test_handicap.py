"""Games that people play: counted without a clean-up, and with handicap stones."""

from dataclasses import replace

import numpy as np
import pytest

import valuenet as vn
from helpers import constant, scatterbrain
from valuenet.data.batches import make_batch
from valuenet.go.game import SetUp
from valuenet.gtp.engine import Engine, Seat
from valuenet.review.judging import judge_game, needs_guessing

# Walls on D and E of a 7×7 board, each with two eyes, and a dead white stone at B4.
BLACK = "D1 D2 D3 D4 D5 D6 D7 C2 B2 A2 B1 C6 B6 A6 B7"
WHITE = "E1 E2 E3 E4 E5 E6 E7 F2 G2 F4 G4 F6 G6 B4 pass"
MOVES = [move for pair in zip(BLACK.split(), WHITE.split(), strict=True) for move in pair]


def test_playing_out_gives_a_counted_game_its_ownership_and_changes_nothing_else():
    game = vn.Game(7, 0.5, MOVES, result="B+6.5")
    plain, finished = (vn.Dataset.from_games([game], play_out=on) for on in (False, True))
    assert (plain.played_out[0], finished.played_out[0]) == (False, True)
    assert plain.keys == finished.keys and np.array_equal(plain.examples, finished.examples)
    ownership = make_batch(finished, finished.examples[:1]).targets.ownership[0]
    assert (ownership[:, :4] == 1).all() and (ownership[:, 4:] == -1).all()


@pytest.mark.parametrize("result", ["B+R", "W+6.5", "B+30.5"])
def test_a_game_whose_count_cannot_be_reached_is_left_as_it_is(result):
    data = vn.Dataset.from_games([vn.Game(7, 0.5, MOVES, result=result)], play_out=True)
    assert not data.played_out[0] and len(data.actions) == len(MOVES)


def test_self_play_with_handicap_labels_the_right_moves():
    settings = vn.SelfPlaySettings(simulations=0, most_handicap=3, longest_opening=0)
    games = list(vn.search_games(scatterbrain, range(100), settings, size=7))
    given = [entry for entry in games if entry.game.handicap]
    assert {entry.game.handicap for entry in games} == {0, 2, 3}
    for entry in given:
        data = vn.searched_dataset([entry])
        assert entry.game.turns[0] == vn.WHITE and data.played_out[0]
        assert data.examples.tolist() == (entry.turns + entry.game.handicap).tolist()


def test_a_model_file_keeps_the_handicap_that_it_knows(go9, tmp_path):
    replace(go9, most_handicap=2).save(tmp_path / "model.safetensors")
    model = vn.load_model(tmp_path / "model.safetensors")
    stones = [SetUp(0, vn.BLACK, vertex) for vertex in ("C3", "G7", "C7")]
    two, three = (vn.Game(9, 0.5, (), (vn.WHITE,), stones[:n], handicap=n) for n in (2, 3))
    assert not needs_guessing(two, model)
    assert two.by_area().komi == replace(two, handicap=0).by_area().komi == 2.5  # with no HA too
    played_as_moves = vn.Game(9, 0.5, ("C3", "G7", "C7"), [vn.BLACK] * 3 + [vn.WHITE], handicap=3)
    for game in (three, played_as_moves):
        with pytest.raises(vn.OutsideTraining, match="at most 2 handicap stones, not 3"):
            needs_guessing(game, model)


@pytest.mark.parametrize("name", ["go9", "go19"])
@pytest.mark.parametrize("moves", [(), ("C3",), ("D4", "G7")])
def test_blacks_value_falls_as_komi_rises(name, moves):
    model = vn.load_model(name, "cpu")
    positions = [vn.Game(model.board_size, komi, moves).position() for komi in (0, 3.5, 5.5, 7.5)]
    values = model.evaluate(positions, all_symmetries=True).value
    assert (np.diff(vn.black_win_rate(values, positions[0].to_move)) < 0).all()


@pytest.mark.parametrize(
    ("rules", "points"),
    [("Chinese", 3), ("Japanese", 3), ("", 3), ("AGA", 2), ("NZ", 0), ("Tromp-Taylor", 0)],
)
def test_one_compensation_serves_review_gtp_and_training(read, tmp_path, rules, points):
    game = read(f"(;SZ[9]KM[0.5]RU[{rules}]RE[B+R];B[cc];B[gg];B[cg];W[gc];B[ee])")
    assert game.komi == 0.5 and game.by_area().by_area().komi == 0.5 + points
    model = vn.Model(vn.DualHeadNetwork(49, 4, 1), 9, (0, 7), most_handicap=3)
    shown = 0.5 + points - 0.5 * game.ruleset.by_territory  # White is next, and may be last
    assert judge_game(game, model).positions[-1].komi == shown
    data = vn.Dataset.from_games([game])
    assert data.komi.tolist() == [0.5 + points] and len(data) == 2

    seen = set()
    player = vn.Player(lambda leaves: seen.update(leaves.komi) or constant()(leaves))
    engine = Engine(lambda _: Seat(player, 7), 9)
    assert engine.reply(f"loadsgf {tmp_path / 'game.sgf'}").startswith("=")
    engine.reply("genmove w")
    assert seen == {shown}
