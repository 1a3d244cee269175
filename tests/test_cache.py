import numpy as np
import pytest
import torch

import valuenet as vn
from valuenet.analysis import cache
from valuenet.analysis.intervals import win_rate_interval

CELL = """
import numpy as np
from valuenet.analysis.cache import cached

SCALE = 2

class Helper:
    def offset(self):
        return 10

def helper(x):
    return helper(x - 1) if x > 100 else SCALE * x + Helper().offset()

@cached
def slow(x, seed=0):
    print("ran")
    return {"b": [helper(y) for y in (x, x)], "a": np.float32(seed)}
"""


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VALUENET_CACHE", str(tmp_path))


def notebook(source, name="cell"):
    scope = {"__name__": "__main__"}
    exec(compile(source, name, "exec"), scope)
    return scope["slow"]


def test_another_notebook_with_the_same_code_reuses_the_result(capsys):
    first = notebook(CELL, "english")(1)
    second = notebook("\n\nLANGUAGE = 'ja'" + CELL, "japanese")(1)
    assert capsys.readouterr().out == "ran\n"
    assert list(second) == ["b", "a"] and second["a"].shape == ()
    assert first["b"].tolist() == second["b"].tolist() == [12, 12]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("(x, x)", "(x, 0)", 10),
        ("SCALE = 2", "SCALE = 3", 13),
        ("* x", "- x", 11),
        ("10\n", "20\n", 22),
    ],
)
def test_a_change_to_the_code_or_to_what_it_uses_is_noticed(old, new, expected):
    assert notebook(CELL)(1)["b"][1] == 12
    assert notebook(CELL.replace(old, new))(1)["b"][1] == expected


def test_a_change_to_arguments_weights_or_the_library_is_noticed(capsys, monkeypatch):
    @cache.cached
    def slow(*arguments):
        print("ran")
        return {"x": 0}

    def runs(*arguments):
        slow(*arguments)
        return capsys.readouterr().out == "ran\n"

    model = vn.Model(vn.ValueNetwork(49, 2, 1, 3), 3, (0, 0))
    position = vn.Position(3, 0)
    for arguments in [(0,), (1,), (model,), (position,), (position.play("B2"),), (np.zeros(2),)]:
        assert runs(*arguments) and not runs(*arguments)
    with torch.no_grad():
        model.network.output.bias += 1
    assert runs(model)
    monkeypatch.setattr(cache, "_environment", lambda: "another release")
    assert runs(0)


def test_something_that_cannot_be_fingerprinted_is_refused():
    with pytest.raises(TypeError, match="Generator"):
        notebook(CELL)(np.random.default_rng())


def test_a_damaged_entry_is_computed_again(tmp_path):
    notebook(CELL)(1)
    next(tmp_path.iterdir()).write_bytes(b"")
    assert notebook(CELL)(1)["b"][0] == 12


def test_win_rate_intervals():
    assert win_rate_interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert win_rate_interval(20, 20) == pytest.approx((0.8389, 1), abs=1e-4)
