"""Which tests run, in what order, and which of them may be skipped."""

import os
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent
collect_ignore_glob = ["book/??/lab-*.ipynb"]  # the students' copies; book/solved has those to run

# These need the book's sources or tools, a browser, Node.js or the built site. All other files in
# tests/ are the library's.
BOOK_TESTS = (
    "test_arabic_notebooks.py",
    "test_book*.py",
    "test_browser.py",
    "test_citation.py",
    "test_comments.py",
    "test_glossary_order.py",
    "test_gpu_chapters.py",
    "test_lab_*.py",
    "test_numerals.py",
    "test_page_*.py",
    "test_pdf.py",
    "test_site*.py",
    "test_workflow.py",
)

# A worker takes a whole file. These start first, so that none is left to run alone at the end.
LONGEST = (
    "test_site_pages.py",
    "test_gpu_chapters.py",
    "test_page_boards.py",
    "test_page_study.py",
    "test_lab_marking.py",
    "test_browser.py",
    "test_gpu_library.py",
)

# These read data that cannot be distributed, and are skipped where there is no ../shared.
NEED_SHARED = {
    "tests/test_book.py::test_colabs_own_packages_satisfy_the_requirements",
    "tests/test_dialects.py::test_records_that_are_easy_to_misread",
    "tests/test_katago.py::test_the_real_network_gives_katagos_own_answers",
    "tests/test_katago.py::test_the_real_transformers_give_katagos_own_answers",
    "tests/test_records.py::test_records_from_real_servers_and_editors",
    "tests/test_review.py::test_each_sample_record_is_reviewed_or_refused_in_one_line",
}
EXPECTED_SKIPS = {
    # Once _config.yml has the repository's address:
    "tests/test_book.py::test_the_setup_cell_asks_again_after_a_wrong_file",
    "tests/test_workflow.py::"
    "test_a_button_opens_a_published_notebook_that_installs_the_tested_commit",
    # Beside a GPU, since CUDA cannot be forked:
    "tests/test_nothing_lost.py::test_a_pipeline_killed_at_any_moment_ends_as_if_unbroken",
    # Without one:
    "tests/test_keep_on_gpu.py::test_replayed_steps_learn_what_ordinary_ones_do",
    "tests/test_keep_on_gpu.py::test_a_distillation_learns_on_two_boards",
}
if not (ROOT.parent / "shared").exists():
    EXPECTED_SKIPS |= NEED_SHARED

if "PYTEST_XDIST_WORKER" in os.environ:  # the workers share the cores
    os.environ["OMP_NUM_THREADS"] = "1"


def pytest_addoption(parser):
    parser.addoption(
        "--only",
        choices=("library", "book"),
        help="the library's tests, which need no browser, Node.js or built book; or all the others",
    )
    parser.addoption(
        "--fail-on-skip",
        action="store_true",
        help="fail a skipped test, unless conftest.py expects the skip",
    )


def pytest_ignore_collect(collection_path, config):
    only = config.getoption("only")
    if only and collection_path.is_file():
        is_book = any(map(collection_path.match, ("*.ipynb", *BOOK_TESTS)))
        if is_book != (only == "book"):
            return True
    return None  # leaves it to pytest's own rules


def pytest_collection_modifyitems(items):
    places = {name: place for place, name in enumerate(LONGEST)}
    items.sort(key=lambda item: places.get(item.path.name, len(places)))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return _failed_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _failed_if_skipped((yield), collector.config)


def _failed_if_skipped(report, config):
    is_skip = report.skipped and not hasattr(report, "wasxfail")
    is_expected = report.nodeid.partition("[")[0] in EXPECTED_SKIPS
    if config.getoption("fail_on_skip") and is_skip and not is_expected:
        _, _, reason = report.longrepr
        report.outcome = "failed"
        report.longrepr = f"conftest.py does not expect this skip. {reason}"
    return report


def pytest_terminal_summary(terminalreporter, config):
    """With --durations, each file's total too."""
    if config.getoption("durations") is None:
        return
    seconds = Counter()
    for reports in terminalreporter.stats.values():
        for report in reports:
            if isinstance(report, pytest.TestReport):
                seconds[report.nodeid.partition("::")[0]] += report.duration
    terminalreporter.write_sep("=", "seconds by file")
    for file, total in seconds.most_common():
        terminalreporter.write_line(f"{total:7.1f}s {file}")
