"""The sparse way to fill a colour's table: finish each placement of one class on the rows of the other.

It is a vector search, so its cost follows the number of partial boards, however many pairs of placements fail.

state  three words: the colour's rising and falling diagonals, and a key. With m columns in the class, the key's
       lowest m bits are the open squares not yet tried in this row, the next m are the columns taken, and the
       rest is the slot: the row of the table that the placement belongs to
"""

from typing import NamedTuple

from nqueens_batch.kernels.backends import Backend
from nqueens_batch.kernels.bits import lowest_bit
from nqueens_batch.kernels.compile import inline, routine
from nqueens_batch.kernels.frontier import (
    BATCH,
    CAPACITY,
    FEED,
    MAX_LEVELS,
    next_level,
    push,
    read,
    top_batch,
)
from nqueens_batch.kernels.lanes import Mask, Vector, first_lanes, load, splat, store, width
from nqueens_batch.kernels.placements import MAX_LINES, SquareClass, first_diagonals
from nqueens_batch.kernels.pointers import Pointer, local_integers, offset

_LEVEL = 3 * CAPACITY
SCRATCH_WORDS = (MAX_LINES + 1) * _LEVEL
_SHIFTS = 2 * (MAX_LINES + 4)


class States(NamedTuple):
    key: Vector
    rising: Vector
    falling: Vector


class Starts(NamedTuple):
    """Runs of placements to finish: a slot for each."""

    rising: Pointer
    falling: Pointer
    runs: Pointer
    slots: int


class Tally(NamedTuple):
    """A table with `stride` cells to a slot, and the cell that each set of columns counts in."""

    cells: Pointer
    stride: int
    cell_of_columns: Pointer


@routine
def tally_sparse(
    lanes: Backend,
    squares: SquareClass,
    row_set: int,
    inward: bool,
    starts: Starts,
    tally: Tally,
    levels: Pointer,
) -> int:
    """Add one to the tally for each way to finish a placement on these rows, and say how many ways there are."""
    shifts = local_integers(_SHIFTS)
    rows = _order_rows(squares, row_set, inward, shifts)
    if not rows:
        for slot in range(starts.slots):
            tally.cells[slot * tally.stride] += starts.runs[slot + 1] - starts.runs[slot]
        return starts.runs[starts.slots] - starts.runs[0]  # type: ignore[no-any-return]
    found, slots_in_key = 0, 1 << (32 - 2 * squares.columns)
    for slot in range(0, starts.slots, slots_in_key):
        some = Starts(
            starts.rising, starts.falling, offset(starts.runs, slot), min(slots_in_key, starts.slots - slot)
        )
        part = Tally(offset(tally.cells, slot * tally.stride), tally.stride, tally.cell_of_columns)
        found += _search(lanes, squares.columns, shifts, rows, some, part, levels)
    return found


@inline
def _order_rows(squares: SquareClass, row_set: int, inward: bool, shifts: Pointer) -> int:
    """Note each row's first diagonals, central rows first: they have the fewest open squares.

    The last row is repeated to the end, so that looking ahead past it is harmless.
    """
    rows = 0
    for turn in range(squares.rows):
        step = squares.rows - 1 - turn if inward else turn
        row = squares.rows // 2 + (-(step + 1) // 2 if step & 1 else step // 2)
        if row_set >> row & 1:
            for later in range(rows, _SHIFTS // 2):
                shifts[2 * later], shifts[2 * later + 1] = first_diagonals(squares, row)
            rows += 1
    return rows


@inline
def _search(
    lanes: Backend, m: int, shifts: Pointer, rows: int, starts: Starts, tally: Tally, levels: Pointer
) -> int:
    sizes = local_integers(MAX_LEVELS)
    slot = found = 0
    level, fed = FEED, starts.runs[0]
    while True:
        level = next_level(sizes, level, rows, slot < starts.slots)
        here, here_sizes = offset(levels, level * _LEVEL), offset(sizes, level)
        if level == FEED:
            if slot == starts.slots:
                return found
            stop = min(fed + BATCH, starts.runs[slot + 1])
            sizes[0] = _feed(lanes, m, shifts, starts, (slot, fed, stop), levels, sizes[0])
            slot, fed = slot + (stop == starts.runs[slot + 1]), stop
        elif level == rows - 1:
            found += _last_step(lanes, m, here, here_sizes, tally)
        elif level == rows - 2:
            _step_to_last(lanes, m, offset(shifts, 2 * level), here, here_sizes)
        else:
            _step(lanes, m, offset(shifts, 2 * level), here, here_sizes)


@inline
def _feed(
    lanes: Backend,
    m: int,
    shifts: Pointer,
    starts: Starts,
    batch: tuple[int, int, int],
    level: Pointer,
    size: int,
) -> int:
    slot, start, stop = batch
    first, second, third = _row(shifts, 0), _row(shifts, 1), _row(shifts, 2)
    taken = splat(lanes, slot << m)
    for index in range(start, stop, width(lanes)):
        placed = States(taken, load(lanes, starts.rising, index), load(lanes, starts.falling, index))
        fits = first_lanes(lanes, stop - index) & _is_open(placed, first, m)
        fits &= _is_open(placed, second, m) & _is_open(placed, third, m)
        size = push(level, size, _enter(placed, first, m), fits)
    return size


@inline
def _step(lanes: Backend, m: int, shifts: Pointer, here: Pointer, sizes: Pointer) -> None:
    row, first, second, third = _row(shifts, 0), _row(shifts, 1), _row(shifts, 2), _row(shifts, 3)
    size, deeper, dead = sizes[0], sizes[1], _dead(lanes)
    kept = top_batch(here, size, dead)
    for index in range(kept, size, width(lanes)):
        parents = read(here, index, dead)
        queen = lowest_bit(parents.key)
        placed = _place(parents, queen, row, m)
        fits = _is_open(placed, first, m) & _is_open(placed, second, m) & _is_open(placed, third, m)
        deeper = push(offset(here, _LEVEL), deeper, _enter(placed, first, m), fits)
        kept = _push_back(here, kept, parents, queen, m)
    sizes[0], sizes[1] = kept, deeper


@inline
def _step_to_last(lanes: Backend, m: int, shifts: Pointer, here: Pointer, sizes: Pointer) -> None:
    """The last row's states need no diagonals."""
    row, last = _row(shifts, 0), _row(shifts, 1)
    size, deeper, dead = sizes[0], sizes[1], _dead(lanes)
    kept = top_batch(here, size, dead)
    for index in range(kept, size, width(lanes)):
        parents = read(here, index, dead)
        queen = lowest_bit(parents.key)
        placed = _place(parents, queen, row, m)
        deeper = push(offset(here, _LEVEL), deeper, (_enter(placed, last, m).key,), _is_open(placed, last, m))
        kept = _push_back(here, kept, parents, queen, m)
    sizes[0], sizes[1] = kept, deeper


@inline
def _last_step(lanes: Backend, m: int, here: Pointer, sizes: Pointer, tally: Tally) -> int:
    size, finished, all_columns = sizes[0], offset(here, _LEVEL), (1 << m) - 1
    start = kept = top_batch(here, size, (splat(lanes, 0),))
    for index in range(start, size, width(lanes)):
        key = load(lanes, here, index)
        queen = lowest_bit(key)
        store(finished, index - start, key >> m | queen)
        kept = push(here, kept, (key ^ queen,), (key ^ queen) & all_columns != 0)
    sizes[0] = kept
    for index in range(size - start):
        slot, columns = finished[index] >> m, finished[index] & all_columns
        tally.cells[slot * tally.stride + tally.cell_of_columns[columns]] += 1
    return size - start  # type: ignore[no-any-return]


@inline
def _row(shifts: Pointer, ahead: int) -> tuple[int, int]:
    return shifts[2 * ahead], shifts[2 * ahead + 1]


@inline
def _dead(lanes: Backend) -> States:
    zero = splat(lanes, 0)
    return States(zero, ~zero, ~zero)


@inline
def _place(parents: States, queen: Vector, row: tuple[int, int], m: int) -> States:
    """States between two rows, whose keys are only the slot and the columns taken."""
    return States(
        parents.key >> m | queen, parents.rising | queen << row[0], parents.falling | queen << row[1]
    )


@inline
def _open_squares(placed: States, row: tuple[int, int], m: int) -> Vector:
    return ~(placed.key | placed.rising >> row[0] | placed.falling >> row[1]) & (1 << m) - 1


@inline
def _is_open(placed: States, row: tuple[int, int], m: int) -> Mask:
    return _open_squares(placed, row, m) != 0


@inline
def _enter(placed: States, row: tuple[int, int], m: int) -> States:
    return States(placed.key << m | _open_squares(placed, row, m), placed.rising, placed.falling)


@inline
def _push_back(here: Pointer, size: int, parents: States, queen: Vector, m: int) -> int:
    key = parents.key ^ queen
    return push(here, size, States(key, parents.rising, parents.falling), key & (1 << m) - 1 != 0)
