"""How many units a cluster is given ahead, and how they are cut into Dask's tasks."""

from collections import deque
from typing import Any

from nqueens_batch.plan import Unit

_FIRST_WINDOW = 4
# Numbers take no room, so only the units themselves need a bound. The window widens step by step, so that
# results are not kept waiting while a wide one is filled.
_STEP_PER_NUMBER = 64
_UNITS_PER_THREAD = 2_000
_MOST_UNITS = 800_000
# Other results may be megabytes each, and empty ones say little about those to come.
_MOST_BULKY_UNITS = 64
_MOST_BYTES = 48e6

_SHORTEST_TASK = 0.05  # seconds; a task costs Dask some milliseconds whatever it holds
_USUAL_TASK = 0.5
_TASKS_PER_SECOND = 200  # on a large cluster tasks grow longer, to ask no more than this of the scheduler
_TASKS_PER_WINDOW = 8  # at least, so that some results are on their way while others are used
_SENT_FRACTION = 0.8  # the other units stay in the backlog, so that the next task can be a full one
# An adaptive cluster grows only while the scheduler holds more than 5 s of work for each thread.
_SPARE_TASKS_PER_THREAD = 64
_MOST_SPARE_TASKS = 2_000


class Backlog:
    """One stream's units that are in no task yet. Its results so far decide how many may be given ahead."""

    def __init__(self) -> None:
        self._units: deque[tuple[int, Unit[Any]]] = deque()
        self._cost = 0.0
        self._window = _FIRST_WINDOW
        self._largest_result = 1.0

    def window(self, threads: int) -> int:
        return min(self._window, _UNITS_PER_THREAD * threads)

    def observe(self, result: object, size: float) -> None:
        """Take account of a result and its size in bytes."""
        if isinstance(result, int):
            self._window = min(self._window + _STEP_PER_NUMBER, _MOST_UNITS)
        else:
            self._largest_result = max(self._largest_result, size)
            self._window = min(self._window + 1, _MOST_BULKY_UNITS, 2 + int(_MOST_BYTES / self._largest_result))

    def add(self, index: int, unit: Unit[Any]) -> None:
        self._units.append((index, unit))
        self._cost += unit.cost

    def next_batch(self, threads: int, tasks: int, uncollected: int) -> dict[int, Unit[Any]]:
        """The oldest units, for one more task beside `tasks` others. Empty, if it is better to wait."""
        most_units = max(1, self.window(threads) // _TASKS_PER_WINDOW)
        longest = max(_USUAL_TASK, threads / _TASKS_PER_SECOND)
        needed = threads + min(threads, _MOST_SPARE_TASKS) + 1  # each thread has a second task on its way
        if tasks >= threads + min(_SPARE_TASKS_PER_THREAD * threads, _MOST_SPARE_TASKS):
            return {}
        if tasks >= needed and self._cost < needed * longest:  # the rest is kept for the short tasks of the end
            return {}
        if tasks and self._cost < _SHORTEST_TASK and len(self._units) < most_units:
            return {}
        portion = _SENT_FRACTION * uncollected / needed  # it shrinks at the end, so that all threads end together
        batch: dict[int, Unit[Any]] = {}
        cost = 0.0
        while self._units and len(batch) < most_units and cost < (longest if len(batch) < portion else _SHORTEST_TASK):
            index, unit = self._units.popleft()
            batch[index] = unit
            cost += unit.cost
        self._cost = self._cost - cost if self._units else 0.0
        return batch
