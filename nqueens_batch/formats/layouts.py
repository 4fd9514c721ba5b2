"""The text formats in which solutions are written."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from nqueens_batch.board import picture_of_row, square_name
from nqueens_batch.support.sizes import MAX_SIZE

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class _Style(NamedTuple):
    """How one solution is spelt: `queen(row, column, n, base)` for each row, with text around and between."""

    queen: Callable[[int, int, int, int], str]
    opening: str
    """SIZE stands for n."""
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
    "tsv": _Style(_number, "", "\t", "\n"),
    "json": _Style(_picture, ',["', '","', '"]'),
    "jsonl": _Style(_number, "[", ",", "]\n"),
    "grid": _Style(_picture, "", "\n", "\n\n"),
    "fen": _Style(_fen_rank, "", "/", "\n"),
    "algebraic": _Style(_square, "", " ", "\n"),
}
_STYLES_FOR_SEVERAL = _STYLES | {
    "csv": _Style(_number, "SIZE,", " ", "\n"),
    "tsv": _Style(_number, "SIZE\t", " ", "\n"),
    "json": _Style(_number, ',{"n":SIZE,"solution":[', ",", "]}"),
    "jsonl": _Style(_number, '{"n":SIZE,"solution":[', ",", "]}\n"),
}
FORMATS = tuple(_STYLES)
DELIMITERS = {"csv": ",", "tsv": "\t"}


def row_names(n: int, base: int) -> list[str]:
    """The headings of a table of one size's solutions."""
    return [f"row{row + base}" for row in range(n)]


def gzipped(text: bytes | memoryview) -> bytes:
    """Joined gzip files are one, so each worker can compress its own part."""
    from isal import isal_zlib

    # Four times as fast as zlib's quickest level. At isal's higher levels, the bytes differ from thread to thread.
    return isal_zlib.compress(text, level=0, wbits=31)


@dataclass(frozen=True)
class Layout:
    """A format at one size. A file is the header, the encoded solutions less `lead` bytes, and the footer."""

    format: str
    n: int
    base: int = 0
    several: bool = False
    """Whether the file holds other sizes too, and so has the columns `n` and `solution`."""
    zipped: bool = False

    @property
    def header(self) -> bytes:
        if delimiter := DELIMITERS.get(self.format):
            names = ["n", "solution"] if self.several else row_names(self.n, self.base)
            return (delimiter.join(names) + "\n").encode()
        return b"[" if self.format == "json" else b""

    @property
    def footer(self) -> bytes:
        return b"]\n" if self.format == "json" else b""

    @property
    def lead(self) -> int:
        """The length of the separator that starts each encoded solution, which the first must go without."""
        return 1 if self.format == "json" else 0

    def size(self, solutions: int) -> int:
        """The bytes in a file of this many solutions, before any compression."""
        return len(self.header) + max(0, solutions * self._length - self.lead) + len(self.footer)

    def encode(self, solutions: "NDArray[Any]") -> "NDArray[np.uint8]":
        import numpy as np

        if self.n > MAX_SIZE:  # the kernel's tables grow with the cube of n
            return np.frombuffer(b"".join(map(self._spelt, solutions.tolist())), np.uint8)
        from nqueens_batch.formats.encode import join_tokens

        tokens, lengths = _token_tables(self)
        text = np.empty(len(solutions) * self._length + tokens[0, 0, 0].nbytes, np.uint8)
        return text[: join_tokens(np.ascontiguousarray(solutions), tokens, lengths, text)]

    def stored(self, text: bytes | memoryview) -> "NDArray[np.uint8]":
        """Part of a file as it goes to the disk."""
        import numpy as np

        return np.frombuffer(gzipped(text) if self.zipped else text, np.uint8)

    def at(self, n: int) -> "Layout":
        return self if n == self.n else replace(self, n=n)

    def token(self, row: int, column: int) -> bytes:
        queen, opening, separator, closing = self._style
        before, after = opening if row == 0 else "", closing if row == self.n - 1 else separator
        return (before + queen(row, column, self.n, self.base) + after).encode()

    @cached_property
    def _style(self) -> _Style:
        style = (_STYLES_FOR_SEVERAL if self.several else _STYLES)[self.format]
        return style._replace(opening=style.opening.replace("SIZE", str(self.n)))

    @cached_property
    def _length(self) -> int:
        """Every solution uses each row and each column once, so all are as long as the main diagonal's text."""
        return len(self._spelt(range(self.n)))

    def _spelt(self, columns: Iterable[int]) -> bytes:
        queen, opening, separator, closing = self._style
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
