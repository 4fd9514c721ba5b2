"""Method `colours`: count white and black queens apart, as they meet only through rows and columns.

The idea is that of Peter Allen Webb's n-queens and of ColorSplit. It only counts. `splits` sorts a board's
solutions by their number of white queens, and `slices` numbers the work within each split.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

from nqueens_batch.board import Board
from nqueens_batch.colours import ways
from nqueens_batch.colours.products import MAX_SLICES
from nqueens_batch.colours.slices import Split
from nqueens_batch.colours.solver import solve_slices
from nqueens_batch.colours.splits import splits
from nqueens_batch.colours.stock import Stock
from nqueens_batch.colours.tables import DENSE, SPARSE, SPARSE_INWARD
from nqueens_batch.errors import CheckError
from nqueens_batch.masks import has_mirror, open_squares
from nqueens_batch.plan import Column, Plan, Subtotal, moved, overlap, unit_cost
from nqueens_batch.simd import backends
from nqueens_batch.simd.backends import Backend

_LEAST_UNIT = 0.025  # a unit takes about half a millisecond to set up
_COLUMN_BITS = 96  # of a subtotal by column; Q(32) has about 75


@dataclass(frozen=True)
class ColoursUnit:
    """A span within one of a board's splits, whose slices start at `split_start`."""

    board: Board
    by_column: bool
    split_number: int
    split_start: int
    span: range
    cost: float
    stock: Stock = field(compare=False, repr=False)
    second_route: bool = False

    @property
    def split(self) -> Split:
        return splits(self.board, self.by_column)[self.split_number]

    def solve(self) -> int:
        if self.second_route:
            return self.solve_by(backends.PORTABLE, SPARSE_INWARD, SPARSE_INWARD)
        return self.solve_by(backends.chosen(), *ways.best_ways(self.split))

    def by_another_route(self) -> "ColoursUnit":
        return replace(self, second_route=not self.second_route)

    def solve_by(self, lanes: Backend, white_way: int, black_way: int) -> int:
        """The subtotal, which is the same for every back end and way. The sparse way stands in for one that fails."""
        split, span = self.split, moved(self.span, -self.split_start)
        for tried in (ways.possible(split, white_way, black_way), (SPARSE, SPARSE)):
            if totals := solve_slices(lanes, split, tried, span, self.stock):
                return sum(total << _COLUMN_BITS * column for column, total in enumerate(totals))
        where = f"slices {self.span.start} to {self.span.stop}"
        raise CheckError(f"n = {split.n}: a table's cells may have overflowed in {where}")


class BoardPlan(Plan):
    """For a board with given queens or blocked squares. Nothing stores its subtotals."""

    method = "colours"
    name = "colours/board"
    _splits_of = staticmethod(splits)

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.splits, self._stock = self._splits_of(board, self.gives_columns), Stock()
        starts = list(accumulate((split.size for split in self.splits), initial=0))
        self.split_spans = [range(*ends) for ends in pairwise(starts)]
        self._slice_costs = [ways.slice_cost(split) for split in self.splits]
        self.size = starts[-1]

    @classmethod
    def refusal(cls, board: Board, by_column: bool) -> str | None:
        return f"{cls.name} gives only a constrained board's total" if board.is_empty or by_column else None

    def cost(self, span: range) -> float:
        return sum(self._slice_costs[number] * len(part) for number, part in self._parts(span))

    def units(self, span: range) -> Iterator[ColoursUnit]:
        target = max(unit_cost(self.cost(self.whole)), _LEAST_UNIT)
        for number, part in self._parts(span):
            first, each = self.split_spans[number].start, self._slice_costs[number]
            for some in self.splits[number].cut(moved(part, -first), max(1, min(MAX_SLICES, int(target / each)))):
                cost = each * len(some)
                yield ColoursUnit(self.board, self.gives_columns, number, first, moved(some, first), cost, self._stock)

    def total(self, subtotals: Sequence[Subtotal]) -> int:
        return sum(subtotal.value for subtotal in subtotals)

    def warm_up(self) -> None:
        small = ColoursPlan(Board(5))
        next(small.units(small.split_spans[-1])).solve_by(backends.chosen(), DENSE, DENSE)

    def _exactly(self, dividend: int, divisor: int) -> int:
        count, rest = divmod(dividend, divisor)
        if rest:
            raise CheckError(f"n = {self.board.n}: the subtotals cannot be right, as they add up to no whole number")
        return count

    def _parts(self, span: range) -> Iterator[tuple[int, range]]:
        for number, whole in enumerate(self.split_spans):
            if part := overlap(span, whole):
                yield number, part


class ColoursPlan(BoardPlan):
    """For the empty board. For even n, subtotals count in twelfths of 8."""

    name = "colours/1"

    @classmethod
    def refusal(cls, board: Board, by_column: bool) -> str | None:
        return None if board.is_empty and not by_column else f"{cls.name} gives only the empty board's total"

    def total(self, subtotals: Sequence[Subtotal]) -> int:
        summed = super().total(subtotals)
        return summed if self.board.n % 2 else self._exactly(8 * summed, 12)


class ColumnsPlan(BoardPlan):
    """A subtotal has a field of bits for each first-row column, with column 0's lowest."""

    name = "colours/columns-1"
    gives_columns = True

    @classmethod
    def refusal(cls, board: Board, by_column: bool) -> str | None:
        return None if by_column else f"{cls.name} gives only counts by column"

    def total(self, subtotals: Sequence[Subtotal]) -> int:
        return sum(column.solutions for column in self.by_column(subtotals))

    def by_column(self, subtotals: Sequence[Subtotal]) -> list[Column]:
        """All columns are counted together, so each is given an equal share of the time."""
        n, packed = self.board.n, super().total(subtotals)
        counts = [packed >> _COLUMN_BITS * column & (1 << _COLUMN_BITS) - 1 for column in range(n)]
        if has_mirror(open_squares(self.board)):  # a term's weight includes that of its mirror image
            counts = [self._exactly(one + image, 2) for one, image in zip(counts, reversed(counts), strict=True)]
        seconds = sum(subtotal.seconds for subtotal in subtotals) / n
        return [Column(count, seconds) for count in counts]
