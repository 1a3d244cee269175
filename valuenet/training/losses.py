"""How wrong a network is: the loss that it trains on, and the metrics that are reported."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from valuenet.data.batches import Batch, make_batch, replayed
from valuenet.data.dataset import Dataset
from valuenet.errors import BadInput
from valuenet.nets.any_module import check_module, evaluating
from valuenet.nets.devices import device_of, to_device
from valuenet.nets.inputs import inputs_for, reads_katago_planes, run
from valuenet.nets.model import BATCH_SIZE, Model
from valuenet.nets.network import MASKED_LOGIT, Heads
from valuenet.nets.threads import num_workers_for, prefetch
from valuenet.training.settings import Settings

# A metric's name -> its sum over the examples that have a label for it, and their number.
Sums = dict[str, tuple[Tensor, Tensor]]


def batch_sums(
    network: nn.Module, batch: Batch, through: Callable[..., Heads] | None = None
) -> Sums:
    """Run the network on a batch and compare each head with its target."""
    heads = run(network, batch.inputs, through)
    targets = (to_device(target, device_of(network)) for target in batch.targets)
    result, move, areas, value_target, policy_target, lead_target = targets
    sums: Sums = {}

    def add(name: str, each: Tensor, labelled: Tensor) -> None:
        sums[name] = (each * labelled).sum(), labelled.sum()

    if heads.value is not None:
        known, result = ~result.isnan(), result.nan_to_num()
        add("mse", (heads.value.tanh() - result) ** 2, known)
        add("constant_mse", result**2, known)  # of always answering 0
        add("sign_accuracy", heads.value.sign() == result, result != 0)  # a draw has no sign
        taught, value_target = ~value_target.isnan(), value_target.nan_to_num()
        add("taught_mse", (heads.value.tanh() - value_target) ** 2, taught)
        add("cross_entropy", _cross_entropy(heads.value, value_target), taught)
    if heads.policy is not None:
        # A network that cannot pass is taught nothing of passing.
        can_pass = heads.policy[:, -1] != MASKED_LOGIT
        learnable = (move != heads.policy.shape[1] - 1) | can_pass
        policy_target = torch.cat(
            [policy_target[:, :-1], policy_target[:, -1:] * can_pass[:, None]], 1
        )
        add(
            "policy_loss", F.cross_entropy(heads.policy, policy_target, reduction="none"), learnable
        )
        add("move_accuracy", heads.policy.argmax(1) == move, learnable)
    if heads.ownership is not None:
        each_point = _cross_entropy(heads.ownership, areas.nan_to_num())
        add("ownership_loss", each_point.mean((1, 2)), ~areas[:, 0, 0].isnan())
    if heads.lead is not None:
        taught, error = ~lead_target.isnan(), heads.lead - lead_target.nan_to_num()
        add("lead_mse", error**2, taught)
        # Leads grow with the board. Beyond a few points, an error counts in proportion.
        scaled = error / batch.inputs.planes.shape[-1]
        add("lead_loss", F.smooth_l1_loss(scaled, 0 * scaled, reduction="none", beta=0.25), taught)
    return sums


def total_loss(sums: Sums, settings: Settings) -> Tensor:
    """The weighted sum of the heads' mean losses. A head with no label in the batch adds 0."""
    weights = {
        "taught_mse" if settings.value_loss == "mse" else "cross_entropy": settings.value_weight,
        "policy_loss": 1.0,
        "ownership_loss": settings.ownership_weight,
        "lead_loss": settings.lead_weight,
    }
    terms = [
        weights[name] * total / count.clamp(min=1)
        for name, (total, count) in sums.items()
        if name in weights
    ]
    return torch.stack(terms).sum()


def stacked(sums: Sums) -> Tensor:
    """(metrics, 2): each total and its count, cut off from the gradients."""
    totals, counts = zip(*sums.values(), strict=True)
    return torch.stack([torch.stack(totals).detach(), torch.stack(counts)], dim=1)


class MetricSums:
    """Sums over many batches. They stay on the device until `compute` is called."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._sums = torch.tensor(0.0)

    def add(self, sums: Sums) -> None:
        more = stacked(sums)
        self._names = list(sums)
        self._sums = self._sums + (more if more.is_mps else more.double())  # MPS has no float64

    def compute(self, settings: Settings) -> dict[str, float]:
        if not self._names:
            return {}
        sums = {name: (t, c) for name, (t, c) in zip(self._names, self._sums.cpu(), strict=True)}
        means = {name: float(total / count) for name, (total, count) in sums.items() if count}
        return {"loss": float(total_loss(sums, settings)), **means}


@torch.no_grad()
def measure(
    network: nn.Module | Model, data: Dataset | Sequence[Dataset], settings: Settings | None = None
) -> dict[str, float]:
    """A network's mean errors and accuracies on every example of `data`, by name."""
    network = network.network if isinstance(network, Model) else network
    makers = [
        partial(_upright_batch, network, each, each.examples[start : start + BATCH_SIZE])
        for each in ([data] if isinstance(data, Dataset) else data)
        for start in range(0, len(each), BATCH_SIZE)
    ]
    if not makers:
        raise BadInput("there are no positions to measure on")
    check_module(network)
    # KataGo's planes are made by the same workers, so a worker cannot wait for them.
    tally, num_workers = (
        MetricSums(),
        0 if reads_katago_planes(network) else num_workers_for(device_of(network)),
    )
    with evaluating(network):
        for batch in prefetch(makers, num_workers):
            tally.add(batch_sums(network, batch))
    return tally.compute(settings or Settings())


def _upright_batch(network: nn.Module, data: Dataset, examples: np.ndarray) -> Batch:
    batch = make_batch(data, examples)
    if not reads_katago_planes(network):
        return batch
    boards, legal = replayed(data, examples)
    return batch._replace(inputs=inputs_for(network, batch.inputs, lambda: boards, legal))


def _cross_entropy(before_tanh: Tensor, outcome: Tensor) -> Tensor:
    """Since tanh(x) = 2 sigmoid(2x) - 1, a tanh head is a win probability with logit 2x."""
    return F.binary_cross_entropy_with_logits(2 * before_tanh, (outcome + 1) / 2, reduction="none")
