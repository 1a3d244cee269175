"""`--network FILE.py:Class`: a reader's own network. A model file never runs code."""

import importlib.util
import inspect
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

from typer import Option

from valuenet.errors import BadInput
from valuenet.storage import expanded

if TYPE_CHECKING:
    import torch

    from valuenet.nets.model import Model

OWN = "FILE.py:Class"
OwnNetwork = Annotated[
    str | None, Option(help="The model's class, if it is your own.", metavar=OWN)
]
OwnPolicy = Annotated[str | None, Option(help="The same, for the policy.", metavar=OWN)]


def builder(name: str | None) -> "Callable[[], torch.nn.Module] | None":
    """What makes the network that `name` stands for: a class or a function, with no arguments."""
    if name is None:
        return None
    file, _, attribute = name.rpartition(":")
    if not (file.endswith(".py") and attribute.isidentifier()):
        raise BadInput(f"a network of your own is written {OWN}, not {name!r}")
    path = expanded(file).resolve()
    if not path.is_file():
        raise BadInput(f"{file}: no such file")

    from torch import nn

    spec = importlib.util.spec_from_file_location(f"own_network_{len(sys.modules)}", path)
    assert spec and spec.loader
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.parent))  # for the files beside it
    spec.loader.exec_module(module)
    make = getattr(module, attribute, None)
    if not callable(make):
        raise BadInput(f"{file} has no class or function {attribute}")

    def build() -> nn.Module:
        try:
            inspect.signature(make).bind()
        except TypeError as error:
            raise BadInput(f"{attribute} is called with no arguments, but: {error}") from None
        network = make()
        if not isinstance(network, nn.Module):
            raise BadInput(f"{attribute}() gave a {type(network).__name__}, not an nn.Module")
        return network

    return build


def model_with(name: str, own: str | None, device: "str | torch.device") -> "Model":
    """A model, in the reader's `own` network if one is named."""
    from valuenet.nets.loading import load_model

    build = builder(own)
    return load_model(name, device, network=build() if build else None)
