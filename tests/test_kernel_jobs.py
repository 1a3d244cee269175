"""A notebook's kernel answers the study board's jobs, with any model."""

import json

import pytest
import torch

import valuenet as vn
from helpers import drawn, played, quick_judges
from valuenet.display import show
from valuenet.display.game_data import as_data
from valuenet.errors import BadInput
from valuenet.go.coordinates import from_vertex
from valuenet.records.sgf import format_sgf

WALLS = [move for row in range(1, 10) for move in (f"E{row}", f"F{row}")]
FINISHED = [*WALLS, "C3", "H3", "C7", "H7", "B5", "A1", "pass", "pass"]
BLUNDER = vn.Game(9, 7, ["E5", "C3", "A1", "G7", "G3"], rules="Chinese")


def messages(board, job, game, option=None):
    """All that the board hears back, as JSON carries it."""
    sent = []
    board.send = lambda message: sent.append(json.loads(json.dumps(message, allow_nan=False)))
    board._handle_custom_msg({"id": 1, "job": job, "game": as_data(game), "option": option}, [])
    return sent


def ask(*request):
    begun, *_, last = messages(*request)
    assert begun == {"id": 1} and last["done"]
    return last["result"]


def value_network(size=5):
    return vn.Model(vn.ValueNetwork(49, 2, 1, size), size, (0, 7), name="runs/mine")


def test_a_position_gets_the_models_own_answers_at_the_komi_of_its_rules():
    game = vn.Game(9, 6.5, ["E5", "pass", "C3"], rules="Japanese")
    positions = [game.area_position(n).without_passes() for n in range(4)]
    expected = vn.load_model("go9").evaluate(positions)
    answers = ask(show.play(), "judge", game)
    assert answers["value"] == pytest.approx(expected.value[-1], abs=1e-4)
    assert answers["policy"] == pytest.approx(expected.policy[-1], abs=1e-4)
    assert ask(show.play(), "values", game, 1) == pytest.approx(expected.value[1:], abs=1e-4)


@pytest.mark.parametrize(("rules", "margin"), [("Chinese", 45 - 36 - 7), ("Japanese", 34 - 25 - 7)])
def test_a_count_finds_the_dead_stones_and_takes_a_correction(rules, margin):
    board, game = show.play(), vn.Game(9, 7, FINISHED, rules=rules)
    count = ask(board, "count", game)
    assert (count["dead"], count["margin"]) == ([from_vertex("A1", 9)], margin)
    assert ask(board, "count", game, {"dead": []})["margin"] < 0


def test_the_gentle_opponent_varies_and_the_policy_does_not():
    board, game = show.first_game(), vn.Game(9, 7, ["E5"])
    gentle, steady = {"simulations": 0, "temperature": 2}, {"simulations": 0}
    assert len({ask(board, "move", game, gentle) for _ in range(12)}) > 1
    assert len({ask(board, "move", game, steady) for _ in range(3)}) == 1


def test_a_value_head_alone_plays_searches_and_reviews():
    board, game = show.play(model=value_network()), vn.Game(5, 7, ["C3", "B2"])
    assert board.plan["options"]["sizes"] == [5] and board.plan["networks"][0]["name"] == "mine"
    answers = ask(board, "judge", game)
    assert [answers[head] for head in ("lead", "policy", "ownership")] == [None] * 3
    assert game.position().legal_mask()[ask(board, "move", game, {"simulations": 2})]
    assert ask(board, "line", game, 4)["lead"] is None
    assert ask(board, "review", game)["blackLeads"] == []


def test_a_review_reports_its_progress_and_is_saved_with_the_readers_variations(monkeypatch):
    quick_judges(monkeypatch, noise=0.2)
    board = show.upload_and_review()
    _, *progress, last = messages(board, "review", BLUNDER)
    shares = [message["more"]["done"] for message in progress]
    assert len(shares) > 1 and shares == sorted(shares) and shares[-1] <= 1
    assert 3 in [point["move"] for point in last["result"]["turningPoints"]]

    monkeypatch.setattr("valuenet.display.jobs.review_record", None)  # it is not reviewed again
    sgf = format_sgf(BLUNDER).replace(";B[gg]", "(;B[gg])(;B[aa]C[mine])")
    assert "C[mine]" in ask(board, "annotated", BLUNDER, sgf)
    assert "C[mine]" in ask(board, "page", BLUNDER, sgf)


def test_a_fault_goes_back_to_the_board():
    model = value_network()
    error = messages(show.play(model=model), "judge", BLUNDER)[-1]["error"]
    assert (error["kind"], error["facts"]) == ("untrained size", {"size": 9})
    with torch.no_grad():
        for weight in model.network.parameters():
            weight.fill_(torch.nan)
    assert "error" in messages(show.play(model=model), "judge", vn.Game(5, 7, ()))[-1]


@pytest.mark.parametrize(
    "options", [{"size": 7}, {"colour": "white"}, {"simulations": -2}, {"model": "alphago9-policy"}]
)
def test_a_board_that_could_not_play_is_refused_at_once(options):
    with pytest.raises(BadInput):
        show.play(**options)


def test_with_no_kernel_a_readers_model_is_not_replaced_by_a_shipped_one():
    def needs_kernel(board):
        return "needs_kernel&quot;:true" in board._repr_mimebundle_()[0]["text/html"]

    assert needs_kernel(show.play(model=value_network()))
    assert needs_kernel(show.upload_and_review(value_network())) and not needs_kernel(show.play())


def test_a_lens_opens_on_a_drawn_position_but_not_on_one_whose_history_it_lacks():
    rows = ["." * 9] * 9
    rows[4] = "...XX...."
    position = drawn("\n".join(rows), vn.WHITE).with_komi(7)
    rate = vn.black_win_rate(vn.load_model("go9").evaluate([position]).value[0], vn.WHITE)
    assert show.your_position(position).plan["line"]["rates"] == pytest.approx([rate], abs=1e-4)
    with pytest.raises(BadInput, match="edited"):
        show.your_position(played(position, "C3"))
