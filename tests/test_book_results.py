"""The editions share their slow results, but never with changed code."""

import shutil

import pytest

from bookkit import results, sources
from valuenet.analysis.cache import FOLDER_VARIABLE


def folder_for(notebook):
    return results.environment_for(notebook)[FOLDER_VARIABLE]


def test_chapters_and_solved_labs_share_the_builds_folder():
    names = ("en/01-value-network", "ar/01-value-network", "solved/ja/lab-2-training")
    folders = {folder_for(sources.BOOK / f"{name}.ipynb") for name in names}
    assert folders == {results.environment()[FOLDER_VARIABLE]}


def test_an_edited_notebook_a_students_lab_and_a_readers_own_get_no_folder(tmp_path):
    text = (sources.BOOK / "en/01-value-network.ipynb").read_text("utf-8")
    (tmp_path / "en").mkdir()
    edited, own = tmp_path / "en/01-value-network.ipynb", tmp_path / "en/mine.ipynb"
    edited.write_text(text.replace("[:3]", "[:4]"), "utf-8")
    own.write_text(text, "utf-8")
    assert not any(map(folder_for, (edited, own, sources.BOOK / "en/lab-2-training.ipynb")))


@pytest.mark.parametrize(
    ("name", "matters"),
    [
        ("source/code/04-training.py", True),
        ("valuenet/nets/alphago.py", True),
        ("valuenet/models/go9.safetensors", True),
        ("valuenet/games/go9-selfplay.tar.xz", True),
        ("source/en/04-training.md", False),
    ],
)
def test_a_change_to_code_weights_or_games_starts_afresh(monkeypatch, tmp_path, name, matters):
    original = (sources.BOOK if name.startswith("source") else sources.ROOT) / name
    copy = tmp_path / name
    copy.parent.mkdir(parents=True)
    shutil.copy(original, copy)
    monkeypatch.setattr(sources, "SOURCE", tmp_path / "source")
    monkeypatch.setattr(results, "PACKAGE", tmp_path / "valuenet")
    before = results.environment()
    copy.write_bytes(copy.read_bytes() + b"\n")
    assert (results.environment() != before) == matters
