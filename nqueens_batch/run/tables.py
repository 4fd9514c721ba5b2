"""A run's tables. They are made from the record, and nothing flows back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import zip_longest
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import asdict
from numpy.typing import NDArray

from nqueens_batch import known
from nqueens_batch.run.record import COUNTING, DECIMALS, Measurement, Record, Result, solutions_name
from nqueens_batch.run.statistics import statistics_of
from nqueens_batch.support.counts import count_column
from nqueens_batch.support.table import as_text_cell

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
    results = [result for result in record.results if result.ours]
    summary = make_table("summary", (_summary_row(record, result, path) for result in results))
    columns = make_table("columns", (row for result in results for row in _column_rows(result.fullest, record.base)))
    return Run(path, summary, columns, timings_table(record, record.measurements), record)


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
    return pd.DataFrame(solutions + base, columns=[f"row{row + base}" for row in range(solutions.shape[1])])


def write_csv_with_pandas(table: pd.DataFrame) -> bytes:
    """The bytes of a table's file. The encoder of large listings must give the same."""
    if "solver" in table:
        table = table.assign(solver=table["solver"].map(as_text_cell))
    return table.to_csv(index=False, lineterminator="\n", float_format=_without_exponent).encode()


def pooled(record: Record, series: Sequence[Measurement]) -> list[Measurement]:
    """Those that give a series its time: of the newest origin, and resumed ones only if there are no others."""
    origins = [one.origin for one in record.invocations]
    newest = [one for one in series if origins[one.invocation] == origins[series[-1].invocation]]
    newest = [one for one in newest if one.mode != "process" or one.invocation == series[-1].invocation]
    return [one for one in newest if not one.resumed] or newest


def median_time(measurements: Iterable[Measurement]) -> float:
    return round(median(one.seconds for one in measurements), DECIMALS)


def _headline(record: Record, measurements: list[Measurement]) -> list[Measurement]:
    """The series that stands for a size: the latest command's quickest contender, on its most workers."""
    by_contender: dict[object, list[Measurement]] = {}
    for one in measurements:
        by_contender.setdefault((one.mode, one.method, one.backend), []).append(one)
    rivals = [pooled(record, its) for its in by_contender.values() if its[-1].invocation == measurements[-1].invocation]
    most = [max(one.workers for one in its) for its in rivals]
    widest = ([one for one in its if one.workers == workers] for its, workers in zip(rivals, most, strict=True))
    return min(widest, key=median_time)


def _summary_row(record: Record, result: Result, folder: Path | None) -> Cells:
    """A size that has no count of its own timed here has a listing or a whole process to stand in."""
    ours, count, file = result.ours, next(iter(result.counts), None), solutions_name(result.n)
    listings = [one for one in ours if one.mode == "listed"]
    series = _headline(record, [one for one in ours if one.mode in COUNTING] or listings or ours)
    seconds, check = median_time(series), result.double_check
    return {
        "n": result.n,
        "solutions": count,
        "mode": "listed" if listings else series[0].mode,
        "method": series[0].method,
        "workers": series[0].workers,
        "seconds": seconds,
        "cpu_seconds": round(median(one.cpu_seconds for one in series), DECIMALS),
        "solutions_per_second": None if count is None or not seconds else round(count / seconds, 1),
        "check": "partial" if count is None else result.judgement.check,
        "solutions_file": file if listings and folder and (folder / file).exists() else None,
        "fundamental": result.fundamental,
        "double_check": check and check.verdict,
        "list_seconds": median_time(_headline(record, listings)) if listings else None,
    }


def _column_rows(one: Measurement, base: int) -> Iterable[Cells]:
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
