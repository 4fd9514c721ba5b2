"""What methods and executors share: units of work, and plans that cut a count into them.

slice      the smallest piece of a count. A plan numbers its slices from 0; that numbering is a stored format
span       a range of slice numbers. Spans can be longer than `len` allows: use `stop - start`
subtotal   what a span adds to the count. It depends on the plan's name and the span, and on nothing else
shard      one of K shares of a count, which separate jobs solve
cost       estimated seconds on one AVX2 core; only good for comparing and for rough forecasts
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar

from nqueens_batch.board import Board

Value_co = TypeVar("Value_co", covariant=True)

_BLOCKS_PER_SHARD = 64  # stored shards depend on this
_SHORTEST_UNIT = 0.005  # costs; Python takes about a hundredth of this for each unit, for all workers in turn
_USUAL_UNIT = 0.3


class Shard(NamedTuple):
    """Shard `number` (from 1) of a count that is dealt out to `of` shards."""

    number: int
    of: int

    def __str__(self) -> str:
        return f"{self.number}/{self.of}"


WHOLE = Shard(1, 1)


def overlap(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))


def moved(span: range, distance: int) -> range:
    return range(span.start + distance, span.stop + distance)


def unit_cost(left: float, workers: int) -> float:
    """What the next unit should cost. Units shrink toward the end of a count, so that all workers end together."""
    return min(max(left / (2 * workers + 16), _SHORTEST_UNIT * (1 + workers / 64)), _USUAL_UNIT)


class Unit(Protocol[Value_co]):
    """A small, picklable piece of work, at most about a second long where one slice allows."""

    @property
    def cost(self) -> float: ...

    def solve(self) -> Value_co: ...


AnyUnit = TypeVar("AnyUnit", bound=Unit[Any])


class CountUnit(Unit[int], Protocol):
    """A unit whose result is the subtotal of its span."""

    @property
    def span(self) -> range: ...

    def by_another_route(self) -> "CountUnit":
        """A unit with the same subtotal that is computed by other kernel code."""


@dataclass(frozen=True)
class Subtotal:
    """A finished span. The times are those of the workers that solved it, added up."""

    span: range
    value: int
    seconds: float
    cpu_seconds: float

    def __add__(self, after: "Subtotal") -> "Subtotal":
        times = self.seconds + after.seconds, self.cpu_seconds + after.cpu_seconds
        return Subtotal(range(self.span.start, after.span.stop), self.value + after.value, *times)


class Plan(ABC):
    """One method's way through one board. It depends on neither the worker count nor the processor."""

    name: str
    """The method and the version of its slice numbering, such as `colours/1`."""
    method: ClassVar[str]
    size: int
    """The number of slices."""
    grain: int = 1
    """Spans are solved efficiently when they start and stop at multiples of this."""

    def __init__(self, board: Board) -> None:
        self.board = board

    @property
    def whole(self) -> range:
        return range(self.size)

    @property
    def sections(self) -> list[range]:
        """Spans that tile the plan and are reported apart. No unit or joined subtotal crosses their ends."""
        return [self.whole]

    def units(self, *spans: range, workers: int = 1) -> Iterator[CountUnit]:
        """Units that tile the spans, in order and lazily."""
        left = sum(map(self.cost, spans))
        for span in spans:
            while span:
                unit = self.first_unit(span, unit_cost(left, workers))
                yield unit
                span, left = range(unit.span.stop, span.stop), left - unit.cost

    @abstractmethod
    def first_unit(self, span: range, cost: float) -> CountUnit:
        """A unit of about this cost, for the start of a span."""

    @abstractmethod
    def cost(self, span: range) -> float:
        """The cost of any span, found quickly. It is the sum of the costs of the span's units."""

    @abstractmethod
    def total(self, subtotals: Sequence[Subtotal]) -> int:
        """The count, from subtotals that tile the whole plan."""

    def by_column(self, subtotals: Sequence[Subtotal]) -> list[int]:
        """The count for each first-row column; nothing where the plan cannot tell."""
        return []

    @abstractmethod
    def warm_up(self) -> None:
        """Compile or load the kernels that the units need, so that no unit's time includes that."""

    def cell_of(self, number: int, cells: int) -> int:
        """In which of so many ranges a slice lies. A double-check samples these, so they should cost about the same."""
        return number * cells // self.size

    def deal(self, index: int, hands: int, blocks_each: int | None = None) -> list[range]:
        """The spans of hand `index` (from 0). Blocks are dealt in turn, so hands cost about the same."""
        grains, blocks = self.size // self.grain, hands * (blocks_each or _BLOCKS_PER_SHARD)
        ends = [(grains * block // blocks, grains * (block + 1) // blocks) for block in range(index, blocks, hands)]
        return [range(start * self.grain, stop * self.grain) for start, stop in ends if start < stop]
