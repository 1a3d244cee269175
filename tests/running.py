"""Running a pipeline in a test."""

import csv

import torch

from valuenet.pipelines.run import Run
from valuenet.training.learner import Learner


def run_in(folder):
    return Run(folder, torch.device("cpu"), quiet=True)


def history(folder):
    with (folder / "history.csv").open() as file:
        return [{k: float(v) for k, v in row.items() if v} for row in csv.DictReader(file)]


def stop_after(monkeypatch, steps):
    """Make training stop as if by Ctrl-C, once, after this many gradient steps."""
    optimizer_step, calls = Learner.optimizer_step, []

    def counting(*arguments):
        calls.append(None)
        if len(calls) == steps + 1:
            raise KeyboardInterrupt
        optimizer_step(*arguments)

    monkeypatch.setattr(Learner, "optimizer_step", counting)
    return calls
