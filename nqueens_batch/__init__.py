"""Count, list, sample and check N-Queens solutions in parallel batches."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from nqueens_batch.board import Board
from nqueens_batch.errors import (
    CheckError,
    InputError,
    InputFileError,
    InputTypeError,
    NQueensError,
    ResourceError,
    TooLargeError,
)
from nqueens_batch.support import build  # noqa: F401  # it notes the files before any kernel is imported
from nqueens_batch.support.version import VERSION as __version__

if TYPE_CHECKING:
    from nqueens_batch.api import count, count_by, estimate, iter_solutions, puzzles, sample, solutions, solve_n_queens
    from nqueens_batch.formats.boards import read_board
    from nqueens_batch.report import write_report
    from nqueens_batch.run.job import run_batch
    from nqueens_batch.run.reader import load_run
    from nqueens_batch.run.tables import Run
    from nqueens_batch.verify.answers import check_answer

__all__ = [
    "Board",
    "CheckError",
    "InputError",
    "InputFileError",
    "InputTypeError",
    "NQueensError",
    "ResourceError",
    "Run",
    "TooLargeError",
    "__version__",
    "check_answer",
    "count",
    "count_by",
    "estimate",
    "iter_solutions",
    "load_run",
    "puzzles",
    "read_board",
    "run_batch",
    "sample",
    "solutions",
    "solve_n_queens",
    "write_report",
]

# numba and pandas take about half a second each to import, so functions load on first use: from `api`, or from here.
_HOMES = {
    "Run": "run.tables",
    "check_answer": "verify.answers",
    "load_run": "run.reader",
    "read_board": "formats.boards",
    "run_batch": "run.job",
    "write_report": "report",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
