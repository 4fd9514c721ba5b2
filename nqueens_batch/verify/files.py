"""Tells a table of counts from a file of solutions, and checks either."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from typing import TextIO

from nqueens_batch.errors import InputError
from nqueens_batch.formats.counts import is_table, read_counts
from nqueens_batch.formats.source import Rewound, open_source, require_text
from nqueens_batch.formats.text import decode, text_stream
from nqueens_batch.verify.counts import check_table
from nqueens_batch.verify.solutions import check_solutions
from nqueens_batch.verify.verdict import Request, Verdict
from nqueens_batch.wording import byte_size

_START = 8192  # bytes that show what kind of file it is
_LARGEST_TABLE = 1_000_000


@contextmanager
def opened(path: str | PathLike[str], name: str) -> Iterator[tuple[TextIO, str]]:
    """The file's text as a stream, and its start."""
    with open_source(path) as file:
        start = file.read(_START)
        require_text(start, name)
        yield text_stream(io.BufferedReader(Rewound(start, file)), start), decode(start)


def check_file(path: str | PathLike[str], request: Request, verdict: Verdict) -> None:
    with opened(path, verdict.path) as (file, start):
        if not is_table(start):
            check_solutions(file, request, verdict)
            return
        text = file.read(_LARGEST_TABLE + 1)
    if len(text) > _LARGEST_TABLE:
        raise InputError(f"{verdict.path} is larger than {byte_size(_LARGEST_TABLE)}, the limit for a table")
    request.refuse_board(f"{verdict.path} is a table of counts")
    check_table(read_counts(text), request, verdict)
