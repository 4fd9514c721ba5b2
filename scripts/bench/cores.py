"""Forecast a count's speed-up on many cores, on a machine that has few.

The count is cut into units as for so many workers, and solved on one thread, which notes the CPU time of each kernel
and of all Python before it. That record is then replayed on imagined cores: Python runs on one at a time, and a
worker makes parts of the lists that it needs, or waits for them. Memory bandwidth and shared caches are left out.
"""

import heapq
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from unittest.mock import patch
from weakref import WeakKeyDictionary

from timing import Bench, print_table, require_count

from nqueens_batch import Board
from nqueens_batch.colours.sharing import SharedLists
from nqueens_batch.parallel import as_finished, open_executor
from nqueens_batch.plan import CountUnit, Plan, Subtotal
from nqueens_batch.plans import choose_plan
from nqueens_batch.simd.compile import _Kernel

_WORKERS = (16, 64)
_HANDOVER = 50e-6  # assumed seconds for the GIL to pass to a sleeping thread, once for each call of a kernel


class Call(NamedTuple):
    python: float
    kernel: float


@dataclass
class Lists:
    untaken: list[Call] = field(default_factory=list)
    ready: float = 0.0


Steps = list[Call | Lists]


class Recorder:
    """Notes each unit's steps, while one thread solves them."""

    def __init__(self) -> None:
        self.units: list[Steps] = []
        self.calls: list[Call] = []
        self._steps: list[Any] = []
        self._lists: WeakKeyDictionary[SharedLists, Lists] = WeakKeyDictionary()
        self._clock = time.process_time()

    def solve(self, unit: CountUnit) -> int:
        self._steps = []
        self.units.append(self._steps)
        return unit.solve()

    def call(self, run: Callable[[], Any]) -> Any:
        started = time.thread_time()
        result = run()
        kernel, before, self._clock = time.thread_time() - started, self._clock, time.process_time()
        self.calls.append(Call(max(0.0, self._clock - before - kernel), kernel))
        self._steps.append(self.calls[-1])
        return result

    def complete(self, shared: SharedLists, complete: Callable[[SharedLists], None] = SharedLists.complete) -> None:
        steps, lists = self._steps, self._lists.setdefault(shared, Lists())
        self._steps = lists.untaken
        complete(shared)
        self._steps = steps
        steps.append(lists)


class _Recorded(NamedTuple):
    unit: CountUnit
    recorder: Recorder
    cost: float = 1.0

    def solve(self) -> int:
        return self.recorder.solve(self.unit)


def record(plan: Plan, span: range, workers: int) -> tuple[Recorder, list[Subtotal]]:
    plan.warm_up()
    with open_executor(1) as executor, ExitStack() as patches:
        executor.prepare(int)
        recorder, call = Recorder(), _Kernel.__call__
        patches.enter_context(patch.object(_Kernel, "__call__", lambda *all: recorder.call(lambda: call(*all))))
        patches.enter_context(patch.object(SharedLists, "complete", lambda shared: recorder.complete(shared)))
        units = (_Recorded(unit, recorder) for unit in plan.units(span, workers=workers))
        return recorder, [Subtotal(one.unit.span, done.value, 0, 0) for one, done in as_finished(executor, units)]


def replay(units: list[Steps], workers: int) -> float:
    """The seconds until the last worker ends."""
    waiting, gil_is_free = iter(units), 0.0

    def end_of(call: Call, now: float) -> float:
        nonlocal gil_is_free
        gil_is_free = max(now, gil_is_free) + call.python + _HANDOVER
        return gil_is_free + call.kernel

    def work() -> Iterator[float]:
        """Yields the time of its next step."""
        now = 0.0
        for step in (step for steps in waiting for step in steps):
            while isinstance(step, Lists) and step.untaken:
                now = end_of(step.untaken.pop(), now)
                step.ready = max(step.ready, now)
                yield now
            now = max(now, step.ready) if isinstance(step, Lists) else end_of(step, now)
            yield now

    queue, now = [(0.0, number, work()) for number in range(workers)], 0.0
    while queue:
        now, number, worker = heapq.heappop(queue)
        if (then := next(worker, None)) is not None:
            heapq.heappush(queue, (then, number, worker))
    return now


def forecast(plan: Plan, span: range, workers: int) -> tuple[list[str], list[Subtotal]]:
    """The row's figures. The time includes starting the threads, which is measured."""
    recorder, subtotals = record(plan, span, workers)
    python, kernels = map(sum, zip(*recorder.calls, strict=True))
    with open_executor(workers) as executor:
        started = time.process_time()
        executor.prepare(int)
        seconds = time.process_time() - started + replay(recorder.units, workers)
    shown = f"{python / (python + kernels):.1%}", f"{kernels:.2f}", f"{seconds:.3f}", f"{kernels / seconds:.1f}"
    return [str(len(subtotals)), *shown], subtotals


def cores(bench: Bench) -> None:
    """The speed-up is over the kernels' time alone, which is a little less than one worker takes."""
    rows = []
    for n in bench.sizes:
        for workers in _WORKERS if bench.workers == 1 else [bench.workers]:
            plan = choose_plan(Board(n), bench.method, bench.by_column)
            figures, subtotals = forecast(plan, plan.whole, workers)
            require_count(plan.method, n, plan.total(subtotals))
            rows.append([n, plan.name, workers, *figures])
    print_table(["n", "plan", "workers", "units", "in Python", "in kernels, s", "replayed, s", "speed-up"], rows)
