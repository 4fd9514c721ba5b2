"""Method `rows`: split by first-row column, then by further rows until units are short. It lists and counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice

from nqueens_batch.board import Board
from nqueens_batch.masks import Masks, has_mirror, open_squares
from nqueens_batch.plan import Plan, Subtotal, moved, overlap
from nqueens_batch.rows import spans
from nqueens_batch.rows.tree import level_sizes
from nqueens_batch.simd import backends

_SECONDS_PER_PREFIX = 0.8e-9
_SHARING_DEPTH = 6  # shards are dealt prefixes of this depth, or of half a smaller board
_PLANNED_AT_ONCE = 256


def split_by_first_row_column(n: int) -> list[range]:
    """For each column, the span of the boards whose first queen stands there. No unit crosses two of these."""
    size = n ** (n - 1)
    return [range(column * size, (column + 1) * size) for column in range(n)]


def search_cost(masks: Masks) -> float:
    return _SECONDS_PER_PREFIX * sum(level_sizes(masks))


@dataclass(frozen=True)
class RowsUnit:
    masks: Masks
    span: range
    cost: float
    first: int = 0
    """The number that the board's first slice has in the plan."""
    scalar: bool = False

    def solve(self) -> int:
        span = moved(self.span, -self.first)
        if self.scalar:
            return spans.count_span_by_scalar_search(self.masks, span)
        return spans.count_span(backends.chosen(), self.masks, span)

    def by_another_route(self) -> "RowsUnit":
        return replace(self, scalar=not self.scalar)


class RowsPlan(Plan):
    """Slices are described in `spans`. On a board with a mirror, only the left half's are in the plan."""

    method = "rows"
    name = "rows/1"

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        n, self.masks = board.n, open_squares(board)
        self.columns = split_by_first_row_column(n)
        self.mirrored_columns = n // 2 if has_mirror(board.masks) else 0
        self.size = self.sections[-1].stop
        self.grain = n ** (n - min(_SHARING_DEPTH, (n + 1) // 2))

    @property
    def sections(self) -> list[range]:
        return self.columns[: self.board.n - self.mirrored_columns]

    def cost(self, span: range) -> float:
        return self._board_cost * ((span.stop - span.start) / self.columns[-1].stop)

    def first_unit(self, span: range, cost: float) -> RowsUnit:
        part = next(self.cut(span, cost))
        return RowsUnit(self.masks, part, self.cost(part))

    def cut(self, span: range, cost: float) -> Iterator[range]:
        """Tile a span with parts of about this cost, none of which crosses a first-row column."""
        depth, prefixes = self._prefixes_costing(cost)
        for part in filter(
            None, (overlap(span, column) for column in self.columns[span.start // self.columns[0].stop :])
        ):
            start, stop = part.start, part.stop
            groups = spans.prefixes_in(self.masks, part, depth, _PLANNED_AT_ONCE)
            found = chain.from_iterable(group.columns for group in groups)
            for prefix in islice(found, prefixes, None, prefixes):
                end = spans.slice_number(prefix.tolist(), self.board.n)
                yield range(start, end)
                start = end
            if start < stop:
                yield range(start, stop)

    def total(self, subtotals: Sequence[Subtotal]) -> int:
        return sum(self.by_column(subtotals))

    def by_column(self, subtotals: Sequence[Subtotal]) -> list[int]:
        counts = [0] * self.board.n
        for subtotal in subtotals:
            counts[subtotal.span.start // self.columns[0].stop] += subtotal.value
        for column in range(self.mirrored_columns):
            counts[-1 - column] = counts[column]
        return counts

    def warm_up(self) -> None:
        small = RowsPlan(Board(4))
        next(small.units(small.columns[1])).solve()

    @cached_property
    def _board_cost(self) -> float:
        return search_cost(self.masks)

    @cached_property
    def _prefix_costs(self) -> list[float]:
        """By depth, that of the search below one prefix."""
        sizes = level_sizes(self.masks)
        return [_SECONDS_PER_PREFIX * sum(sizes[depth:]) / max(1.0, sizes[depth]) for depth in range(self.board.n)]

    def _prefixes_costing(self, cost: float) -> tuple[int, int]:
        """A depth, and how many of its prefixes it takes to make up this cost."""
        for depth, each in enumerate(self._prefix_costs):
            if depth and each <= cost / 2:
                return depth, min(_PLANNED_AT_ONCE, round(cost / max(each, _SECONDS_PER_PREFIX)))
        return 1, 1
