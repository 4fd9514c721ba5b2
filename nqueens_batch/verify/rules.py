"""The rules of the puzzle, written apart from the solver so that one cannot inherit the other's mistakes.

`fault` is the judge. `are_solutions` only spares it the boards that are plainly right.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.board import Board, Square, square_name

Boards = NDArray[np.unsignedinteger[Any]]  # k boards by n rows: the column of each queen, from 0


class Names(NamedTuple):
    """Names squares as the file does: by row and column from its base, or else as in chess."""

    n: int
    base: int | None

    def square(self, square: Square) -> str:
        if self.base is None:
            return square_name(square, self.n)
        return f"row {square[0] + self.base}, column {square[1] + self.base}"

    def row(self, row: int) -> str:
        return f"rank {self.n - row}" if self.base is None else f"row {row + self.base}"

    def pair(self, one: Square, other: Square) -> str:
        if self.base is None:
            return f"on {self.square(one)} and {self.square(other)}"
        (row, column), (other_row, other_column) = ([x + self.base for x in queen] for queen in (one, other))
        return f"in rows {row} and {other_row} (columns {column} and {other_column})"

    def extent(self) -> str:
        if self.base is None:
            return f"{self.n} queens make a board from a1 to {square_name((0, self.n - 1), self.n)}"
        return f"with {self.n} queens, rows and columns run from {self.base} to {self.n - 1 + self.base}"


def fault(queens: Sequence[Square], names: Names, board: Board | None) -> str | None:
    """Why these queens are no solution, or None if they are one. It takes linear time."""
    n = names.n
    for queen in queens:
        if not (0 <= queen[0] < n and 0 <= queen[1] < n):
            return f"the queen at {names.square(queen)} is off the board; {names.extent()}"
    if attack := _attack(queens, names):
        return attack
    if len(queens) < n:
        return f"{names.row(min(set(range(n)) - {row for row, _ in queens}))} has no queen"
    broken = list(_broken_conditions(dict(queens), names, board)) if board else []
    return "; ".join(broken) or None


def are_solutions(columns: Boards, board: Board | None) -> NDArray[np.bool_]:
    """For each board, whether its queens take n columns and n diagonals of each direction. n is at most 32."""
    count, n = columns.shape
    word: type[np.unsignedinteger[Any]] = np.uint32 if n <= 16 else np.uint64  # a bit for each diagonal
    taken, rising, falling = np.zeros((3, count), word)
    for row in range(n):
        queen = word(1) << columns[:, row].astype(word)
        taken |= queen
        rising |= queen << word(row)
        falling |= queen << word(n - 1 - row)
    good: NDArray[np.bool_] = taken == (1 << n) - 1
    good &= (np.bitwise_count(rising) == n) & (np.bitwise_count(falling) == n)
    if board:
        for row, column in board.queens:
            good &= columns[:, row] == column
        for row, column in board.blocked:
            good &= columns[:, row] != column
    return good


def _attack(queens: Sequence[Square], names: Names) -> str | None:
    n = names.n
    holders: list[list[Square | None]] = [[None] * lines for lines in (n, n, 2 * n, 2 * n)]
    rows, columns, rising, falling = holders
    for queen in queens:
        row, column = queen
        if other := rows[row] or columns[column] or rising[row + column] or falling[row - column + n]:
            line = "row" if other[0] == row else "column" if other[1] == column else "diagonal"
            return f"the queens {names.pair(other, queen)} attack each other along a {line}"
        rows[row] = columns[column] = rising[row + column] = falling[row - column + n] = queen
    return None


def _broken_conditions(column_of: dict[int, int], names: Names, board: Board) -> Iterable[str]:
    for row, column in board.queens:
        if column_of[row] != column:
            now = names.square((row, column_of[row]))
            yield f"the given queen at {names.square((row, column))} has moved to {now}"
    for row, column in board.blocked:
        if column_of[row] == column:
            yield f"the queen at {names.square((row, column))} stands on a blocked square"
