"""The options of the top conftest.py, tried on a small suite of their own."""

import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SKIPS = "import pytest\n@pytest.mark.skip(reason='no tool')\ndef {}(): pass\n"
SUITE = {
    "test_rules.py": "def test_passes(): pass\n" + SKIPS.format("test_needs_a_tool"),
    "test_records.py": SKIPS.format("test_records_from_real_servers_and_editors"),
    "test_pdf.py": "import pytest\npytest.importorskip('no_such_package')\n",
}


@pytest.fixture
def run_suite(tmp_path, monkeypatch):
    """Gives pytest's exit status, and the counts on its last line."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    project = tmp_path / "project"
    (project / "tests").mkdir(parents=True)
    shutil.copy(ROOT / "conftest.py", project)
    for name, code in SUITE.items():
        (project / "tests" / name).write_text(code)

    def run(options):
        command = [sys.executable, "-m", "pytest", "-q", *options.split()]
        done = subprocess.run(command, cwd=project, capture_output=True, text=True)
        return done.returncode, done.stdout.splitlines()[-1].split(" in ")[0]

    return run


def test_only_an_unexpected_skip_fails(run_suite, tmp_path):
    assert run_suite("") == (0, "1 passed, 3 skipped")
    assert run_suite("--only library --fail-on-skip") == (1, "1 passed, 1 skipped, 1 error")
    assert run_suite("--only book --fail-on-skip") == (2, "1 error")
    (tmp_path / "shared").mkdir()
    assert run_suite("--only library --fail-on-skip") == (1, "1 passed, 2 errors")


def test_the_skips_without_shared_are_listed_even_where_it_exists():
    listed = runpy.run_path(str(ROOT / "conftest.py"))["NEED_SHARED"]
    tests = {path: path.read_text("utf-8") for path in (ROOT / "tests").glob("test_*.py")}
    del tests[Path(__file__)]
    readers = {path for path, code in tests.items() if '/ "shared"' in code}
    assert readers == {ROOT / test.partition("::")[0] for test in listed}
    for file, name in (test.split("::") for test in listed):
        assert f"def {name}(" in tests[ROOT / file]
