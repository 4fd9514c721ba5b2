"""Tells a table of counts from a file of solutions, and checks either. A file may hold both."""

from itertools import chain
from os import PathLike
from typing import TextIO

from nqueens_batch.errors import InputError
from nqueens_batch.support.source import open_text
from nqueens_batch.support.wording import byte_size
from nqueens_batch.verify.audit import Audit
from nqueens_batch.verify.counts import check_counts, check_counts_beside_boards
from nqueens_batch.verify.readers import read_entries, read_text, with_sentences
from nqueens_batch.verify.readers.tables import CountTables
from nqueens_batch.verify.solutions import audit_of, check_solutions
from nqueens_batch.verify.verdict import COUNTS, Request, Verdict

_LARGEST_TABLE = 1_000_000  # characters
_TELLING_LINES, _TELLING_WIDTH = 200, 1000  # this much of a file shows whether it is a table


def check_file(path: str | PathLike[str], request: Request, verdict: Verdict) -> Audit:
    name, sizes = verdict.path, request.sizes or ()
    with open_text(path, name) as (file, start):
        tables = _read_tables(file, name) if _is_table(start, request) else None
        if tables:  # what they leave over is read like any file
            entries = chain(tables.entries, read_text("\n".join(tables.rest), name, request.wanted))
        else:
            entries = chain(read_entries(file, name, request.wanted))
        only_size = sizes[0] if len(sizes) == 1 else None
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


def _is_table(start: str, request: Request) -> bool:
    if request.notation:
        return request.notation == COUNTS
    head = [line[:_TELLING_WIDTH] for line in start.split("\n")[:_TELLING_LINES]]
    return CountTables("\n".join(head)).explains_text()


def _read_tables(file: TextIO, name: str) -> CountTables:
    text = file.read(_LARGEST_TABLE + 1)
    if len(text) > _LARGEST_TABLE:
        raise InputError(f"{name} is larger than {byte_size(_LARGEST_TABLE)}, the limit for a table")
    return CountTables(text)
