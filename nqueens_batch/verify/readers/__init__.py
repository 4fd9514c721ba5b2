"""Reads files of solutions and of counts into a stream of `entries`, by the five rules of docs/verify.md.

Text comes in pieces of many lines. If all boards of a piece are written alike, `blocks` reads it at once. Otherwise
`lines` takes each line to `tables` (rule 5), or has it cut into `phrases` (1), read by the `notations` (2) and
joined by `gathering` (3). Counts (4) are read by `formats.counts`, and files that are no text by `arrays`.
"""

import io
import re
from collections.abc import Iterator
from typing import TextIO

from nqueens_batch.errors import InputError
from nqueens_batch.support.text import LONGEST_LINE, tidied
from nqueens_batch.support.wording import byte_size
from nqueens_batch.verify.readers import blocks
from nqueens_batch.verify.readers.entries import Claim, Entry, Malformed, Placement, Wanted
from nqueens_batch.verify.readers.lines import OPEN_MODEL, LineReader
from nqueens_batch.verify.readers.notations import COLUMNS, DIGITS, is_permutation

_SMALL_PIECE = 1 << 13  # characters; the first is read line by line
_PIECE = 1 << 18  # the arrays made from a piece stay in the second-level cache
_LONGEST_GRID = 2048
_FIRST_RECORD = re.compile(r"[^\n]{0,999}+\n|, ?[\[({][^\])}]{0,999}+[\])}]++")  # a line, or an item of a long list
_ENDS_IN_A_PAIR = re.compile(r"[\[({][^,\[({]*+,[^,]*[^\])}][\])}]$")


def read_entries(file: TextIO, name: str, wanted: Wanted) -> Iterator[Entry]:
    reader = LineReader(wanted, False)
    try:
        pieces = _pieces(file, _PIECE)
        reader = _reader_for(next(pieces), wanted)
        yield from reader.found.taken()
        for piece in pieces:
            # What is not all alike is tried again in small pieces, since most of it may be.
            for part in _pieces(io.StringIO(rest), _SMALL_PIECE) if (rest := _read_at_once(reader, piece)) else []:
                yield from reader.found.taken()
                reader.feed(_read_at_once(reader, part))
            yield from reader.found.taken()
    except InputError as error:
        raise InputError(f"{name}, line {reader.line}: {error}") from None
    reader.found.end()
    yield from reader.found.taken()
    if reader.open_brackets > 0:
        yield Malformed(reader.line, "a bracket is never closed; is the file cut short?", 0)


def _reader_for(first: str, wanted: Wanted) -> LineReader:
    """A reader that has taken the first piece. That shows whether the file's boards are digit strings.

    They are if it has no other boards; but beside counts or in a long log, only if a number has a board's digits.
    """
    reader = LineReader(wanted, wanted.notation == DIGITS.name)
    reader.feed(first)
    found = reader.found
    has_parts = len(found.rows) > 1 or (found.singles and min(found.singles.numbers[1::2]) < 100)
    if wanted.notation or has_parts or (found.latest and found.latest.n > 1):
        return reader
    numbers = re.findall(r"\b[0-9]{4,10}\b", first[:_SMALL_PIECE])
    has_counts = found.singles or any(isinstance(entry, Claim) and _is_placed(entry, wanted) for entry in found.entries)
    has_more = has_counts or len(first) > _SMALL_PIECE // 2
    if any(not has_more or len(one) in wanted.sizes or is_permutation(list(map(int, one))) for one in numbers):
        reader = LineReader(wanted, True)
        reader.feed(first)
    return reader


def _is_placed(claim: Claim, wanted: Wanted) -> bool:
    return claim.source != "lone" or bool(wanted.sizes or (claim.last_named or 1) > 1)


def _read_at_once(reader: LineReader, piece: str) -> str:
    """Take a piece that is written as `list` writes, or whose records are all like the first. Returns what is left."""
    found, block = reader.found, None
    found.end_full_grid()
    if (run := found.singles) and not reader.table and (numbers := blocks.read_pairs(piece, run.text, run.numbers[:2])):
        if run.rows.isdisjoint(numbers[::2]):
            run.add(list(range(reader.line, reader.line + len(numbers) // 2)), numbers)
            reader.line += len(numbers) // 2
            return ""
    elif (like := found.latest) and not found.rows and not found.singles:
        if like.notation is not COLUMNS:
            block = blocks.read_listing(reader.line, piece, like.notation, like.n)
        elif record := _FIRST_RECORD.match(piece):
            reader.feed(record[0])
            piece = piece[record.end() :]
            if found.entries == [found.latest] and isinstance(first := found.latest, Placement):
                block = blocks.read_like(reader.line, piece, record[0], first)
    if not block:
        return piece
    found.add(block)
    found.boards += len(block.columns)
    reader.line += block.step * len(block.columns)
    return ""


def _pieces(file: TextIO, later_size: int) -> Iterator[str]:
    """Whole lines, and whole grids and lists where possible. A very long line of lists is cut between two of them."""
    held, size = "", _SMALL_PIECE
    while len(text := held + file.read(size)) == len(held) + size:
        cut = _end_of_lines(text) if "\n" in text else _end_of_items(text)
        piece = tidied(text[:cut])
        end = _start_of_unfinished(piece) if piece.endswith("\n") else len(piece)
        held = piece[end:] + text[cut:]
        if len(held) > LONGEST_LINE:
            raise InputError(f"the line is longer than {byte_size(LONGEST_LINE)}, which is the limit")
        if end:
            yield piece[:end]
        size = min(max(later_size, len(held)), LONGEST_LINE + 1 - len(held))
    yield tidied(text)


def _end_of_lines(text: str) -> int:
    gap = text.rfind("\n\n", -_LONGEST_GRID)
    return gap + 2 if gap >= 0 else text.rfind("\n") + 1


def _end_of_items(text: str) -> int:
    """Pairs stay together, since they are parts of one board."""
    ends = (text.rfind(closing + ",") + 1 for closing in "}])" if closing in text)
    return next((end for end in ends if end and not _ENDS_IN_A_PAIR.search(text[max(0, end - 40) : end])), 0)


def _start_of_unfinished(piece: str) -> int:
    """Where an innermost list or a SAT model begins that goes on below, or else the piece's end."""
    if re.search(rf"{OPEN_MODEL}\Z", piece[piece.rfind("\n", 0, -1) + 1 :], re.M):
        return [match.start() for match in re.finditer(OPEN_MODEL, piece, re.M)][-1]
    last = max(map(piece.rfind, "[]{}()"))
    return last if last >= 0 and piece[last] in "[{" else len(piece)
