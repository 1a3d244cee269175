"""A network as an ONNX file, which runs without torch or this library."""

from pathlib import Path

import torch
from torch import Tensor, nn

from valuenet.errors import BadInput
from valuenet.go.planes import PLANES
from valuenet.nets.adapter import Adapter, reads_katago_planes, reads_komi
from valuenet.nets.any_module import copy_of
from valuenet.storage import write_atomically


class _Answers(nn.Module):
    """Values and ownership from -1 to 1, move logits with the pass last, and the lead in points."""

    def __init__(self, network: nn.Module, gives_lead: bool) -> None:
        super().__init__()
        self.network, self.gives_lead = Adapter(network), gives_lead

    def forward(
        self, planes: Tensor, komi: Tensor | None = None, passed: Tensor | None = None
    ) -> dict[str, Tensor]:
        outputs = self.network(planes, komi, passed).outputs()
        return {name: head for name, head in outputs.items() if name != "lead" or self.gives_lead}


def export_onnx(network: nn.Module, size: int, gives_lead: bool, path: Path) -> None:
    if reads_katago_planes(network):
        raise BadInput("KataGo's networks read other planes, and are not exported")
    try:
        import onnxscript  # noqa: F401
    except ImportError:
        raise ImportError('exporting needs the onnx extra: pip install ".[onnx]"') from None
    answers = _Answers(copy_of(network).cpu().float(), gives_lead).eval()
    inputs = {"planes": torch.zeros(3, PLANES, size, size)}
    if reads_komi(network):
        inputs |= {"komi": torch.zeros(3), "passed": torch.zeros(3)}
    program = torch.onnx.export(
        answers,
        tuple(inputs.values()),
        input_names=list(inputs),
        output_names=list(answers(*inputs.values())),
        dynamic_shapes=[{0: torch.export.Dim.DYNAMIC}] * len(inputs),
        verbose=False,
    )
    assert program
    write_atomically(path, program.model_proto.SerializeToString())
