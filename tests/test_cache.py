import os
import subprocess
import sys
from textwrap import dedent

import numpy as np
import pytest
import torch

import valuenet as vn
from valuenet.analysis import cache, experiments
from valuenet.analysis.intervals import win_rate_interval
from valuenet.display import language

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
    monkeypatch.setenv("VALUENET_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield
    torch.set_default_dtype(torch.float32)
    torch.nn.modules.module._global_forward_hooks.clear()
    torch.nn.modules.module._global_forward_hooks_always_called.clear()
    for name in ("mine", "deeper"):
        sys.modules.pop(name, None)


def notebook(source, name="cell"):
    scope = {"__name__": "__main__"}
    exec(compile(source, name, "exec"), scope)
    return scope["slow"]


def test_another_notebook_with_the_same_code_reuses_the_result(capsys):
    first = notebook(CELL, "english")(1)
    explained = CELL.replace("seed=0):", 'seed=0):\n    """遅い。"""\n    # 注')
    explained = explained.replace("class Helper:", 'class Helper:\n    """助手。"""\n')
    second = notebook("\n\nLANGUAGE = 'ja'" + explained, "japanese")(1)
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
    monkeypatch.setattr(cache, "_machine", lambda: "another release")
    assert runs(0)


PRELUDE = """
import copy, functools, importlib, os, random, sys
from pathlib import Path
import numpy as np, safetensors.numpy, torch
from torch import nn
import valuenet as vn
from valuenet.analysis.cache import cached
from valuenet.analysis.experiments import bench
from valuenet.display.language import t, use_language
from valuenet.storage import load_arrays, save_arrays

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self._scale = 1
        self.weight = nn.Parameter(torch.ones(()))
        self.register_buffer("shift", torch.zeros(()), persistent=False)
        self.act = nn.ReLU()
    def forward(self, x):
        return self.act(self._scale * self.weight * x + self.shift).item()

def write(name, text):
    Path(name).write_text(text)
    importlib.invalidate_caches()

net = Net()
"""
MODULES = "write('deeper.py', 'K = 1'); write('mine.py', 'from deeper import K\\nget = lambda: K')"
NEW_SESSION = "write('deeper.py', 'K = 2'); del sys.modules['mine'], sys.modules['deeper']"
SAVE = "save_arrays(Path('a'), 'result', {'k': np.array(%d)})"

# By name: what to set up, what the cached function returns, and a change that alters that.
NOTICED = {
    "hook": ("", "net(1)", "net.act.register_forward_hook(lambda m, i, out: 2 * out)"),
    "global hook": (
        "",
        "net(1)",
        "nn.modules.module.register_module_forward_hook(lambda m, i, out: 2 * out)",
    ),
    "private attribute": ("", "net(1)", "net._scale = 2"),
    "buffer that is not saved": ("", "net(1)", "net.shift += 1"),
    "requires_grad": ("", "net.weight.requires_grad", "net.requires_grad_(False)"),
    "gradient": ("", "net.weight.grad is None", "net.weight.backward()"),
    "training mode": ("", "net.training", "net.eval()"),
    "shared layer": (
        "pair = [net, copy.deepcopy(net)]",
        "len(list(nn.Sequential(*pair).parameters()))",
        "pair[1] = net",
    ),
    "function's attribute": ("g = lambda: g.k; g.k = 1", "g()", "g.k = 2"),
    "order of parameters": ("g = lambda a, b: a - b", "g(a=1, b=2)", "g = lambda b, a: b - a"),
    "keyword's name": (
        "h = lambda a=0, b=0: a - b; g = lambda: h(a=1)",
        "g()",
        "g = lambda: h(b=1)",
    ),
    "decorated helper": (
        "g = torch.no_grad()(lambda: net(1))",
        "g()",
        "g = torch.no_grad()(lambda: net(2))",
    ),
    "state hidden from pickle": (
        "Net.__getstate__ = lambda self: {}",
        "net(1)",
        "net._scale = 2",
    ),
    "library constant": ("", "bench.checked_steps(20)[0]", "patch(bench, 'CHECKS', 5)"),
    "library method": ("", "vn.Position(3, 7).komi", "patch(vn.Position, 'komi', 2)"),
    "language": ("", "len(t('Value'))", "patch(vn.display.language, '_language', 'ja')"),
    "torch's function": ("", "net(1)", "patch(nn.functional, 'relu', lambda x, inplace: -x)"),
    "torch's method": ("", "net(1)", "patch(nn.ReLU, 'forward', nn.Tanh.forward)"),
    "default dtype": ("", "torch.ones(1).itemsize", "torch.set_default_dtype(torch.float64)"),
    "module's variable": (f"{MODULES}; import mine", "mine.get()", "mine.K = 2"),
    "module's import": (f"{MODULES}; import mine", "mine.get()", f"{NEW_SESSION}; import mine"),
    "import in a function": (f"{MODULES}\ndef g(): import mine; return mine.K", "g()", NEW_SESSION),
    "text file": ("write('a', '1')", "int(Path('a').read_text())", "write('a', '2')"),
    "file read in Rust": (SAVE % 1, "load_arrays(Path('a'), 'result')[0]['k']", SAVE % 2),
    "torch's file": ("torch.save(1, 'a')", "torch.load('a')", "torch.save(2, 'a')"),
    "new file": ("", "os.path.exists('a')", "write('a', '')"),
    "listing": ("os.mkdir('d')", "len(list(Path('d').glob('*')))", "write('d/a', '')"),
    "variable": ("", "len(os.getenv('SOME_SIZE', ''))", "setenv('SOME_SIZE', 'big')"),
    "own seed": ("k = 0", "torch.rand(1, generator=torch.manual_seed(k)).item()", "k = 1"),
    "NumPy's own seed": ("k = 0", "np.random.seed(k) or np.random.rand()", "k = 1"),
}
NEVER_KEPT = {
    "generator": ("numbers = (n for n in range(9))", "next(numbers)", ""),
    "NumPy's generator": ("rng = np.random.default_rng(0)", "rng.random()", ""),
    "no seed": ("", "torch.rand(1).item()", ""),
    "no seed in Python": ("", "random.random()", ""),
    "a draw before the seed": ("", "[np.random.rand(), np.random.seed(0)][0]", ""),
    "training": ("", "net.shift.add_(1).item()", "net.shift -= 0.5"),
    "variable found by name": ("k = 1", "globals()['k']", "k = 2"),
    "module found by name": (MODULES, "importlib.import_module('mine').K", NEW_SESSION),
    "memo": ("k = 1; g = functools.cache(lambda: k)", "g()", "k = 2; g.cache_clear()"),
    "another package": (SAVE % 1, "safetensors.numpy.load_file('a')['k']", SAVE % 2),
    "compiled class": (SAVE % 1, "safetensors.safe_open('a', 'np').get_tensor('k')", SAVE % 2),
    "another program": ("write('a', '1')", "int(os.popen('cat a').read())", "write('a', '2')"),
    "text": ("k = 'a'", "k", "k = 'b'"),
}


@pytest.fixture
def cell(monkeypatch):
    """Runs code in one notebook, and gives its variables."""
    scope = {"__name__": "__main__", "patch": monkeypatch.setattr, "setenv": monkeypatch.setenv}

    def run(code):
        exec(dedent(code), scope)
        return scope

    run(PRELUDE)
    return run


def define(cell, answer):
    return cell(f"@cached\ndef f():\n print('ran')\n return {{'x': {answer}}}")["f"]


@pytest.mark.parametrize("name", NOTICED)
def test_a_result_is_reused_until_what_it_depends_on_changes(cell, capsys, name):
    set_up, answer, change = NOTICED[name]
    cell(set_up)
    f = define(cell, answer)
    first = f()["x"]
    assert f()["x"] == first and capsys.readouterr().out == "ran\n"
    cell(change)
    assert first != f()["x"] == f.__wrapped__()["x"]


@pytest.mark.parametrize("name", NEVER_KEPT)
def test_where_it_cannot_tell_it_computes_again(cell, tmp_path, name):
    set_up, answer, change = NEVER_KEPT[name]
    cell(set_up)
    f = define(cell, answer)
    first = f()["x"]
    cell(change)
    assert f()["x"] != first and not (tmp_path / "cache").exists()


def test_a_file_that_the_run_writes_is_as_that_run_left_it(cell, tmp_path):
    save = cell("save = cached(lambda text: {'n': Path('out').write_text(text)})")["save"]
    for text in ("a", "b", "a"):
        save(text)
        assert (tmp_path / "out").read_text() == text


def test_a_cached_function_within_another_passes_on_its_files(cell):
    cell("write('a', '1'); inner = cached(lambda: {'x': int(Path('a').read_text())}); inner()")
    f = define(cell, "inner()['x']")
    assert f()["x"] == 1
    cell("write('a', '2')")
    assert f()["x"] == 2


def test_a_memo_of_the_library_does_not_outlive_its_constant(cell):
    f = define(cell, "bench.games(1)[1].game_count")
    for count in (2, 3):
        cell(f"patch(bench, 'TEST_GAMES', {count})")
        assert f()["x"] == count
    cell("bench.games.cache_clear()")


def test_a_new_process_reuses_a_result_until_a_file_changes(tmp_path):
    script = """
        import torch, valuenet as vn
        from valuenet.analysis.cache import cached

        model, corners = vn.load_model("go9"), {"A1", "A9", "J1", "J9"}

        @cached
        def f():
            import mine
            print("ran")
            torch.manual_seed(0)
            torch.optim.AdamW(vn.ValueNetwork(49, 2, 1, 3).parameters()).step()
            return {"n": mine.get() * len(corners), "v": model.evaluate([vn.Position(9, 7)]).value}

        print(f()["n"])
    """
    (tmp_path / "script.py").write_text(dedent(script))
    (tmp_path / "mine.py").write_text("from deeper import K\nget = lambda: K")
    environment = os.environ | {"HOME": str(tmp_path), "VALUENET_CACHE": ""}

    def output(factor):
        (tmp_path / "deeper.py").write_text(f"K = {factor}")
        command = [sys.executable, "script.py"]
        return subprocess.check_output(command, env=environment, text=True).split()

    assert [output(1), output(1), output(10)] == [["ran", "4"], ["4"], ["ran", "40"]]


@pytest.mark.parametrize("name", experiments.NAMES)
def test_every_experiment_has_one_fingerprint_in_all_editions(monkeypatch, name):
    run = experiments.experiment(name).run
    english = cache.fingerprint(run)
    monkeypatch.setattr(language, "_language", "ja")
    assert english and cache.fingerprint(run) == english


def test_all_that_a_chapter_may_call_has_a_fingerprint():
    """Without one, each edition would compute the result for itself."""
    assert not [name for name in vn.__all__ if not cache.fingerprint(getattr(vn, name))]


def test_a_damaged_entry_is_computed_again(tmp_path):
    notebook(CELL)(1)
    next((tmp_path / "cache").iterdir()).write_bytes(b"")
    assert notebook(CELL)(1)["b"][0] == 12


def test_win_rate_intervals():
    assert win_rate_interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert win_rate_interval(20, 20) == pytest.approx((0.8389, 1), abs=1e-4)
