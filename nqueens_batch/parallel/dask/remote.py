"""What a cluster's workers run.

Dask unpickles a task on the scheduler and again on the worker, outside any task, where a missing module
breaks the connection. So a task is only `pickle.loads` and some bytes. The scheduler then needs no copy of
this package, and a worker without one fails the task with an ordinary ImportError.
"""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from nqueens_batch.parallel.executor import perform
from nqueens_batch.plan import Unit
from nqueens_batch.support.version import VERSION

WARM_UPS_KEPT = 4


def seal(warm_ups: Sequence[bytes], units: Sequence[Unit[Any]]) -> bytes:
    """Bytes whose unpickling solves the units, and gives their pickled outcomes."""
    return pickle.dumps(_Task(tuple(warm_ups), pickle.dumps(units)))


@dataclass(frozen=True)
class _Task:
    warm_ups: tuple[bytes, ...]
    units: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        return solve, (VERSION, self.warm_ups, self.units)


def solve(version: str, warm_ups: tuple[bytes, ...], units: bytes) -> bytes:
    if version != VERSION:
        raise ImportError(f"it has version {VERSION}")
    for warm_up in warm_ups:
        _call_once(warm_up)
    return pickle.dumps([perform(unit) for unit in pickle.loads(units)], pickle.HIGHEST_PROTOCOL)


@lru_cache(maxsize=4 * WARM_UPS_KEPT)
def _call_once(function: bytes) -> None:
    pickle.loads(function)()
