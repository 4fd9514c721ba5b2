"""What the readers are told of a file, and what they find in it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.errors import InputError
from nqueens_batch.formats.counts import Count
from nqueens_batch.support.wording import quoted

LEAST_SOLVABLE = 4  # after n = 1
MAX_QUEENS = 1_000_000
COUNTS = "counts"  # for --notation: there are no boards


class Notation(NamedTuple):
    name: str
    title: str
    has_base: bool = False  # whether the file may count from 0 or from 1; the others are handed over from 0
    is_chess: bool = False  # whether messages name its squares as `b4`


class Wanted(NamedTuple):
    """What is known of a text before it is read. In the answer to one puzzle, no counts are sought."""

    sizes: frozenset[int] = frozenset()
    notation: str | None = None
    is_answer: bool = False

    def allows(self, notation: Notation) -> bool:
        return self.notation in (None, notation.name)

    @property
    def allows_counts(self) -> bool:
        return self.notation in (None, COUNTS) and not self.is_answer


class Placement(NamedTuple):
    """A board as a file gives it, right or wrong. Without `rows`, a queen stands in each row from the top."""

    notation: Notation
    n: int
    columns: Sequence[int]
    rows: Sequence[int] | None = None
    line: int = 0

    def from_zero(self, base: int) -> "Placement":
        """With the queens counted from 0, and in the order of their rows if each row has one."""
        notation, n, columns, rows, line = self
        if notation.has_base and base:
            columns, rows = [column - 1 for column in columns], rows and [row - 1 for row in rows]
        if rows is not None and sorted(rows) == list(range(n)):
            columns, rows = [column for _, column in sorted(zip(rows, columns, strict=True))], None
        return Placement(notation, n, columns, rows, line)


class Block(NamedTuple):
    """Consecutive boards from `line` on, as a k by n array. Each begins `step` lines below the last."""

    line: int
    step: int
    notation: Notation
    columns: NDArray[np.uint8]


class Malformed(NamedTuple):
    line: int
    problem: str
    values: int = MAX_QUEENS  # of so many queens, at most, it may speak


class Text(NamedTuple):
    """A line in which there is nothing to check."""

    line: int
    text: str


class Claim(NamedTuple):
    """A count, and where it stands: under a header, in a row under none, among words, or alone on its line.

    A `guess` has a label that names nothing known. It stands for its size only if the file has nothing better.
    """

    line: int
    stated: Count
    source: Literal["table", "row", "words", "lone", "guess"]
    last_named: int | None = None  # the size, if the count has none of its own


class Heading(NamedTuple):
    """A table's header. One such as `row0,row1,row2` shows the size and the base."""

    text: str
    unchecked: list[str]
    n: int | None = None
    base: int | None = None


Entry = Placement | Block | Claim | Malformed | Text | Heading


def unread(line: int, text: str, values: int = MAX_QUEENS) -> Malformed:
    remedy = "write it in a known notation, name that with --notation, or cut it out"
    return Malformed(line, f"this may not be a board: {quoted(text)}; {remedy}", values)


def require_few(queens: int) -> None:
    if queens > MAX_QUEENS:
        raise InputError(f"a board of too many queens; the limit is {MAX_QUEENS:,}")
