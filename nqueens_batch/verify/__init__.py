"""Checks other people's answers: files of solutions, tables of counts, and a run's folder.

`files` has the `readers` turn a file into entries. `audit` holds each board against the `rules` and keeps the right
ones in a `ledger`; then `solutions` or `counts` finishes the `verdict`. `records` and `answers` grade one by one.
"""

from os import PathLike
from pathlib import Path

from nqueens_batch.errors import file_errors
from nqueens_batch.support.text import STANDARD_INPUT, source_name
from nqueens_batch.verify.files import check_file
from nqueens_batch.verify.readers.entries import MAX_QUEENS
from nqueens_batch.verify.verdict import Request, Verdict

__all__ = ["MAX_QUEENS", "Request", "Verdict", "verify_path"]


def verify_path(path: str | PathLike[str], request: Request) -> Verdict:
    """The verdict on a file or a folder. An input that cannot be checked at all raises an error."""
    verdict = Verdict(source_name(path))
    with file_errors("read", verdict.path):
        if path != STANDARD_INPUT and Path(path).is_dir():
            from nqueens_batch.verify.folder import FolderCheck  # it needs pandas

            FolderCheck(Path(path), request, verdict).check()
        else:
            check_file(path, request, verdict)
    return verdict
