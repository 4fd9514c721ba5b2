"""Fill one colour's table for one a and one b, by either way.

window  the start and stop of the c, or of the table rows, that are wanted, and the stop of d
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.colours import dense, line_sets, sparse
from nqueens_batch.colours.dense_lists import layer_vectors
from nqueens_batch.colours.placements import Words
from nqueens_batch.colours.sides import MAX_LINES, Colour
from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.compile import inline, routine
from nqueens_batch.simd.lanes import load, splat, store, transpose, width
from nqueens_batch.simd.pointers import Pointer, as_halves, as_integers, local_integers, offset, pointer

DENSE, SPARSE, SPARSE_INWARD = range(3)
ROW_LIMIT = 1 << 32
SUM_LIMIT = 1 << 15
"""Sums stop at twice this, so the OR of many shows whether any has."""
WIDEST = 16
Window = tuple[int, int, int]


class Filler(NamedTuple):
    """All that it takes to fill one colour's tables."""

    colour: Colour
    way: int
    limit: int
    """What a sparse table's row, or a dense table's cell, must stay below."""
    stride: int
    """Cells from one row to the next: whole vectors, with a cell to spare."""
    cell_of_key: NDArray[np.uint16]
    """For the sparse way. A board that lacks its last queen goes to the spare cell."""


class Scratch(NamedTuple):
    levels: Pointer
    lookups: Pointer
    sums: Pointer


def new_filler(colour: Colour, way: int) -> Filler:
    d, stride = colour.d, (len(colour.d.column_sets) // WIDEST + 1) * WIDEST
    row_starts = np.arange(0 if way == DENSE else sparse.most_slots(d.quarter), dtype=np.uint16) * stride
    cell_of_key = np.add.outer(row_starts, line_sets.places(d.column_sets, d.quarter.columns).astype(np.uint16))
    return Filler(colour, way, SUM_LIMIT if way == DENSE else ROW_LIMIT, stride, cell_of_key.ravel())


@routine
def fill_sparse(
    lanes: Backend, filler: Filler, plain: Words, d_set: int, window: Window, cells: Pointer, scratch: Scratch
) -> bool:
    """Fill the table from the c side's list. Say whether every cell is sure to be right."""
    d, stride, header, numbers = filler.colour.d, filler.stride, as_integers(pointer(plain)), local_integers(MAX_LINES)
    length = sparse.order_rows(d.quarter, d.row_sets[d_set], filler.way == SPARSE_INWARD, numbers)
    rows, is_sure = sparse.Rows(numbers, length, d.masks), True
    rising, falling = offset(pointer(plain), header[1]), offset(pointer(plain), header[2])
    for first in range(window[0], window[1], sparse.most_slots(d.quarter)):
        piles = offset(header, 3 + first - header[0])
        starts = sparse.Starts(rising, falling, piles, min(sparse.most_slots(d.quarter), window[1] - first))
        table = sparse.Table(offset(cells, (first - window[0]) * stride), stride, filler.cell_of_key)
        if length:
            found = sparse.count_sparse(lanes, d.quarter, rows, starts, table, as_halves(scratch.levels))
            is_sure &= found < filler.limit
        else:  # the one d is the empty set
            for slot in range(starts.slots):
                table.cells[slot * stride] = piles[slot + 1] - piles[slot]
    return is_sure


@routine
def fill_dense(
    lanes: Backend, filler: Filler, layers: Words, probes: Words, window: Window, cells: Pointer, scratch: Scratch
) -> bool:
    """Likewise, from both sides' lists."""
    (c_start, c_stop, d_stop), header, sums = window, as_integers(pointer(layers)), scratch.sums
    groups, starts, size, bound = header[0], offset(header, 1), layer_vectors(filler.colour.c.quarter) * width(lanes), 0
    for group in range(groups):
        members = offset(starts, groups + 1 + group * 2 * width(lanes))
        if not _any_within(members, 2 * width(lanes), c_start, c_stop):
            continue
        for d in range(d_stop):
            store(sums, d * width(lanes), splat(lanes, 0))
        own, count = offset(pointer(layers), starts[group]), (starts[group + 1] - starts[group]) // size
        dense.count_dense(lanes, pointer(probes), d_stop, own, count, size, sums, scratch.lookups)
        bound |= _bound(lanes, sums, d_stop)
        _into_rows(lanes, sums, members, window, cells, filler.stride)
    return bound < filler.limit


@inline
def _any_within(numbers: Pointer, length: int, start: int, stop: int) -> bool:
    found = False
    for index in range(length):
        found |= start <= numbers[index] < stop
    return found


@inline
def _bound(lanes: Backend, sums: Pointer, sets: int) -> int:
    bits = np.uint32(0)
    for index in range(sets * width(lanes)):
        bits = np.uint32(bits | sums[index])
    return int(bits | bits >> 16) & 0xFFFF


@inline
def _into_rows(lanes: Backend, sums: Pointer, members: Pointer, window: Window, cells: Pointer, stride: int) -> None:
    c_start, c_stop, d_stop = window
    for d in range(0, d_stop, width(lanes)):
        transpose(lanes, offset(sums, d * width(lanes)))
    for member in range(2 * width(lanes)):
        if c_start <= members[member] < c_stop:
            row, (half, lane) = offset(cells, (members[member] - c_start) * stride), divmod(member, width(lanes))
            for d in range(0, d_stop, width(lanes)):
                store(row, d, load(lanes, sums, (d + lane) * width(lanes)) >> 16 * half & 0xFFFF)


@inline
def copy_twins(filler: Filler, window: Window, cells: Pointer) -> None:
    (c_start, c_stop, d_stop), stride = window, filler.stride
    twins, d_reversed = filler.colour.twins, filler.colour.d_reversed
    for c in range(c_start, c_stop):
        if twins[c] != c:
            row, twin = offset(cells, (c - c_start) * stride), offset(cells, (twins[c] - c_start) * stride)
            for d in range(d_stop):
                row[d] = twin[d_reversed[d]]
