"""Counting by colour: for two row sets, fill each colour's table over (c, d) and add up the products.

a, b   the sets of even and of odd rows that hold white queens; black has the other rows
c, d   the sets of even and of odd columns likewise. Here all four are numbers: places in a fixed order

No sum can overflow unseen, on any board:
- A row of a sparse table is checked to add up to less than 2**32; the largest seen, at n = 32, is about 3.4e8.
- A dense table's cells are checked to be below 2**15, and a row has at most C(16, 8) = 12,870 of them.
- A row of products is therefore below 2**64.
- Each row's sum is split at 32 bits and weighed by at most 12, so a total holds 2**26 rows:
  MAX_SLICES slices, of at most 256 rows each.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.colours import tables
from nqueens_batch.colours.placements import Integers
from nqueens_batch.colours.tables import Colour, Layout, Scratch, Window
from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.compile import inline, kernel
from nqueens_batch.simd.lanes import add_products, first_lanes, load, splat, sum_of_products, where, width
from nqueens_batch.simd.pointers import Pointer, offset, pointer

MAX_SLICES = 1 << 18
_TWELFTHS = (12, 6, 4, 3)


class Symmetry(NamedTuple):
    """Which terms are summed, and what each stands for."""

    corners: bool
    """Whether all four sets are ranked against a, as for even n on the empty board. Otherwise only c is."""
    below: Integers
    """For each a, how many sets rank below it."""
    up_to: Integers
    """And how many rank no higher."""
    a_weights: Integers
    c_weights: Integers
    bins: Integers
    """For each row of white's table, the total that it adds to."""


class Pairs(NamedTuple):
    """Pairs (a, b) in turn, and whether each table is new there or is that of the pair before."""

    a: Integers
    b: Integers
    new_white: NDArray[np.bool_]
    new_black: NDArray[np.bool_]


@kernel
def sum_products(
    lanes: Backend,
    white: Colour,
    black: Colour,
    symmetry: Symmetry,
    pairs: Pairs,
    c_range: tuple[int, int],
    scratch: Scratch,
    totals: Integers,
) -> bool:
    """Add the weighted terms to the totals, as parts above and below 32 bits. False means a possible overflow."""
    for pair in range(len(pairs.a)):
        a, b = pairs.a[pair], pairs.b[pair]
        limit = symmetry.up_to[a]
        window = c_range[0], min(c_range[1], limit), limit if symmetry.corners else len(white.layout.d_reversed)
        if window[0] >= window[1]:
            continue
        for is_white in (True, False):
            if (pairs.new_white if is_white else pairs.new_black)[pair]:
                colour, c_set, d_set, table = (white, a, b, scratch.white) if is_white else (black, b, a, scratch.black)
                rows = window[0] * colour.layout.parts, window[1] * colour.layout.parts, window[2]
                if colour.way == tables.DENSE:
                    sure = tables.fill_dense(lanes, colour, c_set, d_set, rows, pointer(table), scratch)
                else:
                    sure = tables.fill_sparse(lanes, colour, c_set, d_set, rows, pointer(table), scratch)
                if not sure:
                    return False
                tables.copy_twins(colour.layout, window, pointer(table))
        _add_terms(lanes, symmetry, a, b, window, white.layout, scratch, pointer(totals))
    return True


@inline
def _add_terms(
    lanes: Backend,
    symmetry: Symmetry,
    a: int,
    b: int,
    window: Window,
    layout: Layout,
    scratch: Scratch,
    totals: Pointer,
) -> None:
    (c_start, c_stop, d_stop), parts, stride = window, layout.parts, layout.stride
    below, a_weight = symmetry.below[a], symmetry.a_weights[a]
    for c in range(c_start, c_stop):
        black, c_tie = offset(pointer(scratch.black), (c - c_start) * stride), int(c >= below)
        for row in range(c * parts, (c + 1) * parts):
            white = offset(pointer(scratch.white), (row - c_start * parts) * stride)
            total = offset(totals, 2 * pointer(symmetry.bins)[row])
            if symmetry.corners:  # a term stands for 8 over the sets that tie, here in twelfths of 8
                ties = (b >= below) + c_tie
                _add(total, _dot(lanes, white, black, 0, below), _TWELFTHS[ties])
                _add(total, _dot(lanes, white, black, below, d_stop), _TWELFTHS[ties + 1])
            else:
                weight = (2 - c_tie) * a_weight * pointer(symmetry.c_weights)[c]
                _add(total, _dot(lanes, white, black, 0, d_stop), weight)


@inline
def _add(total: Pointer, products: int, weight: int) -> None:
    total[0] += (products >> 32 & 0xFFFFFFFF) * weight
    total[1] += (products & 0xFFFFFFFF) * weight


@inline
def _dot(lanes: Backend, one: Pointer, other: Pointer, start: int, stop: int) -> int:
    sums, last = splat(lanes, 0), stop - (stop - start & width(lanes) - 1)
    for d in range(start, last, width(lanes)):
        sums = add_products(sums, load(lanes, one, d), load(lanes, other, d))
    rest = where(first_lanes(lanes, stop - last), load(lanes, one, last))
    return sum_of_products(add_products(sums, rest, load(lanes, other, last)))  # type: ignore[no-any-return]
