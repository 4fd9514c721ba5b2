"""A run's folder, read back."""

import os
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path

import pandas as pd

from nqueens_batch.errors import InputFileError, InputTypeError, file_errors
from nqueens_batch.formats.spreadsheet import RoundedCountError, is_rounding_of
from nqueens_batch.run.record import OURS, SHARD_FOLDERS, Record
from nqueens_batch.run.resaved import read_table
from nqueens_batch.run.run_json import RUN_JSON, read_run_json
from nqueens_batch.run.tables import make_table, rows_of, timing_rows


@dataclass(frozen=True, eq=False)
class Run:
    """A run's tables, with counts as Python ints. `manifest` is run.json, or None where that is absent."""

    path: Path
    summary: pd.DataFrame
    columns: pd.DataFrame
    timings: pd.DataFrame
    manifest: Record | None

    def recorded_counts(self) -> dict[int, set[int]]:
        """The counts that run.json holds for each n. They are not changed by editing the tables."""
        return {result.n: set(result.counts) for result in (self.manifest.results if self.manifest else [])}


def load_run(path: str | os.PathLike[str]) -> Run:
    """Read a run's folder. Only summary.csv must be there; another table that is absent is empty."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"path must be the path of a run's folder, not {path!r}")
    folder = Path(path)
    with file_errors("read", folder):
        _require_run(folder)
        manifest = read_run_json(folder).record if (folder / RUN_JSON).exists() else None
        summary, columns, timings = (_table(folder, name) for name in ("summary", "columns", "timings"))
    run = Run(folder, summary, columns, _with_solvers(timings, manifest), manifest)
    _refuse_rounded(run)
    return run


def _require_run(folder: Path) -> None:
    if (folder / "summary.csv").exists():
        return
    if not folder.exists():
        problem = "there is no such folder"
    elif not folder.is_dir():
        problem = "it is a file; name the run's folder"
    elif any(folder.glob(SHARD_FOLDERS)):
        problem = "it holds only shards; join them with `nqueens-batch merge`, or name one shard's folder"
    elif (folder / RUN_JSON).exists():
        problem = "it has no summary.csv; give its `run` command again to bring it up to date"
    elif inner := sorted(folder.glob("*/summary.csv")):
        problem = f"it has no summary.csv; name a run's folder, such as {inner[-1].parent}"
    else:
        problem = "it has no summary.csv; name a folder that `nqueens-batch run` wrote"
    raise InputFileError(f"cannot read the run {folder}: {problem}")


def _table(folder: Path, name: str) -> pd.DataFrame:
    path = folder / f"{name}.csv"
    return read_table(path, name) if path.exists() else make_table(name, [])


def _with_solvers(timings: pd.DataFrame, record: Record | None) -> pd.DataFrame:
    """Release 1.0 wrote no `solver`, nor the columns after it. run.json knows them."""
    if timings["solver"].notna().all():
        return timings
    key = itemgetter("n", "mode", "method", "workers", "repeat")
    recorded = {key(row): row for row in timing_rows(record)} if record else {}
    rows = rows_of(timings)
    for row in (row for row in rows if row["solver"] is None):
        row |= {name: recorded.get(key(row), {}).get(name) for name in ("backend", "solutions", "status")}
        row["solver"] = OURS
    return make_table("timings", rows)


def _refuse_rounded(run: Run) -> None:
    """run.json shows rounding also where no count is published."""
    recorded = run.recorded_counts()
    for row in rows_of(run.summary):
        count, exact = row["solutions"], recorded.get(row["n"], set())
        if count is not None and count not in exact and any(is_rounding_of(count, one) for one in exact):
            raise RoundedCountError(str(count), f"{run.path / 'summary.csv'}, n = {row['n']}: ")
