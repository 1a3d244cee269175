"""How long a user waits, beside version 0.4.0, in CPU seconds on one core.

python benchmarks/waiting.py [--old FOLDER] [--only evaluate] [--game 100]

Each job runs in a process of its own, through the command or the call that a user would type.
Numba's kernels are compiled beforehand, and not timed. A first run starts with an empty user's
cache, and a later run with what the first one left. Version 0.4.0 keeps nothing there, so it runs
once. It is unpacked from git, unless `--old` names a folder that holds its `valuenet/`.
"""

import io
import itertools
import os
import resource
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import NamedTuple

import typer

import valuenet as vn
from timing import report

ROOT = Path(__file__).parents[1]
OLD_COMMIT = "2ea4c14"
SHORT_GAME = 100  # moves

# These programs print their own seconds, which leave out the imports.
ONE_POSITION = """
import sys, time, valuenet as vn
from valuenet.search.evaluators import judge_positions
model, positions = vn.load_model("go9", "cpu"), next(vn.read_games(sys.argv[1])).positions()[:40]
evaluate = lambda position: model.evaluate([position], all_symmetries=sys.argv[2] == "all")
if sys.argv[2] == "evaluator":
    evaluator = vn.Search(model).evaluator
    evaluate = lambda position: judge_positions(evaluator, [position])
def seconds_each():
    started = time.process_time()
    for position in positions:
        evaluate(position)
    return (time.process_time() - started) / len(positions)
print(min(seconds_each(), seconds_each(), seconds_each()))
"""
SEARCH = """
import sys, time, valuenet as vn
game, moves = next(vn.read_games(sys.argv[1])), int(sys.argv[2])
model = vn.load_model(f"go{game.size}", "cpu")
positions = [game.position((n + 1) * len(game.moves) // (moves + 2)) for n in range(moves)]
vn.Search(model, vn.SearchSettings(simulations=2)).run(positions[:1])  # loads the kernels
started = time.process_time()
search = vn.Search(model)
for position in positions:
    search.run([position])
print(time.process_time() - started)
"""


class Job(NamedTuple):
    name: str
    target: float  # times faster
    arguments: list[str]  # Python's


class Version(NamedTuple):
    code: Path  # the folder that holds valuenet/
    scratch: Path

    def seconds(self, job: Job) -> float:
        """With what earlier runs have left in its user's cache."""
        environment = os.environ | {
            "PYTHONPATH": str(self.code),
            "PYTHONPYCACHEPREFIX": str(self.scratch.parent / "bytecode"),
            "PYTHONDONTWRITEBYTECODE": "",
            "HOME": str(self.scratch),  # the cache is under one of these two
            "XDG_CACHE_HOME": str(self.scratch),
            "OMP_NUM_THREADS": "1",
            "CUDA_VISIBLE_DEVICES": "",
        }
        before = children_seconds()
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, *job.arguments]
            done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
        if done.returncode:
            raise SystemExit(f"{job.name} failed in {self.code}:\n{done.stderr.decode()}")
        return float(done.stdout) if job.arguments[0] == "-c" else children_seconds() - before

    def empty_cache(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def command(*arguments: object) -> list[str]:
    return ["-m", "valuenet", *map(str, arguments), "--device", "cpu"]


def program(text: str, *arguments: object) -> list[str]:
    return ["-c", text, *map(str, arguments)]


def saved(games: list[vn.Game], path: Path) -> Path:
    vn.write_games(games, path)
    return path


def jobs_in(folder: Path, number: int) -> tuple[list[Job], list[Job]]:
    """Tiny jobs that need all the kernels, and the jobs to time. Their records go in `folder`."""
    small, large = (
        next(itertools.islice(vn.bundled_games(name), number, None))
        for name in ("expert", "expert19")
    )
    nine = saved([small], folder / "nine.sgf")
    whole = saved([large], folder / "whole.sgf")
    short = saved([large.opening(SHORT_GAME)], folder / "short.sgf")
    few = saved(list(itertools.islice(vn.bundled_games(), 200)), folder / "few.sgf")
    records = {f"{SHORT_GAME} moves": short, f"{len(large.moves)} moves": whole}

    jobs = [
        Job("train --steps 1, 200 games", 4, command("train", few, "--steps", 1)),
        Job("train --steps 1, the bundled games", 4, command("train", "--steps", 1)),
    ]
    for name, target in (("evaluate", 3), ("review", 2)):
        jobs += [
            Job(f"{name}, 19x19, {moves}", target, command(name, record))
            for moves, record in records.items()
        ]
    jobs += [
        Job("one position, Model.evaluate", 2, program(ONE_POSITION, nine, "upright")),
        Job("one position, with all symmetries", 2, program(ONE_POSITION, nine, "all")),
        Job("one position, a search's evaluator", 2, program(ONE_POSITION, nine, "evaluator")),
        Job("search, 9x9, 2 moves", 2, program(SEARCH, nine, 2)),
        Job("search, 9x9, 10 moves", 2, program(SEARCH, nine, 10)),
        Job("search, 19x19, 1 move", 1.7, program(SEARCH, whole, 1)),
        Job("search, 19x19, 4 moves", 1.7, program(SEARCH, whole, 4)),
    ]
    opening = saved([small.opening(2)], folder / "opening.sgf")
    warm_ups = [
        Job("train", 0, command("train", few, "--steps", 1, "--filters", 4, "--depth", 1)),
        Job("evaluate", 0, command("evaluate", nine)),
        Job("review", 0, command("review", opening)),
        Job("search", 0, program(SEARCH, nine, 1)),
    ]
    return warm_ups, jobs


def unpacked(folder: Path) -> Path:
    archive = subprocess.check_output(["git", "archive", OLD_COMMIT, "valuenet"], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")
    return folder


def main(old: Path | None = None, only: str = "", game: int = 100) -> None:
    """only: the jobs whose names start so. game: which of the bundled experts' games to use."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        before = Version(old.resolve() if old else unpacked(folder / "old"), folder / "old-cache")
        now = Version(ROOT.resolve(), folder / "cache")
        warm_ups, jobs = jobs_in(folder, game)
        for version, job in itertools.product((before, now), warm_ups):
            version.seconds(job)

        met = []
        for job in (job for job in jobs if job.name.startswith(only)):
            then = before.seconds(job)
            now.empty_cache()
            first = now.seconds(job)
            later = now.seconds(job)
            text = (
                f"0.4.0 {then:.3g} s, first run {first:.3g} s ({then / first:.1f}x), "
                f"later {later:.3g} s ({then / later:.1f}x; the target is {job.target:g}x)"
            )
            met.append(report(job.name, text, then / later >= job.target))
    raise typer.Exit(not all(met))


if __name__ == "__main__":
    typer.run(main)
