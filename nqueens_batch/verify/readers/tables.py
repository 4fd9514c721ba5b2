"""Other people's tables of counts: CSV, Markdown or aligned by spaces, under any header or none."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from nqueens_batch.errors import InputError
from nqueens_batch.formats.spreadsheet import Mark, column_name, decimal_mark, parse_count, split_line
from nqueens_batch.support.text import tidied
from nqueens_batch.verify.readers import words
from nqueens_batch.verify.readers.entries import LEAST_SOLVABLE, Count, Malformed
from nqueens_batch.verify.readers.sentences import FUNDAMENTAL, MEASURE, SOLUTION

_MOST_SIZES = 100  # in a table without a header
_WIDE = r"\s*(?:--?>|=>|\u2192|(?<=[0-9]) [-&] |[=:](?![0-9]{2}[.:]|[a-z]))\s*|\s{2,}"
_NARROW = r":?\s+(?![mµn]?s\b|sec|\([a-z]+\))"  # a unit stays with its number or heading
_DELIMITERS = ("|", "\t", ";", _WIDE, ",", _NARROW)  # a comma or a single space may lie inside a number
_MANY_VALUES = re.compile(r"(?:[0-9]++[^0-9]++){3}[0-9]|Q")
_FRACTION = re.compile(r"0[.,]0*[1-9].*|[0-9]+[.,](?!0+$)(?:[0-9]{1,2}|[0-9]{4,})")
_EMPHASIS = re.compile(r"([*_`$]{1,2})(.+)\1")
_RECORD = re.compile(r'^(?:(?<![^,;\t\n])"[^"]*+"|.)*+', re.M)
_SIZE = re.compile(r"(?i)(?:[-*] )?(?:n ?= ?)?([0-9]{1,7})(?:[.,]0+| ?[x\u00d7] ?\1|[- ]queens|:)?")
_NUMBER = re.compile(
    r"""(?i)["'+]?(-?[0-9][0-9.,'\u2019_]*(?: [0-9]{3})*(?:e\+?[0-9]+)?)(?: ?(?:\*|\[[0-9]+\]|solutions?))?"""
)
_SIZE_HEADING = re.compile(r"(?:^|[_(])n\)?$|^n_|size|queens$|^board$|dimension|order")
_OTHER_HEADING = re.compile(rf"{MEASURE}|per_|/|file|first|start|year|date|col|^(?:row|x|y|id|index|solution)$|\d\]?$")
_FIRST_HEADING = re.compile(r"col(umn)?(_1based)?$|(first|start\w*)(_(row|col|queen|pos|square)|$)")
_TOTAL_HEADINGS = (
    re.compile(rf"{SOLUTION}|^[aq]\(n\)|^#?_?sols?$|^(?:ways|found|expected|actual)$"),
    re.compile(r"(?:^|_)count|^(?:total|all|results?|number|distinct)$"),
)


class _Columns(NamedTuple):
    delimiter: str
    headings: list[str]
    size: int
    counts: dict[int, bool]  # by place: whether the column is headed as fundamental
    is_named: bool = False  # whether a heading says that these are counts
    first_column: int | None = None
    is_guess: bool = False  # beside a table that names its counts, this one is of something else


class CountTables:
    """The counts of all the tables in a text. `rest` is the text without them, but for any boards in their cells."""

    def __init__(self, text: str) -> None:
        text = _RECORD.sub(lambda record: record[0].replace("\n", " ") + "\n" * record[0].count("\n"), tidied(text))
        self.rest = text.split("\n")
        self.entries: list[Count | Malformed] = []
        rows = list(self._rows())
        self._is_named = any(columns.is_named for _, _, columns in rows)
        if self._is_named:
            rows = [(line, cells, row._replace(counts={}) if row.is_guess else row) for line, cells, row in rows]
        self.headings = list(dict.fromkeys(row.headings[place] for _, _, row in rows for place in row.counts))
        mark = decimal_mark(cell for _, cells, _ in rows for cell in cells)
        for line, cells, columns in rows:
            boards = [cell for cell in cells if _MANY_VALUES.search(cell) and not _NUMBER.fullmatch(cell)]
            self.rest[line - 1] = "<br>".join(filter(words.may_hold_board, boards))
            try:
                self.entries += _counts(line, cells, columns, mark) if columns.counts else ()
            except InputError as error:
                self.entries.append(Malformed(line, str(error)))

    def explains_text(self) -> bool:
        """Unless a heading says so, two numbers on a line may be a queen's row and column, or a broken board."""
        pairs = [(entry.n, entry.value) for entry in self.entries if isinstance(entry, Count)]
        sizes = {n for n, _ in pairs}
        if self._is_named or sizes <= {0, 1}:
            return self._is_named
        are_rows = min(sizes) <= 1 and LEAST_SOLVABLE <= max(sizes) + 1 - min(sizes) <= len(sizes) + 1
        are_columns = 4 * sum(value > max(sizes) for _, value in pairs) < len(pairs)
        is_board = are_rows and are_columns and any(value for n, value in pairs if n in (2, 3))
        others = [line for line in self.rest if not words.COMMENT.match(line)]
        if is_board or len(sizes) > _MOST_SIZES or any(re.search(r"\{|[(\[][^)\]]*+$", line) for line in others):
            return False
        return len(pairs) > 2 * sum(map(words.may_hold_board, others))

    def _rows(self) -> Iterator[tuple[int, list[str], _Columns]]:
        is_blank = [False, *(not line.strip(" \t,;") for line in self.rest)]
        filled = [(number, line) for number, line in enumerate(self.rest, 1) if not words.RULE.fullmatch(line)]
        lines = [(number, line) for number, line in filled if not words.COMMENT.match(line)]
        columns: _Columns | None = None
        has_rows = is_apart = False
        for index, (number, line) in enumerate(lines):
            cells = _cells(line, columns.delimiter, len(columns.headings)) if columns else []
            is_apart |= has_rows and is_blank[number - 1]
            if columns and _is_row(cells, columns, is_apart):
                has_rows, is_apart = True, False
                yield number, cells, columns
            elif header := _header(line, [below for _, below in lines[index + 1 : index + 4]]):
                is_of_units = columns and columns.is_named and not has_rows and not header.is_named
                columns, self.rest[number - 1] = columns if is_of_units else header, ""
                has_rows = is_apart = False
            elif plain := _plain_row(line):
                columns, has_rows, is_apart = plain[1] if len(plain[0]) == 2 else None, True, False
                yield number, *plain
            elif is_apart and re.match(r"\| *+[A-MR-W][+#]*+ *+\|", line):
                self.rest[number - 1] = ""  # in another table, `| C | 12 |` is no board


def _cells(line: str, delimiter: str, width: int = 0) -> list[str]:
    """Where spaces align a table, cells are as far apart as the header's width allows."""
    if len(delimiter) == 1:
        cells = split_line(line.strip().strip("|") if delimiter == "|" else line, delimiter)
    else:
        splits = [re.split(pattern, line.strip()) for pattern in (delimiter, _WIDE, _NARROW)]
        cells = next((split for split in splits if len(split) == width), splits[0])
    while len(cells) > width and not cells[-1]:
        cells.pop()
    return [m[2] if (m := _EMPHASIS.fullmatch(cell)) else cell for cell in cells] + [""] * (width - len(cells))


def _header(line: str, below: list[str]) -> _Columns | None:
    """The columns that this line names, if rows follow. Words with single spaces between are more often a title."""
    if not re.search(r"[^\W\dQq_]", line) or line.lstrip()[0] in "[{":
        return None
    for index, delimiter in [*product([[]], _DELIMITERS), ([""], _WIDE)]:  # a printed DataFrame has an index
        headings = index + _cells(line, delimiter)
        has_values = any(_NUMBER.fullmatch(heading.removesuffix("+")) for heading in headings)
        if sum(map(bool, headings)) < 2 or has_values:
            continue
        columns = _columns(headings, delimiter)
        rows = [row for text in below if len(row := _cells(text, delimiter, len(headings))) == len(headings)]
        rows = [row for row in rows if _SIZE.fullmatch(row[columns.size]) and (len(delimiter) == 1 or row[-1])]
        is_title = delimiter == _NARROW and not _SIZE_HEADING.search(column_name(headings[columns.size]))
        if any(all(_NUMBER.fullmatch(row[place] or "0") for place in columns.counts) for row in rows) and not (
            is_title and not all(_OTHER_HEADING.search(column_name(h)) for h in headings)
        ):
            holds_boards = columns.first_column is not None and _MANY_VALUES.search(rows[0][columns.first_column])
            return columns._replace(first_column=None) if holds_boards else columns
    return None


def _columns(headings: list[str], delimiter: str) -> _Columns:
    """Where no heading names the counts, they are in the next column after n. A table of something else has none."""
    names = dict(enumerate(map(column_name, headings)))
    first = next((p for p, name in names.items() if _FIRST_HEADING.match(name)), None)
    free = {place: name for place, name in names.items() if name and not _OTHER_HEADING.search(name)}
    counts = {place: True for place, name in free.items() if re.search(FUNDAMENTAL, name)}
    kinds = ([p for p, name in free.items() if kind.search(name) and p not in counts] for kind in _TOTAL_HEADINGS)
    totals = next(filter(None, kinds), [])
    counts |= {place: len(totals) > 1 and "distinct" in names[place] for place in totals}
    others = [place for place in free if place not in counts]
    sizes = sorted((place for place in others if _SIZE_HEADING.search(names[place])), key=lambda p: len(names[p]))
    size = [*sizes, *others, 0][0]
    if counts and others:
        return _Columns(delimiter, headings, size, dict(sorted(counts.items())), True, first)
    after = [place for place in others if place > size] if sizes or len(others) == len(names) == 2 else []
    return _Columns(delimiter, headings, size, dict.fromkeys(after[:1], False), is_guess=not sizes or len(after) > 1)


def _is_row(cells: list[str], columns: _Columns, is_apart: bool) -> bool:
    """Whether these cells belong to the table, even if they are damaged. Notes and sums below it do not."""
    has_size, has_count = _SIZE.fullmatch(cells[columns.size]), any(_NUMBER.fullmatch(cells[p]) for p in columns.counts)
    if len(columns.delimiter) > 1 or is_apart or not columns.counts:
        is_full = len(cells) == len(columns.headings) and cells[-1] and not (is_apart and columns.counts)
        return bool(has_size and (has_count or is_full))
    return bool(has_size or (has_count and not re.search(f"(?i)total|sum|{MEASURE}", cells[columns.size])))


def _plain_row(line: str) -> tuple[list[str], _Columns] | None:
    """A size and a count under no header. Only times and words may follow, since a whole number could be the count."""
    for delimiter in _DELIMITERS if re.match(r"[\W_nN]*+[0-9]", line) else ():
        cells = list(filter(None, _cells(line, delimiter)))
        is_row = len(cells) > 1 and _SIZE.fullmatch(cells[0]) and _NUMBER.fullmatch(cells[1])
        more = [cell for cell in cells[2:] if _NUMBER.fullmatch(cell) or len(cell) == 1]
        are_times = len(more) < 3 and not any(re.fullmatch(r"[0-9,]+|\w", cell) for cell in more)
        if is_row and are_times and not _FRACTION.fullmatch(cells[1]):
            return cells, _Columns(delimiter, [""] * len(cells), 0, {1: False})
    return None


def _counts(line: int, cells: list[str], columns: _Columns, mark: Mark | None) -> Iterator[Count]:
    if len(cells) > (width := len(columns.headings)):
        raise InputError(f"{len(cells)} cells, where the table has {width}; quote a count that has commas")
    n = parse_count(size[1] if (size := _SIZE.fullmatch(cells[columns.size])) else cells[columns.size])
    first = None if columns.first_column is None else parse_count(cells[columns.first_column], hint=mark)
    if not any(cells[place] for place in columns.counts):
        raise InputError(f"n = {n} has no count")
    for place in filter(cells.__getitem__, columns.counts):
        count = number[1] if (number := _NUMBER.fullmatch(cells[place])) else cells[place]
        yield Count(line, n, parse_count(count, hint=mark), columns.counts[place], first)
