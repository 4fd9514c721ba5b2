"""Headers such as `row0,row1,row2,row3` and `n,solution`: they say which cells of a line hold the board."""

import re
from functools import partial
from string import ascii_lowercase

from nqueens_batch.formats.spreadsheet import split_line
from nqueens_batch.support.text import DELIMITERS, quoted
from nqueens_batch.verify.readers.drawings import is_drawn
from nqueens_batch.verify.readers.entries import Header, Malformed, Text
from nqueens_batch.verify.readers.limits import LONG_LINE

_BEGINS_A_HEADER = re.compile(r"[^\w\[{]*+(?:[^\W\d]\w|[a-z]\W++[a-z]|0\W++1\b|1\W++2\b)", re.I)  # `id`, `a,b`, `0,1`
_BEGINS_A_RULER = re.compile(r"[\s|]*+[01a][\s|]++[12b][\s|]++[23c][\s|]++[34d]\b", re.I)  # `a b c d`, `0 1 2 3`
_NUMBERED_NAME = re.compile(r"((?![ab][0-9])[^\W\d][^\d]{0,20})([0-9]{1,7})\]?")  # `row0`, `q[1]`; `a1` is a square
_BOARD_NAME = re.compile(r"solutions?|col(umn)?s(\W*\w+)?|queens|board|positions?|permutation|placement|fen|answer")
_QUOTED_CELL = re.compile('"(?:[^"]|"")*+"')


def read_header(line: str, below: str) -> Header | None:
    """The header that this line is, if any."""
    if not _BEGINS_A_HEADER.match(line) or len(line) > LONG_LINE:
        return None
    delimiter, names = _names(line, below)
    header = partial(Header, line.strip(), delimiter, len(names))
    is_index_and_run = len(names) > 2 and not names[0] and _is_run(names[1:])  # `,0,1,2,3`, as pandas writes
    if is_index_and_run and re.match(r'[\s"|]*+\w', below):
        return header(tuple(range(1, len(names))), n=len(names) - 1, base=0 if names[1] == "0" else 1)
    if "=" in line or any(name[:1].isdigit() for name in names):
        return None
    if numbered := _numbered_rows(names, below):
        return header(*numbered)
    for pair in (["row", "col"], ["row", "column"], ["y", "x"]):
        if set(pair) <= set(names) and len(names) <= 3:
            return header(tuple(map(names.index, pair)))
    named = [place for place, name in enumerate(names) if _BOARD_NAME.fullmatch(name)]
    if named and len(names) > 1 and delimiter != " ":
        return header((named[-1],))
    return None


def board_cells(line: str, header: Header) -> str | None:
    """The board's part of a line, or None if the line does not fit the header."""
    cells = _cells(line, header.delimiter)
    if len(cells) < header.width or any(cells[header.width :]):
        return None
    return (" " if header.delimiter == " " else ",").join([cells[place] for place in header.chosen])


def ruler(number: int, line: str, above: str, below: str) -> Text | Malformed | None:
    """The names of the columns, beside a drawing. In line with its rows, `0 1 2 3` could be a wrong board."""
    names = line.lower().replace("|", " ").split() if _BEGINS_A_RULER.match(line) else []
    if not names or not _is_run(names):
        return None
    rows = list(filter(is_drawn, (above, below)))
    if names[0] == "a" or any(_indent(line) > _indent(row) for row in rows):
        return Text(number, line)
    has_index = below.split()[:1] == ["0"] and len(below.split()) == len(names) + 1
    if rows or has_index:
        return Malformed(number, f"{quoted(line)} is a wrong board, or only numbers the columns; if so, indent it")
    return None


def ends_in_quotes(line: str) -> bool:
    return '"' in line and bool(re.search(rf'(?:^|[{DELIMITERS}]) *+"', _QUOTED_CELL.sub("_", line)))


def _names(line: str, below: str) -> tuple[str, list[str]]:
    """The header's delimiter, and its names in lower case. `row 0` is one name."""
    delimiter = max(DELIMITERS, key=line.count)
    delimiter = delimiter if delimiter in line.rstrip() else " "
    names = _cells(re.sub("(?<=[a-z]) (?=[0-9])", "_", line.lower().rstrip(" \t" + delimiter)), delimiter)
    has_index = len(below.split()) == len(names) + 1 or below.strip().isidentifier()  # or the index's name
    if delimiter == " " and _indent(line) > _indent(below) and has_index:
        names.insert(0, "")  # a printed DataFrame has no heading over its index
    return delimiter, names


def _numbered_rows(names: list[str], below: str) -> tuple[tuple[int, ...], int, int] | None:
    """The places of `row0`, `row1` and so on, in the order of their numbers; how many; and the first number."""
    matches = enumerate(map(_NUMBERED_NAME.fullmatch, names))
    series = sorted((match[1], int(match[2]), place) for place, match in matches if match)
    if len(series) < 2 and names not in (["row0"], ["row1"]):
        return None
    stems, numbers, places = zip(*series, strict=True)
    are_squares = len(stems[0]) == 1 and numbers[0] == 1 and not re.match(r"\W*+[0-9]", below)  # `c1 c2 c3 c4`
    is_series = len(set(stems)) == 1 and _is_run(list(map(str, numbers)))
    return (places, len(places), numbers[0]) if is_series and not are_squares else None


def _is_run(names: list[str]) -> bool:
    """Whether they count up from 0, from 1 or from a."""
    numbers = list(map(str, range(len(names) + 1)))
    return names in (numbers[:-1], numbers[1:], list(ascii_lowercase[: len(names)]))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t|"))


def _cells(line: str, delimiter: str) -> list[str]:
    return line.split() if delimiter == " " else split_line(line.strip(" ").removeprefix("|"), delimiter)
