"""Takes each line to its rule: a header, a row of a table, or phrases and counts. What none can tell is malformed."""

import re
from collections.abc import Iterator

from nqueens_batch.formats.counts import Count
from nqueens_batch.formats.counts.sentences import ALONE, RESULT, Sentence, guessed_count, read_sentence, whole
from nqueens_batch.formats.counts.tables import bare_row
from nqueens_batch.support.wording import plural
from nqueens_batch.verify.readers import tables
from nqueens_batch.verify.readers.entries import LEAST_SOLVABLE, Claim, Malformed, Placement, Text, Wanted, unread
from nqueens_batch.verify.readers.gathering import Gatherer
from nqueens_batch.verify.readers.notations import COLUMNS, DICTIONARY, DIGITS, GRID, PAIRS, SQUARES
from nqueens_batch.verify.readers.phrases import Line, Part, Row, Single, read_line, require_few_values

OPEN_MODEL = r"(?:^[ \t]*+[vV](?: ++-?[1-9][0-9]*+)++\s*\n)++"  # lines of a SAT solver, with no 0 to end them
# Line ends inside these do not end a line. Each becomes a space (`\v`), or in a quoted cell a cut (`\f`).
_WRAPPED = re.compile(
    rf"""\[[^\[\]{{}}()]*+\] | \{{[^\[\]{{}}()]*+\}} | {OPEN_MODEL.replace(" +", "[ ]+")}
    | (?P<cell>(?<=[,;\t])"[^"\n\[\]{{}}]++\n[^"]*+"(?=[,;\t\n]|\ *+$))""",
    re.VERBOSE | re.M,
)
_HAS_CONTENT = re.compile(r"[^\s\-=+|:,;\u2500-\u257f]")  # it is neither empty nor a rule
_TWO_NUMBERS = re.compile(r"[\s|]*+([0-9]{1,7})(?:\s*+([,;|:=\u2192]|-+>|=>|-(?= ))\s*+|\s++)([0-9]{1,7})[\s,;|]*+")
_BETWEEN_OBJECTS = re.compile(r"\},\s*+\{(?=\W*+[a-zA-Z])")
_MOSTLY_DIGITS = re.compile(r"\S?[0-9]{2}\S++|[0-9]\S[0-9]++")
_CALLED_A_BOARD = re.compile(rf"\b(?:solution|board|{RESULT})\b[^:=]*+[:=]", re.I)
_SHORT_LIST = re.compile(r"\bsolution[ #0-9]*+\W?[:=] *+\[[0-9, ]{0,9}\]\W*+$", re.I)
_TITLE = re.compile(r"\bn ?[:=]|[0-9]-queen", re.I)  # other sizes may be those of anything
_LONGEST_HEADER = 100_000  # characters
_SMALLEST_BOARDS = {"0": COLUMNS, "1": COLUMNS, "Q": GRID, "a1": SQUARES}


class LineReader:
    def __init__(self, wanted: Wanted, has_digit_strings: bool) -> None:
        self.line, self.found, self.open_brackets = 1, Gatherer(wanted), 0
        self._wanted, self._has_digit_strings = wanted, has_digit_strings
        self._size: int | None = None  # the last that was named
        self.table: tables.Table | None = None
        self._above = self._below = ""  # the nearest lines that are neither empty nor rules
        self._goes_on = False

    def feed(self, text: str) -> None:
        """Take whole lines. Only a line of many lists may arrive in parts."""
        self.open_brackets += text.count("[") + text.count("{") - text.count("]") - text.count("}")
        text = text.replace("\f", " ").replace("\v", " ")
        lines = (_WRAPPED.sub(_unwrapped, text) if "\n" in text[:-1] else text).split("\n")
        for index, (line, below) in enumerate(zip(lines, _next_with_content(lines), strict=True), 1):
            if line.strip(" \t,;"):
                require_few_values(line)
                self._below = below[:_LONGEST_HEADER]
                self._take_line(line.rstrip())
            elif index < len(lines):
                self.found.gap()
            self.line += (index < len(lines)) + line.count("\v") + line.count("\f")

    def _take_line(self, line: str) -> None:
        is_short = len(line) < _LONGEST_HEADER
        if table := is_short and tables.read_header(line, self._below):
            self.table = table
            self.found.add(table.heading(line))
        elif is_short and self._is_border(line):
            self.found.add(Text(self.line, line))
        elif not self._take_row(line):
            for record in _BETWEEN_OBJECTS.split(line):  # each has its own size
                self._take_text(record)
        self._above = line[:_LONGEST_HEADER] if _HAS_CONTENT.search(line) else self._above

    def _is_border(self, line: str) -> bool:
        beside = [row for row in (self._above, self._below) if tables.is_border(line, row)]
        return any([type(part) for part in read_line(row, self._wanted).parts] == [Row] for row in beside)

    def _take_row(self, line: str) -> bool:
        """Whether the line is a row of the table above, whole or broken."""
        if self.table and tables.heads_something_else(line, self._below):
            self.table = None
        row = self.table.read_row(self.line, line, self._wanted) if self.table else None
        for item in row or []:
            if isinstance(item, tables.Cell):
                self._size = item.n or self._size
                self._take_text(*item)
            else:
                self.found.add(item._replace(last_named=self._size) if isinstance(item, Claim) else item)
        return row is not None

    def _take_text(self, text: str, n: int | None = None) -> None:
        """`n` is the size that a table's row gives."""
        if (pair := _TWO_NUMBERS.fullmatch(text)) and not (self._has_digit_strings and len(pair[3]) > 3):
            notation = DICTIONARY if pair[2] and pair[2] not in ",;|" else PAIRS
            self.found.add_single(self.line, text, notation, [int(pair[1]), int(pair[3])], True, False)
            return
        read = read_line(text, self._wanted)
        said = read_sentence(text) if read.words and not self._wanted.is_answer else Sentence([], [], [], [])
        if self._has_digit_strings:  # no count has as many digits as its size
            said.counts[:] = [count for count in said.counts if not LEAST_SOLVABLE <= len(count.text) == count.n]
            said.named[:] = [number for number in said.named if len(number) not in said.sizes]
        for count in said.counts:
            self.found.add(Claim(self.line, count, "words", self._size))
        self._size = said.sizes[-1] if said.sizes else self._size
        parts = [*read.parts, *self._short_boards(text, read, said, [n] if n else said.sizes)]
        row = bare_row(text) if self._wanted.allows_counts and not said.counts else None
        for count in said.counts:  # a count's digits are none of a broken board's
            parts = [part for part in parts if not _is_count(part, count)]
        if row and not any(isinstance(part, Placement | Row) for part in parts):
            self.found.add(Claim(self.line, row._replace(is_sure=False), "row"))
        elif self.found.latest and not said.counts and Placement not in map(type, parts) and _SHORT_LIST.search(text):
            self.found.add(unread(self.line, text, 2))
        elif parts:
            self._take_parts(text, parts, read.words > 0, [n] if n else said.sizes)
        elif not said.counts:
            self._take_rest(text, read)
            if not self.found.boards and (guess := guessed_count(text, said)):
                self.found.add(Claim(self.line, guess, "guess"))
        if said.counts or (said.sizes and _TITLE.search(text)):
            self.found.announced = None if said.counts or parts else said.sizes[-1]

    def _short_boards(self, text: str, read: Line, said: Sentence, sizes: list[int]) -> Iterator[Part]:
        """One square is a board only where n = 1 is in question. Among other boards, digits must be called one."""
        above = self.found.latest if self._wanted.allows(DIGITS) and _CALLED_A_BOARD.search(text[:200]) else None
        for phrase in read.short:
            may_be_digits = self._has_digit_strings or (above and above.n == len(phrase))
            if phrase in _SMALLEST_BOARDS:
                is_alone = not (read.words or read.parts) and read.values == 1
                opens_the_file = not self._above and not (self._below and phrase.isdecimal())
                is_asked = is_alone and (opens_the_file or 1 in (self._size, *self._wanted.sizes))
                if is_asked or (1 in sizes and f"[{phrase}]" in text.replace('"', "")):
                    notation = _SMALLEST_BOARDS[phrase]
                    yield Placement(DIGITS if self._has_digit_strings else notation, 1, [int(phrase == "1")])
            elif may_be_digits and phrase not in said.named and _MOSTLY_DIGITS.fullmatch(phrase):
                if re.fullmatch("[0-9]{4,10}", phrase):
                    yield Placement(DIGITS, len(phrase), list(map(int, phrase)))
                elif read.words or read.values > 1:
                    yield unread(0, phrase, len(phrase))

    def _take_parts(self, text: str, parts: list[Part], has_words: bool, sizes: list[int]) -> None:
        line, found = self.line, self.found
        singles = [part for part in parts if isinstance(part, Single)]
        if len(parts) > len(singles) == 1 and len(singles[0].numbers) == 2:
            parts.remove(singles[0])  # a remark on the board or row beside it
        for part in parts:
            if isinstance(part, Placement) and sizes and part.n not in sizes:
                found.add(Malformed(line, f"the line says n = {sizes[-1]}, but has {plural(part.n, 'queen')}"))
            elif isinstance(part, Placement | Malformed):
                found.add(part._replace(line=line))
            elif isinstance(part, Row) and text.strip() == str(found.boards + 1) and not found.rows:
                found.add(Text(line, text))  # the number of board 1000 looks like a row
            elif isinstance(part, Row):
                found.add_row(line, part.marks)
            else:
                self._take_singles(text, part, has_words, is_last=part is parts[-1])

    def _take_singles(self, text: str, part: Single, has_words: bool, is_last: bool) -> None:
        """Enough pairs side by side are a board of their own, unless a comma carries the list over a line's end."""
        is_own = len(part.numbers) >= 2 * LEAST_SOLVABLE
        if is_own and not self._goes_on:
            self.found.end()
        self.found.add_single(self.line, text, part.notation, part.numbers, False, has_words)
        self._goes_on = is_last and bool(re.search(r"[0-9][\])],$", text[-3:]))
        if is_own and not self._goes_on:
            self.found.end()

    def _take_rest(self, text: str, read: Line) -> None:
        """Short phrases are text, unless values outnumber the words. A number alone is held against the boards."""
        number = ALONE.fullmatch(text)
        is_label = re.fullmatch(r"\W*+(?:[a-zA-Z]{2,}+|[aA]0)?[0-9]++\W*+", text)  # `3:`, `run3`, `A000170`
        may_be_a_row = self.table and self.table.counts and re.search(r"\s[0-9]++\s++[0-9]++(?![\w:])", text)
        may_be_a_title = number and ((number[1] and not self._size) or text.endswith((".", ")")))
        heads_a_board = may_be_a_title and read_line(self._below, self._wanted).parts
        if number and not heads_a_board and whole(number[2]) is not None:
            self.found.add(Claim(self.line, Count(number[2], whole(number[2]), is_sure=False), "lone", self._size))
        elif may_be_a_row or read.values > (max(read.words, 2) if read.words or is_label else 0):
            self.found.add(unread(self.line, text, read.values))
        elif read.words or re.search(r"[^\s\-=+|:,;\[\](){}\u2500-\u257f]", text):
            self.found.add(Text(self.line, text))


def _is_count(part: Part, count: Count) -> bool:
    return isinstance(part, Malformed) and count.text in part.problem and part.values - len(count.text.split()) < 3


def _unwrapped(match: re.Match[str]) -> str:
    return match[0].replace("\n", "\f" if match["cell"] else "\v")


def _next_with_content(lines: list[str]) -> list[str]:
    """For each line, the nearest one below that is neither empty nor a rule."""
    below = [""]
    for line in lines[:0:-1]:
        below.append(line if _HAS_CONTENT.search(line) else below[-1])
    return below[::-1]
