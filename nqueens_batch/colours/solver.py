"""Solve slices of one split: fetch the shelves that they need, and call the kernel on them."""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from nqueens_batch.colours import products, shelves, tables
from nqueens_batch.colours.line_sets import Sets
from nqueens_batch.colours.placements import Shelf
from nqueens_batch.colours.products import Pairs
from nqueens_batch.colours.sides import Side, white_and_black
from nqueens_batch.colours.slices import Split
from nqueens_batch.colours.stock import Stock
from nqueens_batch.colours.tables import DENSE
from nqueens_batch.colours.ways import is_kept, row_set_bytes
from nqueens_batch.simd.backends import Backend

_LITTLE_BYTES = 3e6
_TABLE_CELLS = 1 << 20


def solve_slices(lanes: Backend, split: Split, ways: tuple[int, int], span: range, stock: Stock) -> list[int] | None:
    """The weighted sum of the terms in each of the split's bins, or None if a cell may have overflowed."""
    white, black = (_Colour(lanes, split, colour, way, stock) for colour, way in enumerate(ways))
    parts, stride = white.sides.layout.parts, white.sides.layout.stride
    c_sets = min(_TABLE_CELLS // len(split.sets[3]) // parts, len(split.sets[2]))
    scratch, totals = tables.new_scratch(c_sets * parts, stride), np.zeros((split.n, 2), np.int64)
    for box in split.boxes(span):
        pairs = split.pairs(box)
        at_once = len(pairs.a) if all((*white.kept.values(), *black.kept.values())) else 1
        for window, first in product(_windows(split.rank_starts, box.ranks, c_sets), range(0, len(pairs.a), at_once)):
            some, c_range = Pairs._make(field[first : first + at_once] for field in pairs), (window.start, window.stop)
            colours = white.ready(box.outer, some, window), black.ready(box.outer, some, window)
            if not products.sum_products(lanes, *colours, split.symmetry, some, c_range, scratch, totals):
                return None
            del colours  # so that their shelves go before the next are made
    return [(high << 32) + low for high, low in totals.tolist()]


def _windows(rank_starts: Sets, ranks: range, most: int) -> Iterator[range]:
    """The c of these ranks, in ranges of whole ranks that a table has room for."""
    start, last = int(rank_starts[ranks.start]), int(rank_starts[ranks.stop])
    while start < last:
        stop = min(last, int(rank_starts[rank_starts.searchsorted(start + most, "right") - 1]))
        yield range(start, stop)
        start = stop


class _Colour:
    """Supplies a colour's shelves. One that is small enough is made whole and kept; any other, for one table."""

    def __init__(self, lanes: Backend, split: Split, colour: int, way: int, stock: Stock) -> None:
        self._lanes, self._split, self._is_black, self._way, self._stock = lanes, split, colour == 1, way, stock
        self.sides = sides = white_and_black(split)[colour]
        self.kept = {side: is_kept(split, sides, side, way) for side in (sides[:2] if way == DENSE else sides[:1])}

    def ready(self, outer: int, pairs: Pairs, window: range) -> tables.Colour:
        """For several pairs only if all shelves are kept."""
        (c, d, layout), at_hand = self.sides, dict.fromkeys(self.sides[:2], shelves.NO_SHELF)
        for side, kept in self.kept.items():
            wanted = self._sets(side, pairs.a.min())
            wanted = wanted[window.start * layout.parts : window.stop * layout.parts] if side is c else wanted
            if kept:
                at_hand[side] = self._kept(side, outer, len(wanted))
            elif len(wanted) and (pairs.new_black if self._is_black else pairs.new_white)[0]:
                rows = pairs.b if (side is c) == self._is_black else pairs.a
                at_hand[side] = self._maker(side, all_wanted=True)(self._lanes, side, rows, wanted)
        return tables.Colour(self._way, layout, d.squares, d.masks, d.row_sets, at_hand[c], at_hand[d])

    def _kept(self, side: Side, outer: int, wanted: int) -> Shelf:
        """The inner side's whole shelf. The outer side's is for one outer set, unless all of them come to little."""
        rows, sets = np.arange(len(side.row_sets)), np.arange(len(side.column_sets))
        if side.is_outer and len(rows) * row_set_bytes(self.sides, side, self._way) > _LITTLE_BYTES:
            rows = self._split.outer_sets(outer)
            sets = self._sets(side, rows[0]) if self._split.a_is_outer else sets
        make = self._maker(side, all_wanted=wanted == len(sets) and side.is_outer)
        key = self._lanes, make, int(rows[0])
        return self._stock.get(self._split, side, key, lambda: make(self._lanes, side, rows, sets))

    def _maker(self, side: Side, all_wanted: bool) -> Callable[[Backend, Side, Sets, Sets], Shelf]:
        if side is self.sides.d:
            return shelves.walkers
        return shelves.placements if self._way != DENSE else shelves.even_layers if all_wanted else shelves.layers

    def _sets(self, side: Side, a: int) -> Sets:
        """The side's column sets that go with this a."""
        symmetry = self._split.symmetry
        if side is self.sides.c:
            return np.arange(symmetry.up_to[a] * self.sides.layout.parts)
        return np.arange(symmetry.up_to[a] if symmetry.corners else len(side.column_sets))
