"""Reads files of solutions and of counts into a stream of `entries`, by the five rules of docs/verify.md.

Text comes in pieces of many lines. If all boards of a piece are written alike, `blocks` reads it at once. Otherwise
`lines` takes each line to `tables` (rule 5), or has it cut into `phrases` (1), read by the `notations` (2) and
joined by `gathering` (3). Counts (4) are read by `formats.counts`, and files that are no text by `arrays`.
"""

import re
from collections.abc import Iterator
from itertools import chain
from typing import TextIO

from nqueens_batch.errors import InputError
from nqueens_batch.support.text import LONGEST_LINE, tidied
from nqueens_batch.support.wording import byte_size
from nqueens_batch.verify.readers import blocks
from nqueens_batch.verify.readers.entries import Claim, Entry, Malformed, Placement, Wanted
from nqueens_batch.verify.readers.lines import OPEN_MODEL, LineReader
from nqueens_batch.verify.readers.notations import COLUMNS, DIGITS, is_permutation

_FIRST_PIECE = 1 << 15  # characters; it is read line by line
_PIECE = 1 << 18  # the arrays made from a piece stay in the second-level cache
_LONGEST_GRID = 2048
_FIRST_RECORD = re.compile(r"[^\n]{0,999}+\n|, ?[\[({][^\])}]{0,999}+[\])}]++")  # a line, or an item of a long list
_ENDS_IN_A_PAIR = re.compile(r"[\[({][^,\[({]*+,[^,]*[^\])}][\])}]$")


def read_entries(file: TextIO, name: str, wanted: Wanted) -> Iterator[Entry]:
    reader = LineReader(wanted, False)
    try:
        pieces = _pieces(file)
        first = next(pieces, "")
        reader = _reader_for(first, wanted)
        for piece in chain([""], pieces):
            _feed(reader, piece)
            yield from reader.found.entries
            reader.found.entries = []
    except InputError as error:
        raise InputError(f"{name}, line {reader.line}: {error}") from None
    reader.found.end()
    yield from reader.found.entries
    if reader.open_brackets > 0:
        yield Malformed(reader.line, "a bracket is never closed; is the file cut short?", 0)


def _reader_for(first: str, wanted: Wanted) -> LineReader:
    """A reader that has taken the first piece. That shows whether the file's boards are digit strings.

    They are if it has no other boards; but beside counts, only if some number has the digits of a board.
    """
    reader = LineReader(wanted, wanted.notation == DIGITS.name)
    reader.feed(first)
    found = reader.found
    if wanted.notation or (found.latest and found.latest.queens.n > 1) or len(found.rows) > 1:
        return reader
    numbers = re.findall(r"\b[0-9]{4,10}\b", first[:_FIRST_PIECE])
    has_counts = found.singles or any(isinstance(entry, Claim) and _is_placed(entry, wanted) for entry in found.entries)
    if any(not has_counts or len(one) in wanted.sizes or is_permutation(list(map(int, one))) for one in numbers):
        reader = LineReader(wanted, True)
        reader.feed(first)
    return reader


def _is_placed(claim: Claim, wanted: Wanted) -> bool:
    return claim.source != "lone" or bool(wanted.sizes or (claim.last_named or 1) > 1)


def _feed(reader: LineReader, piece: str) -> None:
    """Read a piece at once if it is written as `list` writes, or if all its records are written like the first."""
    found, block = reader.found, None
    if (like := found.latest) and not found.rows and not found.singles:
        if like.notation is not COLUMNS:
            block = blocks.read_listing(reader.line, piece, like.notation, like.queens.n)
        elif record := _FIRST_RECORD.match(piece):
            reader.feed(record[0])
            piece = piece[record.end() :]
            if found.entries == [found.latest] and isinstance(first := found.latest, Placement):
                block = blocks.read_like(reader.line, piece, record[0], first)
    if block:
        found.add(block)
        found.boards += len(block.columns)
        reader.line += block.step * len(block.columns)
    else:
        reader.feed(piece)
        found.end_full_grid()


def _pieces(file: TextIO) -> Iterator[str]:
    """Whole lines, and whole grids and lists where possible. A very long line of lists is cut between two of them."""
    held, size = "", _FIRST_PIECE
    while more := file.read(max(size, len(held))):
        text, is_all = held + more, size == _FIRST_PIECE and len(more) < size
        cut = len(text) if is_all else _end_of_lines(text) if "\n" in text[:-1] else _end_of_items(text)
        piece, held, size = tidied(text[:cut]), text[cut:], _PIECE
        cut = len(piece) if is_all or piece[-1:] != "\n" else _start_of_unfinished(piece)
        held = piece[cut:] + held
        if cut:
            yield piece[:cut]
        if len(held) > LONGEST_LINE:
            raise InputError(f"the line is longer than {byte_size(LONGEST_LINE)}, which is the limit")
    yield tidied(held)


def _end_of_lines(text: str) -> int:
    gap = text.rfind("\n\n", -_LONGEST_GRID)
    return gap + 2 if gap >= 0 else text.rfind("\n") + 1


def _end_of_items(text: str) -> int:
    """Pairs stay together, since they are parts of one board."""
    ends = (text.rfind(closing + ",") + 1 for closing in ("}", "]", ")"))
    return next((end for end in ends if end and not _ENDS_IN_A_PAIR.search(text[max(0, end - 40) : end])), 0)


def _start_of_unfinished(piece: str) -> int:
    """Where an innermost list or a SAT model begins that goes on below, or else the piece's end."""
    if re.search(rf"{OPEN_MODEL}\Z", piece[piece.rfind("\n", 0, -1) + 1 :], re.M):
        return [match.start() for match in re.finditer(OPEN_MODEL, piece, re.M)][-1]
    last = max(map(piece.rfind, "[]{}()"))
    return last if last >= 0 and piece[last] in "[{" else len(piece)
