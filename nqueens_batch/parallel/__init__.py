"""Run units in a bounded window, on local threads or on a Dask cluster."""

import math
import os
from contextlib import suppress
from typing import Any

from nqueens_batch.errors import InputError, ResourceError
from nqueens_batch.parallel.executor import Executor, Outcome
from nqueens_batch.parallel.merging import as_finished, merge_in_order
from nqueens_batch.parallel.schedulers import check_scheduler, scheduler_name
from nqueens_batch.parallel.threads import LocalExecutor
from nqueens_batch.support import machine
from nqueens_batch.support.sizes import whole_number

__all__ = [
    "Executor",
    "Outcome",
    "as_finished",
    "check_scheduler",
    "check_workers",
    "merge_in_order",
    "open_executor",
    "scheduler_name",
]

MAX_WORKERS = 4096

_WAIT_VARIABLE = "NQUEENS_BATCH_CLUSTER_WAIT"
_DEFAULT_WAIT = 20


def check_workers(workers: Any) -> int:
    """The number of threads, with -1, -2 and so on counted back from the cores."""
    return whole_number(machine.workers_for(whole_number(workers, "workers")), "workers", 1, MAX_WORKERS)


def open_executor(workers: int | None = None, scheduler: Any = None) -> Executor:
    """An executor to use in a `with` block. By default it has a thread for each core of this process.

    `scheduler` is a Dask scheduler's address or file, or else a cluster or a client, which is left open.
    """
    if scheduler is None:
        return LocalExecutor(check_workers(machine.default_workers() if workers is None else workers))
    check_scheduler(scheduler, workers)
    patience = _cluster_wait()
    try:
        from nqueens_batch.parallel.dask.cluster import ClusterExecutor
    except ImportError as error:
        raise ResourceError(
            f"a scheduler needs Dask ({error}); install the extra `cluster`, or: pip install distributed"
        ) from error
    return ClusterExecutor(scheduler, patience)


def _cluster_wait() -> float:
    text = os.environ.get(_WAIT_VARIABLE) or _DEFAULT_WAIT
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise InputError(f"{_WAIT_VARIABLE} is {text!r}; give a number of seconds above 0")
