"""Rule 3: n rows of n squares are a board, and so are n single queens."""

from nqueens_batch.formats.counts import Count
from nqueens_batch.formats.notation import NotationError
from nqueens_batch.verify.readers.entries import (
    LEAST_SOLVABLE,
    Claim,
    Entry,
    Malformed,
    Notation,
    Placement,
    Text,
    Wanted,
    require_few,
    unread,
)
from nqueens_batch.verify.readers.notations import COLUMNS, GRID, paired, read_grid


class _Singles:
    """Single queens in a run. `is_bare` says that each is two numbers alone on a line, as a size and its count are."""

    def __init__(self, notation: Notation, text: str, is_bare: bool, is_remark: bool) -> None:
        self.notation, self.text, self.is_bare, self.is_remark = notation, text, is_bare, is_remark
        self.lines: list[int] = []
        self.numbers: list[int] = []
        self.rows: set[int] = set()
        self._low, self._high = 1, 0

    def add(self, lines: list[int], numbers: list[int]) -> None:
        self.lines += lines
        self.numbers += numbers
        require_few(len(self.lines))
        self.rows.update(numbers[::2])
        self._low, self._high = min(self._low, *numbers), max(self._high, *numbers)

    def ends_before(self, numbers: list[int]) -> bool:
        """A board is full once it has as many queens as its numbers span. A row that comes again begins the next.

        The first queen does so even before that.
        """
        is_full = len(self.lines) > max(3, self._high - self._low)
        return numbers[:2] == self.numbers[:2] or (is_full and not self.rows.isdisjoint(numbers[::2]))


class Gatherer:
    """Collects entries in their order. Any other entry ends the board that is open."""

    def __init__(self, wanted: Wanted) -> None:
        self.entries: list[Entry] = []
        self.latest: Placement | None = None
        self.boards = 0
        self.announced: int | None = None  # the size that a line above has named for the next board
        self.singles: _Singles | None = None
        self.rows: list[tuple[int, str]] = []  # the line and the marks of each row of an open grid
        self._wanted, self._rows_above_gap = wanted, 0

    def taken(self) -> list[Entry]:
        entries, self.entries = self.entries, []
        return entries

    def add(self, entry: Entry) -> None:
        self.end()
        self._append(entry)

    def add_row(self, line: int, marks: str) -> None:
        if self.singles or (self.rows and len(marks) != len(self.rows[0][1]) and self._is_elision(self.rows)):
            self.end()
        self.rows.append((line, marks))
        while len(self.rows) > (width := len(self.rows[0][1])):  # grids may touch
            self._cut_grid(self._rows_above_gap or width)

    def add_single(
        self, line: int, text: str, notation: Notation, numbers: list[int], is_bare: bool, has_words: bool
    ) -> None:
        run = self.singles
        goes_on = run and (run.notation, run.is_bare) == (notation, is_bare)
        if not run or not goes_on or run.ends_before(numbers):
            self.end()
            run = self.singles = _Singles(notation, text, is_bare, is_remark=has_words and not goes_on)
        run.add([line] * (len(numbers) // 2), numbers)

    def gap(self) -> None:
        """An empty line, which may fall inside a grid."""
        self._rows_above_gap = len(self.rows)
        self.end_full_grid()

    def end_full_grid(self) -> None:
        if self.rows and len(self.rows) == len(self.rows[0][1]):
            self.end()

    def end(self) -> None:
        if self.rows:
            self._cut_grid(len(self.rows))
        if run := self.singles:
            self.singles = None
            self._end_singles(run)

    def _end_singles(self, run: _Singles) -> None:
        pairs = list(zip(run.numbers[::2], run.numbers[1::2], strict=True))
        may_be_counts = run.is_bare and self._wanted.allows_counts
        are_counts = may_be_counts and (self._wanted.notation or {(2, 0), (3, 0)} <= set(pairs[:LEAST_SOLVABLE]))
        if not are_counts and (board := paired(run.notation, run.numbers, self._wanted)):
            self._append(board._replace(line=run.lines[0]))
        elif may_be_counts:
            for line, (n, value) in zip(run.lines, pairs, strict=True):
                self._append(Claim(line, Count(str(value), value, n, is_sure=False), "row"))
        elif run.is_remark and len(pairs) == 1:
            self._append(Text(run.lines[0], run.text))
        else:
            self._append(unread(run.lines[0], run.text, len(pairs)))

    def _cut_grid(self, height: int) -> None:
        rows, self.rows, self._rows_above_gap = self.rows[:height], self.rows[height:], 0
        line, marks = rows[0]
        if self._is_elision(rows):
            self._append(Text(line, marks))
        elif height == 1 and marks.isdecimal() and marks.count("0") != len(marks) - 1 and self._wanted.allows(COLUMNS):
            self._append(Placement(COLUMNS, len(marks), list(map(int, marks)), line=line))
        else:
            try:
                self._append(read_grid([marks for _, marks in rows])._replace(line=line))
            except NotationError as error:
                self._append(Malformed(rows[error.row][0], str(error), max(height, len(marks))))

    def _is_elision(self, rows: list[tuple[int, str]]) -> bool:
        """Dots alone on a line are text, unless they could be a further row of the grid above."""
        marks, above = rows[0][1], self.latest
        is_further_row = above and above.notation is GRID and above.n == len(marks)
        return len(rows) == 1 and not marks.strip(".") and not is_further_row

    def _append(self, entry: Entry) -> None:
        self.entries.append(entry)
        if isinstance(entry, Placement):
            require_few(entry.n)
            if entry.n < (self.announced or 0):
                problem = f"a line above says n = {self.announced}, but the board has n = {entry.n}"
                self.entries[-1] = Malformed(entry.line, problem)
            self.latest, self.boards, self.announced = entry, self.boards + 1, None
