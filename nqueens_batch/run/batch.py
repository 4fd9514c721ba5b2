"""The batch job: solve a range of sizes, and keep the counts, solutions and timings."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, SupportsIndex

import pandas as pd

from nqueens_batch.run.folder import Folder
from nqueens_batch.run.job import Job
from nqueens_batch.run.settings import check_settings, flag
from nqueens_batch.run.tables import Run, run_of
from nqueens_batch.support.sizes import LIST_UP_TO

__all__ = ["run_batch"]


def run_batch(
    sizes: SupportsIndex | str | Iterable[SupportsIndex | str],
    out: str | os.PathLike[str] | None = None,
    *,
    list_up_to: SupportsIndex = LIST_UP_TO,
    count_only: bool = False,
    workers: SupportsIndex | str | Iterable[SupportsIndex] | None = None,
    repeat: SupportsIndex = 1,
    method: str | Iterable[str] = "auto",
    fundamental: bool = False,
    base: SupportsIndex = 0,
    double_check: bool = False,
    fresh: bool = False,
    scheduler: Any = None,
    shard: str | tuple[int, int] | None = None,
    by_column: bool = False,
    lanes: str | Iterable[str] | None = None,
    solvers: Mapping[str, str] | None = None,
    timeout: float | None = None,
    answers: Mapping[str, str] | None = None,
    full: bool = False,
) -> pd.DataFrame | Run:
    """Do as the command `run` does, and return the summary of all that the folder `out` then holds.

    With `full`, return the whole `Run`. With no `out`, nothing is written. A failed check is logged and shows in
    the columns `check` and `double_check`.
    """
    settings, full = check_settings(**locals()), flag(full, "full")
    job = Job(settings, Folder(settings.folder) if settings.folder else None, settings.as_command())
    job.run()
    run = run_of(job.record, settings.folder)
    return run if full else run.summary
