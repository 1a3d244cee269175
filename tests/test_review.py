"""`valuenet review`, and the record that it annotates."""

import html
import json
import re
from dataclasses import replace
from html import unescape
from pathlib import Path

import numpy as np
import pytest
import torch
from bs4 import BeautifulSoup
from sgfmill import sgf

import valuenet as vn
from helpers import quick_judges, sign
from valuenet.display.game_data import report_of
from valuenet.display.language import use_language
from valuenet.display.scenes import web_file
from valuenet.go.coordinates import to_vertex
from valuenet.nets.judges import Judge, judge_for, judge_of, judges
from valuenet.nets.network import Heads
from valuenet.records.annotation import MAX_BYTES, Record
from valuenet.review import reviewer as reviews
from valuenet.review import words
from valuenet.review.page import review_page
from valuenet.review.turning_points import TurningPoint, severity

HOSTILE = '</script><img src=x onerror="document.title=1">'
GAME = (
    f"(;SZ[9]KM[7]CA[EUC-KR]PB[이세돌 {HOSTILE}]PW[a\\]b]C[시작]XX[kept];B[ee]C[{HOSTILE}]"
    "(;W[cc];C[between];B[aa](;W[gf])(;W[gc]C[deep]))(;W[gg]C[side]junk[x];B[cc]))"
)
SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture
def quick(monkeypatch):
    quick_judges(monkeypatch)
    yield
    use_language("en")


def test_a_planted_blunder_is_the_first_turning_point(go9):
    search, position, moves = (
        vn.Search(go9, vn.SearchSettings(simulations=16)),
        vn.Position(9, 7),
        [],
    )
    for number in range(1, 17):
        moves.append("A1" if number == 8 else search.run([position]).moves[0])
        position = position.play(moves[-1])
    first = vn.review_game(vn.Game(9, 7, moves)).turning_points[0]
    assert first.move == 8 and first.preferred != "A1" and first.before - first.after > 0.4


def test_severity_is_the_larger_of_the_win_rate_and_the_points_lost():
    assert severity(0.3, -0.3, 2) == severity(0.3, -0.3, None) == pytest.approx(1.5)  # 65% to 35%
    assert severity(-0.9, -1.0, 16) == 2


def test_a_swing_within_the_noise_is_no_mistake(monkeypatch):
    game = vn.Game(9, 7, ["E5", "A1", "C3"])
    quick_judges(monkeypatch, noise=0.1)
    worst = vn.review_game(game).turning_points[0]
    noise = dict(noise=worst.before - worst.after + 0.01, lead_noise=worst.points_lost + 0.1)
    quick_judges(monkeypatch, **noise)
    assert worst.move == 2 and not vn.review_game(game).turning_points


@pytest.mark.parametrize(("cost", "found"), [(4, []), (7, [3]), (12, [3])])
def test_a_decided_game_has_turning_points_by_points_alone(quick, monkeypatch, cost, found):
    def blind_to_win_rates(evaluator, leaves):
        """Black wins whatever happens, but a stone on A1 costs points."""
        positions = leaves.positions()
        signs = np.array([sign(p.to_move) for p in positions])
        leads = np.array([40 - cost * (p.stones[8, 0] == vn.BLACK) for p in positions])
        return vn.Evaluation(0.99 * signs, leaves.legal * 1.0, None, signs * leads * 1.0)

    monkeypatch.setattr(vn.NetworkEvaluator, "__call__", blind_to_win_rates)
    review = vn.review_game(vn.Game(9, 7, ["E5", "C3", "A1", "G7"]))
    assert [point.move for point in review.turning_points] == found
    assert review.black_leads.tolist() == [40, 40, 40, 40 - cost, 40 - cost]
    shown = words.annotated_sgf(review).decode()
    sentence = f"from 100% to 100%. Points lost: {cost}.0."
    assert (sentence in " ".join(shown.split())) == bool(found)
    assert "Black leads by 40.0 points" in shown


def test_a_size_between_two_measured_ones_takes_the_judge_of_the_larger():
    assert [judge_for(size) for size in (10, 13, 14)] == [judges()[n] for n in (13, 13, 19)]
    assert all(size in vn.load_model(judge_for(size).name).sizes for size in range(9, 20))


def test_a_13x13_game_with_nine_stones_is_within_the_judges_training(quick):
    stones = "AB[dd][dg][dj][gd][gg][gj][jd][jg][jj]"
    record = Record.parse(f"(;SZ[13]HA[9]KM[0.5]{stones};W[cf];B[aa])".encode(), "g.sgf")
    review = vn.review_game(record.game)
    assert review.judge.name == "go19" and not review.is_guess and review.black_leads[0] > 20


def test_measured_figures_belong_to_weights_and_not_to_a_name(go9):
    for size, judge in judges().items():
        assert judge_of(replace(vn.load_model(judge.name), name="copy"), size) == judge
    assert not judge_of(go9, 19).is_measured
    impostor = replace(go9, network=vn.DualHeadNetwork(49, 4, 1))
    assert judge_of(impostor, 9) == Judge("go9")


def test_a_readers_run_reviews_even_with_a_value_head_alone(valuenet, tmp_path):
    vn.Model(vn.ValueNetwork(49, 2, 1, 5), 5, (0, 7)).save(tmp_path / "mine/model.safetensors")
    (tmp_path / "g.sgf").write_text("(;SZ[5]KM[0.5];B[cc];W[aa])")
    assert valuenet("review g.sgf --model mine")[0] == 0
    page = (tmp_path / "g.review.html").read_text("utf-8")
    report = given_to(page)["report"]
    assert (report["judge"]["name"], report["blackLeads"], report["owners"]) == ("mine", [], [])
    vn.Model(vn.PolicyNetwork(48, 2, 1, 5), 5, (0, 7)).save(tmp_path / "mine-policy")
    assert "has no value head" in valuenet("review g.sgf --model mine-policy")[0]


def given_to(page):
    """The record and the report that a review's page opens on."""
    return json.loads(unescape(re.search('data-live="([^"]*)"', page)[1]))["options"]["given"]


def test_a_guess_says_that_it_is_one(quick):
    for komi, is_guess in ((7, False), (30, True)):
        review = vn.review_game(vn.Game(9, komi, ["E5"]), extrapolate=True)
        assert given_to(review_page(review))["report"]["isGuess"] == is_guess
        assert (b"is a guess" in words.annotated_sgf(review)) == is_guess


def test_the_work_grows_in_step_with_the_moves(quick, monkeypatch):
    def counting(network, planes, komi, passed):
        judged.append(count := len(planes))
        return Heads(torch.zeros(count), torch.zeros(count, 82), torch.zeros(count, 9, 9))

    monkeypatch.setattr(vn.DualHeadNetwork, "heads", counting)
    totals = []
    for moves in (60, 600):
        judged = []
        vn.review_game(
            vn.Game(9, 7, [to_vertex(n, 9) for n in range(60)] + ["pass"] * (moves - 60))
        )
        totals.append(sum(judged))
    assert 5 * totals[0] < totals[1] <= 10 * totals[0]


def test_the_annotated_record_keeps_all_that_the_original_had():
    record = Record.parse(GAME.encode("cp949"), "game.sgf")
    notes = [f"note {n} ] \\" for n in range(5)]
    written = record.annotated(notes, np.linspace(0.1, 0.5, 5), {2: ["C3"], 3: ["G5"]})
    root = sgf.Sgf_game.from_bytes(written).get_root()
    assert (root.get("PB"), root.get("PW"), root.get("XX")) == (f"이세돌 {HOSTILE}", "a]b", "kept")
    assert root.get("C") == "시작\n\nvaluenet: note 0 ] \\" and root[0].get("C").startswith(HOSTILE)
    assert [node.get_raw_move()[1] for node in root[0]] == [b"cc", b"gg", b"cg"]
    assert root[0][1].get("C") == "side" and root[0][1][0].get_raw_move() == ("b", b"cc")
    between = root[0][0][0]
    assert between.get("C") == "between"
    assert [node.get_raw_move() for node in between] == [("b", b"aa"), ("b", b"ge")]
    assert between[0][1].get("C") == "deep" and between[0].get("SBKV") == "40.0"
    assert Record.parse(written, "game.sgf").game == record.game
    assert record.comments() == ["시작", HOSTILE, "between", "", ""]


def test_the_command_writes_a_page_and_a_record_and_replaces_nothing(valuenet, tmp_path, quick):
    (tmp_path / "g.sgf").write_bytes(original := GAME.encode("cp949"))
    assert valuenet("review g.sgf")[0] == 0 and valuenet("review g.sgf --lang ar")[0] == 0
    english, arabic = (
        (tmp_path / f"g.{n}.html").read_text("utf-8") for n in ("review", "review-2")
    )
    assert HOSTILE not in english and html.escape(HOSTILE) in english
    assert "GNU Go" in english.replace(web_file("live.js"), "")  # the script has every sentence
    assert '<html lang="ar" dir="rtl">' in arabic
    assert "The judge is go9" in english and "The judge is go9" not in arabic
    shown = [BeautifulSoup(page, "html.parser").get_text() for page in (english, arabic)]
    assert "Game review" in shown[0] and "Game review" not in shown[1]
    assert next(vn.read_games(tmp_path / "g.review.sgf")).moves == ("E5", "C7", "A9", "G4")
    assert "g.sgf exists already" in valuenet("review g.sgf --out g.html")[0]
    assert (tmp_path / "g.sgf").read_bytes() == original and not (tmp_path / "g.html").exists()


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        ("(;SZ[7]KM[6.5];B[dd])", "know 9x9 to 19x19, not 7x7"),
        ("(;SZ[9]KM[-20];B[dd])", "trained for komi -7 to 15, not -20"),
        ("(;SZ[9];B[dd])", "no komi: state it with --komi"),
        ("(;SZ[9]KM[7])", "needs 1 to 4,000 moves, not 0"),
        ("(;SZ[9]KM[7]" + ";B[];W[]" * 2100 + ")", "not 4,200"),
        ("(;SZ[9]KM[7];B[dd];W[dd])", "move 2 (D6) is on an occupied point"),
        ("(;SZ[9]KM[7]AW[aa];B[dd])", "not on set-up positions"),
        ("(;" * 10_001 + ")" * 10_001, "nest more than 10,000 deep"),
        ("(;C[" + "x" * MAX_BYTES + "])", "over the limit of 2 MiB"),
        ("", "not valid SGF"),
    ],
    ids=lambda text: text[:24],
)
def test_a_record_that_cannot_be_judged_gets_one_line(valuenet, tmp_path, record, reason):
    (tmp_path / "g.sgf").write_text(record)
    message, _ = valuenet("review g.sgf")
    assert message.startswith("valuenet: g.sgf: ") and reason in message and "\n" not in message
    assert [path.name for path in tmp_path.iterdir()] == ["g.sgf"]


def test_a_huge_game_number_gets_one_line(valuenet, tmp_path):
    (tmp_path / "g.sgf").write_text("(;SZ[9]KM[7];B[ee])")
    assert valuenet(f"review g.sgf --game {10**30}")[0].endswith(f"it has no game {10**30}")


def test_a_second_review_replaces_the_first_ones_notes_and_keeps_the_readers():
    record = Record.parse(GAME.encode("cp949"), "game.sgf")
    arguments = ["two\nlines"] * 5, np.full(5, 0.5), {2: ["C3"], 3: ["G5", "G6", "F3"]}
    once = record.annotated(*arguments)
    assert Record.parse(once, "game.sgf").annotated(*arguments) == once
    edited = once.replace(b"lines", b"lines\nmine", 1).replace(b"W[cg]", b"W[cg];B[cf]")
    again = Record.parse(edited, "game.sgf")
    assert again.comments()[0] == "시작\nmine" and b"B[cf]" in again.annotated(*arguments)


@pytest.mark.parametrize(
    ("variation", "is_kept"),
    [
        ("W[cg]C[valuenet: A]", False),  # as version 0.4 wrote it
        ("W[cg]C[valuenet: A];B[gg]C[valuenet: B]", False),
        ("W[cg]C[valuenet: A];B[gg]C[valuenet: B\n\nWhy?]", True),
        ("W[cg]C[valuenet: A];B[gg]C[valuenet: B]TR[ee]", True),
        ("W[cg]C[valuenet: A];B[gg]C[valuenet: B];W[aa]", True),
        ("W[cg]C[valuenet: A](;B[gg]C[valuenet: B])(;B[aa])", True),
    ],
)
def test_a_reviews_variation_is_kept_once_the_reader_has_added_to_it(variation, is_kept):
    record = Record.parse(f"(;SZ[9]KM[7];B[ee](;W[cc])(;{variation}))".encode(), "g.sgf")
    assert (b"W[cg]" in record.annotated([""] * 3, np.zeros(3), {})) == is_kept


def test_a_variation_starts_from_the_stones_that_its_moves_node_sets_up():
    record = Record.parse(b"(;SZ[9]KM[7];B[ee];AB[aa]W[cc])", "g.sgf")
    arguments = [""] * 3, np.zeros(3), {2: ["C3"]}
    once = record.annotated(*arguments)
    assert sgf.Sgf_game.from_bytes(once).get_root()[0][1].get("AB") == {(8, 0)}
    assert Record.parse(once, "g.sgf").annotated(*arguments) == once


def test_a_turning_points_variation_is_in_the_text_on_the_board_and_in_the_record(quick):
    point = TurningPoint(2, 0.2, -0.4, "C3", 9.0, ("C3", "G3", "D2"), seen_at=3, runs_ladder=True)
    review = replace(vn.review_game(vn.Game(9, 7, ["E5", "A1", "G7"])), turning_points=[point])
    assert words.describe(review, point) == (
        "Move 2: A1 · It runs a ladder that cannot be escaped. The loss is counted up to move 3. "
        "White's win rate goes from 60% to 30%. Points lost: 9.0. The search prefers C3 (A). "
        "It expects this to follow: G3\xa0(B) D2\xa0(C)."
    )
    assert report_of(review)["turningPoints"][0]["variation"] == [56, 60, 66]
    first = sgf.Sgf_game.from_bytes(words.annotated_sgf(review)).get_root()[0][1]
    moves = [node.get_raw_move() for node in (first, first[0], first[0][0])]
    assert moves == [("w", b"cg"), ("b", b"gg"), ("w", b"dh")]
    assert "C3 G3 D2" in review._repr_html_()


@pytest.mark.parametrize(("typed", "komi"), [("6,5", 6.5), ("0", 0)])
def test_the_annotated_record_has_the_komi_that_was_judged(quick, valuenet, tmp_path, typed, komi):
    (tmp_path / "g.sgf").write_text("(;SZ[9]KM[0]HA[0]AP[foxwq]RE[B+R];B[ee];W[cc])")
    assert valuenet(f"review g.sgf --komi {typed} --out a.html")[0] == 0
    assert next(vn.read_games(tmp_path / "a.sgf")).komi == komi
    assert f"KM[{komi:.1f}]" in given_to((tmp_path / "a.html").read_text("utf-8"))["sgf"]


def test_the_annotated_record_places_a_handicap_that_the_original_only_stated():
    record = Record.parse(b"(;HA[2];W[qq])", "game.sgf")
    root = sgf.Sgf_game.from_bytes(record.annotated(["", ""], np.zeros(2), {})).get_root()
    assert root.get_setup_stones()[0] == {(3, 3), (15, 15)}


def test_evaluate_and_review_give_one_figure_after_passes(quick, valuenet, tmp_path, monkeypatch):
    monkeypatch.setattr(reviews, "MOST_SUSPECTS", 0)
    monkeypatch.setattr("valuenet.review.mistakes.MOST_FALLS", 0)
    (tmp_path / "g.sgf").write_text("(;SZ[9]KM[7];B[ee];W[cc];B[];W[])")
    reviewed = (vn.review_game(tmp_path / "g.sgf").values[-1] + 1) / 2
    assert valuenet("evaluate g.sgf")[1].splitlines()[-1].split()[3] == f"{reviewed:.1%}"


def test_a_longer_game_has_more_suspects_up_to_a_limit():
    assert [reviews.suspect_count(moves) for moves in (4, 50, 200, 4000)] == [4, 15, 25, 30]


def test_moves_that_place_a_handicap_are_not_judged(quick):
    game = Record.parse(b"(;KM[0.5]RU[Chinese];B[aa];B[sa];W[dd];B[pp])", "game.sgf").game
    review = vn.review_game(game)
    assert review.positions[0].komi == 2.5 and review.values[0] == review.values[1]
    assert all(point.move > 2 for point in review.turning_points)


@pytest.mark.skipif(not SHARED.exists(), reason="the sample records are not here")
def test_each_sample_record_is_reviewed_or_refused_in_one_line(quick, monkeypatch):
    tiny = vn.Model(vn.DualHeadNetwork(49, 1, 1), 9, (0, 0))  # the answers do not matter here
    shipped = {name: vn.load_model(name, "cpu") for name in ("go9", "go19")}

    def narrow(name, device):
        return vn.Model(**vars(shipped[name]) | {"network": tiny.network})

    monkeypatch.setattr(reviews, "as_model", narrow)
    monkeypatch.setattr("valuenet.nets.inference.SYMMETRIES", 1)
    monkeypatch.setattr(reviews, "MOST_SUSPECTS", 2)
    reviewed = 0
    for path in [*SHARED.glob("sgf/*.sgf"), *SHARED.glob("gib-ngf/*")]:
        try:
            review = vn.review_game(path)
        except ValueError as error:
            assert str(error).startswith(str(path)) and "\n" not in str(error)
            continue
        copy = Record.parse(words.annotated_sgf(review), "copy.sgf").game
        assert (copy.moves, copy.black) == (review.game.moves, review.game.black)
        assert review_page(review).count("</script>") == 1
        reviewed += 1
    assert reviewed >= 20
