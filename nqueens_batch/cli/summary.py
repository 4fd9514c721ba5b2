"""How `run` and `merge` end: a row for each n and series that the command asked for."""

import shutil
from collections.abc import Mapping, Sequence

import click

from nqueens_batch.run.record import OURS, Measurement, Record, Task
from nqueens_batch.run.statistics import statistics_of
from nqueens_batch.run.tables import Cells, series_of, timings_table
from nqueens_batch.support.sizes import format_sizes
from nqueens_batch.support.table import formatted, table_of
from nqueens_batch.support.wording import digits, duration

_WORDS = ("check", "solver", "mode", "method", "backend", "double-check", "kept from")
_UNBOUNDED = (10_000, 24)  # the size of an output that is no terminal


def show(record: Record, measured: Sequence[Measurement], kept: Mapping[Task, str], form: str | None = None) -> None:
    """`kept` tells when those series were measured that are from before. A `form` prints their statistics."""
    timings = timings_table(record, measured)
    if form:
        click.echo(formatted(statistics_of(timings), form), nl=False)
        for when in sorted(set(kept.values())):  # the statistics have no column for it
            sizes = format_sizes({series.n for series in kept if kept[series] == when})
            click.echo(f"kept from {when}: n = {sizes}", err=True)
        return
    faults = {one.task.series: one for one in reversed(measured) if one.status != "ok"}
    rows = []
    for series in sorted(series_of(timings), key=lambda one: one["mode"] == "listed"):  # times compare from n to n
        one = measured[series["place"]]
        rows.append(
            {**_cells(record, faults.get(one.task.series, one), series), "kept from": kept.get(one.task.series)}
        )
    for heading, plain in (("solver", {OURS}), ("runs", {1}), ("backend", {rows[0]["backend"], None})):
        if {row.get(heading) for row in rows} <= plain:
            rows = [{**row, heading: None} for row in rows]
    click.echo(table_of(rows, _WORDS).as_text(shutil.get_terminal_size(_UNBOUNDED).columns))


def _cells(record: Record, one: Measurement, series: Cells) -> Cells:
    """`one` of the series' measurements: the first that went wrong, if any did."""
    result = record.result(one.n)
    is_ours = one.solver == OURS and one.status == "ok"
    count = next(iter(result.counts), None) if is_ours else one.solutions
    return {
        "n": one.n,
        "solutions": digits(count) or "-",
        "check": one.status if not is_ours else "partial" if count is None else result.judgement.check,
        "time": duration(series["seconds"]) if one.status == "ok" else "-",
        "solver": one.solver,
        "mode": one.mode,
        "method": one.method,
        "backend": one.backend,
        "workers": one.workers,
        "runs": series["runs"],
        "fundamental": digits(result.fundamental) if is_ours else None,
        "double-check": check.verdict if is_ours and (check := result.double_check) else None,
    }
