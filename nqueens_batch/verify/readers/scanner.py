"""Decides what each line of a file is: a board or a part of one, harmless text, or not understood.

A record is a line, or several that belong together. A phrase is the part of a record that may hold a board.
"""

import re
from collections import deque
from itertools import pairwise

from nqueens_batch.formats.notation import NotationError
from nqueens_batch.support.text import quoted, tidied
from nqueens_batch.verify.readers import blocks, headers, lists, words
from nqueens_batch.verify.readers.drawings import is_drawn
from nqueens_batch.verify.readers.entries import LEAST_SOLVABLE, Entry, Header, Malformed, Text, Wanted
from nqueens_batch.verify.readers.gathering import Gatherer
from nqueens_batch.verify.readers.limits import GLANCE, LONG_LINE, require_few_values
from nqueens_batch.verify.readers.notations import DIGITS, GRID, read_among_words
from nqueens_batch.verify.readers.sentences import any_of, sentence

_BETWEEN_PHRASES = any_of(
    r'</?(?:[a-z][\w-]++|[bip])(?: \w++="(?:[a-z]*+|[0-9]{1,3})")*+ ?/?>',  # `<answer>`, `<board n="4">`
    r"\[/?(?:answer|solution|code)\]",
    r'\\n(?!.*")',  # a line end spelt out, but not in a string
)
_BOARD_LABEL = r"""\b(?:solution|board|answer)(?: #?[0-9]++)?["']? ?"""
_NULL_BOARD = any_of(rf'{_BOARD_LABEL}(?:[:=] ?(?:null|none|nil)\b|: ?(?:\[\]|""))')  # `"solution": null`
_EMPTY_CELL = re.compile(r"[,\s]*+(no.*)?", re.I)  # or `none`, `no solution`
_VARYING_IN_LABELS = re.compile(r"[0-9\s]++|\([^()]*+\)")  # all of `Solution 3 (0.1 s):` but `Solution:`
_UNFINISHED_MODEL = re.compile(r"(?:\s*+v(?:\s++-?[1-9][0-9]*+)++)++\s*+", re.I)  # `v -1 2`, with no 0 to end it
_LIST_OF_STRINGS = re.compile(r'\[\s*+"[^"]{4}')  # `[".Q..`
_LONE_VALUE = re.compile(r"\[?[0-9]{1,9}\]?|[Qq]")  # `92`, `[3]`, `Q`


class Scanner:
    def __init__(self, wanted: Wanted) -> None:
        self.line, self._wanted, self._found = 1, wanted, Gatherer(wanted)
        self._lists = lists.Lists(self._list_item, self._found)
        self._header: Header | None = None
        self._held: list[str] = []  # the lines of a record that is not finished
        self._above = self._below = ""  # the nearest lines that are neither empty nor rules
        self._label = ""  # of the latest labelled board, without what varies
        self._titles = deque[str](maxlen=3)  # the latest lines, which may state a size

    def feed(self, text: str) -> list[Entry]:
        """Take whole lines. Only a line of many lists may arrive in parts. If all are alike, they are read at once."""
        start, pairs = self.line, self._found.pairs
        may_be_alike = not self._held and (not self._header or self._header.is_whole_line)
        like = self._found.latest_board() if may_be_alike and self._lists.is_between_boards else None
        if like and (block := blocks.read(start, text, *like, self._lists.is_open)):
            self._found.add(block)
            self._found.boards += len(block.columns)
            self.line += block.step * len(block.columns)
            return self._found.taken()
        if may_be_alike and pairs and (numbers := blocks.read_pairs(text, self._above, pairs.rows)):
            pairs.add(numbers)
        elif self._lists.is_open and not re.search(r"[\[\](){}/]", text):  # all of it lies in one long list
            self._lists.feed(start, tidied(text))
        else:
            self._lines(tidied(text).split("\n"))
        self.line = start + text.count("\n")
        return self._found.taken()

    def end(self) -> list[Entry]:
        self._lists.end()
        if self._held:
            self._found.add(Malformed(self.line - len(self._held), "this never ends; is the file cut short?"))
        return self._found.taken()

    def _lines(self, lines: list[str]) -> None:
        if not self._lists.is_open and not _LIST_OF_STRINGS.search(lines[0], 0, GLANCE):
            require_few_values(lines[0])  # only a piece's first line can be that long
        for first in words.unknown_drawings(lines):
            self._found.add(words.unread(self.line + first, lines[first]))
        filled = [(number, line) for number, line in enumerate(lines, self.line) if not words.RULE.fullmatch(line)]
        for (number, line), (next_number, below) in pairwise([*filled, (self.line + len(lines) - 1, "")]):
            self.line, self._below = number, below
            self._titles.appendleft(line[:GLANCE])
            if len(line) < LONG_LINE and _NULL_BOARD.search(line):
                self._no_board(number, line, sentence("; ".join(self._titles)).size)
            if self._lists.is_open:
                self._phrase(number, line)
            else:
                self._add_to_record(line)
            if next_number > number + 1:
                self._found.gap()
            self._above = line

    def _add_to_record(self, line: str) -> None:
        """A quoted cell may hold line ends, and a SAT solver wraps its model."""
        self._held.append(line)
        record = "\n".join(self._held)
        is_csv, is_short = self._header or record[0].isdigit(), len(record) < LONG_LINE
        if is_short and (_UNFINISHED_MODEL.fullmatch(record) or (is_csv and headers.ends_in_quotes(record))):
            return
        number, self._held = self.line - len(self._held) + 1, []
        if not self._take_header(number, record) and not self._take_cells(number, record):
            for phrase in _BETWEEN_PHRASES.split(record.replace("\n", " ")) if is_short else [record]:
                self._phrase(number, phrase)

    def _take_header(self, line: int, record: str) -> bool:
        """Below boards, words are a header only if they number the rows or repeat the header above."""
        header = headers.read_header(record, self._below)
        if header and (header.n or header == self._header or not self._found.boards):
            self._header, self._found.stated_size = header, header.n
            self._found.add(header)
            return True
        ruler = None if self._wanted.notation else headers.ruler(line, record, self._above, self._below)
        if ruler:
            self._found.add(ruler)
            indented = " " * len(self._below) + record  # the rows may have an index all the same
            self._header = headers.read_header(indented, self._below) or self._header
        return bool(ruler)

    def _take_cells(self, line: int, record: str) -> bool:
        """Read the cells that the header picks. Returns whether the record is a row under it, whole or broken."""
        header = self._header
        if not header or words.COMMENT.match(record):
            return False
        cells = headers.board_cells(record, header)
        if cells is None:
            is_broken = not header.is_whole_line and bool(re.fullmatch(r"[0-9\s,;]+[\s,;][0-9]+\s*", record))
            if is_broken:
                self._found.add(Malformed(line, f"{quoted(record)} does not fit the header's {header.width} fields"))
            return is_broken
        if _EMPTY_CELL.fullmatch(cells) and (size := re.search("[0-9]{1,9}", record)):
            self._no_board(line, record, int(size[0]))
        for phrase in cells.split("\n"):
            self._phrase(line, phrase, is_cell=True)
        return True

    def _no_board(self, line: int, text: str, n: int | None) -> None:
        sizes = {n} if n else self._wanted.sizes
        if sizes.isdisjoint({2, 3}):  # which have no solution
            self._found.add(Malformed(line, f"{quoted(text)} has no board where one belongs; fill it in or remove it"))

    def _phrase(self, line: int, text: str, is_cell: bool = False) -> None:
        """A phrase may begin or end inside a list. Harmless words after a list are dropped."""
        text = lists.unwrapped(text.strip())
        while text:
            text = self._lists.feed(line, text) if self._lists.is_open else self._outside_lists(line, text, is_cell)
            if not (text and (lists.START.search(text, 0, LONG_LINE) or words.may_hold_board(text))):
                return

    def _outside_lists(self, line: int, text: str, is_cell: bool) -> str:
        """Returns what is still to be read: the text after a list that opens and closes here."""
        if not is_cell and _LONE_VALUE.fullmatch(text) and not self._is_lone_board(text):
            is_title_or_count = not self._found.boards or is_drawn(self._below) or text == str(self._found.boards)
            self._found.add(Text(line, text) if is_title_or_count and text not in "Qq" else words.unread(line, text))
            return ""
        start = None if words.COMMENT.match(text) else lists.START.search(text, 0, LONG_LINE)
        must_stream = start and len(text) > LONG_LINE and start[0] != "("
        if not must_stream and self._take_board(line, text, is_aside=False):
            return ""
        if not start:
            self._words(line, text)
            return ""
        label = text[: start.start()]
        if words.may_hold_board(label):
            self._phrase(line, label)
        if is_aside := words.names_other(label):
            self._found.add(Text(line, text))
        return self._lists.feed(line, text[start.start() :], is_aside)

    def _list_item(self, line: int, text: str, is_aside: bool) -> None:
        if not self._take_board(line, text, is_aside):
            is_remark = words.ELISION.fullmatch(text) or (words.REMARK.search(text) and words.are_plain(text))
            self._found.add(Text(line, text) if is_aside or is_remark else words.unread(line, text))

    def _take_board(self, line: int, text: str, is_aside: bool) -> bool:
        """Read the text as a board or a part of one, with any words around it. Returns whether it is one."""
        try:
            found = read_among_words(text, self._wanted, after_digits=self._found.notation is DIGITS)
        except NotationError as error:
            self._found.add(Text(line, text) if is_aside else Malformed(line, str(error)))
            return True
        if not found:
            return False
        label, notation, reading = found
        if not is_aside and words.names_other(label):
            is_aside = True
            self._found.add(Text(line, text))
        elif label and not is_aside:
            self._label = _VARYING_IN_LABELS.sub("", label)
        self._found.take(line, notation, reading, is_aside, goes_on=self._lists.is_open and text[0] in "[(")
        return True

    def _is_lone_board(self, text: str) -> bool:
        """A lone 1 or Q is a board only where n = 1 is in question, and a count of the boards above is none."""
        value = text.strip("[]")
        if len(value) > 1:
            is_count = text == str(self._found.boards) and len(set(text)) < len(text)
            return len(value) >= LEAST_SOLVABLE and not is_count
        is_stated = 1 in self._wanted.sizes or sentence(self._above).size == 1 or text[0] == "["
        if value in "Qq":
            return is_stated or not self._above
        is_title = is_drawn(self._below) and re.search(r"[^\W01]|\.", self._below)  # over more than zeros and ones
        opens_digits = not self._above and (self._below.strip() or "0").isdecimal()
        return value in "01" and not is_title and (is_stated or opens_digits)

    def _words(self, line: int, text: str) -> None:
        """Text in no notation is harmless only if it plainly holds no board, nor stands in the place of one."""
        if not text.strip(" \t,;\"'[]{}()"):
            return
        is_marked = any((words.COMMENT.match(text), words.ELISION.fullmatch(text), words.RULE.fullmatch(text)))
        is_among_lines = not is_marked and self._found.notation not in (None, GRID)  # between grids, titles are usual
        label, colon, rest = _VARYING_IN_LABELS.sub("", text[:GLANCE]).partition(":")
        has_a_boards_label = is_among_lines and label + colon == self._label and (rest or text[-1].isdigit())
        is_stray = is_among_lines and not words.REMARK.search(text)
        is_suspect = has_a_boards_label or (is_stray and " " not in text)
        is_harmless = is_marked or (not is_suspect and words.are_plain(text))
        self._found.add(Text(line, text) if is_harmless else words.unread(line, text))
        if is_harmless and is_stray:
            self._found.footer = self._found.footer or words.unread(line, text)
