"""A learner for small networks on a fast GPU, which would otherwise wait for Python.

A step launches hundreds of short kernels. A CUDA graph records them once, and replays them all in
one call, on whatever has been copied into the recorded batch.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from valuenet.data.batches import Batch
from valuenet.training.learner import Learner
from valuenet.training.losses import Sums, compare, total_loss
from valuenet.training.settings import Settings

WARM_UP_PASSES = 2  # compiling, and cuDNN's choice of algorithms, cannot be recorded


class Recording(NamedTuple):
    """Each replay reads and writes these same tensors."""

    graph: torch.cuda.CUDAGraph
    batch: Batch
    sums: Sums
    gradients: list[Tensor | None]


class GraphedLearner(Learner):
    """Its batches must be tensors on the GPU. The optimizer runs as usual, outside the graph.

    compiled_size: on this board, `torch.compile` also fuses the kernels. That takes up to a minute
                   for each size, so it is for the commonest.
    """

    def __init__(
        self, network: nn.Module, settings: Settings, device: torch.device, compiled_size: int
    ) -> None:
        super().__init__(network, settings, device)
        self._plain = self.adapter
        self._adapters: dict[int, Any] = {compiled_size: torch.compile(self.adapter, dynamic=False)}
        self._recordings: dict[tuple[tuple[int, ...], bool], Recording] = {}
        self._stream = torch.cuda.Stream(device)
        self._memory = torch.cuda.graph_pool_handle()  # shared, since one graph runs at a time

    def step(self, batch: Batch, step: float) -> Sums:
        """The metrics last only until the next step."""
        kind = batch.inputs.planes.shape, step >= self.freeze_bn_from
        if kind not in self._recordings:
            self.train_mode(step)
            self._recordings[kind] = self._record(batch)
        graph, recorded, sums, gradients = self._recordings[kind]

        for old, new in zip(_tensors(recorded), _tensors(batch), strict=True):
            old.copy_(new)
        graph.replay()
        for weight, gradient in zip(self.network.parameters(), gradients, strict=True):
            weight.grad = gradient
        self.update(step)
        return sums

    def _record(self, batch: Batch) -> Recording:
        self.adapter = self._adapters.get(batch.inputs.planes.shape[-1], self._plain)
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            for _ in range(WARM_UP_PASSES):
                self._forward_and_backward(batch)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, self._memory, self._stream):
            sums = self._forward_and_backward(batch)
        return Recording(graph, batch, sums, [weight.grad for weight in self.network.parameters()])

    def _forward_and_backward(self, batch: Batch) -> Sums:
        sums = compare(self.forward(batch.inputs), batch)
        self.backward(total_loss(sums, self.settings))
        return {name: (total.detach(), count) for name, (total, count) in sums.items()}


def _tensors(batch: Batch) -> list[Any]:
    return [*batch.inputs, *batch.targets]
