"""Queens on one class of squares, which both ways of counting by colour start from.

class      the squares whose row has one parity and whose column has one parity: a quarter of the board.
           Its rows and columns are numbered from 0 within their parity, and a set of them is a mask
placement  one queen on each row of a row set and each column of a column set, none attacking another.
           It is three words: the rising and the falling diagonals taken, and the path
path       the column of each queen, 4 bits a row, from the top row's in the lowest bits (the first 8 only)
ending     a placement on the last few rows of a row set. Those of every column set are listed once, and then each
           way to start on the rows above takes a vector of them at a time
shelf      what has been prepared for some row sets, pile by pile. Plain placements have a pile for each column set
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.bits import count_bits, lowest_bit, trailing_zeros
from nqueens_batch.simd.compile import inline, kernel
from nqueens_batch.simd.lanes import first_lanes, load_states, pack_states, splat, width
from nqueens_batch.simd.pointers import Pointer, local_integers, offset, pointer

Words = NDArray[np.uint32]
Integers = NDArray[np.int64]
MAX_LINES = 16
"""The most rows or columns that a class has."""
PATH_BITS = 4
_PATH_ROWS = 8
_ENDING_ROWS = 4
_STACK = 5 * MAX_LINES
_ENDINGS = 47_400  # room for a vector, after all ways to put up to four queens on 16 columns
_Partial = tuple[int, int, int, int]  # the free columns, and a placement's three words
_Fields = tuple[Pointer, int]  # one for each of the three words, and the length of each


class SquareClass(NamedTuple):
    rows: int
    columns: int
    rising: int
    """The top left square's rising diagonal, numbered among those of its colour."""
    falling: int
    diagonals: int
    """Either direction's diagonals have numbers below this."""


class Shelf(NamedTuple):
    words: Words
    starts: Integers
    """Where each pile starts, then where the last one ends."""
    places: Integers
    """For each row set on the shelf, how many come before it."""
    piles: int
    """For each row set."""
    sets: Integers
    """The numbers of the column sets, in their order here. Layers have an order for each row set."""


class _Search(NamedTuple):
    squares: SquareClass
    masks: Pointer
    rows: Pointer
    stack: Pointer
    """For each depth, a partial placement and its untried squares."""
    endings: _Fields
    ending_starts: Pointer
    """By set of columns."""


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
def piles_of(shelf: Shelf, row_set: int) -> Pointer:
    """The starts of one row set's piles, to be indexed by pile."""
    return offset(pointer(shelf.starts), shelf.places[row_set] * shelf.piles)


@inline
def list_lines(lines: int, numbers: Pointer) -> int:
    """Write out the members of a set of rows, and say how many there are."""
    count = 0
    while lines:
        numbers[count] = trailing_zeros(lines)
        lines ^= lowest_bit(lines)
        count += 1
    return count


def new_endings(squares: SquareClass) -> tuple[Words, Integers]:
    """They start with the empty placement."""
    endings = np.empty((3, _ENDINGS), np.uint32)
    endings[:, 0] = 0
    return endings, np.zeros((1 << squares.columns) + 1, np.int64)


@kernel
def find_placements(
    lanes: Backend,
    squares: SquareClass,
    masks: Integers,
    row_sets: Integers,
    column_sets: Integers,
    top_masks: Integers,
    endings: Words,
    ending_starts: Integers,
    placements: Words,
    starts: Integers,
) -> None:
    """Note where each pile starts, and fill the three rows of `placements` if they have room and a vector to spare.

    `masks` has each row's open squares, and `top_masks` the columns that each column set allows its top queen.
    """
    rows, stack = local_integers(MAX_LINES), local_integers(_STACK)
    search = _Search(squares, pointer(masks), rows, stack, (pointer(endings), _ENDINGS), pointer(ending_starts))
    out, found = (pointer(placements), placements.shape[1]), starts[0]
    for row_set in range(len(row_sets)):
        queens = list_lines(row_sets[row_set], search.rows)
        above = max(queens - _ENDING_ROWS, min(queens, 1))
        _list_endings(lanes, search, above, queens)
        for pile in range(len(column_sets)):
            found = _place(lanes, search, (0, above), column_sets[pile], top_masks[pile], out, found)
            starts[row_set * len(column_sets) + pile + 1] = found


@inline
def _list_endings(lanes: Backend, search: _Search, above: int, queens: int) -> None:
    """Each is one queen and a shorter ending, whose set of columns has a lower number."""
    search.ending_starts[1] = 1
    found = search.ending_starts[1]
    for columns in range(1, 1 << search.squares.columns):
        top = queens - count_bits(columns)
        if top >= above:
            found = _place(lanes, search, (top, top + 1), columns, columns, search.endings, found)
        search.ending_starts[columns + 1] = found


@inline
def _place(
    lanes: Backend, search: _Search, depths: tuple[int, int], columns: int, top_mask: int, out: _Fields, found: int
) -> int:
    """Try every way to put queens on the rows at these depths, and finish each with the endings."""
    (top, stop), depth, here = depths, depths[0], (columns, 0, 0, 0)
    if top == stop:
        return _finish(lanes, search, here, out, found)
    untried = _open_squares(search, depth, here) & top_mask
    while untried or depth > top:
        if not untried:
            depth, saved = depth - 1, offset(search.stack, 5 * (depth - 1))
            here, untried = (saved[0], saved[1], saved[2], saved[3]), saved[4]
            continue
        deeper = _add_queen(search, depth, here, lowest_bit(untried))
        untried ^= lowest_bit(untried)
        if depth + 1 == stop:
            found = _finish(lanes, search, deeper, out, found)
        else:
            saved = offset(search.stack, 5 * depth)
            (saved[0], saved[1], saved[2], saved[3]), saved[4] = here, untried
            depth, here, untried = depth + 1, deeper, _open_squares(search, depth + 1, deeper)
    return found


@inline
def _add_queen(search: _Search, depth: int, partial: _Partial, queen: int) -> _Partial:
    free, rising, falling, path = partial
    up, down = first_diagonals(search.squares, search.rows[depth])
    path |= trailing_zeros(queen) << PATH_BITS * min(depth, _PATH_ROWS)
    return free ^ queen, rising | queen << up, falling | queen << down, path


@inline
def _open_squares(search: _Search, depth: int, partial: _Partial) -> int:
    up, down = first_diagonals(search.squares, search.rows[depth])
    mask: int = search.masks[search.rows[depth]]
    return partial[0] & mask & ~(partial[1] >> up | partial[2] >> down)


@inline
def _finish(lanes: Backend, search: _Search, partial: _Partial, out: _Fields, found: int) -> int:
    """Join a partial placement to each ending on its free columns that shares no diagonal with it."""
    (free, rising, falling, path), (endings, stride), (words, room), zero = (
        partial,
        search.endings,
        out,
        splat(lanes, 0),
    )
    stop = search.ending_starts[free + 1]
    for index in range(search.ending_starts[free], stop, width(lanes)):
        ups, downs, paths = load_states((zero, zero, zero), endings, stride, index)
        fits = first_lanes(lanes, stop - index) & ((ups & rising | downs & falling) == 0)
        at = min(found, room - width(lanes))
        found += pack_states(words, room, at, (ups | rising, downs | falling, paths | path), fits) - at
    return found
