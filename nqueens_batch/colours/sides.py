"""What the kernels and the cost model need to know of each colour in one split."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from nqueens_batch.colours import line_sets
from nqueens_batch.colours.line_sets import Sets
from nqueens_batch.colours.placements import MAX_LINES, SquareClass, square_class
from nqueens_batch.colours.slices import Split
from nqueens_batch.colours.slicing import LAYER_DEPTH
from nqueens_batch.colours.tables import Layout, new_layout
from nqueens_batch.masks import members


@dataclass(frozen=True, eq=False)
class Side:
    """One class of squares, with its row and column sets in the split's order."""

    squares: SquareClass
    masks: Sets
    """The open squares of each row."""
    columns: int
    """How many are in play."""
    density: float
    """The share of the squares in play that are open."""
    is_outer: bool
    row_sets: Sets
    column_sets: Sets
    """On the c side, one for each row of the table."""
    top_masks: Sets
    """For each column set, where its top queen may stand: nowhere, if its row is copied from a twin's."""
    parts: int = 1

    @cached_property
    def queens(self) -> int:
        return int(self.row_sets[0]).bit_count()

    @cached_property
    def pile_size(self) -> float:
        """About how many placements there are on one row set and one column set."""
        return math.factorial(self.queens) * self.peaceful(self.queens) / self.parts

    @property
    def layers_deep(self) -> float:
        """About how many layers a group of column sets has. Its longest pile decides."""
        return max(1.0, 1.25 * self.pile_size / LAYER_DEPTH + 0.5)

    def peaceful(self, queens: int) -> float:
        """About how often so many queens on distinct rows and columns are on open squares and share no diagonal."""
        lines = max(3, self.squares.rows, self.squares.columns)
        on_one_diagonal = 1.1 * (4 * lines - 2) / (3 * lines * (lines - 1))  # 1.1 is fitted, for 4 to 7 queens
        return float((1 - on_one_diagonal) ** math.comb(queens, 2) * self.density**queens)


class Sides(NamedTuple):
    c: Side
    d: Side
    layout: Layout


@lru_cache(maxsize=32)
def white_and_black(split: Split) -> tuple[Sides, Sides]:
    (a, b, c, d), lines = split.sets, split.lines
    return _sides(split, 0, a, b, c, d), _sides(split, 1, b ^ lines.b, a ^ lines.a, c ^ lines.c, d ^ lines.d)


def _sides(split: Split, row_parity: int, c_rows: Sets, d_rows: Sets, c_columns: Sets, d_columns: Sets) -> Sides:
    c = _side(split, row_parity, split.lines.c_parity, c_rows, c_columns)
    d = _side(split, 1 - row_parity, 1 - split.lines.c_parity, d_rows, d_columns)
    places = np.arange(len(c_columns))
    # A colour without column 0 can be reflected in the others, and so has the same counts at c's twin.
    sources = np.where(c_columns & 1, places, np.minimum(places, split.twins))
    if split.by_column and not row_parity:
        first_queens = 1 << line_sets.lines_of(c_columns, c.squares.columns)
        c = replace(c, column_sets=c_columns.repeat(c.queens), top_masks=first_queens, parts=c.queens)
    else:
        c = replace(c, top_masks=c.top_masks * (sources == places))
    d_images = line_sets.reverse(d_columns, d.squares.columns)
    return Sides(c, d, new_layout(d.squares, d_columns, d_images, sources, c.parts))


def _side(split: Split, row_parity: int, column_parity: int, row_sets: Sets, column_sets: Sets) -> Side:
    n, lines = split.n, split.lines
    squares, masks = square_class(n, row_parity, column_parity), np.zeros(MAX_LINES, np.int64)
    board_rows = np.array(lines.masks[row_parity::2], np.int64)
    for column in range(squares.columns):
        masks[: squares.rows] |= (board_rows >> 2 * column + column_parity & 1) << column
    rows = members(lines.b if row_parity else lines.a)
    columns = (lines.c if column_parity == lines.c_parity else lines.d).bit_count()
    density = int(np.bitwise_count(masks[rows]).sum()) / max(1, len(rows) * columns)
    is_outer, anywhere = split.a_is_outer != row_parity, np.full_like(column_sets, -1)
    return Side(squares, masks, columns, density, is_outer, row_sets, column_sets, anywhere)
