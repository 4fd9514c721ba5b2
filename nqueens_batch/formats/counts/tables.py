"""Counts in the rows of a table, under a header or none."""

import re
from dataclasses import dataclass

from nqueens_batch.errors import InputError
from nqueens_batch.formats.counts.names import Count, Name, in_plain_words, name_of
from nqueens_batch.formats.counts.sentences import whole
from nqueens_batch.formats.spreadsheet import ALIGNED, Header, Mark, decimal_mark, headers, parse_count

_SIZE_HEADING = re.compile(r"(?:.*\W)?(?:n|size|n?queens|dimension|order)(?: ?\(n\))?\W*|n ?[x\u00d7] ?n")
_FIRST_COLUMN_HEADING = re.compile(r"col(?:umn)?(?: 1based)?|(?:first|start\w*)(?: (?:row|col|queen|pos|square).*)?")
# These name a count only in a table.
_COUNT_HEADING = re.compile(r"a\(n\)|q(?:\(n\))?|found|actual|all|number|results?")
_WORDS_OF_PROSE = {"the", "for", "of", "to", "on", "with", "n-queens"}
_TURNS = ("run", "trial", "repeat", "#")
_SIZE = r"(?:n ?= ?)?([0-9]{1,7})(?:[.,]0+| ?[x\u00d7] ?\1|[- ]queens|:)?"
_SIZE_CELL = re.compile(rf"[*_`]*+{_SIZE}[*_`]*+", re.I)
_LETTER, _VALUE = re.compile(r"[^\W\d]"), re.compile(r"\W*+[0-9]++(?!\w)|.*(?:[=\[{]|: )\W*+[0-9]|(?:\D* [0-9]++\b){2}")
_AROUND_A_COUNT = re.compile(r"^[*_`$]+|[*_`$]+$| ?\[[0-9]+\]$| solutions?$")  # `**92**`, `92 [1]`
_BARE_ROW = re.compile(
    r"""[\s|]*+(?:[-*]\ )?"?([0-9]{1,7})"?                      # the size
    (?: ,\ ?"?([0-9]++|(?<=")[0-9,.]++)                         # after a comma, only a quoted count has digit groups
      | (?:\s*+(?:-+>|=>|[-;|:=&\u2192])\s*+|\s++)"?([0-9]++(?:[,.'][0-9]{3})*+) )"?
    (?![.,][0-9]++\ ?m?s\b)
    (?: [\s,;|]++[0-9]++(?![.,:]?[0-9]) )?                      # a third number may be a time
    (?: [\s,;|(]++(?:[0-9]++(?:[.,:][0-9]++|e-[0-9]++)++\ ?[a-z]*+|[0-9]*+\ ?[a-z]{2,}+|[0-9]++\ ?s)\)? )*+
    [\s,;|]*+""",
    re.VERBOSE | re.I,
)


@dataclass
class CountTable:
    """A header, and the places of the columns that it names."""

    header: Header
    size: int | None
    named: dict[int, Name]
    first_column: int | None
    mark: Mark | None = None  # the decimal mark, once a row has shown it

    def cells(self, line: str) -> list[str] | None:
        """The cells of a line that belongs to the table, even if it is damaged. Notes and sums do not."""
        cells, width = self.header.split(line), len(self.header.cells)
        padded = cells + [""] * width
        key = padded[next(place for place in (self.size, self.first_column, *self.named) if place is not None)]
        has_count = any(padded[place][:1].isdigit() for place in self.named)
        has_key = bool(_SIZE_CELL.fullmatch(key))
        if self.header.delimiter == ALIGNED:
            is_row = len(cells) == width and has_key
        else:
            is_row = len(cells) > 1 and (has_key or (has_count and not name_of(key.lower()).kind))
        return padded[: max(width, len(cells))] if is_row else None

    def size_in(self, cells: list[str]) -> int | None:
        match = None if self.size is None else _SIZE_CELL.fullmatch(cells[self.size])
        return int(match[1]) if match else None

    def counts(self, cells: list[str]) -> list[Count]:
        """A row that is damaged, or has no count, gives one that has no value."""
        n, first = self.size_in(cells), None if self.first_column is None else whole(cells[self.first_column])
        self.mark = decimal_mark(cells) or self.mark
        counts = [
            Count(cells[place], self._value(cells[place]), n, name.kind, name.is_sure, first)
            for place, name in self.named.items()
            if name.kind not in (None, "measure") and (name.is_sure or cells[place][:1].isdigit()) and cells[place]
        ]
        has_key = n is not None if self.size is not None else first is not None or self.first_column is None
        is_whole = has_key and len(cells) == len(self.header.cells)
        is_lacking = not counts and any(name.is_sure for name in self.named.values())
        return counts if is_whole and not is_lacking else [Count(self.header.delimiter.join(cells), None)]

    def _value(self, cell: str) -> int | None:
        try:
            return parse_count(_AROUND_A_COUNT.sub("", cell), hint=self.mark)
        except InputError:
            return None


def headers_over(line: str, below: str) -> list[Header]:
    """The ways in which the line heads the one below: with words and no values, over as many cells."""
    found = []
    for header in headers(line):
        has_index = header.delimiter == ALIGNED and line[0] == " "  # pandas prints no heading over it
        for one in (header, Header(ALIGNED, ["", *header.cells]))[: 1 + has_index]:
            are_words = sum(map(bool, map(_LETTER.search, one.cells))) > 1 and not any(map(_VALUE.match, one.cells))
            if are_words and len(one.split(below)) == len(one.cells):
                found.append(one)
    return found


def count_table(line: str, below: str) -> CountTable | None:
    """The table of counts that this line heads, if any."""
    tables = filter(None, (_columns(header, below) for header in headers_over(line, below)))
    return next((table for table in tables if table.header.delimiter != ALIGNED or table.cells(below)), None)


def bare_row(line: str) -> Count | None:
    """A size and a count under no header, as in `8,92` and `8: 92`. Times and words may follow."""
    row = _BARE_ROW.fullmatch(line)
    return Count(row[2] or row[3], whole(row[2] or row[3]), int(row[1])) if row else None


def _columns(header: Header, below: str) -> CountTable | None:
    """Every column whose heading names a count holds one. If none is a result, the one after the size may be."""
    headings = [in_plain_words(cell).strip("_ ") for cell in header.cells]
    names = dict(enumerate(map(name_of, headings)))
    named = {place: name for place, name in names.items() if name.kind not in (None, "measure")}
    sizes = [place for place in names if not names[place].kind and _SIZE_HEADING.fullmatch(headings[place])]
    first = next((place for place in names if _FIRST_COLUMN_HEADING.fullmatch(headings[place])), None)
    named |= {place: Name("expected", False) for place in named if headings[place] == "correct"}  # or a yes or no
    is_sure = bool(sizes) and not named
    named |= {place: Name("all", is_sure) for place in names if _COUNT_HEADING.fullmatch(headings[place])}
    others = [place for place in names if headings[place] and not names[place].kind and place not in (*named, first)]
    is_prose = header.delimiter == ALIGNED and not _WORDS_OF_PROSE.isdisjoint(headings)
    if not sizes and named and first is None:  # under any heading, the first column of sizes
        cells = header.split(below)
        sizes = [place for place in others if _SIZE_CELL.fullmatch(cells[place]) and headings[place] not in _TURNS][:1]
    if is_prose or not (sizes or (named and (first is not None or header.delimiter != ALIGNED))):
        return None
    if not sizes:
        return CountTable(header, None, named, first)
    size = min(sizes, key=lambda place: len(headings[place]))
    guessed = [place for place in others if place > size][:1]
    if all(name.kind == "expected" for name in named.values()):
        cells = header.split(below)
        named |= {place: Name("all", False) for place in guessed if not named or cells[place].isdecimal()}
    return CountTable(header, size, named, first)
