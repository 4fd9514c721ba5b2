"""Queens on one class of squares, which both ways of counting by colour start from.

class      the squares whose row has one parity and whose column has one parity: a quarter of the board.
           Its rows and columns are numbered from 0 within their parity, and a set of them is a mask
placement  one queen on each row of a row set and each column of a column set, none attacking another.
           It is three words: the rising and the falling diagonals taken, and the path
path       the column of each queen, 4 bits a row, from the top row's in the lowest bits (the first 8 only)
shelf      what has been prepared for a range of row sets, run by run: one run for each of a range of columns
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.kernels.bits import lowest_bit, trailing_zeros
from nqueens_batch.kernels.compile import inline, kernel
from nqueens_batch.kernels.pointers import Pointer, local_integers, offset, pointer

MAX_LINES = 16
"""The most rows or columns that a class has."""
PATH_BITS = 4
_PATH_ROWS = 8


class SquareClass(NamedTuple):
    rows: int
    columns: int
    rising: int
    """The top left square's rising diagonal, numbered among those of its colour."""
    falling: int
    diagonals: int
    """Either direction's diagonals have numbers below this."""


class Shelf(NamedTuple):
    words: NDArray[np.uint32]
    starts: NDArray[np.int64]
    """Where each run starts, then where the last one ends."""
    first_set: int
    first_run: int
    runs: int


def square_class(n: int, row_parity: int, column_parity: int) -> SquareClass:
    """Diagonals are numbered from 0 to at most 31, alike in the two classes of a colour."""
    rows, columns = (n + 1 - row_parity) // 2, (n + 1 - column_parity) // 2
    falling = (n + 1) // 2 - (row_parity > column_parity)
    return SquareClass(rows, columns, row_parity & column_parity, falling, n + n % 2)


@inline
def first_diagonals(squares: SquareClass, row: int) -> tuple[int, int]:
    """The diagonals through a row's column 0. Those through its column c come c later."""
    return squares.rising + row, squares.falling - row


@inline
def runs_of(shelf: Shelf, row_set: int) -> Pointer:
    """The starts of one row set's runs, to be indexed by run."""
    return offset(pointer(shelf.starts), (row_set - shelf.first_set) * shelf.runs - shelf.first_run)


@inline
def list_lines(lines: int, numbers: Pointer) -> int:
    """Write out the members of a set of rows, and say how many there are."""
    count = 0
    while lines:
        numbers[count] = trailing_zeros(lines)
        lines ^= lowest_bit(lines)
        count += 1
    return count


@kernel
def find_placements(
    squares: SquareClass,
    row_sets: NDArray[np.int64],
    column_sets: NDArray[np.int64],
    placements: NDArray[np.uint32],
    starts: NDArray[np.int64],
) -> int:
    """Fill the three rows of `placements` as far as they reach, and say how many placements there are."""
    rows = local_integers(MAX_LINES)
    found = starts[0] = 0
    for row_set in range(len(row_sets)):
        queens = list_lines(row_sets[row_set], rows)
        for run in range(len(column_sets)):
            found = _place(
                squares, rows, queens, column_sets[run], pointer(placements), placements.shape[1], found
            )
            starts[row_set * len(column_sets) + run + 1] = found
    return found


@inline
def _place(
    squares: SquareClass, rows: Pointer, queens: int, columns: int, out: Pointer, room: int, found: int
) -> int:
    untried, free = local_integers(MAX_LINES), local_integers(MAX_LINES)
    rising, falling, paths = local_integers(MAX_LINES), local_integers(MAX_LINES), local_integers(MAX_LINES)
    if not queens:
        return _save(out, room, found, (0, 0, 0))
    untried[0] = free[0] = columns
    depth = 0
    while depth >= 0:
        if not untried[depth]:
            depth -= 1
            continue
        queen = lowest_bit(untried[depth])
        untried[depth] ^= queen
        up, down = first_diagonals(squares, rows[depth])
        path = paths[depth] | trailing_zeros(queen) << PATH_BITS * min(depth, _PATH_ROWS)
        placed = rising[depth] | queen << up, falling[depth] | queen << down, path
        if depth + 1 == queens:
            found = _save(out, room, found, placed)
            continue
        depth += 1
        rising[depth], falling[depth], paths[depth] = placed
        free[depth] = free[depth - 1] ^ queen
        up, down = first_diagonals(squares, rows[depth])
        untried[depth] = free[depth] & ~(placed[0] >> up | placed[1] >> down)
    return found


@inline
def _save(out: Pointer, room: int, found: int, placement: tuple[int, int, int]) -> int:
    if found < room:
        out[found], out[room + found], out[2 * room + found] = placement
    return found + 1
