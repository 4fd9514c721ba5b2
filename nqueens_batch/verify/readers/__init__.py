"""Files of solutions and of counts, as this package and as people write them, read as a stream of entries."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from nqueens_batch.errors import InputError
from nqueens_batch.support.wording import byte_size
from nqueens_batch.verify.readers import words
from nqueens_batch.verify.readers.entries import Count, Entry, Text, Wanted
from nqueens_batch.verify.readers.lists import LONGEST
from nqueens_batch.verify.readers.scanner import Scanner
from nqueens_batch.verify.readers.sentences import clauses, sentence

_FIRST_BLOCK = 1 << 15  # characters; it is read line by line
_BLOCK = 1 << 18  # the arrays made from a block stay in the second-level cache
_LONGEST_GRID = 2048
_NESTED = re.compile(r"\[\s*+[\[({]|\(\s*+[\[(]|\{")


def read_entries(file: TextIO, name: str, wanted: Wanted) -> Iterator[Entry]:
    scanner = Scanner(wanted)
    try:
        for block in _blocks(file):
            yield from scanner.feed(block)
        yield from scanner.end()
    except InputError as error:
        raise InputError(f"{name}, line {scanner.line}: {error}") from None


def read_text(text: str, name: str, wanted: Wanted) -> list[Entry]:
    return list(read_entries(io.StringIO(text, newline=None), name, wanted))


def with_sentences(entries: Iterable[Entry], n: int | None, has_table: bool) -> Iterator[Entry]:
    """The entries, with the counts that their text states.

    A count without a size is of the latest size named, or of n. But beside a table, `Total: 100` is of no one size.
    """
    for entry in entries:
        if not isinstance(entry, Text) or words.COMMENT.match(entry.text):
            yield entry
            continue
        for clause in clauses(entry.text[: words.LONGEST]):
            said = sentence(clause)
            text = Text(entry.line, clause, said.may_hide_count)
            n = said.size if has_table else said.size or n
            if n and said.counts:
                yield from (Count(entry.line, n, *count, remark=None if said.size else text) for count in said.counts)
            else:
                yield text


def _blocks(file: TextIO) -> Iterator[str]:
    """Whole lines, and whole grids where possible. A very long line of nested lists is cut between two of them."""
    parts: list[str] = []
    size, is_nested = _FIRST_BLOCK, False
    while len(text := file.read(size)) == size:
        gap = text.rfind("\n\n", -_LONGEST_GRID)
        end = gap + 2 if gap >= 0 else text.rfind("\n") + 1
        is_nested = not end and (is_nested or bool(_NESTED.search("".join([*parts[:1], text[:200]]), 0, 200)))
        end = max(map(text.rfind, ("],", "),", "},"))) + 1 if is_nested else end
        if end:
            yield "".join([*parts, text[:end]])
            parts = []
        parts.append(text[end:])
        size = _BLOCK
        if sum(map(len, parts)) > LONGEST:
            raise InputError(f"the line is longer than {byte_size(LONGEST)}, which is the limit")
    parts, text = [], "".join([*parts, text])
    cut = text.rfind("],") + 1 if is_nested else 0  # what closes the list would spoil the block
    yield from filter(None, (text[:cut], text[cut:]))
