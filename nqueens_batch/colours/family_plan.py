"""The plan `colours/2`, for large odd n: its most even splits go by families, and the rest as in `colours/1`."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

import numpy as np

from nqueens_batch.board import Board
from nqueens_batch.colours import family_tables as families
from nqueens_batch.colours import line_sets
from nqueens_batch.colours.families import Family, FamilySplit
from nqueens_batch.colours.line_sets import Sets
from nqueens_batch.colours.plan import ColoursPlan, ColoursUnit
from nqueens_batch.colours.sides import Sides, white_and_black
from nqueens_batch.colours.slices import Split
from nqueens_batch.colours.splits import splits
from nqueens_batch.plan import moved
from nqueens_batch.simd import backends
from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.frontier import aligned_words
from nqueens_batch.simd.wide import WIDE, widened

_SIZES = (25, 27, 29)
_BLOCKS_PER_SPLIT = 16  # for each shard; stored shards depend on this
_COST_PER_CELL = 1.55e-9  # at n = 25, over the root of the piles' sizes; fitted to samples of each split


@lru_cache(maxsize=8)
def family_splits(board: Board, by_column: bool) -> list[Split]:
    """A split goes by families if neither colour has more than 3/5 of the queens, and each hub has a row."""
    n = board.n

    def goes_by_families(k: int) -> bool:
        return n % 2 == 1 and 5 * max(2 * k + 1, n - 2 * k - 1) <= 3 * n and 2 < k < n // 2 - 2

    return [FamilySplit(n, split.k) if goes_by_families(split.k) else split for split in splits(board, by_column)]


class FamilyUnit(ColoursUnit):
    @property
    def split(self) -> Split:
        return family_splits(self.board, self.by_column)[self.split_number]

    def solve(self) -> int:
        """The ways give the second route, and stand in where a level has too little room."""
        subtotal = None if self.second_route else self.solve_by_families(backends.chosen())
        return super().solve() if subtotal is None else subtotal

    def solve_by_families(self, lanes: Backend) -> int | None:
        split, subtotal = self.split, 0
        if not isinstance(split, FamilySplit):
            return None
        (white, black), symmetry = white_and_black(split), split.symmetry
        boards, piles = aligned_words(4 * families.ROOM), aligned_words(2 << split.n // 2)
        levels = families.Levels(boards, piles, families.MOST_BOARDS)
        for box in split.boxes(moved(self.span, -self.split_start)):
            a, b, c = split.a_families[box.outer], split.b_families[box.inner.start], np.array(box.ranks)
            tables = _tables(white, a, b, c), _tables(black, b, a, c)
            sums, a_weights = np.zeros((len(c), len(b.places)), np.int64), symmetry.a_weights[a.places]
            if not families.sum_by_families(lanes, widened(lanes), *tables, levels, a_weights, sums):
                return None
            c_weights = symmetry.c_weights[c] * (1 + (c < a.places.start))
            subtotal += sum(c_weights @ sums.astype(object))
        return subtotal


def _tables(sides: Sides, c_family: Family, d_family: Family, c_places: Sets) -> families.Tables:
    c, d, upper_and_lower = sides.c, sides.d, np.zeros((2, WIDE), np.uint32)
    outside_hub = d.row_sets[d_family.places] ^ d_family.hub
    upper_and_lower[:, : len(outside_hub)] = line_sets.lines_of(outside_hub, d.squares.rows).reshape(-1, 2).T
    d_of_columns = np.zeros(1 << d.squares.columns, np.uint16)
    d_of_columns[d.column_sets] = np.arange(len(d.column_sets))
    shape = len(c_family.places), len(d.column_sets), WIDE
    c_side = c.squares, c.row_sets[c_family.places], c.column_sets[c_places]
    cells = aligned_words(math.prod(shape)).reshape(shape)
    return families.Tables(*c_side, d.squares, d_family.hub, upper_and_lower, d_of_columns, cells)


def _slice_cost(split: FamilySplit) -> float:
    cells = int(split.symmetry.up_to.sum()) * len(split.sets[1]) * len(split.sets[3])
    placements = sum(sides.c.pile_size for sides in white_and_black(split))
    return _COST_PER_CELL * math.sqrt(placements) * math.pow(split.n / 25, 4.5) * cells / split.size


class FamilyPlan(ColoursPlan):
    name = "colours/2"
    _splits_of = staticmethod(family_splits)

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        for number, split in enumerate(self.splits):
            if isinstance(split, FamilySplit):
                self._slice_costs[number] = _slice_cost(split)

    @classmethod
    def refusal(cls, board: Board, by_column: bool) -> str | None:
        return super().refusal(board, by_column) if board.n in _SIZES else f"{cls.name} is only for n = 25, 27 and 29"

    def units(self, span: range) -> Iterator[FamilyUnit]:
        return (FamilyUnit(**vars(unit)) for unit in super().units(span))

    def cell_of(self, number: int, cells: int) -> int:
        return int(self.cost(range(number)) / self.cost(self.whole) * cells)

    def deal(self, index: int, hands: int, blocks_each: int = _BLOCKS_PER_SPLIT) -> list[range]:
        """Each split is dealt by itself: those by families have few of the slices and most of the work."""
        blocks = hands * blocks_each
        dealt = product(self.split_spans, range(index, blocks, hands))
        parts = (span[len(span) * block // blocks : len(span) * (block + 1) // blocks] for span, block in dealt)
        return list(filter(None, parts))

    def warm_up(self) -> None:
        super().warm_up()
        small = FamilyPlan(Board(13))
        next(small.units(small.split_spans[2])).solve()
