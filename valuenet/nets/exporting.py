"""A network as an ONNX graph, which runs without torch or this library."""

import io
import logging
import warnings
from collections.abc import Container, Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor, nn

from valuenet.errors import BadInput
from valuenet.go.planes import PLANES
from valuenet.nets.adapter import Adapter, reads_katago_planes, reads_komi
from valuenet.nets.any_module import copy_of
from valuenet.nets.devices import seeded
from valuenet.nets.inputs import network_inputs
from valuenet.nets.onnx_metadata import metadata
from valuenet.storage import write_atomically

if TYPE_CHECKING:
    from valuenet.nets.model import Model

INPUTS = ("planes", "komi", "passed")


class _Outputs(nn.Module):
    """A network's heads by name, on the CPU.

    raw: the usual four heads, before tanh. Otherwise values and ownership are from -1 to 1.
    """

    def __init__(self, network: nn.Module, raw: bool, left_out: Container[str]) -> None:
        super().__init__()
        self.network = Adapter(copy_of(network).cpu().float())
        self.raw = raw
        self.left_out = left_out
        self.eval()

    def forward(
        self, planes: Tensor, komi: Tensor | None = None, passed: Tensor | None = None
    ) -> dict[str, Tensor]:
        heads = self.network(planes, komi, passed)
        outputs = heads._replace(extra=None)._asdict() if self.raw else heads.outputs()
        return {
            name: head
            for name, head in outputs.items()
            if head is not None and name not in self.left_out
        }


def export_onnx(model: "Model", size: int, path: Path) -> None:
    """With the metadata that lets the file be used alone."""
    if reads_katago_planes(model.network):
        raise BadInput("KataGo's networks read other planes, and are not exported")
    left_out = () if model.gives_lead else ("lead",)
    graph = onnx_graph(model.network, size, left_out=left_out)
    outputs = _Outputs(model.network, False, left_out)
    entries = metadata(
        model,
        size,
        [each.name for each in graph.graph.input],
        lambda inputs: outputs(*network_inputs(outputs, inputs)),
    )
    for key, value in entries.items():
        graph.metadata_props.add(key=key, value=value)
    write_atomically(path, graph.SerializeToString())


def onnx_graph(
    network: nn.Module, size: int, *, raw: bool = False, left_out: Container[str] = ()
) -> Any:
    """An `onnx.ModelProto`, for one board size and any number of positions."""
    outputs = _Outputs(network, raw, left_out)
    examples = [torch.zeros(3, PLANES, size, size)]
    if reads_komi(network):
        examples += [torch.zeros(3), torch.zeros(3)]
    with _quietly(), seeded(0, torch.device("cpu")):
        program = torch.onnx.export(
            outputs,
            tuple(examples),
            input_names=INPUTS[: len(examples)],
            output_names=list(outputs(*examples)),
            dynamic_shapes=[{0: torch.export.Dim.DYNAMIC}] * len(examples),
            verbose=False,
        )
    assert program
    graph = program.model_proto
    for node in graph.graph.node:
        del node.metadata_props[:]  # stack traces, which name the author's folders
    return graph


@contextmanager
def _quietly() -> Iterator[None]:
    """The exporter warns of torch's own internals, and prints half a graph when it fails."""
    level = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stderr(io.StringIO()):
            yield
    finally:
        logging.disable(level)
