"""Counting by colour: for two row sets, fill each colour's table over (c, d) and add up the products.

a, b   the sets of even and of odd rows that hold white queens; black has the other rows
c, d   the sets of even and of odd columns likewise. Here all four are numbers: places in a fixed order
side   each colour has two classes of squares: the c side, on even columns, and the d side, on odd ones

No sum can overflow unseen, for any n up to 32:
- A dense cell is at most 720 * 720, and a table's row, with at most C(16, 6) = 8008 of them, is below 2**32.
- A sparse table's cells add up to the number of pairs found, which is checked to be below 2**32.
- The colour with fewer queens has at most 8 in a class, so its cells are at most 8! * 8! < 2**31. A row of
  products is therefore below 2**63.
- Each row's sum is split at 32 bits and weighed by at most 12, so the two totals hold MAX_SLICES rows.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.kernels import dense, sparse
from nqueens_batch.kernels.backends import Backend
from nqueens_batch.kernels.compile import inline, kernel, routine
from nqueens_batch.kernels.frontier import aligned_words
from nqueens_batch.kernels.lanes import splat, store, width
from nqueens_batch.kernels.placements import Shelf, SquareClass, runs_of
from nqueens_batch.kernels.pointers import Pointer, as_halves, offset, pointer

DENSE, SPARSE, SPARSE_INWARD = range(3)
MAX_SLICES = 1 << 24
OVERFLOW = -1
_TABLE_CELLS = 1 << 15  # two tables and a strip of chunks stay in the second-level cache
_WIDEST_GROUP = 32


class Colour(NamedTuple):
    way: int
    c_squares: SquareClass
    c_rows: NDArray[np.int64]
    c_shelf: Shelf
    """Chunks for the dense way, placements for the sparse."""
    d_squares: SquareClass
    d_rows: NDArray[np.int64]
    d_shelf: Shelf
    """Layers for the dense way; the sparse way needs none."""
    d_of_columns: NDArray[np.uint16]


class Symmetry(NamedTuple):
    """For each a: the sets that rank below it, and those that rank no higher. Only the latter are summed."""

    odd: bool
    below: NDArray[np.int64]
    up_to: NDArray[np.int64]
    mirrors: NDArray[np.int64]
    """For odd n, 2 for each set of even lines that differs from its reverse."""


class Block(NamedTuple):
    """All pairs of a range of a and a range of b, each with a range of c that `up_to` may cut short."""

    a_start: int
    a_stop: int
    b_start: int
    b_stop: int
    c_start: int
    c_stop: int


class Scratch(NamedTuple):
    white: NDArray[np.uint32]
    black: NDArray[np.uint32]
    levels: NDArray[np.uint32]
    lookups: NDArray[np.uint32]
    sums: NDArray[np.uint32]
    stride: int


def new_scratch(d_sets: int) -> Scratch:
    stride = -(-d_sets // _WIDEST_GROUP) * _WIDEST_GROUP
    rows = min(max(1, _TABLE_CELLS // stride), 1024)
    sums = aligned_words(rows * _WIDEST_GROUP // 2)
    sums[:] = 0
    tables = aligned_words(rows * stride), aligned_words(rows * stride)
    return Scratch(
        *tables, aligned_words(sparse.SCRATCH_WORDS), aligned_words(dense.LOOKUP_WORDS), sums, stride
    )


@kernel
def sum_products(
    lanes: Backend, white: Colour, black: Colour, symmetry: Symmetry, block: Block, scratch: Scratch
) -> tuple[int, int]:
    """The weighted sum over a block, as its part above 32 bits and its part below; or OVERFLOW twice."""
    high = low = 0
    rows = len(scratch.white) // scratch.stride
    for a in range(block.a_start, block.a_stop):
        c_stop = min(block.c_stop, symmetry.up_to[a])
        d_stop = len(white.d_rows) if symmetry.odd else symmetry.up_to[a]
        d_ties = d_stop if symmetry.odd else symmetry.below[a]
        for b in range(block.b_start, block.b_stop):
            for first in range(block.c_start, c_stop, rows):
                window = first, min(first + rows, c_stop), d_stop
                found = _fill_table(lanes, white, a, b, window, pointer(scratch.white), scratch)
                found |= _fill_table(lanes, black, b, a, window, pointer(scratch.black), scratch)
                if found >> 32:
                    return OVERFLOW, OVERFLOW
                for c in range(window[0], window[1]):
                    at = (c - first) * scratch.stride
                    cells = offset(pointer(scratch.white), at), offset(pointer(scratch.black), at)
                    for d_tie, (start, stop) in enumerate(((0, d_ties), (d_ties, d_stop))):
                        products, weight = _dot(cells, start, stop), _weight(symmetry, a, b, c, d_tie)
                        high += (products >> 32) * weight
                        low += (products & 0xFFFFFFFF) * weight
    return high, low


@routine
def _fill_table(
    lanes: Backend,
    colour: Colour,
    c_set: int,
    d_set: int,
    window: tuple[int, int, int],
    cells: Pointer,
    scratch: Scratch,
) -> int:
    """Fill the rows of one window of c, as far as its limit on d. The sparse way gives the pairs it found."""
    c_start, c_stop, d_stop = window
    groups = -(-d_stop // (2 * width(lanes)))
    for row in range(c_stop - c_start):
        for index in range(0, groups * 2 * width(lanes), width(lanes)):
            store(cells, row * scratch.stride + index, splat(lanes, 0))
    runs, words = runs_of(colour.c_shelf, c_set), pointer(colour.c_shelf.words)
    if colour.way == DENSE:
        chunks = offset(as_halves(words), runs[c_start] * dense.CHUNK_HALVES)
        sums = offset(pointer(scratch.sums), -c_start * width(lanes))
        strip = dense.Strip(chunks, runs[c_stop] - runs[c_start], c_start, c_stop - c_start, sums)
        layers = dense.Layers(pointer(colour.d_shelf.words), runs_of(colour.d_shelf, d_set), groups)
        rows = colour.c_rows[c_set]
        dense.tally_dense(
            lanes, colour.c_squares, rows, strip, layers, cells, scratch.stride, pointer(scratch.lookups)
        )
        return 0
    falling = offset(words, len(colour.c_shelf.words) // 3)
    starts = sparse.Starts(words, falling, offset(runs, c_start), c_stop - c_start)
    tally = sparse.Tally(cells, scratch.stride, pointer(colour.d_of_columns))
    inward = colour.way == SPARSE_INWARD
    return sparse.tally_sparse(
        lanes, colour.d_squares, colour.d_rows[d_set], inward, starts, tally, pointer(scratch.levels)
    )


@inline
def _dot(cells: tuple[Pointer, Pointer], start: int, stop: int) -> int:
    total = 0
    for d in range(start, stop):
        total += np.int64(cells[0][d]) * np.int64(cells[1][d])
    return total


@inline
def _weight(symmetry: Symmetry, a: int, b: int, c: int, d_tie: int) -> int:
    """How many terms this one stands for. For even n that is 8 over the sets that tie, here in twelfths of 8."""
    c_tie = c >= symmetry.below[a]
    if symmetry.odd:
        return (2 - c_tie) * symmetry.mirrors[a] * symmetry.mirrors[c]  # type: ignore[no-any-return]
    return 12 // (1 + (b >= symmetry.below[a]) + c_tie + d_tie)  # type: ignore[no-any-return]
