"""The four sides of a split, as the kernels and the cost model know them.

A side's rows and columns are numbered from 0 within their parity, and a set of them is a mask.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nqueens_batch.colours import line_sets
from nqueens_batch.colours.line_sets import Integers, Sets
from nqueens_batch.colours.splits import Split
from nqueens_batch.masks import members
from nqueens_batch.simd.compile import inline

MAX_LINES = 16
"""The most rows or columns that a side has."""
WHITE, BLACK = range(2)


class Quarter(NamedTuple):
    """The squares whose row has one parity and whose column has one parity."""

    rows: int
    columns: int
    rising: int
    """The top left square's rising diagonal, numbered among those of its colour."""
    falling: int
    diagonals: int
    """Either direction's diagonals have numbers below this, which is at most 32."""


class Side(NamedTuple):
    quarter: Quarter
    masks: Integers
    """The open squares of each row."""
    free_columns: int
    """Those without a given queen."""
    density: float
    """The share of the free lines' squares that are open."""
    by_a: bool
    """Whether its row set goes by a, or else by b."""
    row_sets: Sets
    column_sets: Sets
    """On the c side, one for each row of the table."""
    top_masks: Sets
    """For each column set, where its top queen may stand: nowhere, if its table row is copied from a twin's."""
    wanted: Integers
    """For each row set, how many of the column sets go with it in any term."""
    per_c: int
    """Table rows for each c. There is one, unless they tell apart the columns of the first row's queen."""
    pile_size: float
    """About how many placements there are on one row set and one column set."""

    @property
    def queens(self) -> int:
        return int(self.row_sets[0]).bit_count()

    def peaceful(self, queens: int) -> float:
        """About how often so many queens on distinct rows and columns are on open squares and share no diagonal."""
        lines = max(3, self.quarter.rows, self.quarter.columns)
        on_one_diagonal = 1.1 * (4 * lines - 2) / (3 * lines * (lines - 1))  # 1.1 is fitted, for 4 to 7 queens
        return float((1 - on_one_diagonal) ** math.comb(queens, 2) * self.density**queens)


class Colour(NamedTuple):
    c: Side
    d: Side
    twins: Integers
    """The c whose table row each c takes: its own, or its twin's with each d reversed."""
    d_reversed: Integers


@inline
def first_diagonals(quarter: Quarter, row: int) -> tuple[int, int]:
    """The diagonals through a row's column 0. Those through its column c come c later."""
    return quarter.rising + row, quarter.falling - row


@lru_cache(maxsize=32)
def white_and_black(split: Split) -> tuple[Colour, Colour]:
    (a, b, c, d), lines = split.sets, split.lines
    return _colour(split, WHITE, a, b, c, d), _colour(split, BLACK, b ^ lines.b, a ^ lines.a, c ^ lines.c, d ^ lines.d)


def _colour(split: Split, colour: int, c_rows: Sets, d_rows: Sets, c_columns: Sets, d_columns: Sets) -> Colour:
    c = _side(split, colour, split.lines.c_parity, c_rows, c_columns)
    d = _side(split, 1 - colour, 1 - split.lines.c_parity, d_rows, d_columns)
    places = twins = np.arange(len(c_columns))
    if split.symmetry.corners:  # a colour without column 0 can be reflected in the others
        images = line_sets.reverse_after_first(c_columns, c.quarter.columns)
        twins = np.where(c_columns & 1, places, line_sets.places(c_columns, c.quarter.columns)[images].clip(max=places))
        c = c._replace(top_masks=c.top_masks * (twins == places))
    if split.by_column and colour == WHITE:
        first_queens, per_c = 1 << line_sets.lines_of(c_columns, c.quarter.columns), c.queens
        c = c._replace(column_sets=c_columns.repeat(per_c), top_masks=first_queens, per_c=per_c)
        c = c._replace(wanted=c.wanted * per_c, pile_size=c.pile_size / per_c)
    d_reversed = line_sets.places(d_columns, d.quarter.columns)[line_sets.reverse(d_columns, d.quarter.columns)]
    return Colour(c, d, twins, d_reversed)


def _side(split: Split, row_parity: int, column_parity: int, row_sets: Sets, column_sets: Sets) -> Side:
    lines, is_c, by_a = split.lines, column_parity == split.lines.c_parity, row_parity == 0
    quarter, masks = _quarter(split.n, row_parity, column_parity), np.zeros(MAX_LINES, np.int64)
    board_rows, columns = np.array(lines.masks[row_parity::2], np.int64), np.arange(quarter.columns)
    masks[: quarter.rows] = (board_rows[:, None] >> 2 * columns + column_parity & 1) @ (1 << columns)
    free_rows, free_columns = members(lines.a if by_a else lines.b), (lines.c if is_c else lines.d).bit_count()
    density = int(np.bitwise_count(masks[free_rows]).sum()) / max(1, len(free_rows) * free_columns)
    is_ranked = by_a and (is_c or split.symmetry.corners)
    wanted = split.symmetry.up_to if is_ranked else np.full_like(row_sets, len(column_sets))
    anywhere = np.full_like(column_sets, -1)
    side = Side(quarter, masks, free_columns, density, by_a, row_sets, column_sets, anywhere, wanted, 1, 0.0)
    return side._replace(pile_size=math.factorial(side.queens) * side.peaceful(side.queens))


def _quarter(n: int, row_parity: int, column_parity: int) -> Quarter:
    """Diagonals are numbered alike on the two sides of a colour."""
    rows, columns = (n + 1 - row_parity) // 2, (n + 1 - column_parity) // 2
    falling = (n + 1) // 2 - (row_parity > column_parity)
    return Quarter(rows, columns, row_parity & column_parity, falling, n + n % 2)
