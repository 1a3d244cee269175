"""A copy of a network whose convolutions work in 8-bit integers, run by onnxruntime on a CPU.

It is exported from the torch module, calibrated on real positions, and used only if it agrees with
the module on others. That takes seconds, so the result is kept in the user's cache.
"""

import hashlib
import importlib.metadata
import logging
import os
import sys
import tempfile
from functools import cache, lru_cache, partial
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from valuenet import __version__
from valuenet.data.inputs import encode
from valuenet.nets.adapter import Adapter, reads_katago_planes
from valuenet.nets.agreement import agrees
from valuenet.nets.any_module import is_altered
from valuenet.nets.disk_cache import kept
from valuenet.nets.exporting import INPUTS, onnx_graph
from valuenet.nets.inference import infer_positions
from valuenet.nets.inference_copy import convolution_weights
from valuenet.nets.inputs import network_inputs
from valuenet.nets.network import Heads, Network
from valuenet.nets.probing import behaviour_digest
from valuenet.nets.sample_positions import sample_positions

CALIBRATION_GAMES, CHECKED_GAMES, PER_GAME = range(8), range(8, 16), 6
EXPORT_COST = 150e9  # the multiplications that torch could do in the time of one export
MIN_FILTERS = 16  # a narrower convolution is an output, whose rounding nothing would average away
REFUSED = b""  # in the cache, for a network that must stay in torch
NOTICE = "valuenet is making a faster copy of this network. Later runs start sooner."

log = logging.getLogger(__name__)


class QuantisedNetwork(Network):
    """An ONNX graph as a module, so that `infer` calls it like any other."""

    forward_is_raw = True

    def __init__(self, graph: bytes) -> None:
        super().__init__()
        self.graph = graph
        self.config = {}

    def heads(self, planes: Tensor, komi: Tensor, passed: Tensor) -> Heads:
        session = _session(self.graph, torch.get_num_threads())
        given = dict(zip(INPUTS, (planes, komi, passed), strict=True))
        feed = {each.name: given[each.name].numpy() for each in session.get_inputs()}
        outputs = zip(session.get_outputs(), session.run(None, feed), strict=True)
        heads: dict[str, Any] = {each.name: torch.from_numpy(array) for each, array in outputs}
        return Heads(**heads)


def repays_export(network: nn.Module, size: int, positions: int) -> bool:
    """Is a job of this many positions long enough? The answer never depends on the cache."""
    trials = PER_GAME * (len(CALIBRATION_GAMES) + len(CHECKED_GAMES))
    return (positions - trials) * convolution_weights(network) * size**2 > EXPORT_COST


def quantised_copy(network: nn.Module, size: int) -> Adapter | None:
    """For one board size, of a network in `eval` mode. None if it must stay in torch."""
    if not _is_suitable(network):
        return None
    try:
        key = f"{_tools()} {size} {behaviour_digest(network, size)}"
    except (RuntimeError, TypeError):  # it fails on random planes, or has sparse tensors
        return None
    try:
        graph = kept(key, partial(_checked_graph, network, size))
    except OSError as error:  # the quantiser needs temporary files
        log.warning("The network stays in torch, since no 8-bit copy could be made: %s", error)
        return None
    return None if graph == REFUSED else Adapter(QuantisedNetwork(graph))


def _is_suitable(network: nn.Module) -> bool:
    """Only convolutions gain, and hooks would never be called."""
    weights = list(network.parameters())
    return (
        all(each.is_cpu and each.dtype == torch.float32 for each in weights)
        and 2 * convolution_weights(network) > sum(each.numel() for each in weights)
        and not any(map(is_altered, network.modules()))
        and not reads_katago_planes(network)
    )


@cache
def _tools() -> str:
    """Names all the code that makes a copy and runs it."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    exporters = [importlib.metadata.version(name) for name in ("onnx", "onnxscript")]
    versions = [__version__, torch.__version__, _onnxruntime().__version__, *exporters]
    return f"{versions} {hashlib.sha256(sources).hexdigest()}"


def _checked_graph(network: nn.Module, size: int) -> bytes:
    if sys.stderr and not os.environ.get("VALUENET_QUIET"):
        tqdm.write(NOTICE, file=sys.stderr)  # above any progress bar
    positions = sample_positions(size, CHECKED_GAMES, PER_GAME)
    expected = infer_positions(network, positions)
    try:
        graph = _quantised(onnx_graph(network, size, raw=True), size)
        is_faithful = agrees(QuantisedNetwork(graph), positions, expected)
    except (OSError, MemoryError):  # another try may succeed
        raise
    except Exception as error:  # the exporter and the runtime have many kinds, with no common base
        log.info("%s stays in torch: %s", type(network).__name__, error)
        return REFUSED
    return graph if is_faithful else REFUSED


def _quantised(graph: Any, size: int) -> bytes:
    """Every scale is fixed here, so a position's answer does not depend on its batch."""
    from onnxruntime import quantization

    inputs = encode(sample_positions(size, CALIBRATION_GAMES, PER_GAME))
    arrays = dict(zip(INPUTS, network_inputs(nn.Identity(), inputs), strict=True))
    feeds = (
        {each.name: arrays[each.name][rows].contiguous().numpy() for each in graph.graph.input}
        for rows in np.arange(len(inputs.komi)).reshape(-1, PER_GAME)
    )
    shapes = {weight.name: weight.dims for weight in graph.graph.initializer}
    narrow = [
        node.name
        for node in graph.graph.node
        if node.op_type == "Conv" and shapes.get(node.input[1], [0])[0] < MIN_FILTERS
    ]
    quantization.quant_utils.add_pre_process_metadata(graph)  # the exporter has optimised it
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "int8.onnx"
        quantization.quantize_static(
            graph,
            path,
            SimpleNamespace(get_next=partial(next, feeds, None)),
            op_types_to_quantize=["Conv", "Relu"],
            nodes_to_exclude=narrow,
            per_channel=True,
            # Signed weights are slower on Arm, and their sums saturate on x86 without VNNI.
            activation_type=quantization.QuantType.QUInt8,
            weight_type=quantization.QuantType.QUInt8,
        )
        return path.read_bytes()


@lru_cache(maxsize=8)
def _session(graph: bytes, threads: int) -> Any:
    runtime = _onnxruntime()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.force_spinning_stop", "1")  # idle between calls
    return runtime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


@cache
def _onnxruntime() -> ModuleType:
    """Its official builds send telemetry, unless they are told not to before they start."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    onnxruntime.set_default_logger_severity(3)  # errors only: it warns of each weight it tidies up
    return onnxruntime
