"""A run's folder: the checkpoint that it resumes from, its best model, and its curves."""

import csv
import io
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from torch import nn

from valuenet.errors import BadInput
from valuenet.nets import probing
from valuenet.nets.loading import RUN_MODEL
from valuenet.nets.model import Model
from valuenet.storage import load_arrays, reserved, save_arrays, write_or_warn
from valuenet.training import distributed
from valuenet.training.curves import History, picture
from valuenet.training.learner import Learner
from valuenet.training.optimizers import under_prefix, with_prefix

CHECKPOINT, HISTORY, CURVES = "checkpoint.safetensors", "history.csv", "curves.svg"


@dataclass
class Progress:
    """How far a run has come."""

    history: list[dict[str, float]] = field(default_factory=list)  # a row for each validation
    best_weights: dict[str, np.ndarray] = field(default_factory=dict)

    @property
    def step(self) -> int:
        return int(self.history[-1]["step"]) if self.history else 0

    @property
    def seconds(self) -> float:
        return sum(row["seconds"] for row in self.history)

    @property
    def best(self) -> dict[str, float]:
        """The row with the lowest validation loss."""
        return min(self.history, key=lambda row: row["validation_loss"])

    @property
    def validations_since_best(self) -> int:
        """The start is left out: a run that has to get worse first is given its time."""
        losses = [row["validation_loss"] for row in self.history if row["step"]]
        return len(losses) - 1 - int(np.argmin(losses)) if losses else 0


@dataclass(frozen=True)
class RunFolder:
    path: Path
    recipe: dict[str, Any]  # all that must match for a run to resume: network, data and settings
    fingerprint: Callable[[nn.Module], list[float]] = probing.fingerprint  # and so must this

    def resume(self, learner: Learner) -> Progress:
        """Put the last checkpoint, if there is one, into `learner`."""
        progress = Progress()
        if (self.path / CHECKPOINT).exists():
            arrays, details = load_arrays(self.path / CHECKPOINT, "checkpoint")
            self._restore(learner, arrays, details)
            progress = Progress(details["history"], under_prefix("best/", arrays))
        else:
            for name in (RUN_MODEL, HISTORY, CURVES):
                if (self.path / name).exists():
                    raise BadInput(f"{self.path} has a {name} but no checkpoint: use a new folder")
            self.path.mkdir(parents=True, exist_ok=True)
        if len(set(distributed.gather(progress.step))) > 1:
            raise BadInput(f"{self.path} differs between machines: all must see the same folder")
        return progress

    def _restore(
        self, learner: Learner, arrays: dict[str, np.ndarray], details: dict[str, Any]
    ) -> None:
        recipe, stored = details["recipe"], details.get("fingerprint")
        if stored is None and recipe.get("own layers", "none") != "none":
            del recipe["own layers"]  # before version 3, our layers had other names in that digest
        check_same_run(self.path, recipe, self.recipe)
        try:
            learner.restore(arrays)
        except RuntimeError:
            raise BadInput(f"{self.path} holds a network with other layers") from None
        if stored is None:
            return
        now = self.fingerprint(learner.network)
        if len(now) != len(stored) or not np.allclose(now, stored, 1e-3, 1e-4, equal_nan=True):
            raise BadInput(
                f"{self.path} holds a different run (with the same weights, the network or its "
                "loss now gives other numbers): undo the change to their code, or use a new folder"
            )

    def save_checkpoint(self, learner: Learner, progress: Progress) -> None:
        if not distributed.is_first():
            return
        arrays = learner.state() | with_prefix("best/", progress.best_weights)
        save_arrays(
            self.path / CHECKPOINT,
            "checkpoint",
            arrays,
            recipe=self.recipe,
            history=progress.history,
            fingerprint=self.fingerprint(learner.network),
        )

    def publish(self, best: Model, history: list[dict[str, float]]) -> None:
        """Write the files that people use. All can be made again from the checkpoint."""
        if distributed.is_first():
            best.save(self.path / RUN_MODEL)
            write_history(self.path / HISTORY, history)
            write_or_warn(self.path / CURVES, picture({"": history}).encode())


def holding(folder: Path) -> AbstractContextManager[None]:
    """While a run lasts, a second one in its folder is refused."""
    return reserved(folder, is_folder=True) if distributed.is_first() else nullcontext()


def stored_recipe(folder: Path) -> dict[str, Any]:
    """That of the run in a folder. Empty if it has no checkpoint."""
    if not (folder / CHECKPOINT).exists():
        return {}
    return load_arrays(folder / CHECKPOINT, "checkpoint")[1]["recipe"]


def check_same_run(folder: Path, stored: dict[str, Any], recipe: dict[str, Any]) -> None:
    changes = [
        f"{name} was {then}, now {recipe.get(name)}"
        for name, then in stored.items()
        if recipe.get(name) != then
    ]
    if changes:
        raise BadInput(
            f"{folder} holds a different run ({'; '.join(changes)}): "
            "repeat its settings to resume it, or use a new folder"
        )


def read_history(path: Path) -> History:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = [
                {name: float(text) for name, text in row.items() if text}
                for row in csv.DictReader(file)
            ]
        if rows and all("step" in row for row in rows):
            return rows
    except (ValueError, TypeError, csv.Error):
        pass
    raise BadInput(
        f"{path}: it is not a run's history: numbers between commas, with a column `step`"
    )


def write_history(path: Path, history: list[dict[str, float]]) -> None:
    table = io.StringIO()
    rows = history[-1:] + history  # the start's row has no training metrics
    writer = csv.DictWriter(table, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writeheader()
    writer.writerows(history)
    write_or_warn(path, table.getvalue().encode())
