"""Run units in a bounded window, on local threads or on a Dask cluster."""

from typing import Any

from nqueens_batch import machine
from nqueens_batch.execution.base import Executor, Outcome
from nqueens_batch.execution.local import LocalExecutor
from nqueens_batch.execution.ordering import as_finished, in_order
from nqueens_batch.sizes import whole_number

__all__ = ["Executor", "Outcome", "as_finished", "check_workers", "in_order", "open_executor"]

MAX_WORKERS = 4096


def check_workers(workers: Any) -> int:
    return whole_number(workers, "workers", 1, MAX_WORKERS)


def open_executor(workers: int | None = None, scheduler: Any = None) -> Executor:
    """An executor to use in a `with` block. By default it has a thread for each core of this process."""
    return LocalExecutor(machine.default_workers() if workers is None else check_workers(workers))
