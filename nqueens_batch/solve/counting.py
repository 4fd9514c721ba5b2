"""Counting: run a plan's units and add up what they find."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any

from nqueens_batch.parallel import Executor, Outcome, as_finished
from nqueens_batch.plan import AnyUnit, Plan, Subtotal, overlap
from nqueens_batch.simd import backends
from nqueens_batch.solve.subtotals import Subtotals
from nqueens_batch.support.progress import SILENT, Progress

_LONG = 20.0  # the cost from which the time left matters
_PASSES = 10
_BLOCKS_PER_PASS = 6  # each new block may need its own lists of placements


def count(subtotals: Subtotals, executor: Executor, progress: Progress = SILENT) -> Subtotals:
    """Solve whatever the subtotals lack. Every count goes through here, new or resumed, whole or a shard."""
    plan, spans, done = subtotals.plan, subtotals.missing(), subtotals.cost
    total = done + sum(map(plan.cost, spans))
    units = plan.units(*(_in_passes(plan, spans) if total > _LONG else spans), workers=executor.workers)
    with closing(solve_units(units, executor, progress, f"n = {plan.board.n}", total, done)) as solved:
        subtotals.record(Subtotal(unit.span, one.value, one.seconds, one.cpu_seconds) for unit, one in solved)
    return subtotals


def count_classes(n: int, total: int, executor: Executor, progress: Progress = SILENT) -> int:
    """The number of symmetry classes, given the number of solutions."""
    from nqueens_batch.rows import symmetry

    units = list(symmetry.rotation_units(n))
    solved = solve_units(units, executor, progress, f"n = {n}, symmetric solutions", sum(unit.cost for unit in units))
    return symmetry.classes(n, total, sum(outcome.value for _, outcome in solved))


def solve_units(
    units: Iterable[AnyUnit], executor: Executor, progress: Progress, label: str, total: float, done: float = 0.0
) -> Generator[tuple[AnyUnit, Outcome[Any]]]:
    """Yield each unit as it finishes, and show how much of the `total` cost that makes."""
    with progress.track(label, total, done) as advance, closing(as_finished(executor, units)) as finished:
        for unit, outcome in finished:
            advance(unit.cost)
            yield unit, outcome


def forecast(cost: float, workers: int) -> float:
    """Roughly how many seconds work of this cost will take."""
    _, processor, _ = backends.target()
    return cost * backends.chosen().pace_on(processor) / workers


def _in_passes(plan: Plan, spans: Sequence[range]) -> Iterator[range]:
    """The spans in pieces, so ordered that each pass is a fair sample and the pace so far foretells the rest."""
    for index in range(_PASSES):
        for block in plan.deal(index, _PASSES, _BLOCKS_PER_PASS):
            yield from filter(None, (overlap(span, block) for span in spans))
