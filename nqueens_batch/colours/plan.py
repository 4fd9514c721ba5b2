"""The plans of method `colours`: a board's splits one after another, each with its own slices."""

import threading
import uuid
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, pairwise, product
from typing import Any

from nqueens_batch.board import Board
from nqueens_batch.colours import costs
from nqueens_batch.colours.families import FamilySplit, with_families
from nqueens_batch.colours.family_tables import solve_by_families
from nqueens_batch.colours.sharing import Store
from nqueens_batch.colours.solver import Solver
from nqueens_batch.colours.splits import Split, splits
from nqueens_batch.colours.tables import SPARSE, SPARSE_INWARD
from nqueens_batch.colours.terms import MAX_SLICES
from nqueens_batch.errors import CheckError
from nqueens_batch.masks import has_mirror, open_squares
from nqueens_batch.plan import Plan, Subtotal, moved, overlap
from nqueens_batch.simd import backends
from nqueens_batch.simd.backends import Backend

_COLUMN_BITS = 96  # of a subtotal by column; Q(32) has about 75
_BLOCKS_PER_SPLIT = 16  # for each shard of a plan with families; stored shards depend on this


@dataclass(frozen=True)
class ColoursUnit:
    """A span within one of a plan's splits."""

    plan: "ColoursPlan"
    split_number: int
    span: range
    cost: float
    second_route: bool = False

    def solve(self) -> int:
        if self.second_route:
            return self.solve_by(backends.PORTABLE, SPARSE_INWARD, SPARSE_INWARD)
        split, lanes = self.plan.splits[self.split_number], backends.chosen()
        if not isinstance(split, FamilySplit):
            return self.solve_by(lanes, *costs.best_ways(split))
        subtotal = solve_by_families(lanes, split, self._own_span)
        return self.solve_by(lanes, SPARSE, SPARSE) if subtotal is None else subtotal

    def by_another_route(self) -> "ColoursUnit":
        return replace(self, second_route=not self.second_route)

    def solve_by(self, lanes: Backend, white_way: int, black_way: int) -> int:
        """The subtotal: the same for every back end, and every way of finite cost. Sparse stands in on overflow."""
        spans = self.plan.splits[self.split_number].spans_in_order(self._own_span)
        for ways in ((white_way, black_way), (SPARSE, SPARSE)):
            if totals := self.plan.solver(lanes, self.split_number, ways).solve(spans, self.plan.store):
                return sum(total << _COLUMN_BITS * column for column, total in enumerate(totals) if total)
        where = f"slices {self.span.start} to {self.span.stop}"
        raise CheckError(f"n = {self.plan.board.n}: a table's cells may have overflowed in {where}")

    @property
    def _own_span(self) -> range:
        return moved(self.span, -self.plan.split_spans[self.split_number].start)


class ColoursPlan(Plan):
    """On the empty board with even n, subtotals count in twelfths of 8.

    By column, a subtotal has a field of bits for each first-row column, with column 0's lowest. So it is added,
    compared and stored like any other.
    """

    method = "colours"

    def __init__(self, board: Board, by_column: bool = False, families: bool = False, identity: str = "") -> None:
        super().__init__(board)
        version = "columns-1" if by_column else "2" if families else "1"
        self.name = f"colours/{version if board.is_empty else 'board'}"
        self._by_column, self._has_families, self._identity = by_column, families, identity or uuid.uuid4().hex
        self.splits: Sequence[Split] = with_families(board) if families else splits(board, by_column)
        self._starts = list(accumulate((split.size for split in self.splits), initial=0))
        self.split_spans, self.size = [range(*ends) for ends in pairwise(self._starts)], self._starts[-1]
        self._slice_costs = list(map(costs.slice_cost, self.splits))
        self.store, self._solvers, self._lock = Store(), dict[object, Solver](), threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return _plan_in_this_process, (self.board, self._by_column, self._has_families, self._identity)

    def cost(self, span: range) -> float:
        return sum(
            each * len(overlap(span, own)) for each, own in zip(self._slice_costs, self.split_spans, strict=True)
        )

    def first_unit(self, span: range, cost: float) -> ColoursUnit:
        number = bisect_right(self._starts, span.start) - 1
        split, start, each = self.splits[number], self._starts[number], self._slice_costs[number]
        slices, most = (max(1, min(MAX_SLICES, int(one / each))) for one in (cost, costs.LONGEST_UNIT))
        span = span[: split.unit_length(span.start - start, slices, most)]
        return ColoursUnit(self, number, span, each * len(span))

    def solver(self, lanes: Backend, split_number: int, ways: tuple[int, int]) -> Solver:
        key, split = (lanes.name, split_number, ways), self.splits[split_number]
        with self._lock:
            if key not in self._solvers:
                shares = not isinstance(split, FamilySplit)  # its slices want only a few c of each list
                self._solvers[key] = Solver(lanes, split, ways, shares)
            return self._solvers[key]

    def total(self, subtotals: Sequence[Subtotal]) -> int:
        if self._by_column:
            return sum(self.by_column(subtotals))
        summed = sum(subtotal.value for subtotal in subtotals)
        return self._exactly(8 * summed, 12) if self.board.is_empty and self.board.n % 2 == 0 else summed

    def by_column(self, subtotals: Sequence[Subtotal]) -> list[int]:
        if not self._by_column:
            return []
        n, packed = self.board.n, sum(subtotal.value for subtotal in subtotals)
        counts = [packed >> _COLUMN_BITS * column & (1 << _COLUMN_BITS) - 1 for column in range(n)]
        if has_mirror(open_squares(self.board)):  # a term's weight includes that of its mirror image
            counts = [self._exactly(one + image, 2) for one, image in zip(counts, reversed(counts), strict=True)]
        return counts

    def warm_up(self) -> None:
        small = ColoursPlan(Board(13 if self._has_families else 5), families=self._has_families)
        for span in small.split_spans:
            small.first_unit(span[:1], 0.0).solve()

    def cell_of(self, number: int, cells: int) -> int:
        if not self._has_families:
            return super().cell_of(number, cells)
        return int(self.cost(range(number)) / self.cost(self.whole) * cells)

    def deal(self, index: int, hands: int, blocks_each: int | None = None) -> list[range]:
        """With families, each split is dealt by itself: theirs have few of the slices and most of the work."""
        if not self._has_families:
            return super().deal(index, hands, blocks_each)
        blocks = hands * (blocks_each or _BLOCKS_PER_SPLIT)
        dealt = product(self.split_spans, range(index, blocks, hands))
        spans = (span[len(span) * block // blocks : len(span) * (block + 1) // blocks] for span, block in dealt)
        return list(filter(None, spans))

    def _exactly(self, dividend: int, divisor: int) -> int:
        count, rest = divmod(dividend, divisor)
        if rest:
            raise CheckError(f"n = {self.board.n}: the subtotals cannot be right, as they add up to no whole number")
        return count


@lru_cache(maxsize=1)
def _plan_in_this_process(board: Board, by_column: bool, families: bool, identity: str) -> ColoursPlan:
    """A count's units share their lists in each process. A repeat has another identity, and gains nothing from them."""
    return ColoursPlan(board, by_column, families, identity)
