"""Reads many boards at once, where all are written like one that was read the slow way."""

import re
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.formats.layouts import Layout
from nqueens_batch.support.sizes import MAX_SIZE
from nqueens_batch.verify.readers.entries import LEAST_SOLVABLE, Block, Notation, Placement

_Bytes = NDArray[np.uint8]
_LAYOUTS = {"grid": "grid", "fen": "fen", "squares": "algebraic"}
_SHRUNK = 0x80  # a number shrinks to one byte: this bit and its value
_TENS = 0xFF  # marks a number's first digit, to be dropped
_COORDINATE = re.compile(r"[0-9]{1,7}")
_COLUMN_FIRST = re.compile(r"\D*(?:col|[cx] ?[=:])", re.I)
_ZERO = np.uint8(ord("0"))


def read_like(line: int, text: str, record: str, first: Placement) -> Block | None:
    """The boards of the text, if its records differ from this one only in their last numbers, which are its board."""
    n, numbers = first.n, list(map(int, re.findall("[0-9]+", record)))
    if n > MAX_SIZE or numbers[-n:] != first.columns or first.rows:
        return None
    table = read_numbers(text, record)
    if table is None or (table[:, :-n] != numbers[:-n]).any():
        return None
    return Block(line, record.count("\n"), first.notation, table[:, -n:])


def read_listing(line: int, text: str, notation: Notation, n: int) -> Block | None:
    """The boards of the text, if they are drawn or named exactly as `list` writes them."""
    if not LEAST_SOLVABLE <= n <= MAX_SIZE or notation.name not in _LAYOUTS:
        return None
    layout = Layout("json" if text.startswith(",") else _LAYOUTS[notation.name], n)
    columns = read_layout(text, layout)
    step = sum(layout.token(row, 0).count(b"\n") for row in range(n))
    return None if columns is None else Block(line, step, notation, columns)


def read_pairs(text: str, record: str, first: list[int]) -> list[int]:
    """The row and column on each line, if all are written like the record, which names `first`, and no row repeats."""
    shape, lines = _COORDINATE.sub("0", record) + "\n", text.count("\n")
    is_alike = list(map(int, _COORDINATE.findall(record))) == first and not _COLUMN_FIRST.match(shape)
    numbers = (
        list(map(int, _COORDINATE.findall(text))) if is_alike and _COORDINATE.sub("0", text) == shape * lines else []
    )
    return numbers if len(set(numbers[::2])) == lines else []


def read_numbers(text: str, record: str) -> _Bytes | None:
    """The numbers of each record, if all are below 100 and stand among the same text as in this one."""
    if not text or not text.isascii() or not record.isascii():
        return None
    pattern = re.sub(b"[0-9]+", bytes([_SHRUNK]), record.encode())
    codes = np.frombuffer(b"\n" + text.encode(), np.uint8)
    digits = codes - _ZERO
    is_digit = digits < 10
    is_tens = np.append(is_digit[:-1] & is_digit[1:], False)
    if (is_tens[:-1] & is_tens[1:]).any():
        return None
    # Arithmetic on masks, since np.where and boolean indexing branch on every byte.
    digit, tens = is_digit.view(np.uint8), is_tens.view(np.uint8)
    shrunk = codes[1:] + digit[1:] * (_SHRUNK - _ZERO) + tens[:-1] * digits[:-1] * 10 | tens[1:] * _TENS
    packed = np.frombuffer(shrunk.tobytes().translate(None, bytes([_TENS])), np.uint8)
    lines, rest = divmod(len(packed), len(pattern))
    if rest or np.minimum(packed, _SHRUNK).tobytes() != pattern * lines:
        return None
    places = [place for place, code in enumerate(pattern) if code == _SHRUNK]
    return (packed.reshape(lines, -1).T[places] - np.uint8(_SHRUNK)).T


def read_layout(text: str, layout: Layout) -> _Bytes | None:
    """A guess at the columns stands if writing it out gives the very same text."""
    content, n = text.encode(errors="replace"), layout.n
    guesses = _guess(np.frombuffer(content, np.uint8), layout)
    if not len(guesses) or len(guesses) % n or guesses.min() < 0 or guesses.max() >= n:
        return None
    columns = guesses.reshape(-1, n)
    rewritten = _tokens(layout).take(columns + np.arange(n) * n).tobytes().translate(None, b"\0")
    return columns.astype(np.uint8) if rewritten == content else None


@lru_cache(maxsize=8)
def _tokens(layout: Layout) -> NDArray[np.bytes_]:
    """The text of each square's queen, row by row, padded with zeros."""
    return np.array([layout.token(*divmod(square, layout.n)) for square in range(layout.n**2)])


def _guess(codes: _Bytes, layout: Layout) -> NDArray[np.intp]:
    if layout.format == "algebraic":
        return codes[codes >= ord("a")].astype(np.intp) - ord("a")
    queens = np.flatnonzero(codes == ord("Q"))
    if layout.format == "fen":  # her column is the number before her, if there is one
        units, tens = (codes.take(queens - back, mode="wrap") - _ZERO for back in (1, 2))
        return np.asarray((units + tens * 10 * (tens < 10)) * (units < 10), np.intp)
    # In a picture, a queen's column is her distance from where she would be in column 0.
    leftmost = b"".join(layout.token(row, 0) for row in range(layout.n))
    starts = np.arange(len(codes) // len(leftmost))[:, None] * len(leftmost)
    homes = (starts + np.flatnonzero(np.frombuffer(leftmost, np.uint8) == ord("Q"))).ravel()
    return queens - homes if len(queens) == len(homes) else queens[:0]
