"""The sparse way to fill a colour's table: finish each placement of the c side on the rows of the d side.

It is a vector search, so its cost follows the number of partial boards, however many pairs of placements fail.
A side has at most 16 columns, so lanes are 16 bits wide, and twice as many.

slot   the table row that a placement belongs to
state  a field for each row that is left, with its open squares not yet tried, and then the key
key    with m columns on the d side, the lowest m bits are the columns taken, and the rest is the slot
"""

from typing import NamedTuple

from nqueens_batch.colours.sides import MAX_LINES, Quarter, first_diagonals
from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.bits import lowest_bit
from nqueens_batch.simd.compile import inline, routine, specialised
from nqueens_batch.simd.frontier import BATCH, CAPACITY, FEED, MAX_LEVELS, next_level, push, top_batch
from nqueens_batch.simd.lanes import halved, load, narrow, splat, store, width
from nqueens_batch.simd.pointers import Pointer, keep_apart, local_halves, local_integers, offset

_LEVEL = (MAX_LINES + 1) * CAPACITY
LEVEL_WORDS = (MAX_LINES + 1) * _LEVEL // 2
_STATE = MAX_LINES * 32  # lanes, at the widest


class Starts(NamedTuple):
    """Piles of placements to finish: a slot for each."""

    rising: Pointer
    falling: Pointer
    piles: Pointer
    slots: int


class Rows(NamedTuple):
    """The rows to finish on, in the order of the search, and the open squares of every row of their side."""

    numbers: Pointer
    length: int
    masks: Pointer


class Table(NamedTuple):
    """A table with `stride` cells to a slot, and the cell that each finished board's key counts in."""

    cells: Pointer
    stride: int
    cell_of_key: Pointer


@inline
def most_slots(quarter: Quarter) -> int:
    """For one search: a key must fit in a lane, and so must a cell's position."""
    return min(1 << MAX_LINES - quarter.columns, 256)


@inline
def order_rows(quarter: Quarter, row_set: int, inward: bool, numbers: Pointer) -> int:
    """List the rows, the central ones first: they have the fewest open squares. Say how many there are."""
    rows = 0
    for place in range(quarter.rows):
        step = quarter.rows - 1 - place if inward else place
        numbers[rows] = row = quarter.rows // 2 + (-(step + 1) // 2 if step & 1 else step // 2)
        rows += row_set >> row & 1
    return rows


@routine
def count_sparse(lanes: Backend, quarter: Quarter, rows: Rows, starts: Starts, table: Table, levels: Pointer) -> int:
    """Count in each cell the ways to finish a placement on one row or more, and say how many there are.

    The lower levels get loops of their own, which keep a whole state in registers.
    """
    sizes, halves = local_integers(MAX_LEVELS), halved(lanes)
    slot = found = 0
    level, fed = FEED, starts.piles[0]
    while True:
        level = next_level(halves, sizes, level, rows.length, slot < starts.slots)
        here, here_sizes, numbers = offset(levels, level * _LEVEL), offset(sizes, level), offset(rows.numbers, level)
        left = rows.length - level
        if level == FEED:
            if slot == starts.slots:
                return found
            for cell in range(0, table.stride * (fed == starts.piles[slot]), width(lanes)):
                store(table.cells, slot * table.stride + cell, splat(lanes, 0))
            stop = min(fed + BATCH, starts.piles[slot + 1])
            sizes[0] = _feed(lanes, quarter, rows, starts, (slot, fed, stop), levels, sizes[0])
            slot, fed = slot + (stop == starts.piles[slot + 1]), stop
        elif left == 1:
            found += _last_step(halves, here, here_sizes, table)
        elif left == 2:
            _step(halves, numbers, 2, here, here_sizes)
        elif left == 3:
            _step(halves, numbers, 3, here, here_sizes)
        elif left == 4:
            _step(halves, numbers, 4, here, here_sizes)
        elif left == 5:
            _step(halves, numbers, 5, here, here_sizes)
        elif left == 6:
            _step(halves, numbers, 6, here, here_sizes)
        else:
            _step(halves, numbers, left, here, here_sizes)


@inline
def _feed(
    lanes: Backend, quarter: Quarter, rows: Rows, starts: Starts, batch: tuple[int, ...], level: Pointer, size: int
) -> int:
    (slot, start, stop), halves = batch, halved(lanes)
    for row in range(rows.length):
        (up, down), mask = first_diagonals(quarter, rows.numbers[row]), rows.masks[rows.numbers[row]]
        for index in range(start, stop, width(halves)):
            high = index + width(lanes)
            first = load(lanes, starts.rising, index) >> up | load(lanes, starts.falling, index) >> down
            second = load(lanes, starts.rising, high) >> up | load(lanes, starts.falling, high) >> down
            store(level, row * CAPACITY + size + index - start, ~narrow(first, second) & mask)
    for index in range(0, stop - start, width(halves)):
        store(level, rows.length * CAPACITY + size + index, splat(halves, slot << quarter.columns))
    return size + stop - start


@specialised
def _step(halves: Backend, numbers: Pointer, rows: int, here: Pointer, sizes: Pointer) -> None:
    """A child goes on only if every row below has an open square."""
    size, deeper, zero, below = sizes[0], sizes[1], splat(halves, 0), local_halves(_STATE)
    kept = top_batch(halves, here, size, (zero,))
    distances, keys = local_halves(MAX_LINES), offset(here, rows * CAPACITY)
    for row in range(1, rows):
        distances[row] = abs(numbers[row] - numbers[0])
    for index in range(kept, size, width(halves)):
        untried, key = load(halves, here, index), load(halves, keys, index)
        queen, fits = lowest_bit(untried), untried != 0
        for row in range(1, rows):
            field, far = offset(here, row * CAPACITY), distances[row]
            open_squares = load(halves, field, index)
            push(field, kept, (open_squares,), untried != queen)
            open_squares &= ~(queen | queen << far | queen >> far)
            store(below, row * width(halves), open_squares)
            fits &= open_squares != 0
        push(here, kept, (untried ^ queen,), untried != queen)
        kept = push(keys, kept, (key,), untried != queen)
        for row in range(1, rows):
            push(offset(here, _LEVEL + (row - 1) * CAPACITY), deeper, (load(halves, below, row * width(halves)),), fits)
        deeper = push(offset(keys, _LEVEL - CAPACITY), deeper, (key | queen,), fits)
    sizes[0], sizes[1] = kept, deeper


@inline
def _last_step(halves: Backend, here: Pointer, sizes: Pointer, table: Table) -> int:
    size, finished = sizes[0], offset(here, _LEVEL)
    start = kept = top_batch(halves, here, size, (splat(halves, 0),))
    for index in range(start, size, width(halves)):
        untried, key = load(halves, here, index), load(halves, here, CAPACITY + index)
        queen = lowest_bit(untried)
        store(finished, index - start, key | queen)
        kept = push(here, kept, (untried ^ queen, key), untried != queen)
    sizes[0] = kept
    _count_finished(table.cells, table.cell_of_key, finished, size - start)
    return size - start  # type: ignore[no-any-return]


@routine
def _count_finished(cells: Pointer, cell_of_key: Pointer, keys: Pointer, length: int) -> None:
    """Four cells are found before any is written, or each would wait for the last."""
    keep_apart()
    for index in range(0, length - 3, 4):
        one, two = cell_of_key[keys[index]], cell_of_key[keys[index + 1]]
        three, four = cell_of_key[keys[index + 2]], cell_of_key[keys[index + 3]]
        cells[one] += 1
        cells[two] += 1
        cells[three] += 1
        cells[four] += 1
    for index in range(length & -4, length):
        cells[cell_of_key[keys[index]]] += 1
