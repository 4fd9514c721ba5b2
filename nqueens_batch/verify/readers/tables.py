"""Rule 5: a header says which cells of the rows below hold a board, a size or a count."""

import re
from typing import NamedTuple

from nqueens_batch.formats.counts.names import in_plain_words, name_of
from nqueens_batch.formats.counts.tables import CountTable, count_table, headers_over
from nqueens_batch.formats.spreadsheet import ALIGNED, Header, headers
from nqueens_batch.verify.readers.entries import Heading
from nqueens_batch.verify.readers.notations import is_permutation

_MAY_HEAD = re.compile(r"[^\w\[{]*+(?:[^\W\d]|0\W++1\W++2\b|1\W++2\W++3\b)")
_NUMBERED = re.compile(r"([^\W\d]\D{0,20}|)([0-9]{1,7})\]?")  # `row0`, `q[1]`, `2`
_BOARD_HEADING = re.compile(r"solution|col(?:umn)?s(?:_\w+)?|queens|board|positions?|permutation|placement|fen|answer")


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


def read_header(line: str, below: str) -> Table | None:
    """The table that this line heads, if any."""
    if not _MAY_HEAD.match(line) or re.search(r"[:=] ?[\[(0-9]|[\[({]\W{0,2}[0-9]++,", line):
        return None
    if series := _series(line, below):
        return series
    if not re.search(r"[^\W\d](?:[^\W\d]|\()", line):
        return None
    counts = None if is_a_board(below) else count_table(line, below)
    if counts and any(name.is_sure for name in counts.named.values()):
        return Table(counts.header, [], counts)
    for header in headers_over(line, below):
        names = header.names
        for pair in (["row", "col"], ["row", "column"]):
            if set(pair) <= set(names) and len(names) <= 3:
                return Table(header, list(map(names.index, pair)))
        if header.delimiter != ALIGNED or "  " in line.strip():  # or it may be a title
            if boards := [place for place, name in enumerate(names) if _BOARD_HEADING.fullmatch(name)]:
                return Table(header, boards[-1:])
            kinds = [name_of(in_plain_words(cell)).kind for cell in header.cells if cell]
            if not counts and "measure" in kinds and kinds.count(None) < 3:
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
