"""The text formats in which solutions are written."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from nqueens_batch.board import picture_of_row, square_name
from nqueens_batch.errors import InputError
from nqueens_batch.support.sizes import MAX_SIZE

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class _Style(NamedTuple):
    """How one solution is spelt: `queen(row, column, n, base)` for each row, with text around and between."""

    queen: Callable[[int, int, int, int], str]
    opening: str
    separator: str
    closing: str


def _number(row: int, column: int, n: int, base: int) -> str:
    return str(column + base)


def _picture(row: int, column: int, n: int, base: int) -> str:
    return picture_of_row(column, n)


def _fen_rank(row: int, column: int, n: int, base: int) -> str:
    return f"{column or ''}Q{n - 1 - column or ''}"


def _square(row: int, column: int, n: int, base: int) -> str:
    return square_name((row, column), n)


_STYLES = {
    "csv": _Style(_number, "", ",", "\n"),
    "json": _Style(_picture, ',["', '","', '"]'),
    "jsonl": _Style(_number, "[", ",", "]\n"),
    "grid": _Style(_picture, "", "\n", "\n\n"),
    "fen": _Style(_fen_rank, "", "/", "\n"),
    "algebraic": _Style(_square, "", " ", "\n"),
}
FORMATS = tuple(_STYLES)
_MAX_PICTURE_SIZE = 5000  # 25 MB a solution
_ENCODED_AT_ONCE = 10_000


@dataclass(frozen=True)
class Layout:
    """A format at one size. A file is the header, the encoded solutions less `lead` bytes, and the footer."""

    format: str
    n: int
    base: int = 0

    def __post_init__(self) -> None:
        if _STYLES[self.format].queen is _picture and self.n > _MAX_PICTURE_SIZE:
            raise InputError(f"{self.format} shows every square, so it stops at n = {_MAX_PICTURE_SIZE}; use csv")

    @property
    def header(self) -> bytes:
        if self.format == "csv":
            return (",".join(f"row{row + self.base}" for row in range(self.n)) + "\n").encode()
        return b"[" if self.format == "json" else b""

    @property
    def footer(self) -> bytes:
        return b"]\n" if self.format == "json" else b""

    @property
    def lead(self) -> int:
        """The length of the separator that starts each encoded solution, which the first must go without."""
        return 1 if self.format == "json" else 0

    def size(self, solutions: int) -> int:
        """The bytes in a file of this many solutions."""
        return len(self.header) + max(0, solutions * self._length - self.lead) + len(self.footer)

    def encode(self, solutions: "NDArray[np.uint8]") -> "NDArray[np.uint8]":
        import numpy as np

        from nqueens_batch.rows.encode import join_tokens

        tokens, lengths = _token_tables(self)
        text = np.empty(len(solutions) * self._length + tokens[0, 0, 0].nbytes, np.uint8)
        return text[: join_tokens(np.ascontiguousarray(solutions), tokens, lengths, text)]

    def file_of(self, solutions: "NDArray[Any]") -> Iterator[bytes]:
        """A whole file, in pieces. The kernel's tables grow with the cube of n, so large boards go without."""
        yield self.header
        if self.n <= MAX_SIZE:
            starts = range(0, len(solutions), _ENCODED_AT_ONCE)
            pieces = (self.encode(solutions[start : start + _ENCODED_AT_ONCE]).tobytes() for start in starts)
        else:
            pieces = (self._spelt(solution.tolist()) for solution in solutions)
        yield next(pieces, b"")[self.lead :]
        yield from pieces
        yield self.footer

    def token(self, row: int, column: int) -> bytes:
        style = _STYLES[self.format]
        before = style.opening if row == 0 else ""
        after = style.closing if row == self.n - 1 else style.separator
        return (before + style.queen(row, column, self.n, self.base) + after).encode()

    @cached_property
    def _length(self) -> int:
        """Every solution uses each row and each column once, so all are as long as the main diagonal's text."""
        return len(self._spelt(range(self.n)))

    def _spelt(self, columns: Iterable[int]) -> bytes:
        queen, opening, separator, closing = _STYLES[self.format]
        queens = separator.join([queen(row, column, self.n, self.base) for row, column in enumerate(columns)])
        return (opening + queens + closing).encode()


@lru_cache(maxsize=8)
def _token_tables(layout: Layout) -> tuple["NDArray[np.uint64]", "NDArray[np.uint8]"]:
    import numpy as np

    n = layout.n
    rows = [[layout.token(row, column) for column in range(n)] for row in range(n)] + [[b""] * n]
    tokens = [upper + lower for row in range(0, n, 2) for upper, lower in product(rows[row], rows[row + 1])]
    lengths = np.array([len(token) for token in tokens], np.uint8)
    words = -(-int(lengths.max()) // 8)
    return np.array(tokens, f"S{8 * words}").view(np.uint64).reshape(-1, n, n, words), lengths
