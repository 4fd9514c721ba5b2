"""Estimates of Q(n). A trial finds each solution with one known chance, so its finds over that chance average Q(n)."""

from collections.abc import Iterable
from math import sqrt
from typing import NamedTuple

from nqueens_batch.board import Board
from nqueens_batch.parallel import Executor
from nqueens_batch.plans import choose_plan
from nqueens_batch.solve import counting
from nqueens_batch.solve.trials import Trials, chance, survey
from nqueens_batch.support.progress import SILENT, Progress


class Estimate(NamedTuple):
    n: int
    estimate: float
    standard_error: float
    core_hours: float
    """Of the exact count."""
    core_hours_by_column: float


def estimate_count(n: int, seed: int, executor: Executor, progress: Progress = SILENT) -> tuple[float, float]:
    """An unbiased estimate of Q(n) and its standard error, which is about 0.5% on large boards."""
    masks = Board(n).masks
    shares = survey(masks).shares
    # Trials vary more on larger boards. Their number is fixed, as stopping by the results would bias the mean.
    units = [Trials(masks, shares, (seed, "estimate", n, index)) for index in range(1 + n * n // 4)]
    trials = found = squares = 0
    for unit, outcome in counting.solve_units(units, executor, progress, f"n = {n}, estimate", len(units)):
        finds = outcome.value.by_trial
        trials += unit.number
        found += int(finds.sum())
        squares += int(finds @ finds)
    variance = (squares - found**2 / trials) / (trials - 1)
    return found / trials / chance(shares), sqrt(variance / trials) / chance(shares)


def estimate_sizes(sizes: Iterable[int], seed: int, executor: Executor, progress: Progress = SILENT) -> list[Estimate]:
    return [
        Estimate(n, *estimate_count(n, seed, executor, progress), _core_hours(n, False), _core_hours(n, True))
        for n in sizes
    ]


def _core_hours(n: int, by_column: bool) -> float:
    plan = choose_plan(Board(n), by_column=by_column)
    return counting.forecast(plan.cost(plan.whole), 1) / 3600
