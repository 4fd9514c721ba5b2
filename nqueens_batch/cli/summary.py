"""How `run` and `merge` end: a row for each n and series that the command asked for."""

import shutil
from collections.abc import Mapping, Sequence
from itertools import chain

import click
from msgspec.structs import replace

from nqueens_batch.run.record import OURS, Measurement, Record, Task
from nqueens_batch.run.statistics import statistics_of
from nqueens_batch.run.tables import Cells, median_time, pooled, timings_table
from nqueens_batch.support.table import digits, formatted, table_of
from nqueens_batch.support.wording import duration

_WORDS = ("check", "solver", "mode", "method", "backend", "double-check", "kept from")
_UNBOUNDED = (10_000, 24)  # the size of an output that is no terminal


def show(
    record: Record, measured: Mapping[Task, Sequence[Measurement]], kept: Mapping[Task, str], form: str | None = None
) -> None:
    """`kept` tells when those series were measured that are from before. A `form` prints their statistics."""
    measured = {series: its or [_left_out(record, series)] for series, its in measured.items()}
    if form:
        click.echo(formatted(statistics_of(timings_table(record, chain(*measured.values()))), form), nl=False)
        return
    in_order = sorted(measured, key=lambda series: series.mode == "listed")  # so that times compare from n to n
    rows = [{**_cells(record, measured[series]), "kept from": kept.get(series)} for series in in_order]
    for heading, plain in (("solver", {OURS}), ("runs", {1}), ("backend", {rows[0]["backend"], None})):
        if {row.get(heading) for row in rows} <= plain:
            rows = [{**row, heading: None} for row in rows]
    click.echo(table_of(rows, _WORDS).as_text(shutil.get_terminal_size(_UNBOUNDED).columns))


def _left_out(record: Record, series: Task) -> Measurement:
    """What stands for a program that ran out of time on a smaller board."""
    call = next(one for one in reversed(record.measurements) if (one.solver, one.status) == (series.solver, "timeout"))
    return replace(call, n=series.n, workers=series.workers or call.workers)


def _cells(record: Record, measurements: Sequence[Measurement]) -> Cells:
    """The measurements may have been made otherwise than was asked, in what the user did not name."""
    timed, result = pooled(record, measurements), record.result(measurements[0].n)
    one = next((one for one in timed if one.status != "ok"), timed[-1])
    is_ours = one.solver == OURS and one.status == "ok"
    count = next(iter(result.counts), None) if is_ours else one.solutions
    return {
        "n": one.n,
        "solutions": digits(count) or "-",
        "check": one.status if not is_ours else "partial" if count is None else result.judgement.check,
        "time": duration(median_time(timed)) if one.status == "ok" else "-",
        "solver": one.solver,
        "mode": one.mode,
        "method": one.method,
        "backend": one.backend,
        "workers": one.workers,
        "runs": len(timed),
        "fundamental": digits(result.fundamental) if is_ours else None,
        "double-check": check.verdict if is_ours and (check := result.double_check) else None,
    }
