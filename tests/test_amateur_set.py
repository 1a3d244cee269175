"""The model-labelled games in benchmarks/, and the benchmark that reads them."""

import json
import runpy
from collections import Counter
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import valuenet as vn
from valuenet.analysis.intervals import paired_difference
from valuenet.data.dataset import game_key

SCRIPT = Path(__file__).parents[1] / "benchmarks" / "amateurs.py"
amateurs = SimpleNamespace(**runpy.run_path(str(SCRIPT)))
ENTRIES = [json.loads(line) for line in amateurs.GAMES.read_text(encoding="utf-8").splitlines()]
PLAYED = [entry for entry in ENTRIES if entry["source"] == "gnugo"]
LABELS = ("black_values", "black_leads")


def test_every_game_replays_and_has_a_label_for_each_position():
    for entry in PLAYED:
        game = amateurs.game_of(entry)
        game.position()
        assert (f"{game_key(game):016x}", game.handicap_stones) == (entry["key"], entry["stones"])
        assert len(entry["black_values"]) == len(game.moves) + 1


def test_the_labels_are_blacks():
    for entry in ENTRIES:
        values, leads = (np.array(entry[name]) for name in LABELS)
        assert len(values) == len(leads) > 50 and np.abs(values).max() <= 1
        assert np.all((values * leads)[np.abs(leads) > 15] > 0)
        assert leads[0] > 0 or not entry["stones"]


def test_the_halves_are_balanced():
    counts = Counter((e["source"], e["size"], e["stones"] > 0, e["half"]) for e in ENTRIES)
    tuning_and_reporting = {
        ("gnugo", 13, False): (7, 7),
        ("gnugo", 13, True): (3, 3),
        ("gnugo", 19, False): (4, 4),
        ("gnugo", 19, True): (2, 2),
        ("record", 13, False): (1, 0),
        ("record", 19, False): (2, 2),
        ("record", 19, True): (2, 3),
    }
    assert len(ENTRIES) == 42
    for kind, expected in tuning_and_reporting.items():
        assert (counts[*kind, "tuning"], counts[*kind, "reporting"]) == expected


def test_no_two_games_begin_alike():
    assert len({game_key(amateurs.game_of(entry).opening(8)) for entry in PLAYED}) == len(PLAYED)
    assert len({entry["key"] for entry in ENTRIES}) == len(ENTRIES)


def test_the_file_is_small_and_holds_no_moves_of_records():
    assert amateurs.GAMES.stat().st_size < 200_000
    assert not any({"moves", "handicap"} & e.keys() for e in ENTRIES if e["source"] == "record")


@pytest.mark.parametrize(
    ("moves", "is_found"),
    [
        ("D4 K10 C3 L3", False),
        ("D4 pass pass K10 C3 pass L3", False),
        ("D4 K10 C3 pass L3", True),
        ("D4 K10 C3 pass L3 pass pass", True),
        ("D4 K10 C3 pass L4", False),
    ],
)
def test_a_record_is_found_by_its_key_if_it_fits_the_labels(tmp_path, moves, is_found):
    labelled = vn.Game(13, 6.5, ("D4", "K10", "C3", "pass", "L3"))
    entry = {"key": f"{game_key(labelled):016x}", "komi": 6.5, "black_values": [0] * 4}
    vn.write_games([replace(labelled, komi=0, moves=moves.split(), turns=())], tmp_path / "a.sgf")
    found = [(game.moves, game.komi) for _, game in amateurs.with_games([entry], tmp_path)]
    assert found == [(labelled.moves[:3], 6.5)] * is_found


def test_games_of_one_length_get_the_paired_t_interval():
    first, second = [3, 5, 4, 9, 4], [2, 3, 1, 5, 4]
    # The gaps are 1, 2, 3, 4 and 0, so their mean's variance is 0.5. For five, t is 2.776.
    assert paired_difference(first, second, 7) == pytest.approx((2, 2.776 * 0.5**0.5), abs=0.001)


def test_a_longer_game_counts_for_more():
    gap, margin = paired_difference([16, 0], [1, 1], weights=[1, 3], transform=np.sqrt)
    # Leaving out one game gives gaps of -1 and 3. For two, t is 12.706.
    assert (gap, margin) == pytest.approx((1, 12.706 * 2), abs=0.01)


def test_the_benchmark_keeps_to_one_half_and_compares_models(tmp_path, capsys):
    game = {"size": 9, "komi": 7, "handicap": [], "moves": ["E5"]} | dict.fromkeys(LABELS, [0, 0])
    lines = [game | {"half": "tuning"}] * 5 + [game | {"half": "reporting"}] * 2
    (path := tmp_path / "games.jsonl").write_text("\n".join(map(json.dumps, lines)))
    amateurs.main("go9", path, review=False, against="go9")
    printed = capsys.readouterr().out
    assert "9x9: 5 games" in printed and "value MSE +0.000 (+0.000 to +0.000)" in printed
    amateurs.main("go9", path, review=False, half="reporting")
    assert "9x9: 2 games" in capsys.readouterr().out
