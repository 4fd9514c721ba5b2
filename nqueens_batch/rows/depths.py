"""The vector search without its look ahead, so that it meets every node of the textbook search.

state   attacked columns and diagonals, and the open squares not yet tried. Each step makes one node from each state
"""

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.bits import lowest_bit
from nqueens_batch.simd.compile import kernel
from nqueens_batch.simd.frontier import CAPACITY, FEED, MAX_LEVELS, next_level, push, read, top_batch
from nqueens_batch.simd.lanes import splat, width
from nqueens_batch.simd.pointers import local_integers, offset, pointer

FIELDS = 4


@kernel
def count_nodes(
    lanes: Backend, masks: NDArray[np.uint32], levels: NDArray[np.uint32], states: int, nodes: NDArray[np.int64]
) -> None:
    """Count each row's nodes. The first of the levels holds the states; they and the masks have a row to spare."""
    sizes, zero = local_integers(MAX_LEVELS), splat(lanes, 0)
    dead = ~zero, zero, zero, zero
    level, sizes[0] = 0, states
    while level != FEED:
        here, size, deeper = offset(pointer(levels), level * FIELDS * CAPACITY), sizes[level], sizes[level + 1]
        kept, next_mask = top_batch(lanes, here, size, dead), masks[level + 1]
        nodes[level] += size - kept
        for index in range(kept, size, width(lanes)):
            columns, left, right, untried = read(here, index, dead)
            queen = lowest_bit(untried)
            kept = push(here, kept, (columns, left, right, untried ^ queen), untried != queen)
            columns, left, right = columns | queen, (left | queen) >> 1, (right | queen) << 1
            untried = ~(columns | left | right) & next_mask
            deeper = push(offset(here, FIELDS * CAPACITY), deeper, (columns, left, right, untried), untried != 0)
        sizes[level], sizes[level + 1] = kept, deeper
        level = next_level(lanes, sizes, level, len(nodes), False)
