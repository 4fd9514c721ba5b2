"""Collects entries, and joins the boards that come in parts: the rows of a grid, and pairs one to a line."""

from nqueens_batch.formats.notation import EMPTY, NotationError
from nqueens_batch.support.wording import plural
from nqueens_batch.verify.readers.drawings import read_grid
from nqueens_batch.verify.readers.entries import Entry, Malformed, Notation, Placement, Queens, Reading, Text, Wanted
from nqueens_batch.verify.readers.limits import require_few
from nqueens_batch.verify.readers.notations import COLUMNS, GRID, paired


class _OpenPairs:
    def __init__(self, line: int, notation: Notation) -> None:
        self.line, self.notation = line, notation
        self.numbers: list[int] = []  # row, column, row, column
        self.rows: set[int] = set()
        self._low, self._high = 1, 0

    def add(self, numbers: list[int]) -> None:
        self.numbers += numbers
        require_few(len(self.numbers) // 2)
        self.rows.update(numbers[::2])
        self._low, self._high = min(self._low, *numbers), max(self._high, *numbers)

    def ends_before(self, numbers: list[int]) -> bool:
        """A board is full once it has as many pairs as its numbers span. A row that comes again begins the next."""
        is_full = len(self.numbers) // 2 > max(3, self._high - self._low)
        return is_full and len(numbers) == 2 and numbers[0] in self.rows


class Gatherer:
    def __init__(self, wanted: Wanted) -> None:
        self.boards = 0
        self.notation: Notation | None = None  # of the latest board
        self.stated_size: int | None = None
        self.footer: Malformed | None = None  # what words below the boards turn out to be, if more boards follow
        self.pairs: _OpenPairs | None = None
        self._wanted, self._n = wanted, 0
        self._entries: list[Entry] = []
        self._is_aside = False
        self._rows: list[tuple[int, str]] = []  # the line and the marks of each row of an open grid
        self._rows_above_gap = 0

    def taken(self) -> list[Entry]:
        entries, self._entries = self._entries, []
        return entries

    def latest_board(self) -> tuple[Notation, int] | None:
        """Its notation and size, if nothing is left open."""
        return None if not self.notation or self._rows or self.pairs or self.footer else (self.notation, self._n)

    def add(self, entry: Entry) -> None:
        self.end()
        self._entries.append(entry)

    def take(self, line: int, notation: Notation, reading: Reading, is_aside: bool, goes_on: bool) -> None:
        """`goes_on` says that pairs stand in a list that is still open, so that more of their board may follow."""
        if isinstance(reading, list) and len(reading) > 2 and not goes_on:
            reading = paired(notation, reading, self._wanted)
        adds_a_row = self._rows and isinstance(reading, str)
        adds_pairs = self.pairs and isinstance(reading, list) and not self.pairs.ends_before(reading)
        if is_aside != self._is_aside or not (adds_a_row or adds_pairs):
            self.end()
        self._is_aside = is_aside
        if isinstance(reading, Queens):
            self._place(line, notation, reading)
        elif isinstance(reading, list):
            self.pairs = self.pairs or _OpenPairs(line, notation)
            self.pairs.add(reading)
        else:
            self._rows.append((line, reading))
            while len(self._rows) > (width := len(self._rows[0][1])):  # grids may touch
                self._cut_grid(self._rows_above_gap or width)

    def gap(self) -> None:
        """An empty line, which may fall inside a grid."""
        self._rows_above_gap = len(self._rows)
        if self._rows and len(self._rows) == len(self._rows[0][1]):
            self.end()

    def end(self) -> None:
        """Close the board that is open. One pair alone is rather a board of two columns."""
        if self._rows:
            self._cut_grid(len(self._rows))
        if pairs := self.pairs:
            self.pairs, numbers, sizes = None, pairs.numbers, self._wanted.sizes
            if len(numbers) == 2 and not (1 in sizes and numbers[0] == numbers[1]):
                self._place(pairs.line, COLUMNS, Queens(2, numbers, is_sure=2 in sizes))
            else:
                self._place(pairs.line, pairs.notation, paired(pairs.notation, numbers, self._wanted))

    def _cut_grid(self, height: int) -> None:
        rows, self._rows, self._rows_above_gap = self._rows[:height], self._rows[height:], 0
        line, marks = rows[0]
        if height == 1 and len(marks) > 1 and marks.isdecimal():
            is_sure = marks.count("0") != len(marks) - 1  # or it is a lone row of a grid
            self._place(line, COLUMNS, Queens(len(marks), list(map(int, marks)), is_sure=is_sure))
        elif height == 1 and not marks.strip(EMPTY + "#*") and (self.notation, self._n) != (GRID, len(marks)):
            self._entries.append(Text(line, marks))  # an elision, a banner or a row of units
        else:
            try:
                self._place(line, GRID, read_grid([marks for _, marks in rows]))
            except NotationError as error:
                if not self._is_aside:
                    remedy = "draw a square grid, with Q for a queen and . for an empty square"
                    self._entries.append(Malformed(rows[error.row][0], f"{error}; {remedy}"))

    def _place(self, line: int, notation: Notation, queens: Queens) -> None:
        require_few(queens.n)
        if self._is_aside:
            if queens.is_sure and queens.n > 3:
                self._entries.append(Placement(line, notation, queens, is_aside=True))
        elif notation is COLUMNS and self.stated_size not in (None, queens.n):
            problem = f"{plural(queens.n, 'number')}, but the header names {self.stated_size} rows"
            self._entries.append(Malformed(line, problem))
        else:
            if self.footer and notation is not GRID:
                self._entries.append(self.footer)
            self._entries.append(Placement(line, notation, queens))
            self.boards, self.notation, self._n, self.footer = self.boards + 1, notation, queens.n, None
