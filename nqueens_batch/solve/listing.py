"""The listing job: workers search, sort and encode spans; their results, taken in order, are the list."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain

from nqueens_batch import known
from nqueens_batch.board import Board
from nqueens_batch.formats.layouts import Layout
from nqueens_batch.masks import open_squares
from nqueens_batch.parallel import Executor, merge_in_order
from nqueens_batch.rows import symmetry
from nqueens_batch.rows.plan import RowsPlan
from nqueens_batch.rows.tree import level_sizes
from nqueens_batch.simd import backends
from nqueens_batch.solve.list_units import Chunk, Form, ListUnit, MirrorUnit, Searches
from nqueens_batch.support.progress import SILENT, Progress

_MIRROR_BYTES = 128 * 2**20  # the most that is kept of the left half, to be mirrored instead of searched
_MIRROR_COST = 0.25  # of mirroring a unit's solutions, as a share of finding them


def warm_up(n: int) -> None:
    """Compile or load the kernels that listings up to this size need."""
    for size in (4, n):
        next(Searches(RowsPlan(Board(size)), Form(Layout("csv", size))).in_column(size // 2)).solve()


def expected_length(board: Board, limit: int | None = None, fundamental: bool = False) -> int:
    """About how many solutions a listing will hold, for judging whether they will fit."""
    number = known.expected_solutions(board.n) if board.is_empty else round(level_sizes(open_squares(board))[-1])
    number = -(-number // 8) if fundamental else number
    return number if limit is None else min(number, int(limit))


def list_solutions(
    board: Board,
    executor: Executor,
    progress: Progress = SILENT,
    layout: Layout | None = None,
    limit: int | None = None,
    fundamental: bool = False,
) -> Generator[Chunk]:
    """Yield the solutions in order, in bounded memory. With a layout, chunks carry their text."""
    backends.chosen()  # like the next check, this must fail before anything is written
    if fundamental:
        symmetry.require_empty(board)
    chunks = _all_chunks(board, executor, progress if limit is None else SILENT, Form(layout, fundamental))
    return chunks if limit is None else _first_chunks(chunks, limit)


def _all_chunks(board: Board, executor: Executor, progress: Progress, form: Form) -> Generator[Chunk]:
    plan, n = RowsPlan(board), board.n
    mirrored = plan.mirrored_columns if executor.is_local and _fits_for_mirroring(board) and not form.fundamental else 0
    # The least member of a class starts in the left half, or else its mirror image would be less.
    searched = n - (plan.mirrored_columns if form.fundamental else mirrored)
    searches = chain.from_iterable(map(Searches(plan, form).in_column, range(searched)))
    mirror_units: list[ListUnit] = []
    with progress.track(f"n = {n}", plan.cost(plan.columns[0]) * (searched + mirrored * _MIRROR_COST)) as advance:
        for units in (searches, _last_first(mirror_units)):
            with closing(merge_in_order(executor, units)) as finished:
                for unit, outcome in finished:
                    if unit.first_column < mirrored:
                        column, cost = n - 1 - unit.first_column, unit.cost * _MIRROR_COST
                        mirror_units.append(MirrorUnit(column, cost, form, outcome.value.solutions))
                    advance(unit.cost)
                    yield replace(outcome.value, cpu_seconds=outcome.cpu_seconds)


def _fits_for_mirroring(board: Board) -> bool:
    """On a constrained board, the estimate of the whole tree is a safer bound than that of the solutions."""
    most = expected_length(board) if board.is_empty else sum(level_sizes(open_squares(board)))
    return most * board.n / 2 <= _MIRROR_BYTES


def _last_first(units: list[ListUnit]) -> Iterator[ListUnit]:
    while units:
        yield units.pop()


def _first_chunks(chunks: Generator[Chunk], limit: int) -> Generator[Chunk]:
    with closing(chunks):
        while limit and (chunk := next(chunks, None)):
            if len(chunk.solutions) > limit:
                chunk = replace(chunk, solutions=chunk.solutions[:limit], text=None)
            limit -= len(chunk.solutions)
            yield chunk
