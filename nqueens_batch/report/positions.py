"""Where queens stand, from one of a run's solution files."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nqueens_batch.run.reader import Run
from nqueens_batch.run.tables import rows_of
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.source import open_text
from nqueens_batch.support.table import printable
from nqueens_batch.support.text import DELIMITERS

_QUICK_TO_READ = 400_000  # solutions
_EXAMPLES = 4
_BLOCK = 65_536


@dataclass(frozen=True)
class Positions:
    n: int
    base: int
    total: int
    queens: NDArray[np.int64]
    """How many solutions have a queen on each square."""
    examples: dict[int, list[int]]
    """A few solutions, by their place in the file from 1."""


def find_positions(run: Run) -> Positions | None:
    """Those of the largest listing that is quick to read; failing that, of the smallest of the others."""
    listed = [row for row in rows_of(run.summary) if row["solutions"] and row["solutions_file"]]
    listed.sort(key=lambda row: (max(row["solutions"], _QUICK_TO_READ), -row["n"]))
    for row in listed:
        try:
            path = (run.path / row["solutions_file"].replace("\\", "/")).resolve()
            if not path.is_relative_to(run.path.resolve()):
                raise ValueError("it is outside the run's folder")
            if path.is_file():
                return _tally(path, row["n"], row["solutions"])
        except (OSError, RuntimeError, ValueError) as error:  # a loop of links is a RuntimeError
            LOG.warning("%s", printable(f"{row['solutions_file']} is left out of the report: {error}"))
    return None


def _tally(path: Path, n: int, total: int) -> Positions:
    # Examples come from the first half: the second holds only its mirror images.
    wanted = sorted({total * step // (2 * _EXAMPLES - 1) for step in range(_EXAMPLES)})
    examples: dict[int, list[int]] = {}
    queens, seen, base = np.zeros((n, n), np.int64), 0, 0
    for block in _blocks(path, n):
        base = base if seen else int(block.min(initial=1) > 0)
        if block.shape[1] != n or (np.sort(block) != np.arange(n) + base).any():
            raise _no_solution(n)
        solutions = block.astype(np.int64) - base
        queens += [np.bincount(columns, minlength=n) for columns in solutions.T]
        examples |= {at + 1: solutions[at - seen].tolist() for at in wanted if 0 <= at - seen < len(block)}
        seen += len(block)
    if seen != total:
        raise ValueError(f"summary.csv counts {total:,} solutions, but it has {seen:,}")
    return Positions(n, base, total, queens, examples)


def _blocks(path: Path, n: int) -> Iterator[NDArray[np.float64]]:
    """The lines below the header. A spreadsheet may have changed the delimiter."""
    with open_text(path, path.name) as (file, _):
        header = next((line for line in file if "row1" in line.lower() or n == 1), "")
        delimiter = max(DELIMITERS, key=header.count)
        try:
            blocks = pd.read_csv(file, sep=delimiter, header=None, dtype=float, chunksize=_BLOCK)
            yield from (block.dropna(how="all").to_numpy() for block in blocks)
        except ValueError:
            raise _no_solution(n) from None


def _no_solution(n: int) -> ValueError:
    return ValueError(f"not every line is a solution of n = {n}; `nqueens-batch verify` says more")
