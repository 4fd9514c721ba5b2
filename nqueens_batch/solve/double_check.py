"""Compute a count again by another route, and compare. What is affordable follows a fixed rule."""

import random
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from nqueens_batch import known
from nqueens_batch.board import file_name
from nqueens_batch.parallel import Executor
from nqueens_batch.plan import Plan, Subtotal
from nqueens_batch.plans import METHODS, choose_plan
from nqueens_batch.solve.counting import count, solve_units
from nqueens_batch.solve.subtotals import Subtotals
from nqueens_batch.support.progress import SILENT, Progress

# Costs, which are the same on every machine.
_AFFORDABLE = 120.0
_AFFORDABLE_BY_UNIT = 20.0  # the other route through a unit is several times slower than its cost says
_LEAST_SAMPLE = 2.0
_SAMPLED_FRACTION = 0.02


@dataclass
class DoubleCheck:
    """The outcome of computing again by another route. `fraction` is the share of the work done again."""

    verdict: Literal["full", "sampled", "failed"]
    fraction: float
    detail: str


def check_whole(
    subtotals: Subtotals, executor: Executor, progress: Progress = SILENT, by_column: bool = False
) -> DoubleCheck:
    """Test a finished count: by another method if that is affordable, else unit by unit.

    With `by_column`, each column is compared.
    """
    plan, total, divisor = subtotals.plan, subtotals.total, known.symmetry_divisor(subtotals.plan.board)
    if total % divisor:
        return DoubleCheck("failed", 0.0, f"symmetry demands a multiple of {divisor}, but {total:,} is none")
    other = _by_another_method(plan, by_column)
    if other is None:
        return check_units(subtotals, executor, progress, 0.0 if plan.board.is_empty else _AFFORDABLE_BY_UNIT)
    again = count(Subtotals(other), executor, progress)
    columns = enumerate(zip(subtotals.by_column, again.by_column, strict=False))
    compared = {f" on file {file_name(column)}": counts for column, counts in columns}
    for where, (ours, theirs) in ({"": (total, again.total)} | compared).items():
        if ours != theirs:
            detail = f"{plan.method} gives {ours:,}{where}, but {other.method} gives {theirs:,}"
            return DoubleCheck("failed", 1.0, detail)
    return DoubleCheck("full", 1.0, f"methods {plan.method} and {other.method} agree")


def check_units(
    subtotals: Subtotals, executor: Executor, progress: Progress = SILENT, affordable: float = _AFFORDABLE_BY_UNIT
) -> DoubleCheck:
    """Test subtotals by other kernel code: all of them, or a sample."""
    plan, every, cost = subtotals.plan, list(subtotals), subtotals.cost
    chosen = every if cost <= affordable else _sample(subtotals)
    fraction = 1.0 if chosen == every else sum(plan.cost(subtotal.span) for subtotal in chosen) / cost
    again = _by_another_route(plan, chosen, executor, progress, fraction * cost)
    for subtotal, value in zip(chosen, again, strict=True):
        if value != subtotal.value:
            where = f"slices {subtotal.span.start} to {subtotal.span.stop} of {plan.name}"
            detail = f"{where} gave {subtotal.value:,}, but other kernel code gives {value:,}"
            return DoubleCheck("failed", fraction, detail)
    if chosen == every:
        return DoubleCheck("full", fraction, "every unit gives the same by other kernel code")
    return DoubleCheck("sampled", fraction, f"a sample of {fraction:.1%} gives the same by other kernel code")


def _by_another_method(plan: Plan, by_column: bool) -> Plan | None:
    """An affordable plan for the same board, if there is one."""
    board, most = plan.board, max(_AFFORDABLE, plan.cost(plan.whole))
    others = (choose_plan(board, method, by_column) for method in METHODS if method != plan.method)
    return next((other for other in others if other.cost(other.whole) <= most), None)


def _sample(subtotals: Subtotals) -> list[Subtotal]:
    """Subtotals drawn by a seed that depends only on the plan and the shard, in their own order."""
    plan = subtotals.plan
    draw = random.Random(f"{plan.name} {plan.board.n} {subtotals.shard}")
    budget, chosen = max(_LEAST_SAMPLE, _SAMPLED_FRACTION * subtotals.cost), []
    for subtotal in sorted(subtotals, key=lambda _: draw.random()):
        chosen.append(subtotal)
        budget -= plan.cost(subtotal.span)
        if budget <= 0:
            break
    return sorted(chosen, key=lambda subtotal: subtotal.span.start)


def _by_another_route(
    plan: Plan, subtotals: Sequence[Subtotal], executor: Executor, progress: Progress, cost: float
) -> list[int]:
    starts, values = [subtotal.span.start for subtotal in subtotals], [0] * len(subtotals)
    spans = (subtotal.span for subtotal in subtotals)
    units = (unit.by_another_route() for unit in plan.units(*spans, workers=executor.workers))
    for unit, outcome in solve_units(units, executor, progress, f"n = {plan.board.n}, double-check", cost):
        values[bisect_right(starts, unit.span.start) - 1] += outcome.value
    return values
