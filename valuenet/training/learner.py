"""A network with its optimizer: one gradient step, and the state that a checkpoint keeps."""

import numpy as np
import torch

from valuenet.nets.devices import precision
from valuenet.nets.inputs import place
from valuenet.nets.model import as_tensors, weights_of
from valuenet.nets.network import Network
from valuenet.training.batches import Batch
from valuenet.training.losses import Sums, batch_sums, total_loss
from valuenet.training.settings import DEFAULT_WEIGHT_DECAYS, Settings

MAX_GRADIENT_NORM = 10.0  # far above the usual: it only softens a freak batch


class Learner:
    def __init__(self, network: Network, settings: Settings, device: torch.device) -> None:
        self.network = place(network, device)
        self.settings = settings
        self.optimizer = _make_optimizer(network, settings)
        # Small gradients vanish in fp16, so there the loss is scaled up and they are scaled back.
        self.scaler = torch.GradScaler(device.type, enabled=precision(device) == torch.float16)

    def step(self, batch: Batch, step: int) -> Sums:
        """Learn from one batch, at the learning rate of that step."""
        self.network.train()
        sums = batch_sums(self.network, batch)
        self.descend(total_loss(sums, self.settings), step)
        return sums

    def descend(self, loss: torch.Tensor, step: int) -> None:
        for group in self.optimizer.param_groups:
            group["lr"] = self.settings.learning_rate_at(step)
        self.optimizer.zero_grad()
        self.scaler.scale(loss).backward()
        self.scaler.unscale_(self.optimizer)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), MAX_GRADIENT_NORM)
        self.scaler.step(self.optimizer)
        self.scaler.update()

    def state(self) -> dict[str, np.ndarray]:
        arrays = with_prefix("network/", weights_of(self.network))
        for name, parameter in self.network.named_parameters():
            for part, tensor in self.optimizer.state.get(parameter, {}).items():
                arrays[f"optimizer/{name}/{part}"] = tensor.cpu().numpy()
        return arrays

    def restore(self, arrays: dict[str, np.ndarray]) -> None:
        self.network.load_state_dict(as_tensors(under_prefix("network/", arrays)))
        for name, parameter in self.network.named_parameters():
            self.optimizer.state[parameter] = {
                part: tensor if part == "step" else torch.empty_like(parameter).copy_(tensor)
                for part, tensor in as_tensors(under_prefix(f"optimizer/{name}/", arrays)).items()
            }


def with_prefix(prefix: str, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {prefix + name: array for name, array in arrays.items()}


def under_prefix(prefix: str, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}


def _make_optimizer(network: Network, settings: Settings) -> torch.optim.Optimizer:
    decay = settings.weight_decay
    if decay is None:
        decay = DEFAULT_WEIGHT_DECAYS[settings.optimizer]
    # Biases and batch-norm scales are few, and are left to find their own size.
    groups = [
        {"params": [p for p in network.parameters() if p.ndim > 1], "weight_decay": decay},
        {"params": [p for p in network.parameters() if p.ndim == 1], "weight_decay": 0.0},
    ]
    if settings.optimizer == "sgd":
        return torch.optim.SGD(groups, momentum=settings.momentum)
    return torch.optim.AdamW(groups, betas=(0.9, 0.99))
