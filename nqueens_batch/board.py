"""A board: n rows, each a mask of the squares where its queen may stand (bit c is column c)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from string import ascii_lowercase
from typing import Any, SupportsIndex

from nqueens_batch.errors import InputError, InputTypeError
from nqueens_batch.support.sizes import check_size, whole_number

Square = tuple[int, int]


@dataclass(frozen=True, init=False, repr=False)
class Board:
    """An n by n board with given queens and blocked squares, each a (row, column) from 0 at the top left."""

    n: int
    queens: tuple[Square, ...]
    blocked: tuple[Square, ...]

    def __init__(
        self,
        n: SupportsIndex,
        queens: Iterable[Iterable[SupportsIndex]] = (),
        blocked: Iterable[Iterable[SupportsIndex]] = (),
    ) -> None:
        object.__setattr__(self, "n", check_size(n))
        object.__setattr__(self, "queens", _squares(queens, "queens", self.n))
        object.__setattr__(self, "blocked", _squares(blocked, "blocked", self.n))

    def __repr__(self) -> str:
        given = {"queens": self.queens, "blocked": self.blocked}
        return f"Board({self.n}" + "".join(f", {k}={list(v)}" for k, v in given.items() if v) + ")"

    def _repr_svg_(self) -> str:
        from nqueens_batch.formats.picture import svg

        return svg(self)

    @staticmethod
    def parse(text: str | Iterable[Any]) -> "Board":
        """The board in a text, in any format of a board file, or in a list of rows such as `[".Q..", ...]`."""
        from nqueens_batch.formats.boards import parse_board

        return parse_board(text, "the text" if isinstance(text, str) else "the board")

    def grid(self) -> list[str]:
        """The rows from the top: Q is a given queen, X a blocked square and . an empty one.

        A queen on a blocked square has no mark. Her whole row is drawn as blocked, which leaves no solution either.
        """
        closed = [(row, column) for row, _ in set(self.queens) & set(self.blocked) for column in range(self.n)]
        marks = dict.fromkeys(self.queens, "Q") | dict.fromkeys([*self.blocked, *closed], "X")
        return ["".join(marks.get((row, column), ".") for column in range(self.n)) for row in range(self.n)]

    @property
    def is_empty(self) -> bool:
        return not self.queens and not self.blocked

    @cached_property
    def masks(self) -> tuple[int, ...]:
        """Each row's open squares: those neither blocked nor attacked by a given queen."""
        masks = [(1 << self.n) - 1] * self.n
        for row, column in self.blocked:
            masks[row] &= ~(1 << column)
        for queen_row, column in self.queens:
            queen = 1 << column
            for row in range(self.n):
                distance = abs(row - queen_row)
                masks[row] &= ~(queen | queen << distance | queen >> distance) if distance else queen
        return tuple(masks)

    def attacking_pairs(self) -> Iterator[tuple[Square, Square]]:
        for one, other in combinations(self.queens, 2):
            rows, columns = abs(one[0] - other[0]), abs(one[1] - other[1])
            if not rows or not columns or rows == columns:
                yield one, other

    def conflict(self) -> str | None:
        """Why the given queens alone rule out every solution, if they do."""
        if pair := next(self.attacking_pairs(), None):
            names = " and ".join(square_name(queen, self.n) for queen in pair)
            return f"the given queens on {names} attack each other"
        if misplaced := set(self.queens) & set(self.blocked):
            return f"the given queen on {square_name(min(misplaced), self.n)} stands on a blocked square"
        return None


def as_board(board: Board | SupportsIndex) -> Board:
    return board if isinstance(board, Board) else Board(board)


def picture_of_row(column: int, n: int) -> str:
    return "." * column + "Q" + "." * (n - 1 - column)


def file_name(column: int) -> str:
    """A column in chess notation: a to z, then aa, ab and so on."""
    high, low = divmod(column, len(ascii_lowercase))
    return (file_name(high - 1) if high else "") + ascii_lowercase[low]


def square_name(square: Square, n: int) -> str:
    """A square in chess notation, where the top row is rank n."""
    row, column = square
    return f"{file_name(column)}{n - row}"


def _squares(squares: Any, name: str, n: int) -> tuple[Square, ...]:
    if not isinstance(squares, Iterable) or isinstance(squares, str | bytes):
        raise InputTypeError(f"{name} must be a list of (row, column) pairs, not {squares!r}")
    return tuple(sorted({_square(square, name, n) for square in squares}))


def _square(square: Any, name: str, n: int) -> Square:
    try:
        row, column = square
    except (TypeError, ValueError):
        raise InputTypeError(f"{name} must hold (row, column) pairs, not {square!r}") from None
    if type(row) is not int or type(column) is not int:
        row, column = whole_number(row, f"a row in {name}"), whole_number(column, f"a column in {name}")
    if not (0 <= row < n and 0 <= column < n):
        raise InputError(f"{name}: ({row}, {column}) is off the board; rows and columns run from 0 to {n - 1}")
    return row, column
