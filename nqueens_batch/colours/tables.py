"""Fill one colour's table for two row sets, by either way. It has a row for each c and a cell for each d.

side    each colour has two classes of squares: the c side, on columns of one parity, and the d side, on the others
parts   rows for each c. There is one, unless they tell apart the columns of the first row's queen
window  the start and stop of the table's rows, and the stop of d
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.colours import dense, sparse
from nqueens_batch.colours.placements import MAX_LINES, Integers, Shelf, SquareClass, Words, piles_of
from nqueens_batch.colours.slicing import layer_vectors
from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.compile import inline, routine
from nqueens_batch.simd.frontier import aligned_words
from nqueens_batch.simd.lanes import load, splat, store, transpose, width
from nqueens_batch.simd.pointers import Pointer, as_halves, local_integers, offset, pointer

DENSE, SPARSE, SPARSE_INWARD = range(3)
ROW_LIMIT = 1 << 32
SUM_LIMIT = 1 << 15
"""Sums stop at twice this, so the OR of many shows whether any has."""
_WIDEST = 16
Window = tuple[int, int, int]


class Layout(NamedTuple):
    """Where things are in a colour's table."""

    parts: int
    stride: int
    """Cells from one row to the next: whole vectors, with a cell to spare."""
    cell_of_key: NDArray[np.uint16]
    """For the sparse way. A board that lacks its last queen goes to the spare cell."""
    c_sources: Integers
    """The c whose row each c takes: its own, or its twin's with each d reversed."""
    d_reversed: NDArray[np.uint16]


class Colour(NamedTuple):
    way: int
    layout: Layout
    d_squares: SquareClass
    d_masks: Integers
    d_rows: Integers
    c_shelf: Shelf
    d_shelf: Shelf
    """The sparse way needs none, and starts from placements on the other."""


class Scratch(NamedTuple):
    white: Words
    black: Words
    levels: Words
    lookups: Words
    sums: Words
    row_limit: int
    sum_limit: int


def new_layout(d_squares: SquareClass, d_sets: Integers, d_images: Integers, c_sources: Integers, parts: int) -> Layout:
    stride = (len(d_sets) // _WIDEST + 1) * _WIDEST
    d_of_columns = np.full(1 << d_squares.columns, len(d_sets), np.uint16)
    d_of_columns[d_sets] = np.arange(len(d_sets))
    row_starts = np.arange(sparse.most_slots(d_squares), dtype=np.uint16) * stride
    return Layout(parts, stride, np.add.outer(row_starts, d_of_columns).ravel(), c_sources, d_of_columns[d_images])


def new_scratch(rows: int, stride: int) -> Scratch:
    cells = rows * stride + _WIDEST  # a vector is loaded at a row's end
    lengths = cells, cells, sparse.LEVEL_WORDS, dense.LOOKUP_VECTORS * _WIDEST, stride * _WIDEST
    return Scratch._make((*map(aligned_words, lengths), ROW_LIMIT, SUM_LIMIT))


@routine
def fill_sparse(
    lanes: Backend, colour: Colour, c_set: int, d_set: int, window: Window, cells: Pointer, scratch: Scratch
) -> bool:
    """Fill the window, given each side's row set. Say whether every cell is sure to be right."""
    shelf, numbers, stride, squares = colour.c_shelf, local_integers(MAX_LINES), colour.layout.stride, colour.d_squares
    length = sparse.order_rows(squares, colour.d_rows[d_set], colour.way == SPARSE_INWARD, numbers)
    rows, sure = sparse.Rows(numbers, length, pointer(colour.d_masks)), True
    rising, falling = pointer(shelf.words), offset(pointer(shelf.words), len(shelf.words) // 3)
    for first in range(window[0], window[1], sparse.most_slots(squares)):
        piles = offset(piles_of(shelf, c_set), first - shelf.sets[0])
        starts = sparse.Starts(rising, falling, piles, min(sparse.most_slots(squares), window[1] - first))
        table = sparse.Table(offset(cells, (first - window[0]) * stride), stride, pointer(colour.layout.cell_of_key))
        if length:
            found = sparse.count_sparse(lanes, squares, rows, starts, table, as_halves(pointer(scratch.levels)))
            sure &= found < scratch.row_limit
        else:  # the one d is the empty set
            for slot in range(starts.slots):
                table.cells[slot * stride] = piles[slot + 1] - piles[slot]
    return sure


@routine
def fill_dense(
    lanes: Backend, colour: Colour, c_set: int, d_set: int, window: Window, cells: Pointer, scratch: Scratch
) -> bool:
    """Likewise."""
    (c_start, c_stop, d_stop), shelf, sums = window, colour.c_shelf, pointer(scratch.sums)
    walkers = dense.Walkers(pointer(colour.d_shelf.words), piles_of(colour.d_shelf, d_set), d_stop)
    piles, size, bound = piles_of(shelf, c_set), layer_vectors(colour.d_squares) * width(lanes), 0
    for group in range(shelf.piles):
        members = offset(pointer(shelf.sets), (shelf.places[c_set] * shelf.piles + group) * 2 * width(lanes))
        if not _any_within(members, 2 * width(lanes), c_start, c_stop):
            continue
        for d in range(d_stop):
            store(sums, d * width(lanes), splat(lanes, 0))
        layers, count = offset(pointer(shelf.words), piles[group] * size), piles[group + 1] - piles[group]
        dense.count_dense(lanes, walkers, layers, count, size, sums, pointer(scratch.lookups))
        bound |= _bound(lanes, sums, d_stop)
        _into_rows(lanes, sums, members, window, cells, colour.layout.stride)
    return bound < scratch.sum_limit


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
def copy_twins(layout: Layout, window: Window, cells: Pointer) -> None:
    (c_start, c_stop, d_stop), stride = window, layout.stride
    sources, reversed_d = pointer(layout.c_sources), pointer(layout.d_reversed)
    for c in range(c_start, c_stop):
        if sources[c] != c:
            row, twin = offset(cells, (c - c_start) * stride), offset(cells, (sources[c] - c_start) * stride)
            for d in range(d_stop):
                row[d] = twin[reversed_d[d]]
