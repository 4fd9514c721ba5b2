"""Method `colours`: count white and black queens apart, as they meet only through rows and columns.

The idea is ColorSplit's. It only counts, and only the empty board. `splits` describes the slices.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.board import Board
from nqueens_batch.errors import CheckError
from nqueens_batch.kernels import backends, products
from nqueens_batch.kernels.backends import Backend
from nqueens_batch.kernels.placements import Shelf, square_class
from nqueens_batch.methods import shelves, ways
from nqueens_batch.methods.shelves import Side
from nqueens_batch.methods.splits import Split, Stretch, splits
from nqueens_batch.work import Plan, Subtotal, unit_cost

_KEPT_PLACEMENTS = 9_000_000  # the longest shelf that is made whole and kept: some 60 MB

_Maker = Callable[[Backend, Side, range, range], Shelf]


class Sides(NamedTuple):
    """A colour's two classes in one split, and the d that each set of the d side's columns belongs to."""

    c: Side
    d: Side
    d_of_columns: NDArray[np.uint16]


@lru_cache(maxsize=32)
def white_and_black(n: int, k: int) -> tuple[Sides, Sides]:
    split, odd_lines = splits(n)[k], n // 2
    even, odd = split.even_sets, split.odd_sets
    other_even, other_odd = even ^ (1 << n - odd_lines) - 1, odd ^ (1 << odd_lines) - 1
    d_of_columns = np.zeros(1 << odd_lines, np.uint16)
    d_of_columns[odd] = np.arange(len(odd))
    white = Side(square_class(n, 0, 0), even, even, k + n % 2), Side(square_class(n, 1, 1), odd, odd, k)
    black = (
        Side(square_class(n, 1, 0), other_odd, other_even, odd_lines - k),
        Side(square_class(n, 0, 1), other_even, other_odd, odd_lines - k),
    )
    return Sides(*white, d_of_columns), Sides(*black, d_of_columns[::-1].copy())


@dataclass(frozen=True)
class ColoursUnit:
    """A span within one split, whose slices start at `split_start`."""

    n: int
    k: int
    split_start: int
    span: range
    cost: float
    store: shelves.Store = field(compare=False, repr=False)
    second_route: bool = False

    def solve(self) -> int:
        if self.second_route:
            return self.solve_by(backends.PORTABLE, products.SPARSE_INWARD, products.SPARSE_INWARD)
        lanes = backends.chosen()
        white, black = (ways.best_way(lanes, sides.c, sides.d) for sides in white_and_black(self.n, self.k))
        return self.solve_by(lanes, white, black)

    def by_another_route(self) -> "ColoursUnit":
        return replace(self, second_route=not self.second_route)

    def solve_by(self, lanes: Backend, white_way: int, black_way: int) -> int:
        """The subtotal, which is the same for every back end and way."""
        split = splits(self.n)[self.k]
        solver = _Solver(lanes, split, (white_way, black_way), self.store)
        span = range(self.span.start - self.split_start, self.span.stop - self.split_start)
        return sum(solver.solve(stretch) for stretch in split.stretches(span))


class _Solver:
    """Fetches the shelves for stretches of one split, and runs the kernel on them."""

    def __init__(
        self, lanes: Backend, split: Split, colour_ways: tuple[int, int], store: shelves.Store
    ) -> None:
        self._lanes, self._split, self._ways, self._store = lanes, split, colour_ways, store
        self._colours = white_and_black(split.n, split.k)
        self._symmetry = products.Symmetry(split.odd, split.below, split.up_to, split.mirrors)
        self._scratch = products.new_scratch(len(split.odd_sets))

    def solve(self, stretch: Stretch) -> int:
        outer = range(stretch.outer, stretch.outer + 1)
        a, b = (outer, stretch.inner) if self._split.a_is_outer else (stretch.inner, outer)
        white, black = self._colour(0, a, b, stretch), self._colour(1, b, a, stretch)
        block = products.Block(a.start, a.stop, b.start, b.stop, stretch.c.start, stretch.c.stop)
        high, low = products.sum_products(self._lanes, white, black, self._symmetry, block, self._scratch)
        if high == products.OVERFLOW:
            raise CheckError(f"n = {self._split.n}: a table's cells may have overflowed in {stretch}")
        return (high << 32) + low

    def _colour(self, colour: int, c_rows: range, d_rows: range, stretch: Stretch) -> products.Colour:
        (c, d, d_of_columns), way = self._colours[colour], self._ways[colour]
        c_is_outer = (colour == 0) == self._split.a_is_outer
        make = shelves.chunks if way == products.DENSE else shelves.placements
        c_shelf = self._shelf(make, c, c_rows, stretch.c, c_is_outer)
        d_shelf = shelves.NO_SHELF
        if way == products.DENSE:
            d_shelf = self._shelf(shelves.layers, d, d_rows, range(len(d.column_sets)), not c_is_outer)
        return products.Colour(
            way, c.squares, c.row_sets, c_shelf, d.squares, d.row_sets, d_shelf, d_of_columns
        )

    def _shelf(self, make: _Maker, side: Side, rows: range, columns: range, is_outer: bool) -> Shelf:
        """A shelf with at least these sets: a larger one that later units can use too, if that is small enough."""
        split = self._split
        kept_rows = rows if is_outer else range(len(side.row_sets))
        kept_columns = range(len(side.column_sets))
        if is_outer and split.a_is_outer and (make is not shelves.layers or not split.odd):
            kept_columns = range(split.up_to[rows.start])
        if side.run_length * len(kept_rows) * len(kept_columns) > _KEPT_PLACEMENTS / (4 if is_outer else 1):
            if not (is_outer and make is shelves.layers):
                return make(self._lanes, side, rows, columns)
        key = make, self._lanes, split.k, side.squares, kept_rows
        return self._store.get(key, lambda: make(self._lanes, side, kept_rows, kept_columns))


class ColoursPlan(Plan):
    method = "colours"
    name = "colours/1"

    def __init__(self, board: Board) -> None:
        self.board = board
        self._store = shelves.Store()
        sizes = {k: split.size for k, split in splits(board.n).items()}
        starts = accumulate(sizes.values(), initial=0)
        self._spans = {
            k: range(start, start + size) for (k, size), start in zip(sizes.items(), starts, strict=False)
        }
        self._slice_costs = {
            k: sum(ways.slice_cost(sides.c, sides.d) for sides in white_and_black(board.n, k)) for k in sizes
        }
        self.size = sum(sizes.values())

    def cost(self, span: range) -> float:
        return sum(self._slice_costs[k] * len(part) for k, part in self._parts(span))

    def units(self, span: range) -> Iterator[ColoursUnit]:
        target = unit_cost(self.cost(self.whole))
        for k, part in self._parts(span):
            slices = max(1, min(products.MAX_SLICES, int(target / self._slice_costs[k])))
            for start in range(0, len(part), slices):
                some = part[start : start + slices]
                cost = self._slice_costs[k] * len(some)
                yield ColoursUnit(self.board.n, k, self._spans[k].start, some, cost, self._store)

    def total(self, subtotals: Sequence[Subtotal]) -> int:
        summed = sum(subtotal.value for subtotal in subtotals)
        if self.board.n % 2:
            return summed
        count, rest = divmod(8 * summed, 12)
        if rest:
            raise CheckError(
                f"n = {self.board.n}: the subtotals cannot be right, as they add up to no whole number"
            )
        return count

    def warm_up(self) -> None:
        small = ColoursPlan(Board(5))
        for way in (products.DENSE, products.SPARSE):
            next(small.units(small.whole)).solve_by(backends.chosen(), way, way)

    def _parts(self, span: range) -> Iterator[tuple[int, range]]:
        for k, whole in self._spans.items():
            if part := range(max(span.start, whole.start), min(span.stop, whole.stop)):
                yield k, part
