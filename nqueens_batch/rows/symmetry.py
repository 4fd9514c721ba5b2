"""Symmetry classes: the sets of solutions that the board's rotations and reflections map to each other."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.board import Board
from nqueens_batch.errors import CheckError, InputError
from nqueens_batch.rows.spans import Solutions
from nqueens_batch.simd.bits import lowest_bit, trailing_zeros
from nqueens_batch.simd.compile import inline, kernel
from nqueens_batch.simd.pointers import Pointer, local_integers, offset, pointer

_COST_AT_20 = 0.1
_GROWTH = 2.7  # of that cost with each n
_ROWS = 33
_Lines = tuple[int, int, int, int]  # masks of the rows, columns, rising and falling diagonals that hold a queen


@dataclass(frozen=True)
class RotationUnit:
    """Counts the symmetric solutions that start with these columns, once for each rotation that they stand for."""

    n: int
    columns: tuple[int, ...]
    cost: float

    def solve(self) -> int:
        masks = np.array(Board(self.n, queens=enumerate(self.columns)).masks, np.uint32)
        # A solution that a rotation by 90° to the left leaves alone is left alone by one to the right as well.
        return _count_symmetric(masks, 2) + 2 * _count_symmetric(masks, 1)


def require_empty(board: Board) -> None:
    if not board.is_empty:
        raise InputError("symmetry classes exist only on the empty board; leave out fundamental or the board")


def rotation_units(n: int) -> Iterator[RotationUnit]:
    cost = _COST_AT_20 * _GROWTH ** (n - 20)
    for first in range(n):
        if n < 22:
            yield RotationUnit(n, (first,), cost / n)
        else:
            yield from (RotationUnit(n, (first, second), cost / n**2) for second in range(n))


def classes(n: int, solutions: int, unmoved_by_rotations: int) -> int:
    """Burnside's lemma: the mean, over the eight symmetries, of how many solutions each leaves alone."""
    unmoved_by_reflections = 4 if n == 1 else 0  # otherwise a queen's image would attack it
    number, rest = divmod(solutions + unmoved_by_rotations + unmoved_by_reflections, 8)
    if rest:
        raise CheckError(f"n = {n}: {solutions} solutions cannot be right, as they form no whole symmetry classes")
    return number


def least_of_their_classes(solutions: Solutions) -> Solutions:
    least = np.empty(len(solutions), np.bool_)
    _mark_least(solutions, least)
    return solutions[least]


@kernel
def _mark_least(solutions: NDArray[np.uint8], least: NDArray[np.bool_]) -> None:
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
def _count_symmetric(masks: NDArray[np.uint32], right_angles: int) -> int:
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
