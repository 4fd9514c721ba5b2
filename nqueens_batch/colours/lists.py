"""A list: the placements on one row set of a side, as one array in the form that a way reads.

A plain list, which the sparse way starts from, opens with integers: its first column set, the words at which the
rising and the falling diagonals start, and where each pile starts among those and the last one ends.
"""

import numpy as np

from nqueens_batch.colours.dense_lists import as_layers, as_probes
from nqueens_batch.colours.line_sets import Integers
from nqueens_batch.colours.placements import SPARE, Piles, Words, field, find_piles
from nqueens_batch.colours.sides import Side
from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.compile import kernel, routine
from nqueens_batch.simd.packing import Packed, unpack
from nqueens_batch.simd.pointers import as_integers, offset, pointer, words_at

PLAIN, LAYERS, LAYERS_BY_DEPTH, PROBES = range(4)


@kernel
def make_lists(lanes: Backend, packed: Packed[Side], form: int, first: int, addresses: Integers) -> list[Words]:
    """Whole lists for some row sets from `first` on. Their addresses hold for as long as the result is kept."""
    side, lists = unpack(packed), []
    for row_set in range(first, first + len(addresses)):
        words = list_of(lanes, side, form, row_set, 0, (0, side.wanted[row_set]))
        addresses[row_set - first] = words.ctypes.data
        lists.append(words)
    return lists


@routine
def list_of(lanes: Backend, side: Side, form: int, row_set: int, address: int, sets: tuple[int, int]) -> Words:
    """The list at an address. If that is 0, a new one for the column sets from a first to a stop; probes start at 0."""
    if address:
        return words_at(address)  # type: ignore[no-any-return]
    first, stop = sets
    piles = find_piles(lanes, side, row_set, first, stop)
    if form == PLAIN:
        return _as_plain(piles, first)
    if form == PROBES:
        return as_probes(lanes, side, row_set, piles)
    return as_layers(lanes, side, piles, first, form == LAYERS_BY_DEPTH)


@routine
def _as_plain(piles: Piles, first: int) -> Words:
    header, total = 2 * (3 + len(piles.starts)), piles.starts[-1]
    words = np.empty(header + 2 * total + SPARE, np.uint32)
    numbers = as_integers(pointer(words))
    numbers[0], numbers[1], numbers[2] = first, header, header + total
    for pile in range(len(piles.starts)):
        numbers[3 + pile] = piles.starts[pile]
    for word in range(2):
        source, out = field(piles, word), offset(pointer(words), numbers[1 + word])
        for index in range(total):
            out[index] = source[index]
    return words
