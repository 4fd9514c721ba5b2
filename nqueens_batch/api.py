"""The public functions that count, list and sample. The others live beside their jobs."""

from collections.abc import Generator, Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.board import Board, as_board, picture_of_row
from nqueens_batch.errors import InputError, InputTypeError
from nqueens_batch.parallel import check_scheduler, check_workers, open_executor
from nqueens_batch.rows import symmetry
from nqueens_batch.solve import listing, sampling
from nqueens_batch.solve.answer import count_board
from nqueens_batch.solve.depths import count_by_depth
from nqueens_batch.solve.estimating import estimate_sizes
from nqueens_batch.solve.puzzles import make_puzzles
from nqueens_batch.solve.trials import seeded
from nqueens_batch.support import machine
from nqueens_batch.support.machine import require_memory
from nqueens_batch.support.sizes import parse_sizes, point_to_sample, whole_number

if TYPE_CHECKING:
    import pandas as pd

_LIST_BYTES = 120  # a Python list's own size, with its place in the outer list
_REFERENCE_BYTES = 8


def count(
    n: Board | SupportsIndex,
    *,
    method: str = "auto",
    workers: int | None = None,
    fundamental: bool = False,
    scheduler: Any = None,
) -> int:
    """The number of solutions, or with `fundamental` of their symmetry classes.

    `method` is "auto", "rows" or "colours". `workers` is a number of threads: -1 is one for each core, -2 one fewer.
    The default is the `n_jobs` of `joblib.parallel_config`, else one for each core, but one in another pool's worker.
    `scheduler` is a Dask scheduler's address or file, a cluster object or a `distributed.Client`.
    """
    return count_board(as_board(n), method, workers, scheduler, fundamental=fundamental).number


def count_by(
    board: Board | SupportsIndex, by: str, *, method: str = "auto", workers: int | None = None, scheduler: Any = None
) -> "pd.DataFrame":
    """Exact counts: the `solutions` for each "first_column", or the textbook search's `nodes` at each "depth"."""
    import pandas as pd

    from nqueens_batch.support.table import count_column

    if not isinstance(by, str) or by not in ("depth", "first_column"):
        kind = InputError if isinstance(by, str) else InputTypeError
        raise kind(f"by must be 'depth' or 'first_column', not {by!r}")
    if by == "first_column":
        solutions = count_board(as_board(board), method, workers, scheduler, by_column=True).by_column
        return pd.DataFrame({by: range(len(solutions)), "solutions": count_column(solutions)})
    nodes = count_by_depth(as_board(board), method, workers, scheduler)
    return pd.DataFrame({by: range(len(nodes)), "nodes": count_column(nodes)})


def iter_solutions(
    n: Board | SupportsIndex,
    *,
    limit: int | None = None,
    workers: int | None = None,
    fundamental: bool = False,
    scheduler: Any = None,
) -> Generator[NDArray[np.uint8]]:
    """The solutions in order, in bounded memory, as a stream of arrays like those of `solutions`."""
    board = _listable(n)
    if workers is not None:
        check_workers(workers)
    if fundamental:
        symmetry.require_empty(board)
    limit = None if limit is None else whole_number(limit, "limit", 0)
    check_scheduler(scheduler, workers)

    def stream() -> Generator[NDArray[np.uint8]]:
        with (
            open_executor(workers, scheduler) as executor,
            closing(listing.list_solutions(board, executor, limit=limit, fundamental=fundamental)) as chunks,
        ):
            # Copies, since the listing may mirror a chunk later and the caller may change it.
            yield from (chunk.solutions.copy() for chunk in chunks if len(chunk.solutions))

    return stream()


def solutions(
    n: Board | SupportsIndex,
    *,
    limit: int | None = None,
    workers: int | None = None,
    fundamental: bool = False,
    scheduler: Any = None,
) -> NDArray[np.uint8]:
    """The solutions in order, one a row: the column of each row's queen, from 0.

    `limit` keeps only the first so many, and `fundamental` only the least of each symmetry class.
    """
    board = _listable(n)
    stream = iter_solutions(board, limit=limit, workers=workers, fundamental=fundamental, scheduler=scheduler)
    expected = listing.expected_length(board, limit, fundamental)
    return np.concatenate([np.empty((0, board.n), np.uint8), *_while_they_fit(stream, expected, 2 * board.n)])


def solve_n_queens(
    n: Board | SupportsIndex,
    *,
    limit: int | None = None,
    workers: int | None = None,
    fundamental: bool = False,
) -> list[list[str]]:
    """The solutions in order, each as its rows of text, such as `[".Q..", "...Q", "Q...", "..Q."]`."""
    board = _listable(n)
    stream = iter_solutions(board, limit=limit, workers=workers, fundamental=fundamental)
    expected = listing.expected_length(board, limit, fundamental)
    pictures = np.array([picture_of_row(column, board.n) for column in range(board.n)], object)
    arrays = _while_they_fit(stream, expected, _LIST_BYTES + _REFERENCE_BYTES * board.n)
    return [rows for array in arrays for rows in pictures[array].tolist()]


def sample(
    board: Board | SupportsIndex,
    count: int = 1,
    *,
    seed: int | None = None,
    distinct: bool = False,
    workers: int | None = None,
) -> sampling.Samples:
    """Random solutions, one a row as in `solutions`. Up to n = 32, each is equally likely.

    A size up to a million is solved by local search, which favours some solutions. `distinct` gives none twice.
    """
    with seeded(seed) as chosen, open_executor(workers) as executor:
        return sampling.sample(board, count, (chosen,), executor, distinct)


def puzzles(
    n: SupportsIndex, count: int = 1, *, given: int | None = None, seed: int | None = None, workers: int | None = None
) -> list[Board]:
    """Different boards with exactly one completion. Each has `given` queens, or by default none to spare."""
    with seeded(seed) as chosen, open_executor(workers) as executor:
        return [puzzle.board for puzzle in make_puzzles(n, count, given, chosen, executor)]


def estimate(sizes: Any, *, seed: int | None = None, workers: int | None = None) -> "pd.DataFrame":
    """For each `n`: an `estimate`, its `standard_error`, and the exact count's `core_hours`, also by column."""
    import pandas as pd

    with seeded(seed) as chosen, open_executor(workers) as executor:
        return pd.DataFrame(estimate_sizes(parse_sizes(sizes), chosen, executor))


def _listable(n: Board | SupportsIndex) -> Board:
    point_to_sample(n, "sample({n})")
    return as_board(n)


def _while_they_fit(
    stream: Generator[NDArray[np.uint8]], expected: int, bytes_each: int
) -> Iterator[NDArray[np.uint8]]:
    """Refuse at once what is expected not to fit. On a constrained board that is an estimate, so keep watch."""
    available, seen = machine.available_memory(), 0
    remedy = "give a limit, or use iter_solutions or count"
    with closing(stream):
        require_memory(expected * bytes_each, "the solutions", remedy, available)
        for array in stream:
            seen += len(array)
            require_memory(seen * bytes_each, "the solutions", remedy, available)
            yield array
