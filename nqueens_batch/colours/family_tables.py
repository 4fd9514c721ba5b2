"""Fill a colour's tables for a whole family of row sets at once, and add up the products.

family  up to 16 row sets of the d side. Each is the family's hub and two more rows, an upper and a lower
board   a partial one: the rising and the falling diagonals that it leaves free. One with none free is padding
level   the boards with equally many queens, in a pile for each set of columns: ROOM words for each direction
trunk   a board with all of the c side's queens, and those on the hub
table   for one c and one row set of the c side: a vector for each d, with a lane for each member of the family

No sum can overflow. There are under 2**22 trunks, and one adds at most 2 to a cell and 2**8 to a lane of its table.
So the products of 16 pairs of lanes, with weights of at most 2, add up to less than 2**58.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.colours import line_sets
from nqueens_batch.colours.families import Family, FamilySplit
from nqueens_batch.colours.line_sets import Integers
from nqueens_batch.colours.placements import Words, list_lines
from nqueens_batch.colours.sides import MAX_LINES, Colour, Quarter, first_diagonals, white_and_black
from nqueens_batch.colours.sparse import order_rows
from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.bits import lowest_bit, trailing_zeros
from nqueens_batch.simd.compile import inline, kernel, routine, specialised
from nqueens_batch.simd.frontier import aligned_words
from nqueens_batch.simd.lanes import (
    add_products,
    load,
    pack_states,
    splat,
    store,
    sum_of_products,
    transpose,
    where,
    width,
)
from nqueens_batch.simd.pointers import Pointer, local_integers, offset, pointer
from nqueens_batch.simd.wide import WIDE, count_ones, local_vectors, pick, transpose_bits, widened

MOST_BOARDS = 4_000_000
ROOM = 2 * MOST_BOARDS + 64
_BITS = 32  # in a lane, and so the trunks that are finished together
_DIAGONALS_IN_A_ROW = 2 * MAX_LINES


class Tables(NamedTuple):
    """One colour's, for each of some row sets of the c side. They are filled anew for each c."""

    c_quarter: Quarter
    c_rows: Integers
    c_columns: Integers
    d_quarter: Quarter
    hub: int
    upper_and_lower: Words
    d_of_columns: NDArray[np.uint16]
    cells: Words
    """Indexed by row set, d and member."""


class Levels(NamedTuple):
    boards: Words
    """Two levels, which alternate."""
    piles: Words
    """For each set of columns, the start and stop of its pile."""
    most: int
    """The most boards in a level. A pile has no more than the level before, so ROOM must hold twice as many."""


@kernel
def sum_by_families(
    lanes: Backend, wide: Backend, white: Tables, black: Tables, levels: Levels, a_weights: Integers, sums: Integers
) -> bool:
    """Set `sums[c, b]` to the weighted terms of every a and d. False means that a level had too little room."""
    for c in range(len(sums)):
        for tables in (white, black):
            for table in range(len(tables.c_rows)):
                start = _find_trunks(lanes, tables, tables.c_rows[table], tables.c_columns[c], levels)
                if start < 0:
                    return False
                trunks = offset(pointer(levels.boards), start)
                _fill(wide, tables, trunks, pointer(levels.piles), pointer(tables.cells[table]))
        _multiply(wide, white.cells, black.cells, pointer(a_weights), pointer(sums[c]))
    return True


@inline
def _multiply(wide: Backend, white: Words, black: Words, a_weights: Pointer, sums: Pointer) -> None:
    """White has a lane for each b, and black for each a. So white's vectors of one d are transposed."""
    step, square, totals, zero = white.shape[1] * WIDE, local_vectors(wide), local_vectors(wide), splat(wide, 0)
    for b in range(len(black)):
        store(totals, b * WIDE, zero)
    for d in range(0, step, WIDE):
        for a in range(WIDE):
            store(square, a * WIDE, load(wide, pointer(white), a * step + d) * a_weights[a] if a < len(white) else zero)
        transpose(wide, square)
        for b in range(len(black)):
            ours, theirs = load(wide, square, b * WIDE), load(wide, pointer(black), b * step + d)
            store(totals, b * WIDE, add_products(load(wide, totals, b * WIDE), ours, theirs))
    for b in range(len(black)):
        sums[b] = sum_of_products(load(wide, totals, b * WIDE))


@routine
def _find_trunks(lanes: Backend, tables: Tables, c_rows: int, c_columns: int, levels: Levels) -> int:
    """Place the c side's queens and then the hub's, a row at a time. Say where the last level starts, or give -1."""
    rows, columns = local_integers(MAX_LINES), local_integers(MAX_LINES)
    diagonals = local_integers(_DIAGONALS_IN_A_ROW)
    boards, piles, here = pointer(levels.boards), pointer(levels.piles), 0
    boards[0] = boards[ROOM] = -1
    piles[0], piles[1] = 0, _pad(lanes, boards, 1, width(lanes))
    d_side = tables.d_quarter, tables.hub, (1 << tables.d_quarter.columns) - 1
    for quarter, row_set, column_set in ((tables.c_quarter, c_rows, c_columns), d_side):
        queens, choices = order_rows(quarter, row_set, False, rows), list_lines(column_set, columns)
        for depth in range(queens):
            for choice in range(choices):
                up, down = _diagonals(quarter, rows[depth], columns[choice])
                diagonals[2 * choice], diagonals[2 * choice + 1] = 1 << up, 1 << down
            source, here = offset(boards, here), 2 * ROOM - here  # the two levels start at 0 and at 2 * ROOM
            taken, size = (2 << depth) - 1, 0
            while taken < 1 << choices:  # a set of places in `columns`
                piles[2 * taken] = size
                size = _add_pile(lanes, diagonals, source, piles, taken, offset(boards, here), size)
                size = _pad(lanes, offset(boards, here), size, _BITS if depth == queens - 1 else width(lanes))
                if size > levels.most:
                    return -1
                piles[2 * taken + 1], taken = size, _next_set(taken)
        full = offset(piles, 2 * ((1 << choices) - 1))
        piles[0], piles[1] = full[0], full[1]  # the c side's whole placements have taken none of the d side's columns
    return here


@inline
def _add_pile(
    lanes: Backend, diagonals: Pointer, source: Pointer, piles: Pointer, taken: int, level: Pointer, size: int
) -> int:
    """For each of its columns, put a queen there on the boards that have the other columns and leave it open."""
    left = taken
    while left:
        pile, square = offset(piles, 2 * (taken ^ lowest_bit(left))), offset(diagonals, 2 * trailing_zeros(left))
        up, down, index, stop = splat(lanes, square[0]), splat(lanes, square[1]), np.int64(pile[0]), np.int64(pile[1])
        while index < stop:
            rising, falling = load(lanes, source, index), load(lanes, source, ROOM + index)
            is_open = (rising & up != 0) & (falling & down != 0)
            size, index = pack_states(level, ROOM, size, (rising ^ up, falling ^ down), is_open), index + width(lanes)
        left ^= lowest_bit(left)
    return size


@inline
def _pad(lanes: Backend, level: Pointer, size: int, multiple: int) -> int:
    for index in range(0, _BITS, width(lanes)):
        store(level, size + index, splat(lanes, 0))
    return size + multiple - 1 & -multiple


@inline
def _diagonals(quarter: Quarter, row: int, column: int) -> tuple[int, int]:
    """The falling ones are numbered backwards, so that both numbers grow by one with each row."""
    up, down = first_diagonals(quarter, row)
    return up + column, _BITS - 1 - down - column


@inline
def _next_set(lines: int) -> int:
    """The next larger mask with as many bits."""
    carried = lines + lowest_bit(lines)
    return carried | (lines ^ carried) >> trailing_zeros(lines) + 2  # type: ignore[no-any-return]


@routine
def _fill(wide: Backend, tables: Tables, trunks: Pointer, piles: Pointer, cells: Pointer) -> None:
    """Transpose each 32 trunks to a word for each diagonal. The usual numbers of free columns get their own loops."""
    for d in range(tables.cells.shape[1]):
        store(cells, d * WIDE, splat(wide, 0))
    free = tables.d_quarter.columns - list_lines(tables.hub, local_integers(MAX_LINES))
    last_pile = (1 << tables.d_quarter.columns) - (1 << free)
    for first in range(0, piles[2 * last_pile + 1], _BITS):
        transpose_bits(wide, offset(trunks, first))
        transpose_bits(wide, offset(trunks, ROOM + first))
    if free == 7:
        _finish(wide, tables, 7, trunks, piles, cells)
    elif free == 8:
        _finish(wide, tables, 8, trunks, piles, cells)
    elif free == 9:
        _finish(wide, tables, 9, trunks, piles, cells)
    else:
        _finish(wide, tables, free, trunks, piles, cells)


@specialised
def _finish(wide: Backend, tables: Tables, free: int, trunks: Pointer, piles: Pointer, cells: Pointer) -> None:
    """Add the last two queens on every two free columns. A square's two words give the trunks that leave it open."""
    quarter, columns, d_of_columns = tables.d_quarter, local_integers(MAX_LINES), pointer(tables.d_of_columns)
    upper, lower = load(wide, pointer(tables.upper_and_lower), 0), load(wide, pointer(tables.upper_and_lower), WIDE)
    in_upper, in_lower, peaceful = local_vectors(wide), local_vectors(wide), local_vectors(wide)
    for apart in range(MAX_LINES):
        store(peaceful, apart * WIDE, where(lower - upper != apart, ~splat(wide, 0)))
    taken, everything = (1 << quarter.columns - free) - 1, (1 << quarter.columns) - 1
    while taken < everything:
        first, stop, unused = np.int64(piles[2 * taken]), np.int64(piles[2 * taken + 1]), everything ^ taken
        for place in range(free):
            columns[place], unused = trailing_zeros(unused), unused ^ lowest_bit(unused)
        while first < stop:
            for place in range(free):
                up, down = _diagonals(quarter, 0, columns[place])
                by_row = load(wide, trunks, first + up) & load(wide, trunks, ROOM + first + down)
                open_in_upper, open_in_lower = pick(by_row, upper), pick(by_row, lower)
                store(in_upper, place * WIDE, open_in_upper)
                store(in_lower, place * WIDE, open_in_lower)
            for right in range(1, free):
                upper_right, lower_right = load(wide, in_upper, right * WIDE), load(wide, in_lower, right * WIDE)
                for left in range(right):
                    safe = load(wide, peaceful, (columns[right] - columns[left]) * WIDE)
                    rising = load(wide, in_lower, left * WIDE) & upper_right & safe
                    falling = load(wide, in_upper, left * WIDE) & lower_right & safe
                    cell = d_of_columns[taken | 1 << columns[left] | 1 << columns[right]] * WIDE
                    store(cells, cell, load(wide, cells, cell) + count_ones(rising, falling))
            first += _BITS
        taken = _next_set(taken)


def solve_by_families(lanes: Backend, split: FamilySplit, span: range) -> int | None:
    """The subtotal, or None where a level has too little room."""
    (white, black), symmetry, subtotal = white_and_black(split), split.symmetry, 0
    boards, piles = aligned_words(4 * ROOM), aligned_words(2 << split.n // 2)
    levels = Levels(boards, piles, MOST_BOARDS)
    for a, b, some_c in split.families_in(span):
        c = np.array(some_c)
        tables = _tables(white, a, b, c), _tables(black, b, a, c)
        sums, a_weights = np.zeros((len(c), len(b.places)), np.int64), symmetry.a_weights[a.places]
        if not sum_by_families(lanes, widened(lanes), *tables, levels, a_weights, sums):
            return None
        c_weights = symmetry.c_weights[c] * (1 + (c < a.places.start))
        subtotal += sum(c_weights @ sums.astype(object))
    return subtotal


def _tables(colour: Colour, c_family: Family, d_family: Family, c_places: Integers) -> Tables:
    c, d, upper_and_lower = colour.c, colour.d, np.zeros((2, WIDE), np.uint32)
    outside_hub = d.row_sets[d_family.places] ^ d_family.hub
    upper_and_lower[:, : len(outside_hub)] = line_sets.lines_of(outside_hub, d.quarter.rows).reshape(-1, 2).T
    d_of_columns = line_sets.places(d.column_sets, d.quarter.columns).astype(np.uint16)
    shape = len(c_family.places), len(d.column_sets), WIDE
    c_side = c.quarter, c.row_sets[c_family.places], c.column_sets[c_places]
    cells = aligned_words(math.prod(shape)).reshape(shape)
    return Tables(*c_side, d.quarter, d_family.hub, upper_and_lower, d_of_columns, cells)
