"""Find the placements on one row set of a side.

placement  three words: the rising and the falling diagonals taken, and the path
path       the column of each queen, 4 bits a row, from the top row's in the lowest bits (the first 8 only)
pile       the placements on one column set
ending     a placement on the last few rows of the row set. Those of every column set are found once, and then each
           way to start on the rows above takes a vector of them at a time
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.colours.line_sets import Integers
from nqueens_batch.colours.sides import MAX_LINES, Quarter, Side, first_diagonals
from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.bits import count_bits, lowest_bit, trailing_zeros
from nqueens_batch.simd.compile import inline, routine
from nqueens_batch.simd.lanes import first_lanes, load_states, pack_states, splat, width
from nqueens_batch.simd.pointers import Pointer, keep_alive, local_integers, offset, pointer

Words = NDArray[np.uint32]
PATH_BITS = 4
SPARE = 32
"""Words past the end of an array, for the widest vector."""
_PATH_ROWS = 8
_ENDING_ROWS = 4
_STACK = 5 * MAX_LINES
_ENDINGS = 47_400  # room for a vector, after all ways to put up to four queens on 16 columns
_Partial = tuple[int, int, int, int]  # the free columns, and a placement's three words
_Fields = tuple[Pointer, int]  # one for each of the three words, and the length of each


class Piles(NamedTuple):
    words: Words
    """Three fields of equal length, one for each word of a placement."""
    starts: Integers
    """Where each pile starts in a field, then where the last one ends."""


class _Search(NamedTuple):
    quarter: Quarter
    masks: Pointer
    rows: Pointer
    stack: Pointer
    """For each depth, a partial placement and its untried squares."""
    endings: _Fields
    ending_starts: Pointer
    """By set of columns."""


@inline
def list_lines(lines: int, numbers: Pointer) -> int:
    """Write out the members of a set of rows, and say how many there are."""
    count = 0
    while lines:
        numbers[count] = trailing_zeros(lines)
        lines ^= lowest_bit(lines)
        count += 1
    return count


@routine
def find_piles(lanes: Backend, side: Side, row_set: int, first: int, stop: int) -> Piles:
    """The piles of the column sets from `first` to `stop`. If they outgrow their room, they are found again."""
    endings, ending_starts = np.empty(3 * _ENDINGS, np.uint32), np.empty((1 << side.quarter.columns) + 1, np.int64)
    rows, stack = local_integers(MAX_LINES), local_integers(_STACK)
    search = _Search(side.quarter, side.masks, rows, stack, (pointer(endings), _ENDINGS), pointer(ending_starts))
    queens = list_lines(side.row_sets[row_set], rows)
    above = max(queens - _ENDING_ROWS, min(queens, 1))
    _find_endings(lanes, search, above, queens)
    starts, room = np.empty(stop - first + 1, np.int64), int(3 * side.pile_size * (stop - first))
    while True:
        words, starts[0] = np.empty(3 * (room + SPARE), np.uint32), 0
        out = pointer(words), room + SPARE
        for pile in range(stop - first):
            columns, top_mask = side.column_sets[first + pile], side.top_masks[first + pile]
            starts[pile + 1] = _place(lanes, search, (0, above), columns, top_mask, out, starts[pile])
        if starts[-1] <= room:
            keep_alive((endings, ending_starts))
            return Piles(words, starts)
        room = starts[-1]


@inline
def field(piles: Piles, word: int) -> Pointer:
    return offset(pointer(piles.words), word * (len(piles.words) // 3))


@inline
def _find_endings(lanes: Backend, search: _Search, above: int, queens: int) -> None:
    """Each is one queen and a shorter ending, whose set of columns has a lower number."""
    for word in range(3):
        search.endings[0][word * _ENDINGS] = 0  # the empty placement
    search.ending_starts[0], search.ending_starts[1] = 0, 1
    found = search.ending_starts[1]
    for columns in range(1, 1 << search.quarter.columns):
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
    up, down = first_diagonals(search.quarter, search.rows[depth])
    path |= trailing_zeros(queen) << PATH_BITS * min(depth, _PATH_ROWS)
    return free ^ queen, rising | queen << up, falling | queen << down, path


@inline
def _open_squares(search: _Search, depth: int, partial: _Partial) -> int:
    up, down = first_diagonals(search.quarter, search.rows[depth])
    mask: int = search.masks[search.rows[depth]]
    return partial[0] & mask & ~(partial[1] >> up | partial[2] >> down)


@inline
def _finish(lanes: Backend, search: _Search, partial: _Partial, out: _Fields, found: int) -> int:
    """Join a partial placement to each ending on its free columns that shares no diagonal with it."""
    (free, rising, falling, path), (endings, stride), (words, room) = partial, search.endings, out
    stop, zero = search.ending_starts[free + 1], splat(lanes, 0)
    for index in range(search.ending_starts[free], stop, width(lanes)):
        ups, downs, paths = load_states((zero, zero, zero), endings, stride, index)
        fits = first_lanes(lanes, stop - index) & ((ups & rising | downs & falling) == 0)
        at = min(found, room - width(lanes))
        found += pack_states(words, room, at, (ups | rising, downs | falling, paths | path), fits) - at
    return found
