"""An experiment's result file: the numbers, and all that is needed to get them again."""

import hashlib
import json
import platform
import time
from dataclasses import dataclass, fields
from pathlib import Path
from types import ModuleType
from typing import Any, Self

import numpy as np
import torch

from valuenet import __version__
from valuenet.nets.devices import choose_device, device_name
from valuenet.records.files import BUNDLED
from valuenet.storage import SHIPPED, load_json, save_json

RESULTS = Path(__file__).parent / "results"
DIGITS = 5


@dataclass(frozen=True)
class RecordedRun:
    command: str
    settings: dict[str, Any]  # the seeds among them
    hardware: str
    versions: dict[str, str]
    inputs: dict[str, str]  # the SHA-256 of the games and of each shipped model that was used
    core_minutes: float
    result: dict[str, np.ndarray]

    @classmethod
    def of_run(cls, command: str, experiment: ModuleType, settings: dict[str, Any]) -> Self:
        started = time.process_time()
        result = experiment.run(**settings)
        return cls(
            command,
            settings,
            hardware=f"{device_name(choose_device())}, {torch.get_num_threads()} thread(s)",
            versions={
                "valuenet": __version__,
                "python": platform.python_version(),
                "torch": torch.__version__,
            },
            inputs=input_digests(experiment),
            core_minutes=round((time.process_time() - started) / 60, 1),
            result={name: np.asarray(array) for name, array in result.items()},
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        stored = load_json(path, "experiment", [field.name for field in fields(cls)])
        result = {name: np.array(array, float) for name, array in stored.pop("result").items()}
        return cls(**stored, result=result)

    def save(self, path: Path) -> None:
        result = {name: _plain(array) for name, array in self.result.items()}
        save_json(path, "experiment", vars(self) | {"result": result})


def input_digests(experiment: ModuleType) -> dict[str, str]:
    models = [SHIPPED / f"{name}.safetensors" for name in getattr(experiment, "MODELS", ())]
    games = BUNDLED[getattr(experiment, "GAMES", "selfplay")]
    return {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in (games, *models)}


def _plain(array: np.ndarray) -> Any:
    """Nested lists of rounded numbers. JSON has no NaN, so that becomes null."""
    return json.loads(json.dumps(array.astype(float).round(DIGITS).tolist()).replace("NaN", "null"))
