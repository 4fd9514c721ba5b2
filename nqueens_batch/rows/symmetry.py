"""Symmetry classes: the sets of solutions that the board's rotations and reflections map to each other."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nqueens_batch.board import Board
from nqueens_batch.errors import CheckError, InputError
from nqueens_batch.rows.spans import Solutions
from nqueens_batch.rows.symmetry_kernels import count_symmetric, mark_least

_COST_AT_20 = 0.1
_GROWTH = 2.7  # of that cost with each n


@dataclass(frozen=True)
class RotationUnit:
    """Counts the symmetric solutions that start with these columns, once for each rotation that they stand for."""

    n: int
    columns: tuple[int, ...]
    cost: float

    def solve(self) -> int:
        masks = np.array(Board(self.n, queens=enumerate(self.columns)).masks, np.uint32)
        # A solution that a rotation by 90° to the left leaves alone is left alone by one to the right as well.
        return count_symmetric(masks, 2) + 2 * count_symmetric(masks, 1)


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
    mark_least(solutions, least)
    return solutions[least]
