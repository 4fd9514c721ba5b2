"""Kernels for symmetry classes: which solutions are the least of theirs, and how many a rotation leaves alone."""

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.simd.bits import lowest_bit, trailing_zeros
from nqueens_batch.simd.compile import inline, kernel
from nqueens_batch.simd.pointers import Pointer, local_integers, offset, pointer

_ROWS = 33
_Lines = tuple[int, int, int, int]  # masks of the rows, columns, rising and falling diagonals that hold a queen


@kernel
def mark_least(solutions: NDArray[np.uint8], least: NDArray[np.bool_]) -> None:
    """Mark the solutions that no rotation or reflection makes smaller."""
    n = solutions.shape[1]
    plain, transposed = local_integers(_ROWS), local_integers(_ROWS)
    for index in range(len(solutions)):
        columns = offset(pointer(solutions), index * n)
        for row in range(n):
            plain[row], transposed[columns[row]] = columns[row], row
        least[index] = True
        for image in range(1, 8):
            if _is_smaller(transposed if image & 4 else plain, image & 2, image & 1, plain, n):
                least[index] = False
                break


@inline
def _is_smaller(source: Pointer, flip_rows: int, flip_columns: int, solution: Pointer, n: int) -> bool:
    for row in range(n):
        column = source[n - 1 - row if flip_rows else row]
        difference = (n - 1 - column if flip_columns else column) - solution[row]
        if difference:
            return bool(difference < 0)
    return False


@kernel
def count_symmetric(masks: NDArray[np.uint32], right_angles: int) -> int:
    """Count the solutions that rotating the board by one or two right angles maps to themselves.

    Each queen put on the highest empty row brings its images with it.
    """
    n = len(masks)
    rows, columns = local_integers(_ROWS), local_integers(_ROWS)
    rising, falling, untried = local_integers(_ROWS), local_integers(_ROWS), local_integers(_ROWS)
    untried[0] = masks[0]
    depth = found = 0
    while depth >= 0:
        if not untried[depth]:
            depth -= 1
            continue
        queen = lowest_bit(untried[depth])
        untried[depth] ^= queen
        square = trailing_zeros(~rows[depth]), trailing_zeros(queen)
        before = rows[depth], columns[depth], rising[depth], falling[depth]
        fits, after = _place_with_images(before, square, right_angles, pointer(masks), n)
        row = trailing_zeros(~after[0])
        if fits and row == n:
            found += 1
        elif fits:
            depth += 1
            rows[depth], columns[depth], rising[depth], falling[depth] = after
            untried[depth] = masks[row] & ~(after[1] | after[2] >> row | after[3] >> (n - 1 - row))
    return found


@inline
def _place_with_images(
    taken: _Lines, square: tuple[int, int], right_angles: int, masks: Pointer, n: int
) -> tuple[bool, _Lines]:
    row, column = square
    while True:
        lines = 1 << row, 1 << column, 1 << (column + row), 1 << (column + n - 1 - row)
        attacked = taken[0] & lines[0] | taken[1] & lines[1] | taken[2] & lines[2] | taken[3] & lines[3]
        if attacked or not masks[row] & lines[1]:
            return False, taken
        taken = taken[0] | lines[0], taken[1] | lines[1], taken[2] | lines[2], taken[3] | lines[3]
        for _ in range(right_angles):
            row, column = column, n - 1 - row
        if (row, column) == square:
            return True, taken
