"""A teacher's labelling beside its bare network, and a run's memory. See docs/benchmarks.md.

python benchmarks/labelling.py TEACHER RECORDS
"""

import multiprocessing
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch

import valuenet as vn
from timing import peak_memory, race, report
from valuenet.cli.common import read_dataset
from valuenet.gpu_check.rates import bare_inference
from valuenet.pipelines.distill import run_distill
from valuenet.pipelines.labeller import Labeller
from valuenet.pipelines.presets import DISTILL
from valuenet.pipelines.run import Run

CPU, PLAN = torch.device("cpu"), DISTILL["go19"]
BARE_POINTS = 20_000  # in the bare network's batch; a larger one is no faster on a CPU
ROUNDS = (2, 12)


def one_shard(labeller: Labeller, student: vn.Model) -> int:
    """All that the pipeline does for it: play or replay, label, save, and read it back."""
    with tempfile.TemporaryDirectory() as folder:
        return len(labeller.shard(Run(Path(folder), CPU), 0, student.network).searched)


def bare_passes(teacher: vn.Model, size: int) -> int:
    batch = BARE_POINTS // size**2
    one_pass = bare_inference(replace(teacher, board_size=size), batch)
    return batch * len([one_pass() for _ in range(40)])


def memory_of_a_run(rounds: int) -> float:
    """A teacher of a few weights makes many labels quickly, and they are as large as any."""
    torch.set_num_threads(1)
    teacher = vn.Model(vn.DualHeadNetwork(49, 4, 1).eval(), 19, (-7, 15))
    plan = replace(DISTILL["smoke"], rounds=rounds, shards=2, shard_positions=10_000)
    with tempfile.TemporaryDirectory() as folder:
        run_distill(plan, Run(Path(folder), CPU, quiet=True), teacher)
    return peak_memory()


def main(name: str, records: str) -> bool:
    torch.set_num_threads(1)
    # In fresh processes, before this one grows: a child's peak starts from its parent's.
    fresh = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, fresh, max_tasks_per_child=1) as pool:
        _compiling, short, long = pool.map(memory_of_a_run, (1, *ROUNDS))
    figures = f"{short:.2f} GB after {ROUNDS[0]} rounds, {long:.2f} GB after {ROUNDS[1]}"
    met = [report("memory does not grow (5%)", figures, long < 1.05 * short)]

    teacher, data = vn.load_model(name, CPU), read_dataset(Path(records), None, most=2000)
    for size, source in ((data.size, data), (9, None), (19, None)):
        labeller = Labeller(replace(PLAN, record_share=1), teacher, [size], source, True)
        labelling = partial(one_shard, labeller, vn.load_model("go9" if size == 9 else "go19", CPU))
        ours, theirs = race(labelling, partial(bare_passes, teacher, size), 2)
        figures = f"{ours:,.0f} labels/s, bare network {theirs:,.0f}: {ours / theirs:.1%}"
        title = f"{size}x{size} {'records' if source else 'games'} (85%)"
        met.append(report(title, figures, ours >= 0.85 * theirs))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
