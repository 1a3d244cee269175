"""Processes that share one GPU. Alone, each would spend most of its time making the inputs."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from valuenet.errors import BadInput

_job: Callable[[Any], object]  # in a worker


def in_parallel(job: Callable[[Any], object], items: Iterable[Any], workers: int) -> None:
    """Do the job for each item, beginning in order. The job is pickled, once for each worker."""
    others = set(multiprocessing.active_children())
    spawn = multiprocessing.get_context("spawn")  # a forked process cannot use CUDA
    # As plain bytes, or torch would try to share the GPU's memory between the processes.
    with ProcessPoolExecutor(workers, spawn, _start, (pickle.dumps(job),)) as pool:
        try:
            for future in [pool.submit(_work, item) for item in items]:
                future.result()
        except BrokenProcessPool:
            raise BadInput(
                f"one of {workers} processes died, perhaps for lack of memory: use fewer"
            ) from None
        except BaseException:  # Ctrl-C too
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _start(pickled_job: bytes) -> None:
    global _job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops its workers
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _job = pickle.loads(pickled_job)


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _work(item: Any) -> None:
    _job(item)
