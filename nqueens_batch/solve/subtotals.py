"""What a count has found so far, and what it still lacks.

part   what one of the shard's spans has in one section of the plan
cell   one of `CELLS` ranges of the plan's slices

Neighbours are joined only within a part and a cell. So the subtotals stay few however many units there are,
and each stays short enough for a double-check to compute it again.
"""

import time
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from nqueens_batch.plan import WHOLE, Plan, Shard, Subtotal, overlap

CELLS = 4096
_JOIN_AFTER = 20_000  # subtotals


class Subtotals:
    """Iterating gives them in order, with neighbours joined. A `Journal` also keeps them in a file."""

    def __init__(self, plan: Plan, shard: Shard = WHOLE) -> None:
        self.plan, self.shard = plan, shard
        self.seconds = 0.0
        """The wall time spent so far, also before any interruption."""
        spans = [plan.whole] if shard == WHOLE else plan.deal(shard.number - 1, shard.of)
        self.parts = [part for span in spans for section in plan.sections if (part := overlap(span, section))]
        self._starts = [part.start for part in self.parts]
        self._found: list[Subtotal] = []
        self._joined = 0

    def __iter__(self) -> Iterator[Subtotal]:
        self._join()
        return iter(list(self._found))

    @property
    def total(self) -> int:
        """The count, once nothing is missing."""
        return self.plan.total(list(self))

    @property
    def by_column(self) -> list[int]:
        """The count for each first-row column, or nothing where the plan cannot tell."""
        return self.plan.by_column(list(self))

    @property
    def cpu_seconds(self) -> float:
        return sum(subtotal.cpu_seconds for subtotal in self)

    @property
    def cost(self) -> float:
        """That of the work done so far."""
        return sum(self.plan.cost(subtotal.span) for subtotal in self)

    @property
    def full_cost(self) -> float:
        return sum(map(self.plan.cost, self.parts))

    def missing(self) -> list[range]:
        """The spans still to solve."""
        gaps, done = [], [subtotal.span for subtotal in self][::-1]
        for part in self.parts:
            start = part.start
            while done and done[-1].start < part.stop:
                gaps.append(range(start, done[-1].start))
                start = done.pop().stop
            gaps.append(range(start, part.stop))
        return [gap for gap in gaps if gap]

    def record(self, subtotals: Iterable[Subtotal]) -> None:
        """Add subtotals as they come, and the time they take."""
        began = time.perf_counter() - self.seconds
        for subtotal in subtotals:
            self.seconds = time.perf_counter() - began
            self._add(subtotal)

    def adopt(self, shards: Iterable["Subtotals"]) -> None:
        """Add the subtotals and times of counts that have no slice in common."""
        for shard in shards:
            self._found += shard
            self.seconds += shard.seconds

    def _add(self, subtotal: Subtotal) -> None:
        self._found.append(subtotal)
        if len(self._found) > 2 * self._joined + _JOIN_AFTER:
            self._join()

    def _join(self) -> None:
        joined: list[Subtotal] = []
        for subtotal in sorted(self._found, key=lambda one: one.span.start):
            last = joined[-1].span if joined else None
            if last and last.stop == subtotal.span.start and self._place(last.start) == self._place(last.stop):
                joined[-1] += subtotal
            else:
                joined.append(subtotal)
        self._found, self._joined = joined, len(joined)

    def _place(self, number: int) -> tuple[int, int]:
        """A slice's part, from 1, and its cell."""
        return bisect_right(self._starts, number), self.plan.cell_of(number, CELLS)
