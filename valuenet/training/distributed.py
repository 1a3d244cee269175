"""One run shared by the processes that `torchrun` starts. Each is a *rank*, numbered from 0.

In an ordinary process there is one rank, and every function here does the obvious nothing.
"""

import atexit
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypeVar

import torch

from valuenet.errors import BadInput

PATIENCE = timedelta(hours=24)  # some stages are one rank's work, and the others wait

Item = TypeVar("Item")
Sliceable = TypeVar("Sliceable", bound=Any)


def join(device: torch.device) -> None:
    """Meet the other ranks, if `torchrun` started this process. Each takes a GPU of its own."""
    if not torch.distributed.is_available() or not torch.distributed.is_torchelastic_launched():
        return
    if torch.distributed.is_initialized():
        return
    backend = "gloo"
    if device.type == "cuda":
        gpus = torch.cuda.device_count()
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]) % gpus)
        if device.index is None and int(os.environ["LOCAL_WORLD_SIZE"]) <= gpus:
            backend = "cpu:gloo,cuda:nccl"  # faster, but it cannot share a GPU
    torch.distributed.init_process_group(backend, timeout=PATIENCE)
    atexit.register(torch.distributed.destroy_process_group)


def count() -> int:
    joined = torch.distributed.is_available() and torch.distributed.is_initialized()
    return torch.distributed.get_world_size() if joined else 1


def rank() -> int:
    return torch.distributed.get_rank() if count() > 1 else 0


def is_first() -> bool:
    """Only the first rank prints, and writes a run's files."""
    return rank() == 0


def shard(items: Sliceable) -> Sliceable:
    """This rank's part of a range or array. In order of rank, the parts make up the whole."""
    if 0 < len(items) < count():
        raise BadInput(f"{count()} processes cannot share {len(items)} game(s) or position(s)")
    return items[len(items) * rank() // count() : len(items) * (rank() + 1) // count()]


def gather(own: Item) -> list[Item]:
    """What each rank has, in order of rank."""
    if count() == 1:
        return [own]
    everyones: list[Any] = [None] * count()
    torch.distributed.all_gather_object(everyones, own)
    return everyones


def from_first(own: Item) -> Item:
    """The first rank's, where all must decide alike."""
    return gather(own)[0]


@contextmanager
def first_alone() -> Iterator[bool]:
    """Gives True to the first rank. The others wait at the end of the block until it is done."""
    yield is_first()
    gather(None)
