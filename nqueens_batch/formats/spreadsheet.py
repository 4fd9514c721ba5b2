"""The one reader of tables, as people save them: any delimiter and letter case, titles, empty rows, digit groups."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from decimal import Decimal
from itertools import chain, islice
from typing import TYPE_CHECKING, Literal, NamedTuple

from nqueens_batch.errors import InputError
from nqueens_batch.support.text import DELIMITERS, LONGEST_LINE, tidied
from nqueens_batch.support.wording import quoted

if TYPE_CHECKING:
    from _csv import Reader

Mark = Literal[".", ","]

ALIGNED = " "  # the delimiter of columns that spaces align
KEPT_DIGITS = 15  # a spreadsheet keeps no more of a number
_LARGEST_REAL = 1e30
_LONGEST_NUMBER = 100
_LONGEST_TITLE = 100  # lines
_LONGEST_HEADER = 10_000  # characters
_END = "\uffff"  # a line after the last; an open quote swallows it
_NO_DATA = re.compile(r"(?i:sep=)|#(?!N/A|[A-Z/0]{3,6}[!?])")  # a comment, but not a broken cell such as `#REF!`
_GUARDED = re.compile(r"""'(\d+)|="(.*)\"""")  # `'12` and `="12"` keep a spreadsheet off a number
_WIDE_GAP, _GAP = re.compile(r"\s{2,}|\t"), re.compile(r"\s+(?![m\u00b5n]?s\b|\(\w+\))")  # a unit stays in its cell
_SPACING = re.compile(r"(?<=\d)[ '\u2019_](?=\d{3}(?!\d))")
_GROUPED = r"[1-9]\d{{0,2}}(?:\{0}\d{{2,3}})*\{0}\d{{3}}"
_NUMBER = {
    mark: re.compile(rf"\+?(?:{_GROUPED.format(group)}|\d*)(?:\{mark}\d*)?(?:[eE][-+]?\d{{1,2}})?", re.ASCII)
    for mark, group in (".,", ",.")
}


class RoundedCountError(InputError):
    """A count has lost its last digits."""

    def __init__(self, cell: str, where: str = "") -> None:
        super().__init__(
            f"{where}{cell} was rounded, as spreadsheets do to long numbers; "
            "go back to the original file, and import its counts as text"
        )


class Row(NamedTuple):
    line: int
    cells: list[str]


class Header(NamedTuple):
    delimiter: str
    cells: list[str]

    @property
    def names(self) -> list[str]:
        return list(map(column_name, self.cells))

    def split(self, record: str) -> list[str]:
        """The cells of a record below. Only one that does not fit has more or fewer than the header."""
        splits = [_trimmed(cells, len(self.cells)) for cells in _splits(record, self.delimiter)]
        return next((cells for cells in splits if len(cells) == len(self.cells)), splits[0])


def column_name(heading: str) -> str:
    """`CPU Seconds` is `cpu_seconds`."""
    return re.sub(r"[\s_-]+", "_", heading.strip().casefold())


def headers(line: str, delimiters: Iterable[str] = (*DELIMITERS, ALIGNED)) -> list[Header]:
    """Each way to take the line for a header, the one with the most cells first, and alignment last."""
    found = [Header(mark, _trimmed(cells)) for mark in delimiters for cells in _splits(line, mark)]
    return sorted(found, key=lambda header: 0 if header.delimiter == ALIGNED else -len(header.cells))


def read_rows(lines: Iterable[str], names: Collection[str]) -> tuple[list[str], Iterator[Row]]:
    """A table's header, and its rows as they stream by. Each line keeps its line end.

    The header is the first row with the most of `names` in it, as `column_name` spells them. What stands above it
    is a title. Where no row holds any, there is no header and no row.
    """
    lines = iter(lines)
    top = list(islice(lines, _LONGEST_TITLE))
    found = [(at, one) for at, line in enumerate(top, 1) for one in headers(line[:_LONGEST_HEADER], DELIMITERS)]
    found = [(at, header) for at, header in found if set(names).intersection(header.names)]
    if not found:
        return [], iter([])
    at, header = max(found, key=lambda place: len(set(names).intersection(place[1].names)))
    return header.cells, _rows(chain(top[at:], lines), at, header)


def decimal_mark(cells: Iterable[str]) -> Mark | None:
    """The one decimal mark with which most of these cells are numbers; None if either would do."""
    cells = (cell for cell in cells if not cell.isdecimal())
    lead = sum((_decimal(cell, ".") is not None) - (_decimal(cell, ",") is not None) for cell in cells)
    return "." if lead > 0 else "," if lead < 0 else None


def parse_real(cell: str, mark: Mark | None = None) -> float:
    """A number that is neither negative nor absurdly large."""
    number = float(_only(_readings(cell, mark), cell, "a number from 0 up"))
    if number > _LARGEST_REAL:
        raise InputError(f"{cell} is too large")
    return number


def parse_count(cell: str, mark: Mark | None = None, *, hint: Mark | None = None) -> int:
    """A whole number that is not negative. One that has been through floating point must be short enough.

    `hint` is the decimal mark only where the cell is whole under either: `92.000`, but not `2.680`.
    """
    if cell.isascii() and cell.isdecimal() and len(cell) <= _LONGEST_NUMBER:
        return int(cell)
    whole = {number for number in _readings(cell, mark) if number == number.to_integral_value()}
    whole = _readings(cell, hint) if len(whole) > 1 else whole
    number = _only(whole, cell, "a whole number from 0 up")
    exponent = int(number.as_tuple().exponent)
    was_float = exponent < 0 or "e" in cell.lower()
    if number and (exponent > 0 or (was_float and number >= 10**KEPT_DIGITS)):
        raise RoundedCountError(cell)
    return int(number)


def is_rounding_of(count: int, exact: int) -> bool:
    """Whether `count` is what a spreadsheet or a floating-point number makes of a long `exact`."""
    step = 10 ** max(0, len(str(exact)) - KEPT_DIGITS)
    return count != exact and (count == int(float(exact)) or (count % step == 0 and abs(count - exact) < step))


def ends_in_lost_digits(count: int) -> bool:
    """Whether a count is longer than a spreadsheet keeps, with only zeros from there on."""
    return set(str(count)[KEPT_DIGITS:]) == {"0"}


def _reader(lines: Iterable[str], delimiter: str) -> "Reader":
    csv.field_size_limit(max(csv.field_size_limit(), 2 * LONGEST_LINE))  # a cell may hold a million queens
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _rows(lines: Iterable[str], above: int, header: Header) -> Iterator[Row]:
    reader, line, width = _reader(chain(lines, [_END]), header.delimiter), above + 1, len(header.cells)
    try:
        for raw in reader:
            if raw == [_END]:
                return
            if raw and raw[-1].endswith(_END):
                raise csv.Error
            cells = _trimmed(_bare(raw))
            is_comment = len(cells) < width and _NO_DATA.match(cells[0] if cells else "")
            if "".join(cells).strip("-:") and not is_comment and cells != header.cells:
                yield Row(line, cells + [""] * (width - len(cells)))
            line = above + reader.line_num + 1
    except csv.Error:
        raise InputError(f"line {line}: a quote is never closed") from None


def _splits(line: str, delimiter: str) -> list[list[str]]:
    """A single space may lie inside a cell of aligned columns, or between two."""
    if delimiter == ALIGNED:
        return [gap.split(line.strip()) for gap in (_WIDE_GAP, _GAP)]
    return [_bare(next(_reader([line.strip("\r\n")], delimiter), []) if '"' in line else line.split(delimiter))]


def _bare(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    return [guarded[1] or guarded[2] if (guarded := _GUARDED.fullmatch(cell)) else cell for cell in cells]


def _trimmed(cells: list[str], width: int = 0) -> list[str]:
    while len(cells) > width and not cells[-1]:
        cells.pop()
    return cells


def _decimal(cell: str, mark: str) -> Decimal | None:
    cell = _SPACING.sub("", tidied(cell))
    if len(cell) > _LONGEST_NUMBER or not _NUMBER[mark].fullmatch(cell) or not re.match(r"\+?[.,]?\d", cell):
        return None
    return Decimal(cell.replace("," if mark == "." else ".", "").replace(mark, "."))


def _readings(cell: str, mark: Mark | None) -> set[Decimal]:
    return {number for one in mark or ".," if (number := _decimal(cell, one)) is not None}


def _only(readings: set[Decimal], cell: str, wanted: str) -> Decimal:
    if not readings:
        raise InputError(f"{quoted(cell)} is not {wanted}")
    if len(readings) > 1:
        low, high = sorted(readings)
        raise InputError(f"{cell} could be {low.normalize():f} or {high:f}; save it without digit groups")
    return readings.pop()
