"""Tells a table of counts from a file of solutions, and checks either. A file may hold both."""

import io
from itertools import chain
from os import PathLike
from typing import TextIO

from nqueens_batch.errors import InputError
from nqueens_batch.support.source import open_text
from nqueens_batch.support.wording import byte_size
from nqueens_batch.verify.audit import Audit
from nqueens_batch.verify.counts import check_counts, check_counts_beside_boards
from nqueens_batch.verify.readers import read_entries, with_sentences
from nqueens_batch.verify.readers.tables import CountTables
from nqueens_batch.verify.solutions import audit_of, check_solutions
from nqueens_batch.verify.verdict import COUNTS, Request, Verdict

_LARGEST_TABLE = 1_000_000  # characters
_TELLING_LINES, _TELLING_WIDTH = 200, 1000  # this much of a file shows whether it is a table


def check_file(path: str | PathLike[str], request: Request, verdict: Verdict) -> Audit:
    name, sizes = verdict.path, request.sizes or ()
    only_size = sizes[0] if len(sizes) == 1 else None
    with open_text(path, name) as (file, start):
        tables = _tables(file, start, request.notation, only_size, name)
        if tables:  # what they leave over is read like any file
            file = io.StringIO("\n".join(tables.rest))
        entries = chain(tables.entries if tables else [], read_entries(file, name, request.wanted))
        audit = audit_of(with_sentences(entries, only_size, bool(tables)), request, verdict)
    sentences_will_do = audit.counts and not (request.complete or request.has_board)
    if not audit.boards and (tables or sentences_will_do):
        request.refuse_board(f"{name} is a table of counts")
        check_counts(audit, tables, verdict)
    else:
        check_solutions(audit, verdict)
        if not audit.request.has_board:
            check_counts_beside_boards(audit, bool(tables), verdict)
    return audit


def _tables(file: TextIO, start: str, notation: str | None, n: int | None, name: str) -> CountTables | None:
    head = "\n".join(line[:_TELLING_WIDTH] for line in start.split("\n")[:_TELLING_LINES])
    is_table = notation == COUNTS if notation else CountTables(head).explains_text()
    if not is_table:
        return None
    text = file.read(_LARGEST_TABLE + 1)
    if len(text) > _LARGEST_TABLE:
        raise InputError(f"{name} is larger than {byte_size(_LARGEST_TABLE)}, the limit for a table")
    return CountTables(text, n)
