"""The dense way to fill a colour's table: test every pair of placements, a vector's worth of bits at a time.

The c side lies in layers of bits, and the d side probes them; `dense_lists` describes both. With its head
in registers, a probe takes a load, an AND and a count of bits for each layer, and that serves a whole group's cells.

lookups  for a few layers, a vector for each entry: the placements that its queens do not attack
sums     a vector of 16-bit cells for each d. They stop at their largest value
"""

import numpy as np
from numba import literal_unroll

from nqueens_batch.colours.dense_lists import MOST_ENTRIES
from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.compile import inline, routine
from nqueens_batch.simd.lanes import Vector, add_ones, in_both, load, load_states, splat, store, width
from nqueens_batch.simd.pointers import Pointer, as_halves, keep_apart, offset

_LAYERS_AT_ONCE = 8
_LAYER_LOOKUPS = MOST_ENTRIES + 8  # vectors; the 8 spread the layers over the cache's sets
LOOKUP_VECTORS = _LAYERS_AT_ONCE * _LAYER_LOOKUPS


@routine
def count_dense(
    lanes: Backend,
    probes: Pointer,
    d_stop: int,
    layers: Pointer,
    count: int,
    size: int,
    sums: Pointer,
    lookups: Pointer,
) -> None:
    """Add to the sums how many pairs fit, for `count` layers of this size. Each depth gets a loop of its own."""
    zero, passes = splat(lanes, 0), -(-count // _LAYERS_AT_ONCE)
    eight = zero, zero, zero, zero, zero, zero, zero, zero
    likes = eight[:1], eight[:2], eight[:3], eight[:4], eight[:5], eight[:6], eight[:7], eight
    for number in range(passes):
        first, stop = count * number // passes, count * (number + 1) // passes
        for like in literal_unroll(likes):
            if len(like) == stop - first:
                _fill_lookups(lanes, probes, len(like), offset(layers, first * size), size, lookups)
                _probe(lanes, probes, d_stop, like, sums, lookups)


@inline
def _fill_lookups(lanes: Backend, probes: Pointer, depth: int, layers: Pointer, size: int, lookups: Pointer) -> None:
    entries = as_halves(offset(probes, 1))
    for number in range(np.int64(probes[0])):
        entry = offset(entries, 4 * number)
        one, two, three, four = entry[0], entry[1], entry[2], entry[3]
        for layer in range(depth):
            own = offset(layers, layer * size)
            free = load(lanes, own, one) & load(lanes, own, two) & load(lanes, own, three) & load(lanes, own, four)
            store(lookups, (layer * _LAYER_LOOKUPS + number) * width(lanes), free)


@routine
def _probe(
    lanes: Backend, words: Pointer, d_stop: int, like: tuple[Vector, ...], sums: Pointer, lookups: Pointer
) -> None:
    """For as many layers as `like` has vectors. A head's tails end at an unwanted d, or at the next mark."""
    keep_apart()
    step, unwanted = _LAYER_LOOKUPS * width(lanes), d_stop * width(lanes) << 16
    head = 1 + 2 * words[0]
    while words[head] & 0xFFFF:
        one, other = words[head + 1] & 0xFFFF, words[head + 1] >> 16
        free = in_both(load_states(like, lookups, step, one), load_states(like, lookups, step, other))
        tail = head + 2
        while words[tail] < unwanted:
            fits, cells = in_both(free, load_states(like, lookups, step, words[tail] & 0xFFFF)), words[tail] >> 16
            store(sums, cells, add_ones(load(lanes, sums, cells), fits))
            tail += 1
        head += 2 + (words[head] & 0xFFFF)
