"""Other people's tables of counts: CSV, Markdown or aligned by spaces, under any header or none.

A header, or else a first row, sets the scheme by which the lines below are read. A text may hold several tables.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from nqueens_batch.errors import InputError
from nqueens_batch.formats.spreadsheet import Mark, column_name, decimal_mark, parse_count, split_line
from nqueens_batch.support.text import tidied
from nqueens_batch.verify.readers import words
from nqueens_batch.verify.readers.entries import LEAST_SOLVABLE, Count, Malformed
from nqueens_batch.verify.readers.sentences import FUNDAMENTAL, MEASURE, SOLUTION

_MOST_SIZES = 100  # in a table without a header
_WIDE = r"\s*(?:--?>|=>|\u2192|(?<=[0-9]) [-&] |[=:](?![0-9]{2}[.:]|[a-z]))\s*|\s{2,}"  # `8 -> 92`, `8: 92`, `8   92`
_NARROW = r":?\s+(?![mµn]?s\b|sec|\([a-z]+\))"  # any space, but a unit stays with its number or heading
_SPACES = (_WIDE, _NARROW)  # they cannot show an empty cell
_SEPARATORS = ("|", "\t", ";", _WIDE, ",", _NARROW)  # a comma or a single space may lie inside a number
_RECORD = re.compile(r'^(?:(?<![^,;\t\n])"[^"]*+"|.)*+', re.M)  # a line, with any line ends in its quoted cells
_EMPHASIS = re.compile(r"([*_`$]{1,2})(.+)\1")  # `**92**`
_SIZE_CELL = re.compile(r"(?i)(?:[-*] )?(?:n ?= ?)?([0-9]{1,7})(?:[.,]0+| ?[x\u00d7] ?\1|[- ]queens|:)?")  # `8`, `8x8`
_FIGURE = r"-?[0-9][0-9.,'\u2019_]*(?: [0-9]{3})*(?:e\+?[0-9]+)?"  # `14,200`, `14 200`, `1.42e4`
_NUMBER_CELL = re.compile(rf"""(?i)["'+]?({_FIGURE})(?: ?(?:\*|\[[0-9]+\]|solutions?))?""")  # `92 [1]`, `92 solutions`
_FRACTION = re.compile(r"0[.,]0*[1-9].*|[0-9]+[.,](?!0+$)(?:[0-9]{1,2}|[0-9]{4,})")  # `0.250`, `1.5`; not `2.680`
_LIKE_A_BOARD = re.compile(r"(?:[0-9]++[^0-9]++){3}[0-9]|Q")  # four numbers, or a queen
_SIZE_HEADING = re.compile(r"(?:^|[_(])n\)?$|^n_|size|queens$|^board$|dimension|order")
_OTHER_HEADING = re.compile(rf"{MEASURE}|per_|/|file|first|start|year|date|col|^(?:row|x|y|id|index|solution)$|\d\]?$")
_FIRST_COLUMN_HEADING = re.compile(r"col(umn)?(_1based)?$|(first|start\w*)(_(row|col|queen|pos|square)|$)")
_SOLUTIONS_HEADING = re.compile(rf"{SOLUTION}|^[aq]\(n\)|^#?_?sols?$|^(?:ways|found|expected|actual)$")
_VAGUE_HEADING = re.compile(r"(?:^|_)count|^(?:total|all|results?|number|distinct)$")  # where none says `solutions`


class _Scheme(NamedTuple):
    """How a table's lines are split, and the places of the cells that matter."""

    separator: str
    headings: list[str]
    size: int
    counts: dict[int, bool]  # by place: whether the column is headed as fundamental
    is_named: bool = False  # whether a heading says that these are counts
    first_column: int | None = None  # in the place of `size`, where no column gives n
    is_guess: bool = False  # beside a table that names its counts, this one is of something else

    def cells(self, line: str) -> list[str]:
        return _cells(line, self.separator, len(self.headings))


class CountTables:
    """The counts of all the tables in a text. `rest` is the text without them, but for any boards in their cells.

    Counts by first column that do not name their size are of n, or else of as many columns as the table has rows.
    """

    def __init__(self, text: str, n: int | None = None) -> None:
        text = _RECORD.sub(lambda record: record[0].replace("\n", " ") + "\n" * record[0].count("\n"), tidied(text))
        self.rest = text.split("\n")
        self.entries: list[Count | Malformed] = []
        self.headings: dict[str, None] = {}  # of the counts, in their order
        rows = list(self._rows())
        self._is_named = any(scheme.is_named for _, _, scheme in rows)
        mark = decimal_mark(cell for _, cells, _ in rows for cell in cells)
        heights = Counter(id(scheme) for _, _, scheme in rows)
        for line, cells, scheme in rows:
            boards = [cell for cell in cells if _LIKE_A_BOARD.search(cell) and not _NUMBER_CELL.fullmatch(cell)]
            self.rest[line - 1] = "<br>".join(filter(words.may_hold_board, boards))
            if scheme.counts and not (scheme.is_guess and self._is_named):
                self._take_counts(line, cells, scheme, mark, n or heights[id(scheme)])

    def explains_text(self) -> bool:
        """Unless a heading says so, two numbers on a line may be a queen's row and column, or a broken board."""
        counts = [entry for entry in self.entries if isinstance(entry, Count)]
        sizes = {count.n for count in counts}
        if self._is_named or sizes <= {0, 1}:
            return self._is_named
        are_rows = min(sizes) <= 1 and LEAST_SOLVABLE <= max(sizes) + 1 - min(sizes) <= len(sizes) + 1
        are_columns = 4 * sum(count.value > max(sizes) for count in counts) < len(counts)
        is_board = are_rows and are_columns and any(count.value for count in counts if count.n in (2, 3))
        others = [line for line in self.rest if not words.COMMENT.match(line)]
        is_in_a_list = any(re.search(r"\{|[(\[][^)\]]*+$", line) for line in others)
        if is_board or is_in_a_list or len(sizes) > _MOST_SIZES:
            return False
        return len(counts) > 2 * sum(map(words.may_hold_board, others))

    def _rows(self) -> Iterator[tuple[int, list[str], _Scheme]]:
        """The number, cells and scheme of each line of a table. Headers are struck out of `rest`."""
        below_blanks = {number + 1 for number, line in enumerate(self.rest, 1) if not line.strip(" \t,;")}
        filled = [(number, line) for number, line in enumerate(self.rest, 1) if not words.RULE.fullmatch(line)]
        lines = [(number, line) for number, line in filled if not words.COMMENT.match(line)]
        scheme: _Scheme | None = None
        has_rows = is_apart = False  # whether rows came under the header, and a blank line after them
        for index, (number, line) in enumerate(lines):
            is_apart |= has_rows and number in below_blanks
            if scheme and _is_row(line, scheme, is_apart):
                has_rows, is_apart = True, False
                yield number, scheme.cells(line), scheme
            elif header := _header(line, [below for _, below in lines[index + 1 : index + 4]]):
                is_of_units = scheme and scheme.is_named and not has_rows and not header.is_named
                scheme = scheme if is_of_units else header
                self.rest[number - 1], has_rows, is_apart = "", False, False
            elif headless := _headless_row(line):
                cells, own_scheme = headless
                scheme, has_rows, is_apart = own_scheme if len(cells) == 2 else None, True, False
                yield number, cells, own_scheme
            elif is_apart and re.match(r"\| *+[A-MR-W][+#]*+ *+\|", line):
                self.rest[number - 1] = ""  # in another table, `| C | 12 |` is no board

    def _take_counts(self, line: int, cells: list[str], scheme: _Scheme, mark: Mark | None, n: int) -> None:
        """Beside the counts, a `result` may be another count, or a status such as `ok`, 0 or 1. Each cell decides."""
        results = [place for place, heading in enumerate(scheme.headings) if heading.lower() in ("result", "results")]
        counts = scheme.counts | {place: False for place in results if re.fullmatch("[2-9]|[0-9]{2,}", cells[place])}
        self.headings |= dict.fromkeys(scheme.headings[place] for place in counts)
        try:
            if len(cells) > (width := len(scheme.headings)):
                raise InputError(f"{len(cells)} cells, where the table has {width}; quote a count that has commas")
            if scheme.size != scheme.first_column:
                n = parse_count(_number_in(cells[scheme.size], _SIZE_CELL))
            first = None if scheme.first_column is None else parse_count(cells[scheme.first_column], hint=mark)
            filled = [place for place in counts if cells[place]]
            if not filled:
                raise InputError(f"n = {n} has no count")
            for place in filled:
                value = parse_count(_number_in(cells[place], _NUMBER_CELL), hint=mark)
                self.entries.append(Count(line, n, value, counts[place], first))
        except InputError as error:
            self.entries.append(Malformed(line, str(error)))


def _number_in(cell: str, pattern: re.Pattern[str]) -> str:
    return match[1] if (match := pattern.fullmatch(cell)) else cell


def _cells(line: str, separator: str, width: int = 0) -> list[str]:
    """Where spaces align a table, cells are as far apart as the header's width allows."""
    if separator in _SPACES:
        splits = [re.split(pattern, line.strip()) for pattern in (separator, *_SPACES)]
        cells = next((split for split in splits if len(split) == width), splits[0])
    else:
        cells = split_line(line.strip().strip("|") if separator == "|" else line, separator)
    while len(cells) > width and not cells[-1]:
        cells.pop()
    return [m[2] if (m := _EMPHASIS.fullmatch(cell)) else cell for cell in cells] + [""] * (width - len(cells))


def _header(line: str, below: list[str]) -> _Scheme | None:
    """The scheme that this line names, if a row follows that fits it."""
    if not re.search(r"[^\W\dQq_]", line) or line.lstrip()[0] in "[{":
        return None
    splits = [(separator, _cells(line, separator)) for separator in _SEPARATORS]
    splits.append((_WIDE, ["", *_cells(line, _WIDE)]))  # a printed DataFrame has no heading over its index
    for separator, headings in splits:
        has_values = any(_NUMBER_CELL.fullmatch(heading.removesuffix("+")) for heading in headings)
        if sum(map(bool, headings)) < 2 or has_values:
            continue
        scheme = _scheme(headings, separator)
        rows = [row for row in map(scheme.cells, below) if len(row) == len(headings)]
        rows = [row for row in rows if _SIZE_CELL.fullmatch(row[scheme.size]) and (row[-1] or separator not in _SPACES)]
        has_counts = any(all(_NUMBER_CELL.fullmatch(row[place] or "0") for place in scheme.counts) for row in rows)
        if has_counts and not _is_title(scheme):
            holds_boards = scheme.first_column is not None and _LIKE_A_BOARD.search(rows[0][scheme.first_column])
            return scheme._replace(first_column=None) if holds_boards else scheme
    return None


def _is_title(scheme: _Scheme) -> bool:
    """Words with single spaces between are a header only if one names the size, or all name other things."""
    names = list(map(column_name, scheme.headings))
    is_header = _SIZE_HEADING.search(names[scheme.size]) or all(map(_OTHER_HEADING.search, names))
    is_banner = not any(map(str.isalnum, scheme.headings[0] + scheme.headings[-1]))
    is_prose = not {"the", "for", "of", "with", "using", "to", "on"}.isdisjoint(names)
    return scheme.separator == _NARROW and (is_banner or is_prose or not is_header)


def _scheme(headings: list[str], separator: str) -> _Scheme:
    """Where no heading names the counts, they are in the next column after n. A table of something else has none."""
    names = dict(enumerate(map(column_name, headings)))
    free = {place: name for place, name in names.items() if name and not _OTHER_HEADING.search(name)}
    counts = _named_counts(free)
    others = [place for place in free if place not in counts]
    sizes = [place for place in others if _SIZE_HEADING.search(names[place])]
    size = min(sizes, key=lambda place: len(names[place])) if sizes else min(others, default=0)
    first = next((place for place, name in names.items() if _FIRST_COLUMN_HEADING.match(name)), None)
    lacks_size = not sizes and all(place > (first or 0) for place in others)  # later columns may hold remarks
    if counts and lacks_size and first is not None and not names[first].startswith("col"):  # `id,row,col` has boards
        return _Scheme(separator, headings, first, counts, is_named=True, first_column=first)
    if counts and others:
        return _Scheme(separator, headings, size, counts, is_named=True, first_column=first)
    after = [place for place in others if place > size] if sizes or len(others) == len(names) == 2 else []
    return _Scheme(separator, headings, size, dict.fromkeys(after[:1], False), is_guess=not sizes or len(after) > 1)


def _named_counts(names: dict[int, str]) -> dict[int, bool]:
    """The places of the counts, and whether each is fundamental. Beside another total, `distinct` is."""
    counts = {place: True for place, name in names.items() if re.search(FUNDAMENTAL, name)}
    rest = [place for place in names if place not in counts]
    totals = [place for place in rest if _SOLUTIONS_HEADING.search(names[place])]
    totals = totals or [place for place in rest if _VAGUE_HEADING.search(names[place])]
    counts |= {place: len(totals) > 1 and "distinct" in names[place] for place in totals}
    return dict(sorted(counts.items()))


def _is_row(line: str, scheme: _Scheme, is_apart: bool) -> bool:
    """Whether this line belongs to the table, even if it is damaged. Notes and sums below it do not."""
    cells = scheme.cells(line)
    has_size = bool(_SIZE_CELL.fullmatch(cells[scheme.size]))
    has_count = any(_NUMBER_CELL.fullmatch(cells[place]) for place in scheme.counts)
    is_full = len(cells) == len(scheme.headings) and bool(cells[-1])
    if not scheme.counts:
        return has_size and is_full
    if is_apart:
        return has_size and has_count
    if scheme.separator in _SPACES:
        return has_size and (has_count or is_full or bool(re.fullmatch(r"\s*+[0-9]++ ?(?:[:=]|-+>)\s*+", line)))  # `9:`
    return has_size or (has_count and not re.search(f"(?i)total|sum|{MEASURE}", cells[scheme.size]))


def _headless_row(line: str) -> tuple[list[str], _Scheme] | None:
    """A size and a count under no header. Only times and words may follow, since a whole number could be the count."""
    if not re.match(r"[\W_nN]*+[0-9]", line):
        return None
    for separator in _SEPARATORS:
        cells = list(filter(None, _cells(line, separator)))
        is_row = len(cells) > 1 and _SIZE_CELL.fullmatch(cells[0]) and _NUMBER_CELL.fullmatch(cells[1])
        more = [cell for cell in cells[2:] if _NUMBER_CELL.fullmatch(cell) or len(cell) == 1]
        are_times = len(more) < 3 and not any(re.fullmatch(r"[0-9,]+|\w", cell) for cell in more)
        if is_row and are_times and not _FRACTION.fullmatch(cells[1]):
            return cells, _Scheme(separator, [""] * len(cells), 0, {1: False})
    return None
