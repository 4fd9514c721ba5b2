"""What a reader finds in a file. Every line that is not blank or a rule ends up in one of these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

LEAST_SOLVABLE = 4  # after n = 1


class Wanted(NamedTuple):
    """What the user has said of a file: its sizes, and the name of its notation."""

    sizes: frozenset[int] = frozenset()
    notation: str | None = None


class Queens(NamedTuple):
    """A board as a file gives it, right or wrong. Without `rows`, a queen stands in each row from the top."""

    n: int
    columns: Sequence[int]
    rows: Sequence[int] | None = None
    is_sure: bool = True  # or the text may mean something else; if that is no solution, it is not understood


# A whole board, or a part of one: pairs as row, column, row, column; or a drawn row, one mark to a square.
Reading = Queens | list[int] | str


@dataclass(frozen=True, eq=False)
class Notation:
    name: str
    title: str
    example: str
    read: Callable[[str, Wanted], Reading | None]
    has_base: bool = False  # whether the file may count from 0 or from 1; the others are handed over from 0
    is_chess: bool = False  # whether messages name its squares as `b4`


class Placement(NamedTuple):
    line: int
    notation: Notation
    queens: Queens
    is_aside: bool = False  # under the name of something else: it does not count, but must not be a wrong board

    def from_zero(self, base: int) -> "Placement":
        """With the queens counted from 0, and in the order of their rows if each row has one."""
        n, columns, rows, is_sure = self.queens
        if self.notation.has_base and base:
            columns, rows = [column - 1 for column in columns], rows and [row - 1 for row in rows]
        if rows is not None and sorted(rows) == list(range(n)):
            columns, rows = [column for _, column in sorted(zip(rows, columns, strict=True))], None
        return Placement(self.line, self.notation, Queens(n, columns, rows, is_sure), self.is_aside)


class Block(NamedTuple):
    """Consecutive boards from `line` on, as a k by n array. Each begins `step` lines below the last."""

    line: int
    step: int
    notation: Notation
    columns: NDArray[np.uint8]


class Malformed(NamedTuple):
    line: int
    problem: str


class Text(NamedTuple):
    """A title, a comment or the like."""

    line: int
    text: str
    may_hide_count: bool = False


class Count(NamedTuple):
    line: int
    n: int
    value: int
    is_fundamental: bool = False
    first_column: int | None = None  # where only the solutions that begin there are counted
    remark: Text | None = None  # the text of a count that does not name its size, such as `92 solutions found`


@dataclass(frozen=True)
class Header:
    """A line that names the columns. Of the `width` cells of a line below, those at `chosen` hold the board."""

    text: str = field(compare=False)
    delimiter: str
    width: int
    chosen: tuple[int, ...]
    n: int | None = None  # where each row of the board has its own cell
    base: int | None = None  # the number in the first heading of those

    @property
    def is_whole_line(self) -> bool:
        return self.chosen == tuple(range(self.width))


Entry = Placement | Block | Count | Malformed | Text | Header
