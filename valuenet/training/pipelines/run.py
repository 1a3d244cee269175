"""What the stages of a pipeline share: its folder, device and seed, and its shards of games."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from tqdm.auto import tqdm

from valuenet.nets.model import Model
from valuenet.nets.network import Network
from valuenet.storage import FORMAT_VERSIONS, StorageError, write_atomically
from valuenet.training.dataset import Dataset
from valuenet.training.run_folder import check_same_run
from valuenet.training.settings import Settings
from valuenet.training.trainer import summary, train

RECIPE = "pipeline.json"
Item = TypeVar("Item")


@dataclass(frozen=True)
class Run:
    folder: Path
    device: torch.device
    seed: int = 0
    quiet: bool = False

    def claim(self, pipeline: str, **facts: Any) -> None:
        """Record what the next files in the folder depend on, or check it against the record.

        Each stage claims only as it begins, so the settings of a later one can still be changed.
        """
        path, facts = self.folder / RECIPE, {"pipeline": pipeline, "seed": self.seed, **facts}
        if path.exists():
            stored = _read_recipe(path)
        elif any(self.folder.glob("[!.]*")):
            raise ValueError(f"{self.folder} holds other files: use a new folder")
        else:
            stored = {}
        names = facts if stored.get("pipeline") == pipeline else ["pipeline"]
        check_same_run(self.folder, {name: stored[name] for name in names if name in stored}, facts)
        if facts.keys() - stored.keys():
            header = {"format": "valuenet-pipeline", "format_version": FORMAT_VERSIONS["pipeline"]}
            write_atomically(
                path, json.dumps(header | {"recipe": stored | facts}, indent=1).encode()
            )

    def say(self, text: str) -> None:
        if not self.quiet:
            print(text, flush=True)

    def counting(self, items: Iterable[Item], total: int, unit: str) -> Iterable[Item]:
        return tqdm(items, total=total, unit=unit, leave=False, disable=self.quiet)

    def train(
        self, stage: str, build: Callable[[], Network], data: Dataset, settings: Settings
    ) -> Model:
        """Train a new network in a folder of its own."""
        with torch.random.fork_rng([]):
            torch.manual_seed(self.seed)
            network = build()
        options: dict[str, Any] = {"device": self.device, "progress_bar": not self.quiet}
        result = train(network, data, settings, folder=self.folder / stage, **options)
        self.say(f"Validation {summary(result.best)}")
        return result.model

    def shard(self, number: int, play: Callable[[], Dataset] | None = None) -> Dataset:
        """A part of the run's games. It is played and saved unless it is on disk already."""
        path = self.folder / "games" / f"{number:05}.safetensors"
        if play and not path.exists():
            play().save(path)
        return Dataset.load(path)


def usual_komi(records: Dataset) -> float:
    komi, games = np.unique(records.komi, return_counts=True)
    return float(komi[games.argmax()])


def _read_recipe(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_bytes())
        version, recipe = stored["format_version"], dict(stored["recipe"])
    except (ValueError, KeyError, TypeError):
        raise StorageError(f"{path}: it is damaged, or not a valuenet pipeline") from None
    if version != FORMAT_VERSIONS["pipeline"]:
        raise StorageError(f"{path}: pipeline format {version} needs a newer valuenet")
    return recipe
