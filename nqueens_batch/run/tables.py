"""A run's tables. They are made from the record, and nothing flows back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import zip_longest
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import asdict
from numpy.typing import NDArray

from nqueens_batch import known
from nqueens_batch.formats.layouts import row_names
from nqueens_batch.run.record import COUNTING, DECIMALS, OURS, Measurement, Record, Result, solutions_name
from nqueens_batch.run.statistics import SERIES, SOLVER, newest, statistics_of
from nqueens_batch.support.table import as_text_cell, count_column, records

Cells = dict[str, Any]
"""A row of a table."""

PANDAS_UP_TO = 13  # the largest n whose solutions `run` writes with pandas
TABLES = ("summary", "columns", "timings", "statistics")

HEADERS = {
    "summary": "n,solutions,mode,method,workers,seconds,cpu_seconds,solutions_per_second,check,solutions_file,"
    "fundamental,double_check,list_seconds",
    "columns": "n,first_column,solutions,seconds",
    "timings": "n,mode,method,workers,repeat,seconds,cpu_seconds,search_seconds,write_seconds,resumed,"
    "solver,backend,solutions,peak_mb,status,build,measured_at,machine,invocation",
}
NUMBERS = ("n", "first_column", "workers", "repeat", "invocation")
COUNTS = ("solutions", "fundamental")
REALS = ("seconds", "cpu_seconds", "search_seconds", "write_seconds", "list_seconds", "solutions_per_second", "peak_mb")
_OPTIONAL = ("fundamental", "double_check")  # only where some row has a value


@dataclass(frozen=True, eq=False)
class Run:
    """A run's tables. `manifest` is its record, or None for a folder that has only tables."""

    path: Path | None
    summary: pd.DataFrame
    columns: pd.DataFrame
    timings: pd.DataFrame
    manifest: Record | None

    @cached_property
    def statistics(self) -> pd.DataFrame:
        return statistics_of(self.timings)


def run_of(record: Record, path: Path | None) -> Run:
    results, timings = [result for result in record.results if result.ours], timings_table(record, record.measurements)
    series = series_of(timings[(timings["solver"] == OURS) & timings["status"].isin(["ok", "mismatch"])])
    summary = make_table("summary", (_summary_row(result, series, path) for result in results))
    columns = make_table("columns", (row for result in results for row in _column_rows(result, record.base)))
    return Run(path, summary, columns, timings, record)


def timings_table(record: Record, measurements: Iterable[Measurement]) -> pd.DataFrame:
    origins = [{"build": one.build, "machine": one.kind_of_machine} for one in record.invocations]
    is_wrong = cache(lambda n, count: count is not None and known.judge(n, [count]).fault)
    rows = (
        {
            **asdict(one),
            **origins[one.invocation],
            "status": "mismatch" if is_wrong(one.n, one.solutions) else one.status,
        }
        for one in measurements
    )
    return make_table("timings", rows)


def make_table(name: str, rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """The table `summary`, `columns` or `timings`. A key that is absent or None is a missing value."""
    rows = list(rows)
    cells = {column: [row.get(column) for row in rows] for column in HEADERS[name].split(",")}
    shown = [column for column in cells if column not in _OPTIONAL or set(cells[column]) - {None}]
    return pd.DataFrame({column: _column(column, cells[column]) for column in shown})


def solutions_table(solutions: NDArray[np.uint8], base: int = 0) -> pd.DataFrame:
    return pd.DataFrame(solutions + base, columns=row_names(solutions.shape[1], base))


def write_csv_with_pandas(table: pd.DataFrame) -> bytes:
    """The bytes of a table's file. The encoder of large listings must give the same."""
    if "solver" in table:
        table = table.assign(solver=table["solver"].map(as_text_cell))
    return table.to_csv(index=False, lineterminator="\n", float_format=_without_exponent).encode()


def series_of(timings: pd.DataFrame) -> list[Cells]:
    """Each series' medians as in its statistics, or if it has none, of all its newest rows.

    They come in the order of `place`, the index in `timings` of a series' last row.
    """
    rows = newest(timings).reset_index(names="place")
    rows["has_time"] = rows.groupby(SERIES, dropna=False)["time"].transform("count") > 0
    rows.loc[rows["has_time"] & rows["time"].isna(), ["seconds", "cpu_seconds"]] = np.nan
    series = rows.groupby([*SERIES, "origin", "has_time"], dropna=False)
    table = series[["seconds", "cpu_seconds"]].median().assign(runs=series["seconds"].count())
    found = records(table.join(series[["place", "invocation"]].last()).sort_values("place").reset_index())
    return [one | {name: round(one[name], DECIMALS) for name in ("seconds", "cpu_seconds")} for one in found]


def _headline(series: list[Cells]) -> Cells:
    """The one that stands for a size: of the latest command's contenders, on their most workers, the quickest."""
    contender, last = itemgetter(*SOLVER, "origin"), series[-1]
    latest = {contender(one) for one in series if one["invocation"] == last["invocation"]}
    rivals = (one for one in series if contender(one) in latest)
    return min(rivals, key=lambda one: (not one["has_time"], -one["workers"], one["seconds"]))


def _summary_row(result: Result, series: list[Cells], folder: Path | None) -> Cells:
    """A size that has no count of its own timed here has a listing or a whole process to stand in."""
    count, file = next(iter(result.counts), None), solutions_name(result.n)
    its = [one for one in series if one["n"] == result.n]
    listings = [one for one in its if one["mode"] == "listed"]
    shown = _headline([one for one in its if one["mode"] in COUNTING] or listings or its)
    seconds, check = shown["seconds"], result.double_check
    return {
        **shown,
        "solutions": count,
        "mode": "listed" if listings else shown["mode"],
        "solutions_per_second": None if count is None or not seconds else round(count / seconds, 1),
        "check": "partial" if count is None else result.judgement.check,
        "solutions_file": file if listings and folder and (folder / file).exists() else None,
        "fundamental": result.fundamental,
        "double_check": check and check.verdict,
        "list_seconds": _headline(listings)["seconds"] if listings else None,
    }


def _column_rows(result: Result, base: int) -> Iterable[Cells]:
    """Of the newest count that has them, or else of a listing."""
    for one in sorted(result.fullest, key=lambda one: one.mode in COUNTING)[-1:]:
        for column, (solutions, seconds) in enumerate(zip_longest(one.column_solutions, one.column_seconds), base):
            yield {"n": one.n, "first_column": column, "solutions": solutions, "seconds": seconds}


def _column(name: str, values: list[Any]) -> "pd.Series[Any]":
    if name in COUNTS:
        return count_column(values)
    if name in NUMBERS:
        return pd.Series(values, dtype="Int64" if None in values else "int64")
    return pd.Series(values, dtype="float64" if name in REALS else "bool" if name == "resumed" else "string")


def _without_exponent(number: Any) -> str:
    return np.format_float_positional(number, trim="0")
