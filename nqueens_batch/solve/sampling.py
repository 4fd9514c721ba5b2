"""Random solutions. Every unit has its own stream of random numbers, and units are taken in order."""

import itertools
import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.board import Board, as_board
from nqueens_batch.errors import InputError, TooLargeError
from nqueens_batch.parallel import Executor, merge_in_order
from nqueens_batch.rows.spans import Solutions
from nqueens_batch.solve.swaps import try_swaps
from nqueens_batch.solve.trials import QUICK_SEARCH, Key, Trials, chance, generator, parts_of, survey
from nqueens_batch.support.machine import require_memory
from nqueens_batch.support.progress import SILENT, Progress
from nqueens_batch.support.sizes import MAX_SAMPLE_SIZE, MAX_SIZE, check_size, whole_number
from nqueens_batch.support.wording import plural

Samples = NDArray[np.unsignedinteger[Any]]

# Work is measured in nodes and never in seconds, so that every machine makes the same choices.
_PILOT_LEAST, _PILOT_MOST = 1e7, 3e9
_FRUITFUL_WANTED, _FRUITFUL_NEEDED = 200, 8  # trials of a pilot that find a solution
_HEADROOM = 8  # over the most solutions that one of them found
_BYTES_EACH = 120  # for a sample's rank, or its place in a set


def sample(
    board: Board | SupportsIndex,
    count: int,
    key: Key,
    executor: Executor,
    distinct: bool = False,
    progress: Progress = SILENT,
) -> Samples:
    """Up to n = 32, each solution is equally likely. Above that, `board` is a size."""
    n = board.n if isinstance(board, Board) else check_size(board, MAX_SAMPLE_SIZE)
    count, dtype = check_count(count), np.min_scalar_type(n)
    require_memory(count * (2 * n * dtype.itemsize + _BYTES_EACH), "the samples", "ask for fewer")
    samples = np.empty((count, n), dtype)
    if not count:
        return samples
    if n > MAX_SIZE:
        units = (_Swaps(n, (*key, "swaps", index)) for index in (itertools.count() if distinct else range(count)))
        found = (outcome.value for _, outcome in merge_in_order(executor, units))
    else:
        board = as_board(board)
        if not (bound := _pilot_bound(board.masks, count, executor, progress)):
            return by_rank(board, count, key, executor, distinct, progress)
        found = by_trials(board.masks, bound, key, executor)
    with closing(found), progress.track(f"n = {n}", count) as advance:
        for row, solution in enumerate(itertools.islice(_once_each(found) if distinct else found, count)):
            samples[row] = solution
            advance(1)
    return samples


def check_count(count: Any, name: str = "count") -> int:
    if (number := whole_number(count, name, 0)) > sys.maxsize:
        raise TooLargeError(f"{name} is more than any memory could hold; ask for fewer")
    return number


def by_rank(
    board: Board, count: int, key: Key, executor: Executor, distinct: bool = False, progress: Progress = SILENT
) -> Solutions:
    """Count the solutions in each part of the search, draw ranks, and list the parts that hold those."""
    parts = parts_of(board.masks)
    with progress.track(f"n = {board.n}", 2 * len(parts)) as advance:
        starts = [0]
        for _, outcome in merge_in_order(executor, parts):
            starts.append(starts[-1] + int(outcome.value.by_trial[0]))
            advance(1)
        if not (total := starts[-1]):
            conflict = board.conflict()
            raise InputError(f"{conflict}, so there is no solution" if conflict else "this board has no solution")
        if distinct and count > total:
            raise InputError(f"this board has only {plural(total, 'solution')}, so {count:,} cannot be distinct")
        ranks = generator((*key, "ranks")).choice(total, count, replace=not distinct)
        order, totals = np.argsort(ranks), np.diff(starts)
        rows_from = np.split(order, np.searchsorted(ranks[order], starts[1:-1]))  # each part's places in the samples
        wanted = (replace(part, room=totals[part.index]) for part in parts if len(rows_from[part.index]))
        samples = np.empty((count, board.n), np.uint8)
        for part, outcome in merge_in_order(executor, wanted):
            rows = rows_from[part.index]
            samples[rows] = outcome.value.solutions[ranks[rows] - starts[part.index]]
            advance(1)
    return samples


def by_trials(masks: tuple[int, ...], bound: int, key: Key, executor: Executor) -> Generator[Solutions]:
    """Solutions without end. The last gate keeps one in `bound`, so a trial that finds no more gives at most one."""
    *shares, last = survey(masks).shares
    units = (Trials(masks, (*shares, last // bound), (*key, "trials", index)) for index in itertools.count())
    with closing(merge_in_order(executor, (replace(unit, room=unit.number) for unit in units))) as finished:
        for _, outcome in finished:
            yield from outcome.value.solutions


def _pilot_bound(masks: tuple[int, ...], count: int, executor: Executor, progress: Progress = SILENT) -> int | None:
    """Far more solutions than a trial finds. None means that the whole search is the quicker way to `count` samples."""
    shares, sizes = survey(masks)
    if sum(sizes) <= QUICK_SEARCH:
        return None
    nodes = trials = fruitful = found = most = 0
    units = (Trials(masks, shares, ("pilot", index)) for index in itertools.count())
    with closing(merge_in_order(executor, units)) as finished, progress.track("first trials", _PILOT_MOST) as advance:
        while nodes < _PILOT_LEAST or fruitful < (_FRUITFUL_WANTED if nodes < _PILOT_MOST else _FRUITFUL_NEEDED):
            if 4 * nodes >= sum(sizes):
                return None
            if nodes >= _PILOT_MOST:
                raise InputError(
                    f"this board's solutions are too rare to sample, if it has any: {trials:,} random searches "
                    f"found {found:,}, and a whole search would take some {sum(sizes):.0e} steps; give more queens"
                )
            finds = next(finished)[1].value
            nodes += int(finds.nodes.sum())
            trials += len(finds.by_trial)
            fruitful += int(np.count_nonzero(finds.by_trial))
            found += int(finds.by_trial.sum())
            most = max(most, int(finds.by_trial.max()))
            advance(int(finds.nodes.sum()))
    bound, solutions = _HEADROOM * most, found / trials / chance(shares)
    return bound if count * bound < solutions else None  # a sample costs `bound` solutions' share of the whole search


@dataclass(frozen=True)
class _Swaps:
    n: int
    key: Key
    cost = 1.0

    def solve(self) -> NDArray[np.int32]:
        random, columns = generator(self.key), np.arange(self.n, dtype=np.int32)
        while not try_swaps(columns, np.zeros(4 * self.n, np.int32), random):
            pass
        return columns


def _once_each(solutions: Iterable[NDArray[Any]]) -> Iterator[NDArray[Any]]:
    seen = set()
    for solution in solutions:
        if (columns := solution.tobytes()) not in seen:
            seen.add(columns)
            yield solution
