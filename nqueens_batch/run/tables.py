"""A run's tables: their columns and types, their rows as a record gives them, and their CSV form.

Counts are Python ints in columns of dtype object: those hold any size, stay exact beside a missing value
(`pd.NA`) and add up without wrapping.
"""

import operator
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nqueens_batch import known
from nqueens_batch.run.record import DECIMALS, OURS, Measurement, Record, Result, solutions_name
from nqueens_batch.support.table import as_text_cell

Cells = dict[str, Any]
"""A row of a table."""

PANDAS_UP_TO = 13  # the largest n whose solutions `run` writes with pandas


class Content(Enum):
    NUMBER = auto()
    COUNT = auto()
    REAL = auto()
    FLAG = auto()
    WORD = auto()  # one of the program's own words, in any letter case
    NAME = auto()  # the user's own text
    TEXT = auto()


_CONTENTS = {
    **dict.fromkeys(["n", "first_column", "workers", "repeat"], Content.NUMBER),
    **dict.fromkeys(["solutions", "fundamental"], Content.COUNT),
    **dict.fromkeys(["seconds", "cpu_seconds", "search_seconds", "write_seconds"], Content.REAL),
    "solutions_per_second": Content.REAL,
    "resumed": Content.FLAG,
    **dict.fromkeys(["mode", "method", "check", "double_check"], Content.WORD),
    "solutions_file": Content.TEXT,
}
OF_CONTENDERS = {
    "solver": Content.NAME,
    "backend": Content.WORD,
    "solutions": Content.COUNT,
    "peak_mb": Content.REAL,
    "status": Content.WORD,
}
"""The columns that timings.csv of release 1.0 lacks."""


@dataclass(frozen=True)
class Schema:
    columns: list[str]  # always written, in this order
    needed: list[str]  # a file without these cannot be read
    filled: list[str]  # never empty
    key: list[str]  # no two rows agree in these, and rows are read in their order
    optional: tuple[str, ...] = ()  # written only where some row has a value

    @property
    def contents(self) -> dict[str, Content]:
        return _CONTENTS | {name: content for name, content in OF_CONTENDERS.items() if name in self.columns}


_SERIES = ["mode", "method", "workers"]
SCHEMAS = {
    "summary": Schema(
        columns=[
            *("n", "solutions", *_SERIES, "seconds", "cpu_seconds"),
            *("solutions_per_second", "check", "solutions_file"),
        ],
        needed=["n", "solutions"],
        filled=["n"],
        key=["n"],
        optional=("fundamental", "double_check"),
    ),
    "columns": Schema(
        columns=["n", "first_column", "solutions", "seconds"],
        needed=["n", "first_column", "solutions"],
        filled=["n", "first_column"],
        key=["n", "first_column"],
    ),
    "timings": Schema(
        columns=[
            *("n", *_SERIES, "repeat", "seconds", "cpu_seconds"),
            *("search_seconds", "write_seconds", "resumed"),
            *OF_CONTENDERS,
        ],
        needed=["n", *_SERIES, "seconds", "resumed"],
        filled=["n", *_SERIES, "seconds"],
        key=[],
    ),
}

_DTYPES = {Content.COUNT: "object", Content.REAL: "float64", Content.FLAG: "bool"}


def write_csv_with_pandas(table: pd.DataFrame) -> bytes:
    """The bytes of a table's file. The encoder of large listings must give the same."""
    return table.to_csv(index=False, lineterminator="\n", float_format=_without_exponent).encode()


def solutions_table(solutions: NDArray[np.uint8], base: int = 0) -> pd.DataFrame:
    return pd.DataFrame(solutions + base, columns=[f"row{row + base}" for row in range(solutions.shape[1])])


def tables_of(record: Record, listed: Container[int]) -> dict[str, pd.DataFrame]:
    """Each table by its name. `listed` holds the sizes that have a file of solutions."""
    results = [result for result in record.results if result.ours]
    rows = {
        "summary": [_summary_row(result, result.n in listed) for result in results],
        "columns": [
            {"n": result.n, "first_column": column, "solutions": solutions, "seconds": seconds}
            for result in results
            for column, (solutions, seconds) in enumerate(
                zip(result.column_solutions, result.column_seconds, strict=True), record.base
            )
        ],
        "timings": timing_rows(record),
    }
    return {name: make_table(name, rows[name]) for name in rows}


def make_table(name: str, rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """The table `summary`, `columns` or `timings`. A key that is absent or None is a missing value."""
    schema, rows = SCHEMAS[name], list(rows)
    optional = [column for column in schema.optional if not all(pd.isna(row.get(column)) for row in rows)]
    added = [column for row in rows for column in row if column not in schema.optional]
    columns = {
        name: schema.contents.get(name, Content.TEXT) for name in dict.fromkeys([*schema.columns, *optional, *added])
    }
    return pd.DataFrame({name: _series(columns[name], [row.get(name) for row in rows]) for name in columns})


def rows_of(frame: pd.DataFrame) -> list[Cells]:
    """A table's rows as plain Python values, with None for a missing one."""
    columns = {str(name): frame[name].tolist() for name in frame.columns}
    return [
        {name: None if pd.isna(values[row]) else values[row] for name, values in columns.items()}
        for row in range(len(frame))
    ]


def _headline(measurements: list[Measurement]) -> list[Measurement]:
    """The series that stands for a size: listed if any is, by the latest command's quickest contender."""
    latest = max(reversed(measurements), key=lambda one: one.mode == "listed")
    rivals = dict.fromkeys(one.contender for one in measurements if one.invocation == latest.invocation)
    alike = ([one for one in measurements if one.contender == rival] for rival in rivals)
    return min(map(_on_most_workers, alike), key=lambda series: median(one.seconds for one in series))


def _on_most_workers(measurements: list[Measurement]) -> list[Measurement]:
    unbroken = [one for one in measurements if not one.resumed] or measurements
    most = max(one.workers for one in unbroken)
    return [one for one in unbroken if one.workers == most]


def _summary_row(result: Result, has_file: bool) -> Cells:
    series, count = _headline(result.ours), next(iter(result.counts), None)
    seconds = median(one.seconds for one in series)
    return {
        "n": result.n,
        "solutions": count,
        "mode": series[0].mode,
        "method": series[0].method,
        "workers": series[0].workers,
        "seconds": seconds,
        "cpu_seconds": median(one.cpu_seconds for one in series),
        "solutions_per_second": None if count is None or not seconds else round(count / seconds, 1),
        "check": "partial" if count is None else result.judgement.check,
        "solutions_file": solutions_name(result.n) if has_file else None,
        "fundamental": result.fundamental,
        "double_check": result.double_check and result.double_check.verdict,
    }


def timing_rows(record: Record) -> list[Cells]:
    return [_timing_row(result.n, one) for result in record.results for one in result.measurements]


def _timing_row(n: int, one: Measurement) -> Cells:
    is_wrong = one.solutions is not None and known.judge(n, [one.solutions]).fault
    status = one.status or ("mismatch" if is_wrong else "ok")
    values = {"n": n, "solver": as_text_cell(one.solver or OURS), "status": status}
    return {name: values[name] if name in values else getattr(one, name) for name in SCHEMAS["timings"].columns}


def _series(content: Content, values: list[Any]) -> "pd.Series[Any]":
    values = [_typed(value, content) for value in values]
    if content is Content.NUMBER:
        return pd.Series(values, dtype="Int64" if any(value is pd.NA for value in values) else "int64")
    return pd.Series(values, dtype=_DTYPES.get(content, "string"))


def _typed(value: Any, content: Content) -> Any:
    missing = pd.isna(value)
    if content is Content.FLAG:
        return not missing and bool(value)
    if content is Content.REAL:
        return np.nan if missing else round(float(value), DECIMALS)
    if missing or value == "":
        return pd.NA
    return operator.index(value) if content in (Content.NUMBER, Content.COUNT) else str(value)


def _without_exponent(number: Any) -> str:
    return np.format_float_positional(number, trim="0")
