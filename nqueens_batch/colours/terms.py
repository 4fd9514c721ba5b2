"""The sum of W * B over a span of slices: for each a and b, fill both colours' tables, and add up the products.

No sum can overflow unseen, on any board:
- A row of a sparse table is checked to add up to less than 2**32; the largest seen, at n = 32, is about 3.4e8.
- A dense table's cells are checked to be below 2**15, and a row has at most C(16, 8) = 12,870 of them.
- A row of products is therefore below 2**64.
- Each row's sum is split at 32 bits and weighed by at most 12, so a total holds 2**26 rows:
  MAX_SLICES slices, of at most 256 rows each.
"""

from typing import NamedTuple

import numpy as np

from nqueens_batch.colours.dense import LOOKUP_VECTORS
from nqueens_batch.colours.line_sets import Integers
from nqueens_batch.colours.lists import LAYERS_BY_DEPTH, PLAIN, PROBES, list_of
from nqueens_batch.colours.placements import SPARE, Words
from nqueens_batch.colours.sides import BLACK, WHITE, Colour
from nqueens_batch.colours.slices import Order, pair_at, slice_at
from nqueens_batch.colours.sparse import LEVEL_WORDS
from nqueens_batch.colours.splits import Symmetry
from nqueens_batch.colours.tables import DENSE, WIDEST, Filler, Scratch, Window, copy_twins, fill_dense, fill_sparse
from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.compile import inline, kernel
from nqueens_batch.simd.frontier import words_to_line
from nqueens_batch.simd.lanes import add_products, first_lanes, load, splat, sum_of_products, where, width
from nqueens_batch.simd.packing import Packed, unpack
from nqueens_batch.simd.pointers import Pointer, keep_alive, offset, pointer

MAX_SLICES = 1 << 18
_TWELFTHS = (12, 6, 4, 3)
_LOOKUP_WORDS = LOOKUP_VECTORS * WIDEST


class Terms(NamedTuple):
    """All that it takes to sum any slices of one split."""

    order: Order
    symmetry: Symmetry
    fillers: tuple[Filler, Filler]
    most_c: int
    """In one window. No rank has more."""


@kernel
def sum_slices(
    lanes: Backend, packed: Packed[Terms], by_a: Integers, by_b: Integers, start: int, stop: int, totals: Integers
) -> bool:
    """Add the weighted terms to the totals, split at 32 bits. False means a possible overflow.

    `by_a` and `by_b` have, for each colour, the addresses of the lists whose row sets go by a and by b.
    """
    terms = unpack(packed)
    order, symmetry, (white, black) = terms.order, terms.symmetry, terms.fillers
    room, tables, scratch = _make_room(terms.most_c * white.colour.c.per_c, white.stride)
    while start < stop:
        at = slice_at(order, start)
        # Whole walks take as many ranks at once as they can, and part of a walk takes one.
        steps = min(at.steps - at.step, stop - start)
        ranks = min(at.ranks - at.rank, (stop - start) // steps) if steps == at.steps else 1
        while order.rank_starts[at.rank + ranks] - order.rank_starts[at.rank] > terms.most_c:
            ranks -= 1
        for step in range(at.step, at.step + steps):
            a, b = pair_at(order, at.outer, at.inner, step)
            d_stop = black.colour.d.wanted[a]
            window = order.rank_starts[at.rank], order.rank_starts[at.rank + ranks], d_stop
            spared = _spared_by_turn(order, white.colour, a, b) if step > at.step else -1
            for colour in range(2):
                if colour == spared:
                    continue
                filler, table = terms.fillers[colour], tables[colour]
                c, d, at_a, at_b = filler.colour.c, filler.colour.d, (a, by_a[colour, a]), (b, by_b[colour, b])
                (c_set, c_address), (d_set, d_address) = (at_a, at_b) if colour == WHITE else (at_b, at_a)
                rows = window[0] * c.per_c, window[1] * c.per_c, d_stop
                form = LAYERS_BY_DEPTH if filler.way == DENSE else PLAIN  # if the list has to be made here
                c_list = list_of(lanes, c, form, c_set, c_address, (rows[0], rows[1]))
                if filler.way == DENSE:
                    d_list = list_of(lanes, d, PROBES, d_set, d_address, (0, d_stop))
                    is_sure = fill_dense(lanes, filler, c_list, d_list, rows, table, scratch)
                else:
                    is_sure = fill_sparse(lanes, filler, c_list, d_set, rows, table, scratch)
                if not is_sure:
                    return False
                copy_twins(filler, window, table)
            _add_terms(lanes, symmetry, a, b, window, white, tables, pointer(totals))
        start += ranks * steps
    keep_alive(room)
    return True


@inline
def _make_room(rows: int, stride: int) -> tuple[Words, tuple[Pointer, Pointer], Scratch]:
    """One array, for both colours' tables and for what the ways need."""
    table = rows * stride + SPARE
    room = np.empty(SPARE + 2 * table + stride * WIDEST + _LOOKUP_WORDS + LEVEL_WORDS, np.uint32)
    white = offset(pointer(room), words_to_line(room.ctypes.data))
    sums, lookups = offset(white, 2 * table), offset(white, 2 * table + stride * WIDEST)
    return room, (white, offset(white, table)), Scratch(offset(lookups, _LOOKUP_WORDS), lookups, sums)


@inline
def _spared_by_turn(order: Order, white: Colour, a: int, b: int) -> int:
    """The colour whose table is that of the step before, or -1.

    A turn leaves one row where it is, and reflects the rest. The colour without that row keeps its table.
    """
    if order.turns[a] != order.turns[a - 1] + 1:
        return -1
    has_first, has_last = white.c.row_sets[a] & 1, white.d.row_sets[b] >> white.d.quarter.rows - 1
    return BLACK if (has_first if order.turns[a] % 2 else has_last) else WHITE


@inline
def _add_terms(
    lanes: Backend,
    symmetry: Symmetry,
    a: int,
    b: int,
    window: Window,
    filler: Filler,
    tables: tuple[Pointer, Pointer],
    totals: Pointer,
) -> None:
    (c_start, c_stop, d_stop), per_c, stride = window, filler.colour.c.per_c, filler.stride
    below, a_weight = symmetry.below[a], symmetry.a_weights[a]
    for c in range(c_start, c_stop):
        black, c_tie = offset(tables[BLACK], (c - c_start) * stride), int(c >= below)
        for row in range(c * per_c, (c + 1) * per_c):
            white = offset(tables[WHITE], (row - c_start * per_c) * stride)
            total = offset(totals, 2 * symmetry.bins[row])
            if symmetry.corners:  # a term stands for 8 over the sets that tie, here in twelfths of 8
                ties = (b >= below) + c_tie
                _add(total, _dot(lanes, white, black, 0, below), _TWELFTHS[ties])
                _add(total, _dot(lanes, white, black, below, d_stop), _TWELFTHS[ties + 1])
            else:
                weight = (2 - c_tie) * a_weight * symmetry.c_weights[c]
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
