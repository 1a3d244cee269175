"""How wrong a network is on one batch: each head against its label, and the loss that it learns."""

from collections.abc import Callable, Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from valuenet.data.batches import Batch
from valuenet.errors import BadInput
from valuenet.nets.devices import to_device
from valuenet.nets.inputs import run, unpack
from valuenet.nets.network import MASKED_LOGIT, Heads
from valuenet.training.settings import Settings

# A metric's name -> its sum over the examples that have a label for it, and their number.
Sums = dict[str, tuple[Tensor, Tensor]]
# (outputs, batch) -> the batch's mean loss, or that under "loss" beside other metrics.
OwnLoss = Callable[[dict[str, Tensor], dict[str, Tensor]], Tensor | Mapping[str, Tensor]]


def batch_sums(network: nn.Module, batch: Batch, own_loss: OwnLoss | None = None) -> Sums:
    return compare(run(network, batch.inputs), batch, own_loss)


def compare(heads: Heads, batch: Batch, own_loss: OwnLoss | None = None) -> Sums:
    """The metrics of each head. An unknown label is NaN, and is left out."""
    device = heads.tensors()[0].device
    targets = [to_device(target, device) for target in batch.targets]
    result, move, areas, value_target, policy_target, lead_target = targets
    sums: Sums = {}

    def add(name: str, each: Tensor, labelled: Tensor) -> None:
        sums[name] = (each * labelled).sum(), labelled.sum()

    if heads.value is not None:
        has_result, result = ~result.isnan(), result.nan_to_num()
        add("mse", (heads.value.tanh() - result) ** 2, has_result)
        add("constant_mse", result**2, has_result)  # of always answering 0
        add("sign_accuracy", heads.value.sign() == result, result != 0)  # a draw has no sign
        has_target, value_target = ~value_target.isnan(), value_target.nan_to_num()
        add("taught_mse", (heads.value.tanh() - value_target) ** 2, has_target)
        add("cross_entropy", _cross_entropy(heads.value, value_target), has_target)
    if heads.policy is not None:
        # A network that cannot pass is taught nothing of passing.
        can_pass = heads.policy[:, -1] != MASKED_LOGIT
        learnable = (move != heads.policy.shape[1] - 1) | can_pass
        pass_target = policy_target[:, -1:] * can_pass[:, None]
        policy_target = torch.cat([policy_target[:, :-1], pass_target], dim=1)
        each = F.cross_entropy(heads.policy, policy_target, reduction="none")
        add("policy_loss", each, learnable)
        add("move_accuracy", heads.policy.argmax(1) == move, learnable)
    if heads.ownership is not None:
        each_point = _cross_entropy(heads.ownership, areas.nan_to_num())
        add("ownership_loss", each_point.mean((1, 2)), ~areas[:, 0, 0].isnan())
    if heads.lead is not None:
        has_lead, error = ~lead_target.isnan(), heads.lead - lead_target.nan_to_num()
        add("lead_mse", error**2, has_lead)
        # Leads grow with the board. Beyond a few points, an error counts in proportion.
        scaled = error / batch.inputs.planes.shape[-1]
        each = F.smooth_l1_loss(scaled, 0 * scaled, reduction="none", beta=0.25)
        add("lead_loss", each, has_lead)
    if own_loss is not None:
        sums |= _own_sums(own_loss, heads, batch, device)
    return sums


def total_loss(sums: Sums, settings: Settings) -> Tensor:
    """The weighted sum of the heads' mean losses. A head with no label in the batch adds 0."""
    weights = {
        "taught_mse" if settings.value_loss == "mse" else "cross_entropy": settings.value_weight,
        "policy_loss": 1.0,
        "ownership_loss": settings.ownership_weight,
        "lead_loss": settings.lead_weight,
    }
    if "loss" in sums:  # the reader's own takes their place
        weights = {"loss": 1.0}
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


def _cross_entropy(before_tanh: Tensor, outcome: Tensor) -> Tensor:
    """Since tanh(x) = 2 sigmoid(2x) - 1, a tanh head is a win probability with logit 2x."""
    return F.binary_cross_entropy_with_logits(2 * before_tanh, (outcome + 1) / 2, reduction="none")


def _own_sums(own_loss: OwnLoss, heads: Heads, batch: Batch, device: torch.device) -> Sums:
    inputs, targets = batch
    arrays = inputs._asdict() | {
        "result": targets.value,
        "value": targets.value_target,
        "move": targets.move.astype("int64"),
        "policy": targets.policy_target,
        "ownership": targets.ownership,
        "lead": targets.lead_target,
    }
    tensors = {name: to_device(array, device) for name, array in arrays.items()}
    tensors["planes"] = unpack(tensors["planes"]).contiguous()

    returned = own_loss(heads.outputs(), tensors)
    means = returned if isinstance(returned, Mapping) else {"loss": returned}
    if "loss" not in means or not all(_is_scalar(mean) for mean in means.values()):
        raise BadInput(
            "a loss must return the mean over its batch, as a tensor of shape (), "
            'or a dict of those that includes "loss"'
        )
    count = torch.full((), len(inputs.planes), device=device)
    return {name: (mean.float() * count, count) for name, mean in means.items()}


def _is_scalar(value: object) -> bool:
    return isinstance(value, Tensor) and value.ndim == 0
