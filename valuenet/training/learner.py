"""One training step, from a batch to new weights. Read `Learner.step` first."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from valuenet.data.batches import Batch
from valuenet.errors import BadInput
from valuenet.nets.adapter import reads_katago_planes
from valuenet.nets.any_module import bare
from valuenet.nets.convolution import fast_convolutions
from valuenet.nets.devices import precision
from valuenet.nets.inputs import network_inputs
from valuenet.nets.network import Heads
from valuenet.nets.probing import fastest_adapter
from valuenet.nets.threads import num_workers_for
from valuenet.nets.traits import is_stock
from valuenet.nets.weights import as_tensors, weights_of
from valuenet.training import distributed, optimizers
from valuenet.training.losses import OwnLoss, Sums, compare, stacked, total_loss
from valuenet.training.optimizers import under_prefix, with_prefix
from valuenet.training.settings import Settings

MAX_GRADIENT_NORM = 10.0  # far above the usual: it only softens a freak batch


class Learner:
    """A network and its optimizer. Under `torchrun`, each rank gets its own shard of a batch.

    alone:           only this rank learns.
    loss, optimizer: a reader's own, as `train` takes them.
    """

    def __init__(
        self,
        network: nn.Module,
        settings: Settings,
        device: torch.device,
        alone: bool = False,
        *,
        loss: OwnLoss | None = None,
        optimizer: optimizers.OwnOptimizer | None = None,
    ) -> None:
        self.network, self.settings, self.own_loss = bare(network), settings, loss
        if reads_katago_planes(self.network):
            raise BadInput("a KataGo network can teach, but cannot be trained here")
        if not any(weight.requires_grad for weight in self.network.parameters()):
            raise BadInput(f"{type(self.network).__name__} has no weights to train")
        self.adapter: nn.Module = fastest_adapter(self.network.to(device))
        self.is_shared = distributed.count() > 1 and not alone
        if self.is_shared:  # the wrapper averages the ranks' gradients
            may_leave_unused = loss is not None or not is_stock(self.network)
            self.adapter = DistributedDataParallel(
                self.adapter, find_unused_parameters=may_leave_unused
            )
        self.optimizer = optimizers.make_optimizer(self.network, settings, optimizer)
        self.peak_rates = [float(group["lr"]) for group in self.optimizer.param_groups]
        # Small gradients vanish in fp16, so there the loss is scaled up and they are scaled back.
        self.scaler = torch.GradScaler(device.type, enabled=precision(device) == torch.float16)
        self.num_workers = num_workers_for(device)
        self.min_warm_up = 0  # steps
        self.freeze_bn_from = math.inf  # from this step on, batch norms keep their statistics

    def step(self, batch: Batch, step: float) -> Sums:
        """Learn from one batch, at that step's learning rate, and return its metrics."""
        self.train_mode(step)
        heads = self.forward(batch.inputs)  # value (n,), policy (n, moves), ownership, lead
        sums = compare(heads, batch, self.own_loss)  # each head against its label
        if self.is_shared:
            return self._shared_step(sums, step)
        loss = total_loss(sums, self.settings)  # (): the weighted sum of the heads' losses
        self.optimizer_step(loss, step)
        return sums

    def step_on(self, loss: Callable[[Any], Tensor], batch: Any, step: float) -> None:
        """The same for a loss that runs the network itself, on a batch of any kind."""
        self.train_mode(step)
        with fast_convolutions(self.network):
            value = loss(batch)
        self.optimizer_step(value, step)

    def train_mode(self, step: float) -> None:
        self.network.train()
        if step >= self.freeze_bn_from:
            for layer in self.network.modules():
                if isinstance(layer, nn.BatchNorm1d | nn.BatchNorm2d):
                    layer.eval()

    def forward(self, inputs: Iterable[Any]) -> Heads:
        planes, komi, passed = network_inputs(self.network, inputs)  # (n, 49, size, size), (n,)
        with fast_convolutions(self.network):
            return self.adapter(planes, komi, passed)

    def optimizer_step(self, loss: Tensor, step: float) -> None:
        self.backward(loss)
        self.update(step)

    def backward(self, loss: Tensor) -> None:
        self.optimizer.zero_grad()
        self.scaler.scale(loss).backward()

    def update(self, step: float) -> None:
        """Move the weights along their gradients, at that step's learning rate."""
        for group, peak in zip(self.optimizer.param_groups, self.peak_rates, strict=True):
            group["lr"] = self.settings.learning_rate_at(step, peak, self.min_warm_up)
        self.scaler.unscale_(self.optimizer)
        nn.utils.clip_grad_norm_(self.network.parameters(), MAX_GRADIENT_NORM)
        self.scaler.step(self.optimizer)
        self.scaler.update()

    def _shared_step(self, sums: Sums, step: float) -> Sums:
        """Ranks have different numbers of labels, so each divides by those of the whole batch."""
        whole = stacked(sums)
        torch.distributed.all_reduce(whole)
        everyones = {name: (row[0], row[1]) for name, row in zip(sums, whole, strict=True)}
        own = {name: (sums[name][0], count) for name, (_, count) in everyones.items()}
        self.optimizer_step(distributed.count() * total_loss(own, self.settings), step)
        return everyones

    def sync_buffers(self) -> None:
        """Give every rank the first one's batch-norm statistics. The weights agree already."""
        if self.is_shared:
            for buffer in self.network.buffers():
                torch.distributed.broadcast(buffer, 0)

    def state(self) -> dict[str, np.ndarray]:
        """What a checkpoint keeps."""
        scaler = {name: np.array(number) for name, number in self.scaler.state_dict().items()}
        return (
            with_prefix("network/", weights_of(self.network))
            | optimizers.state_of(self.optimizer, self.network)
            | with_prefix("scaler/", scaler)
        )

    def restore(self, arrays: dict[str, np.ndarray]) -> None:
        self.network.load_state_dict(as_tensors(under_prefix("network/", arrays)))
        optimizers.restore(self.optimizer, self.network, arrays)
        scaler = under_prefix("scaler/", arrays)
        if scaler:
            self.scaler.load_state_dict({name: number.item() for name, number in scaler.items()})
