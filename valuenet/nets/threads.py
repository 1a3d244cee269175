"""CPU threads that prepare the next inputs while a GPU works on the last.

Compiled kernels and waits for the device both release Python's lock, so threads are enough.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import torch

MAX_WORKERS = 16

Result = TypeVar("Result")


def num_workers_for(device: torch.device) -> int:
    """None for a CPU, whose cores are busy with the network. Processes of `torchrun` share them."""
    processes = int(os.environ.get("LOCAL_WORLD_SIZE", 1))
    cores = max(1, (os.cpu_count() or 1) // processes)
    return 0 if device.type == "cpu" else min(cores, MAX_WORKERS)


@cache
def pool(num_workers: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(num_workers, thread_name_prefix="valuenet")


def prefetch(jobs: Iterable[Callable[[], Result]], num_workers: int) -> Iterator[Result]:
    """Each job's result, in order. While the caller uses one, `num_workers` more are being made."""
    if not num_workers:
        yield from (job() for job in jobs)
        return
    started: deque[Future[Result]] = deque()
    for job in jobs:
        started.append(pool(num_workers).submit(job))
        if len(started) > num_workers:
            yield started.popleft().result()
    yield from (future.result() for future in started)
