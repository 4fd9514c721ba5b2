"""The one interface behind which units run, on threads or on a cluster."""

import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from nqueens_batch.plan import Unit

_CPU_TICK = 1 / 64 if sys.platform == "win32" else 0.0  # Windows moves a thread's CPU clock only this often
Value = TypeVar("Value")


class Timer:
    """Wall and CPU time of some of one thread's work."""

    def __init__(self) -> None:
        self._started, self._cpu_started = time.perf_counter(), time.thread_time()

    def read(self) -> tuple[float, float]:
        """The wall and the CPU seconds so far. Where the CPU clock cannot tell them apart, they are taken as equal."""
        wall, cpu = time.perf_counter() - self._started, time.thread_time() - self._cpu_started
        return wall, wall if abs(wall - cpu) < _CPU_TICK else cpu


@dataclass(frozen=True)
class Outcome(Generic[Value]):
    """A unit's result, with the wall and CPU time that its worker took."""

    value: Value
    seconds: float
    cpu_seconds: float


def perform(unit: Unit[Value]) -> Outcome[Value]:
    timer = Timer()
    return Outcome(unit.solve(), *timer.read())


class Executor(ABC):
    """Runs one stream of units at a time. Drive it with `as_finished` or `merge_in_order`."""

    is_local: bool
    """Whether units run in this process, so that handing over large values costs nothing."""

    @property
    @abstractmethod
    def workers(self) -> int:
        """How many units can run at once."""

    @property
    @abstractmethod
    def window(self) -> int:
        """How many units may be submitted and not yet used. This bounds memory."""

    @abstractmethod
    def prepare(self, warm_up: Callable[[], None]) -> None:
        """Call a picklable function in every process that solves units, and wait until the workers are ready."""

    @abstractmethod
    def submit(self, index: int, unit: Unit[Any]) -> None:
        """Hand over a unit, without waiting. It starts by the next `collect` at the latest."""

    @abstractmethod
    def collect(self) -> tuple[int, Outcome[Any]]:
        """Wait for any submitted unit to finish. A unit's error is raised here."""

    @abstractmethod
    def cancel(self) -> None:
        """Forget every submitted unit, without waiting. The executor stays usable."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
