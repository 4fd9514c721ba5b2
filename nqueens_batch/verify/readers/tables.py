"""Rule 5: a header says which cells of the rows below hold a board, a size or a count."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nqueens_batch.formats.counts.names import in_plain_words, name_of
from nqueens_batch.formats.counts.sentences import whole
from nqueens_batch.formats.counts.tables import CountTable, count_table, headers_over
from nqueens_batch.formats.spreadsheet import ALIGNED, Header, headers
from nqueens_batch.support.wording import quoted
from nqueens_batch.verify.readers.entries import Claim, Entry, Heading, Malformed, Placement, Text, Wanted, unread
from nqueens_batch.verify.readers.notations import is_permutation
from nqueens_batch.verify.readers.phrases import Single, read_line

_MAY_HEAD = re.compile(r"[^\w\[{]*+(?:[^\W\d]|0\W++1\W++2\b|1\W++2\W++3\b)")
_ONLY_NUMBERS = re.compile(r"[\s,;|]*+(?:[0-9]++[\s,;|]*+){2,}+")
_NUMBERED = re.compile(r"([^\W\d]\D{0,20}|)([0-9]{1,7})\]?")  # `row0`, `q[1]`, `2`
_BOARD_HEADING = re.compile(r"solution|col(?:umn)?s(?:_\w+)?|queens|board|positions?|permutation|placement|fen|answer")


class Cell(NamedTuple):
    """Text from a row that holds a board, and the size that the row gives."""

    text: str
    n: int | None = None


class Table(NamedTuple):
    """The cells at `board` make one board or one queen. Where there are none, any cell may hold a board."""

    header: Header
    board: list[int]
    counts: CountTable | None = None
    base: int | None = None  # the number in the first heading, where each row of the board has its own column

    @property
    def size(self) -> int | None:
        """The place of the column of sizes."""
        return next((place for place, name in enumerate(self.header.names) if name in ("n", "size")), None)

    def heading(self, text: str) -> Heading:
        used = [*self.board, self.size]
        used += [*self.counts.named, self.counts.size, self.counts.first_column] if self.counts else []
        unchecked = [cell for place, cell in enumerate(self.header.cells) if cell and place not in used]
        return Heading(text, unchecked, None if self.base is None else len(self.board), self.base)

    def read_row(self, line: int, text: str, wanted: Wanted) -> list[Cell | Entry] | None:
        """What a row holds, or None if the line is no row of this table."""
        if self.counts:
            if is_a_board(text) or not (cells := self.counts.cells(text)):
                return None
            boards = list(_with_boards(cells, wanted))
            counts = [count for count in self.counts.counts(cells) if Cell(count.text) not in boards]
            return [*(Claim(line, count, "table") for count in counts), *boards]
        cells, width = self.header.split(text), len(self.header.cells)
        if len(cells) != width and self.board and _ONLY_NUMBERS.fullmatch(text):
            return [Malformed(line, f"{quoted(text)} does not fit the header's {width} columns")]
        is_footer = self.header.delimiter == ALIGNED and not text.lstrip()[0].isdigit()
        if len(cells) != width or is_footer or not re.search("[0-9Qq]", text):
            return None
        return [self._board_in(cells, line, text, wanted)] if self.board else [*_with_boards(cells, wanted)]

    def _board_in(self, cells: list[str], line: int, text: str, wanted: Wanted) -> Cell | Entry:
        n, chosen = None if self.size is None else whole(cells[self.size]), [cells[place] for place in self.board]
        if len(chosen) > 1:
            numbers = [str(number) for number in map(whole, chosen) if number is not None]  # 3 may be saved as `3,00`
            if numbers and len(numbers) < len(chosen):  # the other cells must not pass for a smaller board
                return unread(line, text)
            return Cell(",".join(numbers or chosen), n)
        read = read_line(chosen[0], wanted)
        if read.parts or (read.values == 1 and not read.words):
            return Cell(chosen[0], 1 if self.base is not None else n)
        has_none = n in (2, 3) and not read.values  # these sizes have no solution to show
        return unread(line, text) if (n or read.values) and not has_none else Text(line, text)


def _with_boards(cells: list[str], wanted: Wanted) -> Iterator[Cell]:
    for cell in cells:
        if not cell.isdecimal() and any(isinstance(part, Placement | Single) for part in read_line(cell, wanted).parts):
            yield Cell(cell)


def heads_something_else(line: str, below: str) -> bool:
    return not re.search("[0-9]", line) and any(one.delimiter != ALIGNED for one in headers_over(line, below))


def read_header(line: str, below: str) -> Table | None:
    """The table that this line heads, if any."""
    if not _MAY_HEAD.match(line) or re.search(r"[:=] ?[\[(0-9]|[\[({]\W{0,2}[0-9]++,", line):
        return None
    if series := _series(line, below):
        return series
    if not re.search(r"[^\W\d](?:[^\W\d]|\()|\b[nN]\b", line):  # a header has a word, or n
        return None
    counts = None if is_a_board(below) else count_table(line, below)
    if counts and any(name.is_sure for name in counts.named.values()):
        return Table(counts.header, [], counts)
    for header in headers_over(line, below):
        names = header.names
        for pair in (["row", "col"], ["row", "column"]):
            if set(pair) <= set(names):
                return Table(header, list(map(names.index, pair)))
        if header.delimiter != ALIGNED or "  " in line.strip():  # or it may be a title
            if boards := [place for place, name in enumerate(names) if _BOARD_HEADING.fullmatch(name)]:
                return Table(header, boards[-1:])
            kinds = [name_of(in_plain_words(cell)).kind for cell in header.cells if cell]
            if not counts and {*kinds, None} == {"measure", None} and kinds.count(None) < 3:
                return Table(header, [])
    return Table(counts.header, [], counts) if counts else None


def is_a_board(line: str) -> bool:
    """Whether the line has the numbers of a board's columns and no others. Then it is no row of counts."""
    numbers = re.findall("[0-9]+", line) if re.fullmatch(r"\W*+(?:[0-9]{1,7}+\b\W*+)++", line) else []
    return is_permutation(list(map(int, numbers)))


def _series(line: str, below: str) -> Table | None:
    """Headings that number the board's rows: `row0,row1,...`, or `0,1,...` after the empty heading of an index."""
    if not re.search("[01]", line) or not ("row" in line.lower() or re.search(r"\b[0-9]", below)):
        return None
    header = headers(re.sub("(?i)(?<=row) (?=[0-9])", "", line))[0]
    if len(header.cells) == 1:
        header = headers(re.sub("(?i)(?<=row) (?=[0-9])", "", line), [ALIGNED])[-1]
        if _indent(line) > _indent(below) and len(below.split()) == len(header.cells) + 1:
            header = Header(ALIGNED, ["", *header.cells])  # a printed DataFrame has no heading over its index
    matches = enumerate(map(_NUMBERED.fullmatch, header.names))
    series = sorted((match[1], int(match[2]), place) for place, match in matches if match)
    if not series or (len(series) == 1 and header.names not in (["row0"], ["row1"])):
        return None
    stems, numbers, places = map(list, zip(*series, strict=True))
    cells = header.split(below)
    is_over_numbers = len(cells) == len(header.cells) and all(re.match(r"[0-9]", cells[place]) for place in places)
    has_index = places[0] > (header.delimiter == "|") and not header.cells[places[0] - 1]
    is_plain = is_over_numbers if stems[0] else is_over_numbers and has_index  # `c1 c2 c3 c4` and `0 1 2 3` are boards
    is_run = len(set(stems)) == 1 and numbers[0] < 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return Table(header, places, base=numbers[0]) if is_run and (stems[0] == "row" or is_plain) else None


def is_border(line: str, row: str) -> bool:
    """Whether the line frames a drawn row, or numbers its columns. If it is not set in, it may be a wrong board."""
    if line[0] not in " \t|":
        return False
    numbers = line.replace("|", " ").split()
    is_run = numbers in ([str(first + step) for step in range(len(numbers))] for first in (0, 1))
    return (is_run and _indent(line) > _indent(row)) or ("|" in row and not line.strip(" _"))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t|"))
