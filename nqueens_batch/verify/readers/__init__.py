"""Reads files of solutions and of counts, as this package and as people write them, into a stream of `entries`.

A file of solutions reaches the `scanner` in pieces of many lines. If all its boards are written like the last one,
`blocks` reads a piece at once. Otherwise each line travels this way:

1. `headers`: does it name the columns? If a line above did, only the cells that hold the board go on.
2. `notations` and `drawings`: is it a board or a part of one, once `words` has cut off its label?
3. `lists`: does it open nested lists? Each innermost one goes back to step 2.
4. `words`: what is left is harmless text, or else malformed. `sentences` finds the counts that text states.

`gathering` joins the parts of boards. A file of counts goes to `tables` first, and what that leaves comes here.
"""

import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from nqueens_batch.errors import InputError
from nqueens_batch.support.wording import byte_size
from nqueens_batch.verify.readers.entries import Count, Entry, Text, Wanted
from nqueens_batch.verify.readers.limits import GLANCE, LONGEST_LINE, LONGEST_WORDS
from nqueens_batch.verify.readers.scanner import Scanner
from nqueens_batch.verify.readers.sentences import clauses, sentence
from nqueens_batch.verify.readers.words import COMMENT

_FIRST_PIECE = 1 << 15  # characters; it is read line by line
_PIECE = 1 << 18  # the arrays made from a piece stay in the second-level cache
_LONGEST_GRID = 2048
_OPENS_NESTED_LISTS = re.compile(r"\[\s*+[\[({]|\(\s*+[\[(]|\{")  # `[[`, `[(`, `((`, `{`


def read_entries(file: TextIO, name: str, wanted: Wanted) -> Iterator[Entry]:
    scanner = Scanner(wanted)
    try:
        for piece in _pieces(file):
            yield from scanner.feed(piece)
        yield from scanner.end()
    except InputError as error:
        raise InputError(f"{name}, line {scanner.line}: {error}") from None


def with_sentences(entries: Iterable[Entry], n: int | None, has_table: bool) -> Iterator[Entry]:
    """The entries, with the counts that their text states.

    A count without a size is of the latest size named, or of n. But beside a table, `Total: 100` is of no one size.
    """
    for entry in entries:
        if not isinstance(entry, Text) or COMMENT.match(entry.text):
            yield entry
            continue
        for clause in clauses(entry.text[:LONGEST_WORDS]):
            said = sentence(clause)
            text = Text(entry.line, clause, said.may_hide_count)
            n = said.size if has_table else said.size or n
            if n and said.counts:
                yield from (Count(entry.line, n, *count, remark=None if said.size else text) for count in said.counts)
            else:
                yield text


def _pieces(file: TextIO) -> Iterator[str]:
    """Whole lines, and whole grids where possible. A very long line of nested lists is cut between two of them."""
    held: list[str] = []  # what came after the last cut
    size, is_nested = _FIRST_PIECE, False
    while len(text := file.read(size)) == size:
        gap = text.rfind("\n\n", -_LONGEST_GRID)
        cut = gap + 2 if gap >= 0 else text.rfind("\n") + 1
        line_start = "".join([*held[:1], text[:GLANCE]])
        is_nested = not cut and (is_nested or bool(_OPENS_NESTED_LISTS.search(line_start, 0, GLANCE)))
        if is_nested:
            cut = max(map(text.rfind, ("],", "),", "},"))) + 1
        if cut:
            yield "".join([*held, text[:cut]])
            held = []
        held.append(text[cut:])
        size = _PIECE
        if sum(map(len, held)) > LONGEST_LINE:
            raise InputError(f"the line is longer than {byte_size(LONGEST_LINE)}, which is the limit")
    held, text = [], "".join([*held, text])
    cut = text.rfind("],") + 1 if is_nested else 0  # with what closes the list, `blocks` could not read the piece
    yield from filter(None, (text[:cut], text[cut:]))
