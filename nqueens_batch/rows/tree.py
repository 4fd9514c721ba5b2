"""How big a board's search tree is, estimated from an even sample of each of its levels."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from operator import or_

import numpy as np

_SAMPLE = 600


def is_hopeless(masks: Sequence[int]) -> bool:
    """Whether a row or a column has no open square. A search from the top might take years to find that out."""
    return not all(masks) or reduce(or_, masks).bit_count() < len(masks)


@lru_cache(maxsize=64)
def level_sizes(masks: tuple[int, ...]) -> tuple[float, ...]:
    """About how many prefixes there are of each depth from 0 to n. The last is the number of solutions."""
    if is_hopeless(masks):
        return (1.0,) + (0.0,) * len(masks)
    squares = 1 << np.arange(len(masks), dtype=np.int64)
    columns = left = right = np.zeros(1, np.int64)
    sizes, weight = [1.0], 1.0
    for mask in masks:
        parents, choices = np.nonzero((mask & ~(columns | left | right))[:, None] & squares)
        sizes.append(weight * len(parents))
        if len(parents) > _SAMPLE:
            weight *= len(parents) / _SAMPLE
            drawn = np.arange(_SAMPLE) * len(parents) // _SAMPLE
            parents, choices = parents[drawn], choices[drawn]
        queens = squares[choices]
        columns = columns[parents] | queens
        left, right = (left[parents] | queens) >> 1, (right[parents] | queens) << 1
    return tuple(sizes)
