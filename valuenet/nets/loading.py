"""Loading a model by its name, its file or its run folder."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import nn

from valuenet.errors import BadInput
from valuenet.go.board import MAX_SIZE, MIN_SIZE
from valuenet.go.patterns import SHIPPED_ROLLOUT_POLICY
from valuenet.go.planes import FEATURE_VERSION
from valuenet.nets.any_module import bare
from valuenet.nets.devices import choose_device
from valuenet.nets.katago.download import DOWNLOADS, downloaded
from valuenet.nets.katago.reading import KATAGO_ENDING, read_katago
from valuenet.nets.model import OWN, Model
from valuenet.nets.residual_value import ResidualValueNetwork, unrolled
from valuenet.nets.traits import ARCHITECTURES
from valuenet.nets.weights import as_tensors, mark_trained, weights_of
from valuenet.storage import SHIPPED, StorageError, expanded, load_arrays

RUN_MODEL = "model.safetensors"  # in a run folder
KATAGO_KOMI = (-150, 150)  # what KataGo itself accepts
SHIPPED_ROLLED_UP = "value19"  # its file has the residual form, which is an eighth of the size


def shipped_models() -> list[str]:
    return sorted({path.stem for path in SHIPPED.glob("*.safetensors")} - {SHIPPED_ROLLOUT_POLICY})


def model_names() -> list[str]:
    return [*shipped_models(), *DOWNLOADS]


def load_model(
    name: str | Path, device: str | torch.device = "auto", *, network: nn.Module | None = None
) -> Model:
    """Load a model by name, a model file, a KataGo network, or the model in a run folder.

    network: a module to put the weights into. The file of your own network needs one.
    """
    if network is not None:
        network = bare(network)
    chosen_device, path = choose_device(device), expanded(name)
    if name in model_names():
        path = downloaded(str(name)) if name in DOWNLOADS else SHIPPED / f"{name}.safetensors"
    if not path.exists():
        raise StorageError(
            f"{name}: no such model file; the shipped models are: {', '.join(shipped_models())}"
        )
    if KATAGO_ENDING.search(path.name) and path.is_file():
        if network is not None:
            raise BadInput(f"{name} is KataGo's network, and fits no other module")
        sizes = tuple(range(MIN_SIZE, MAX_SIZE))
        model = Model(read_katago(path), MAX_SIZE, KATAGO_KOMI, str(name), None, sizes, 7.0)
    elif name == SHIPPED_ROLLED_UP:
        model = _unrolled_model(_read_model(path, str(name), None), network)
    else:
        model = _read_model(path / RUN_MODEL if path.is_dir() else path, str(name), network)
    model.network.to(chosen_device).eval()
    return model


def as_model(model: Model | str | Path, device: str | torch.device = "auto") -> Model:
    return model if isinstance(model, Model) else load_model(model, device)


def _read_model(path: Path, name: str, network: nn.Module | None) -> Model:
    weights, details = load_arrays(path, "model")
    if details.get("feature_version") != FEATURE_VERSION:
        raise StorageError(f"{name}: its input planes need a newer valuenet")
    try:
        if network is not None:
            _fill(network, weights, name)
        elif details["architecture"] == OWN:
            own = str(details["config"]["name"])[:60]
            raise StorageError(
                f"{name} holds the weights of your own {own}, but no code: add --network "
                f"FILE.py:{own}, or in Python load_model({name!r}, network={own}())"
            )
        else:
            with torch.device("meta"):  # builds the shapes alone; the file supplies the numbers
                network = ARCHITECTURES[details["architecture"]](**details["config"])
            network.load_state_dict(as_tensors(weights), assign=True)
            network.float()
        size, (lowest, highest) = details["board_size"], details["komi_range"]
        sizes = tuple(details.get("other_sizes", ()))
    except StorageError:
        raise
    except (KeyError, TypeError, ValueError, RuntimeError):
        raise StorageError(f"{name}: its weights and metadata do not describe a network") from None
    mark_trained(network)
    handicap, komi = details.get("most_handicap"), details.get("fair_komi")
    return Model(network, size, (lowest, highest), name, handicap, sizes, komi)


def _unrolled_model(model: Model, network: nn.Module | None) -> Model:
    assert isinstance(model.network, ResidualValueNetwork)
    plain = unrolled(model.network)
    if network is not None:
        _fill(network, weights_of(plain), model.name)
    model = replace(model, network=plain if network is None else network)
    mark_trained(model.network)
    return model


def _fill(network: nn.Module, weights: dict[str, np.ndarray], name: str) -> None:
    """Checked first, so that a module that does not fit keeps the weights that it had."""
    own = network.state_dict()
    for wrapper in ("_orig_mod.", "module."):  # a file may have been saved from inside one
        if {wrapper + key for key in own} == weights.keys():
            weights = {key: weights[wrapper + key] for key in own}
    for key in dict.fromkeys([*weights, *own]):
        if key in weights and key in own and nn.parameter.is_lazy(own[key]):
            continue
        stored, wanted = (
            tuple(part[key].shape) if key in part else "missing" for part in (weights, own)
        )
        if stored != wanted:
            raise StorageError(
                f"{name} does not fit {type(network).__name__}: {key} is {stored} in the file, "
                f"and {wanted} in the module"
            )
    network.load_state_dict(as_tensors(weights))
