"""The textbook bitmask search, one state at a time. It hands the top rows of boards to the vector search.

prefix   the columns of the queens on the first `depth` rows, no two of them attacking each other
attacks  three masks for the row below a prefix: taken columns, and the diagonals that run left and right
"""

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.simd.bits import lowest_bit, trailing_zeros
from nqueens_batch.simd.compile import kernel
from nqueens_batch.simd.pointers import local_integers, pointer

_ROWS = 33


@kernel
def find_prefixes(
    masks: NDArray[np.uint32],
    first: NDArray[np.uint8],
    last: NDArray[np.uint8],
    prefixes: NDArray[np.uint8],
    attacks: NDArray[np.uint32],
) -> int:
    """Fill `prefixes` and the three rows of `attacks` in order, from `first` to `last`, and say how many fit."""
    depth, out = len(first), pointer(prefixes)
    columns, left, right = local_integers(_ROWS), local_integers(_ROWS), local_integers(_ROWS)
    untried, path = local_integers(_ROWS), local_integers(_ROWS)
    untried[0] = masks[0]
    row = found = 0
    rows_as_first = rows_as_last = 0  # how far the path runs along each bound; -1 once it has left `first`
    while row >= 0 and found < len(prefixes):
        if not untried[row]:
            row -= 1
            continue
        queen = lowest_bit(untried[row])
        untried[row] ^= queen
        column = path[row] = trailing_zeros(queen)
        if row <= rows_as_first:
            if column < first[row]:
                continue
            rows_as_first = row + 1 if column == first[row] else -1
        if row <= rows_as_last:
            if column > last[row]:
                break
            rows_as_last = row + 1 if column == last[row] else row
        below = columns[row] | queen, (left[row] | queen) >> 1, (right[row] | queen) << 1
        if row + 1 < depth:
            row += 1
            columns[row], left[row], right[row] = below
            untried[row] = masks[row] & ~(below[0] | below[1] | below[2])
        else:
            for above in range(depth):
                out[found * depth + above] = path[above]
            attacks[0, found], attacks[1, found], attacks[2, found] = below
            found += 1
    return found
