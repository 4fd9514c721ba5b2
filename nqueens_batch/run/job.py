"""The batch job: measure each task that the record does not serve yet, add it to the record, and save that.

A size is solved in four steps:

1. split it by first-row column     `split_by_first_row_column` in rows/plan.py
2. solve those on joblib's workers  `run_on_joblib_workers` in parallel/threads.py
3. merge the results in order       `merge_in_order` in parallel/merging.py; a count only adds them up
4. write CSV through pandas         `write_csv_with_pandas` in run/tables.py
"""

import math
import os
from collections.abc import Iterable, Mapping
from contextlib import nullcontext, suppress
from itertools import product
from typing import Any, SupportsIndex

import pandas as pd

from nqueens_batch.errors import NQueensError
from nqueens_batch.run.agenda import Agenda
from nqueens_batch.run.faults import warn_of_faults, warn_of_programs
from nqueens_batch.run.folder import Folder
from nqueens_batch.run.record import Record, this_invocation
from nqueens_batch.run.runner import Runner
from nqueens_batch.run.settings import Settings, check_settings, flag
from nqueens_batch.run.tables import Run, run_of
from nqueens_batch.support.progress import LOG, SILENT, Progress
from nqueens_batch.support.sizes import LIST_UP_TO, format_sizes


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


class Job:
    """Its `Agenda` says what is to be done, a `Runner` does it, and the `Folder`, if there is one, keeps it."""

    def __init__(self, settings: Settings, folder: Folder | None, command: str, progress: Progress = SILENT) -> None:
        self._settings, self._folder, self._progress = settings, folder, progress
        self._invocation = this_invocation(command, settings.as_json())
        self.has_begun = False
        """Whether the folder exists and `fresh` has had its effect, so that a second run should go on."""

    def run(self) -> bool:
        """Say whether every check was passed."""
        with self._folder or nullcontext():
            self._read_record()
            with Runner(self._settings, self.record, self._folder, self._progress) as runner:
                try:
                    if self._begin(runner):
                        self._work(runner)
                except BaseException:
                    if self.has_begun:
                        with suppress(NQueensError):
                            self._save()
                    raise
            self._invocation.finished = True
            if self._folder:
                self._folder.save()
        if mixed := self.agenda.of_several_origins():
            cause = "the statistics leave out the repeats of another build or machine"
            LOG.warning(f"n = {format_sizes(mixed)}: {cause}; to take all anew, use --fresh")
        return not any([warn_of_faults(self.record), warn_of_programs(self.agenda)])

    def _work(self, runner: Runner) -> None:
        """Each size has its first repeat before any has its second, so that a slow spell touches them alike."""
        agenda, settings = self.agenda, self._settings
        self._invocation.compile_seconds += runner.warm_up(agenda.lacking())
        expected = runner.forecast(agenda.lacking())
        for repeat, n in product(range(1, settings.repeat + 1), settings.sizes):
            for task in agenda.tasks(n, repeat):
                self._save(ahead=expected.get(task.series, math.inf))
                measurement = runner.measure(task)
                self.record.add(measurement)
                agenda.add(task.series, measurement)
                self._save(ahead=0.0)
                expected[task.series] = measurement.seconds
            if repeat == 1:
                runner.restore_files(agenda.first(n))
                if agenda.lacks_extras(n):
                    self._save()
                    runner.add_extras(n, agenda.unchecked(n))

    def _read_record(self) -> None:
        """Find what it lacks, or refuse. Nothing on the disk changes."""
        record = self.record = self._folder.record if self._folder else Record()
        if self._settings.fresh:
            record.forget(self._settings.sizes)
        record.adopt(self._settings.base, self._settings.shard)
        if record.invocations and self._invocation.goes_on_with(record.invocations[-1]):
            self._invocation = record.invocations[-1]
        self.agenda = Agenda(self._settings, record, self._invocation)

    def _begin(self, runner: Runner) -> bool:
        """Claim the folder, and say whether there is any work."""
        agenda, settings, invocations = self.agenda, self._settings, self.record.invocations
        if self._folder:
            timed = [series.n for series in agenda.lacking() if series.mode == "listed"]
            self._folder.require_room(runner.unlisted, timed)
        kept = set(settings.sizes) - {series.n for series in agenda.lacking()}
        kept = {n for n in kept if not agenda.lacks_extras(n) and not runner.lacks_files(agenda.first(n))}
        if has_work := kept != set(settings.sizes):
            runner.executor()  # a cluster that cannot be reached leaves no folder
            if not invocations or invocations[-1] is not self._invocation:
                invocations.append(self._invocation)
        if self._folder:
            self._folder.claim(fresh=settings.sizes if settings.fresh else ())
        self._save()
        self.has_begun = True
        if kept:
            LOG.info(f"kept from before: n = {format_sizes(kept)}")
        if again := agenda.long_counts_passed_over():
            remedy = "to keep to that one, leave out --method, --lanes, --workers, --repeat and --by-column"
            LOG.warning(f"n = {format_sizes(again)}: counting again, as the folder's long count differs; {remedy}")
        return has_work

    def _save(self, ahead: float = math.inf) -> None:
        """Unless that can wait for `ahead` more seconds."""
        if self._folder:
            self._folder.save_in_time(ahead)
