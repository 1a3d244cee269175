"""A network's weights as arrays, and what is known of them."""

import hashlib

import numpy as np
import torch
from torch import nn


def weights_of(network: nn.Module) -> dict[str, np.ndarray]:
    """A copy of a network's weights, by name."""
    return {name: as_array(tensor) for name, tensor in network.state_dict().items()}


def as_array(tensor: torch.Tensor) -> np.ndarray:
    """A copy. NumPy has no bf16."""
    return (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).cpu().numpy().copy()


def is_trained(network: nn.Module) -> bool:
    """Was it loaded or trained by this library? More training may then make it worse."""
    return vars(network).get("_is_trained", False)


def mark_trained(network: nn.Module) -> None:
    vars(network)["_is_trained"] = True


def weights_digest(network: nn.Module) -> str:
    """A short fingerprint of a network's weights."""
    weights = b"".join(array.tobytes() for array in weights_of(network).values())
    return hashlib.sha256(weights).hexdigest()[:12]


def as_tensors(arrays: dict[str, np.ndarray]) -> dict[str, torch.Tensor]:
    return {name: torch.tensor(array) for name, array in arrays.items()}
