"""Compiled kernels are kept on disk, and never outlive a change. Each test has a tiny package."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from valuenet.go import compiled

IMPORT = "from tiny.go.compiled import kernel\n"
INNER = IMPORT + "@kernel\ndef inner():\n    return {answer}\n"
OUTER = IMPORT + "from tiny.go.inner import inner\n@kernel\ndef outer():\n    return inner()\n"
ASK = "from tiny.go.outer import outer; print(outer(), len(outer.stats.cache_hits))"


@pytest.fixture
def ask(tmp_path):
    """Gives what one kernel hears from another file's, and whether its code came from disk."""
    folder = tmp_path / "tiny" / "go"
    folder.mkdir(parents=True)
    shutil.copy(compiled.__file__, folder)
    (folder / "outer.py").write_text(OUTER)
    home = str(tmp_path / "home")

    def run(answer, numba_folder=""):
        (folder / "inner.py").write_text(INNER.format(answer=answer))
        folders = {"HOME": home, "XDG_CACHE_HOME": home, "NUMBA_CACHE_DIR": numba_folder}
        command = [sys.executable, "-B", "-c", ASK]
        said = subprocess.check_output(command, cwd=tmp_path, env=os.environ | folders).split()
        return int(said[0]), said[1] == b"1"

    return run


def make_unwritable(*folders):
    """A file in a folder's place stops even root."""
    for folder in folders:
        folder.touch()


def test_a_read_only_install_keeps_its_kernels_until_one_changes(ask, tmp_path):
    make_unwritable(tmp_path / "tiny/__pycache__", tmp_path / "tiny/go/__pycache__")
    assert [ask(1), ask(1), ask(2)] == [(1, False), (1, True), (2, False)]


def test_numbas_own_setting_chooses_the_folder_if_it_can_be_written(ask, tmp_path):
    assert ask(1, "chosen") == (1, False) and any(tmp_path.glob("chosen/kernels-*/*/outer.*"))
    make_unwritable(tmp_path / "locked")
    assert [ask(1, "locked"), ask(2, "locked")] == [(1, False), (2, False)]


def test_kernels_run_where_nothing_can_be_written(ask, tmp_path):
    names = ("tiny/__pycache__", "tiny/go/__pycache__", "home")
    make_unwritable(*(tmp_path / name for name in names))
    assert ask(1) == (1, False)


def test_a_run_says_once_that_it_compiles_and_only_if_it_does(ask, capfd, monkeypatch):
    monkeypatch.delenv("VALUENET_QUIET", raising=False)
    ask(1)
    assert capfd.readouterr().err.splitlines() == [compiled.NOTICE]  # for two kernels
    ask(1)
    monkeypatch.setenv("VALUENET_QUIET", "1")
    assert ask(2) == (2, False)
    assert not capfd.readouterr().err


def test_one_version_of_a_kernel_serves_every_constant_and_width(monkeypatch):
    monkeypatch.setattr(compiled, "CACHE", None)

    @compiled.kernel
    def doubled(number):
        return 2 * number

    @compiled.kernel
    def total(cells):
        return doubled(1) + doubled(number=2) + doubled(cells[0]) + doubled(len(cells))

    assert total(np.array([200], np.uint8)) == 408
    assert len(doubled.signatures) == 1


def test_an_administrators_folder_is_tried_once_on_windows(tmp_path, monkeypatch):
    """It exists and looks writable, so tempfile would take each refusal for a name in use."""
    package, home, refused, open_file = tmp_path / "tiny", tmp_path / "home", [], os.open

    def open_as_a_student(path, *arguments, **options):
        if Path(path).is_relative_to(package):
            refused.append(path)
            assert len(refused) == 1
            raise PermissionError(path)
        return open_file(path, *arguments, **options)

    monkeypatch.setattr(os, "open", open_as_a_student)
    monkeypatch.setattr(tempfile, "_os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(compiled._config, "CACHE_DIR", "")
    monkeypatch.setattr(compiled, "user_cache_dir", lambda *_: home)
    folder = compiled.cache_folder(package)
    assert refused and folder.parent == home and not any(folder.iterdir())
