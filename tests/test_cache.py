"""`@cached`, on its own. tests/test_book_results.py has the build's and the notebooks' side."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import valuenet as vn
from valuenet.analysis.cache import FOLDER_VARIABLE, cached

CELL = '''
@cached
def slow(x, scale=1):
    """What it does."""
    calls.append(x)  # a comment
    return {"b": [scale * 2], "a": 1.5}
'''


def notebook(cell):
    """The cell's function, and the list of its calls."""
    scope = {"__name__": "__main__", "cached": cached, "calls": []}
    exec(cell, scope)
    return scope["slow"], scope["calls"]


@pytest.fixture
def turned_on(monkeypatch, tmp_path):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "results"))


def test_a_reader_runs_the_function_every_time(monkeypatch, tmp_path):
    monkeypatch.setenv("VALUENET_CACHE", str(tmp_path))  # a reader's own setting turns nothing on
    slow, calls = notebook(CELL)
    assert slow(1)["b"].tolist() == slow(1)["b"].tolist() == [2]
    assert calls == [1, 1] and not any(tmp_path.iterdir())


def test_another_edition_gets_the_same_arrays_in_the_same_order(turned_on):
    english, _ = notebook(CELL)
    korean, calls = notebook(CELL.replace("What it does.", "설명").replace("a comment", "주석"))
    for result in (english(1), korean(1)):
        assert [(name, a.tolist()) for name, a in result.items()] == [("b", [2]), ("a", 1.5)]
    assert not calls


def test_other_arguments_give_another_result(turned_on):
    slow, calls = notebook(CELL)
    long, changed = np.zeros(5000), np.zeros(5000)
    changed[2500] = 1  # the two print alike
    start = vn.Position(9, 7)
    arguments = [1, 1.0, long, changed, start, start.play("E5"), vn.Position(9, 0)]
    for argument in [*arguments, long.copy(), vn.Position(9, 7).play("E5")]:
        slow(argument)
    assert len(calls) == len(arguments)
    assert slow(1, scale=3)["b"].tolist() == [6]


def test_two_chapters_may_use_one_name(turned_on):
    first, _ = notebook(CELL)
    second, _ = notebook(CELL.replace("scale * 2", "scale + 2"))
    assert (first(1)["b"][0], second(1)["b"][0]) == (2, 3)


def test_a_failure_is_not_kept(turned_on):
    slow, calls = notebook(CELL)
    for _ in range(2):
        with pytest.raises(TypeError):
            slow(1, scale=None)
    assert calls == [1, 1]


def test_two_editions_at_once_compute_it_once(turned_on):
    calls, second_call = [], threading.Event()

    @cached
    def slow():
        calls.append(None)
        if len(calls) == 2:
            second_call.set()
        second_call.wait(0.2)  # without the lock, the other thread would get here meanwhile
        return {"n": 7}

    with ThreadPoolExecutor(2) as editions:
        results = [editions.submit(slow) for _ in range(2)]
    assert [result.result()["n"] for result in results] == [7, 7] and len(calls) == 1
