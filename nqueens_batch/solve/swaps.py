"""Local search for one solution of a large empty board, after Sosic and Gu.

The columns are always a permutation, so queens can only meet on diagonals. A swap exchanges two rows' columns.

load     how many queens stand on a diagonal. The rising ones come first, then the falling ones
clash    two queens on one diagonal
"""

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.simd.compile import inline, kernel, routine

Numbers = NDArray[np.int32]
_DRAWS = 100  # of a column for one row, before a clash is accepted
_SWAPS = 5000  # for one queen, before the attempt is given up


@kernel
def try_swaps(columns: Numbers, loads: Numbers, random: np.random.Generator) -> bool:
    """Turn a permutation into a solution, and say whether that worked. `loads` starts as 4 n zeros."""
    n = len(columns)
    for row in range(n):
        for _ in range(_DRAWS):
            other = row + int(random.random() * (n - row))
            columns[row], columns[other] = columns[other], columns[row]
            if not _load_at(columns, loads, row):
                break
        _put(columns, loads, row)
    for row in range(n):
        swaps = 0
        while _load_at(columns, loads, row) > 2:
            if (swaps := swaps + 1) > _SWAPS:
                return False
            other = int(random.random() * n)
            # A swap stays only if both queens are then safe, so it never spoils a row that is done.
            if other != row and _swap(columns, loads, row, other):
                _swap(columns, loads, row, other)
    return True


@routine
def _swap(columns: Numbers, loads: Numbers, row: int, other: int) -> bool:
    """Swap, and say whether either queen is then in a clash."""
    _put(columns, loads, row, -1)
    _put(columns, loads, other, -1)
    columns[row], columns[other] = columns[other], columns[row]
    _put(columns, loads, row)
    _put(columns, loads, other)
    return _load_at(columns, loads, row) + _load_at(columns, loads, other) > 4


@inline
def _put(columns: Numbers, loads: Numbers, row: int, queens: int = 1) -> None:
    rising, falling = _diagonals(columns, row)
    loads[rising] += queens
    loads[falling] += queens


@inline
def _load_at(columns: Numbers, loads: Numbers, row: int) -> int:
    rising, falling = _diagonals(columns, row)
    return int(loads[rising] + loads[falling])


@inline
def _diagonals(columns: Numbers, row: int) -> tuple[int, int]:
    return row + columns[row], 3 * len(columns) + row - columns[row]
