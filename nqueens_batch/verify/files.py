"""Opens a file by what it begins with, and finishes the verdict on its boards, its counts, or both."""

from collections.abc import Iterator
from os import PathLike
from typing import BinaryIO

from nqueens_batch.errors import InputError
from nqueens_batch.support.text import as_text, open_source, peek
from nqueens_batch.verify.audit import Audit
from nqueens_batch.verify.counts import check_counts
from nqueens_batch.verify.readers import arrays, read_entries
from nqueens_batch.verify.readers.entries import COUNTS, Entry
from nqueens_batch.verify.solutions import audit_of, check_solutions
from nqueens_batch.verify.verdict import Request, Verdict


def check_file(path: str | PathLike[str], request: Request, verdict: Verdict) -> Audit:
    with open_source(path) as file:
        audit = audit_of(_entries(file, verdict.path, request), request, verdict)
    has_table = request.notation == COUNTS or any(claim.source in ("table", "row") for claim in audit.claims)
    sentences_will_do = audit.claims and not (request.complete or request.has_board)
    if not audit.boards and (has_table or sentences_will_do):
        request.refuse_board(f"{verdict.path} is a table of counts")
        verdict.kind = "counts"
    else:
        check_solutions(audit, verdict)
    check_counts(audit, verdict)
    audit.note_what_was_left_out()
    return audit


def _entries(file: BinaryIO, name: str, request: Request) -> Iterator[Entry]:
    start, whole = peek(file)
    if start.startswith(b"PAR1"):
        if not file.seekable():
            raise InputError(f"{name}: a Parquet file cannot be read from a pipe; give its path")
        return arrays.read_parquet(file, name)
    if start.startswith(b"\x93NUMPY"):
        return arrays.read_npy(whole, name)
    return read_entries(as_text(whole, name), name, request.wanted)
