"""The counting job: run a plan's units and add up what they find."""

from collections.abc import Generator, Sequence
from contextlib import closing

from nqueens_batch.execution import Executor, as_finished
from nqueens_batch.progress import SILENT, Progress
from nqueens_batch.work import Plan, Subtotal


def solve_spans(
    plan: Plan, spans: Sequence[range], executor: Executor, progress: Progress = SILENT, done: float = 0.0
) -> Generator[Subtotal]:
    """Yield subtotals that tile the spans, as they finish. `done` is the cost of work finished earlier."""
    units = (unit for span in spans for unit in plan.units(span))
    total = done + sum(plan.cost(span) for span in spans)
    with (
        progress.track(f"n = {plan.board.n}", total, done) as advance,
        closing(as_finished(executor, units)) as finished,
    ):
        for unit, outcome in finished:
            advance(unit.cost)
            yield Subtotal(unit.span, outcome.value, outcome.seconds, outcome.cpu_seconds)
