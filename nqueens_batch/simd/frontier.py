"""The buffers of a vector search, and the order in which they are worked off.

level    the buffer of one depth: a few fields of CAPACITY words, holding states that have squares left to try
step     takes the top batch of a level. Children go to the next level; parents with squares left go back

A step runs on the deepest level that holds a full batch, so the next level always has room for a batch of
children, vectors are full, and all that is in use stays in the first-level cache.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.compile import inline
from nqueens_batch.simd.lanes import Mask, load_states, pack_states, width
from nqueens_batch.simd.pointers import Pointer

BATCH = 128
"""The least; wide vectors take more."""
_VECTORS = 16
_LARGEST_BATCH = 320  # with more, the levels of the widest states outgrow the first-level cache
CAPACITY = 2 * _LARGEST_BATCH + 32  # a level is short of one batch before it gets another; 32 is the widest vector
MAX_LEVELS = 33
FEED = -1
_LINE = 64  # bytes in a cache line


def aligned_words(length: int) -> NDArray[np.uint32]:
    """Unset words that start at a cache line, so that no aligned vector straddles two."""
    words = np.empty(length + _LINE // 4, np.uint32)
    return words[words_to_line(words.__array_interface__["data"][0]) :][:length]


@inline
def words_to_line(address: int) -> int:
    """How far the next cache line starts from an address."""
    return -int(address & _LINE - 1) % _LINE // 4


@inline
def batch(lanes: Backend) -> int:
    """Enough states that choosing the next step takes little of the time."""
    return min(max(BATCH, _VECTORS * width(lanes)), _LARGEST_BATCH)


@inline
def next_level(lanes: Backend, sizes: Pointer, last_step: int, levels: int, more_input: bool) -> int:
    """The level to step next, or FEED if the search needs input. With no more input, FEED is the end."""
    for level in range(min(last_step + 1, levels - 1), -1, -1):
        if sizes[level] >= batch(lanes):
            return level
    if not more_input:
        for level in range(levels):
            if sizes[level]:
                return level
    return FEED


@inline
def top_batch(lanes: Backend, level: Pointer, size: int, dead: Any) -> int:
    """Where the batch at the top of a level starts: at a whole vector, so that no load straddles two cache lines.

    `dead` states, which have no children, fill its last vector.
    """
    push(level, size, dead, dead[0] == dead[0])
    return max(0, size - batch(lanes) + width(lanes) - 1 & -width(lanes))


@inline
def read(level: Pointer, index: int, like: Any) -> Any:
    return load_states(like, level, CAPACITY, index)


@inline
def push(level: Pointer, size: int, states: Any, where: Mask) -> int:
    """Add the masked states to a level of this size, and give its new size."""
    return pack_states(level, CAPACITY, size, states, where)  # type: ignore[no-any-return]
