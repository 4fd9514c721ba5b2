"""The batch job: measure each task that the record does not serve yet, add it to the record, and save that.

A size is solved in four steps:

1. split it by first-row column     `split_by_first_row_column`; the plan cuts those further into units
2. solve those on joblib's workers  `LocalExecutor`
3. merge the results in order       `merge_in_order` for a list; a count only adds them up
4. write CSV through pandas         `write_csv_with_pandas`
"""

import math
import os
import time
from collections import Counter
from contextlib import ExitStack, nullcontext, suppress
from itertools import product
from pathlib import Path

from nqueens_batch.errors import CheckError, NQueensError
from nqueens_batch.parallel import Executor, open_executor
from nqueens_batch.run import extras, measure
from nqueens_batch.run.agenda import Agenda
from nqueens_batch.run.faults import warn_of_faults, warn_of_programs
from nqueens_batch.run.folder import Folder
from nqueens_batch.run.record import COUNTING, LONG, OURS, Measurement, Record, Task, this_invocation
from nqueens_batch.run.settings import Settings
from nqueens_batch.simd import backends
from nqueens_batch.solve import counting
from nqueens_batch.solve.subtotals import Subtotals
from nqueens_batch.support.progress import LOG, SILENT, Progress
from nqueens_batch.support.sizes import format_sizes
from nqueens_batch.support.wording import duration, plural

_WORTH_A_LINE = 1.0  # seconds
_WORTH_A_FORECAST = 60.0
_DONE = {"counted": "counted", "by-column": "counted by column", "listed": "listed", "process": "ran"}


class Job:
    def __init__(self, settings: Settings, folder: Folder | None, command: str, progress: Progress = SILENT) -> None:
        """With no folder, the record stays in memory."""
        self._settings, self._folder, self._progress = settings, folder, progress
        self._invocation = this_invocation(command, settings.as_json())
        self._pool, self._open = ExitStack(), dict[int, Executor]()
        self._expected: dict[Task, float] = {}  # how long a series' next task will take
        self.record = Record()
        self.has_begun = False
        """Whether the folder exists and `fresh` has had its effect, so that a second run should go on."""

    def run(self) -> bool:
        """Say whether every check was passed."""
        with self._folder or nullcontext(), self._pool:
            self._survey()
            has_work = self._begin()
            try:
                if has_work:
                    self._work()
            except BaseException:
                with suppress(NQueensError):
                    self._save()
                raise
            self._invocation.finished = True
            if self._folder:
                self._folder.save()
        return not any([warn_of_faults(self.record), warn_of_programs(self.agenda)])

    def _work(self) -> None:
        """Each size has its first repeat before any has its second, so that a slow spell touches them alike."""
        self._warm_up()
        self._forecast()
        for repeat, n in product(range(1, self._settings.repeat + 1), self._settings.sizes):
            for task in self.agenda.tasks(n, repeat):
                self._take(task)
            if repeat == 1:
                self._restore_files(n)
                self._add_extras(n)

    def _take(self, task: Task) -> None:
        self._save(ahead=self._expected.get(task.series, math.inf))
        with backends.using(task.backend):
            measurement = self._measure(task, self._executor(task.workers))
        measurement.invocation = len(self.record.invocations) - 1
        self.record.add(measurement)
        self.agenda.add(task.series, measurement)
        self._serials[task.work] += 1
        self._expected[task.series] = measurement.seconds
        self._save(ahead=0.0)
        if self._folder and task.mode in COUNTING and self._serials[task.work] > 1 and measurement.cpu_seconds <= LONG:
            self._folder.remove_journal(task, self._serials[task.work])  # a double-check can afford to count again
        if measurement.seconds >= _WORTH_A_LINE or measurement.status == "timeout":
            LOG.info(_line_for(measurement))

    def _measure(self, task: Task, executor: Executor) -> Measurement:
        if task.mode == "process":
            return measure.measure_process(task, self._settings, executor)
        if task.mode == "listed":
            return self._list(task, executor)
        subtotals = self._subtotals(task, self._serials[task.work] + 1)
        if resumed := any(subtotals):
            LOG.info(f"n = {task.n}: going on from {subtotals.cost / (subtotals.full_cost or 1):.0%}")
        self._count(subtotals, executor, keep=not self._serials[task.work])
        return measure.measure_count(task, subtotals, executor.workers, resumed, is_shard=bool(self.record.shard))

    def _list(self, task: Task, executor: Executor, stored: Measurement | None = None) -> Measurement:
        folder, keep = self._folder, task.n in self._unlisted
        with folder.listing(task.n, keep) if folder else Path(os.devnull).open("wb") as file:
            found = measure.measure_listing(task, file, self.record.base, executor, self._progress)
            if stored and stored.solutions != found.solutions:
                raise CheckError(f"n = {task.n}: the list's length is not the stored one; do it again with --fresh")
        self._unlisted.discard(task.n)
        return found

    def _subtotals(self, task: Task, serial: int) -> Subtotals:
        if self._folder and task.mode in COUNTING:
            return self._folder.journal(task, serial, self._settings.shard)
        return Subtotals(task.plan())

    def _subtotals_behind(self, count: Measurement) -> Subtotals:
        return self._subtotals(count.task, self.record.result(count.n).doing(count.task.work).index(count) + 1)

    def _count(self, subtotals: Subtotals, executor: Executor, keep: bool = True) -> Subtotals:
        with self._folder.journalling(subtotals, keep) if self._folder else nullcontext():
            return counting.count(subtotals, executor, self._progress)

    def _restore_files(self, n: int) -> None:
        """A file of solutions, or a shard's journal, that was lost or changed. This is not timed."""
        executor = self._executor(self._settings.worker_counts()[-1])
        if n in self._unlisted:
            stored = self.record.result(n).doing(Task(n, "listed", "rows"))[-1]
            self._list(stored.task, executor, stored)
        if self.record.shard:
            self._count(self._subtotals_behind(self.agenda.first(n)), executor)

    def _add_extras(self, n: int) -> None:
        if self.agenda.lacks_extras(n):
            self._save()
            result, executor = self.record.result(n), self._executor(self._settings.worker_counts()[-1])
            extras.add_estimate(result, executor, self._progress)
            if self._settings.fundamental:
                extras.add_classes(result, executor, self._progress)
            if count := self.agenda.unchecked(n):
                subtotals = self._count(self._subtotals_behind(count), executor)
                extras.double_check(count, subtotals, executor, self._progress)

    def _survey(self) -> None:
        """Find what there is to do, or refuse. Nothing on the disk changes."""
        settings, folder = self._settings, self._folder
        record = self.record = folder.record if folder else self.record
        if settings.fresh:
            record.forget(settings.sizes)
        record.adopt(settings.base, settings.shard)
        if record.invocations and self._invocation.goes_on_with(record.invocations[-1]):
            self._invocation = record.invocations[-1]
        self.agenda = Agenda(settings, record, self._invocation)
        self._serials = Counter(one.task.work for one in record.measurements)  # of each work's last journal
        self._unlisted = {n for n in settings.sizes if folder and settings.lists(n) and not folder.has_listing(n)}
        if folder:
            timed = [series.n for series in self.agenda.lacking() if series.mode == "listed"]
            folder.require_room(self._unlisted, timed)

    def _begin(self) -> bool:
        """Say whether there is any work."""
        settings, invocations = self._settings, self.record.invocations
        due = self._unlisted | {series.n for series in self.agenda.lacking()}
        due |= {n for n in settings.sizes if n not in due and (self.agenda.lacks_extras(n) or self._lacks_journal(n))}
        if due:
            self._executor(settings.worker_counts()[0])  # a cluster that cannot be reached leaves no folder
            if not invocations or invocations[-1] is not self._invocation:
                invocations.append(self._invocation)
        if self._folder:
            self._folder.claim(fresh=settings.sizes if settings.fresh else ())
        self._save()
        self.has_begun = True
        if kept := set(settings.sizes) - due:
            LOG.info(f"kept from before: n = {format_sizes(kept)}")
        return bool(due)

    def _lacks_journal(self, n: int) -> bool:
        return bool(self.record.shard and self._subtotals_behind(self.agenda.first(n)).missing())

    def _warm_up(self) -> None:
        started = time.perf_counter()
        measure.warm_up(self.agenda.lacking(), self._settings, self._executor(self._settings.worker_counts()[0]))
        self._invocation.compile_seconds += round(time.perf_counter() - started, 6)

    def _forecast(self) -> None:
        """Of our own counts and searches. One that has a journal goes on at the pace in it."""
        seconds, serials = 0.0, self._serials.copy()
        for series, repeats in self.agenda.lacking().items():
            if series.solver == OURS:
                begun = self._subtotals(series, serials[series.work] + 1)
                serials[series.work] += repeats
                with backends.using(series.backend):
                    pace = sum(one.cpu_seconds for one in begun) / begun.cost if begun.cost else counting.forecast(1, 1)
                pace /= series.workers or self._executor(0).workers
                seconds += (repeats * begun.full_cost - begun.cost) * pace
                self._expected[series] = begun.full_cost * pace
        if seconds >= _WORTH_A_FORECAST:
            LOG.info(f"this will take about {duration(seconds)}")

    def _executor(self, workers: int) -> Executor:
        """One is open at a time. Its threads are started before any clock is."""
        if workers not in self._open:
            self._pool.close()
            self._open = {workers: self._pool.enter_context(open_executor(workers or None, self._settings.scheduler))}
            if workers:
                self._open[workers].prepare(lambda: None)
        return self._open[workers]

    def _save(self, ahead: float = math.inf) -> None:
        if self._folder:
            self._folder.save_in_time(ahead)


def _line_for(one: Measurement) -> str:
    done = f"{_DONE[one.mode]} in {duration(one.seconds)}" if one.status == "ok" else one.status
    who = one.solver if one.solver != OURS else "/".join(filter(None, (one.method, one.backend)))
    return f"n = {one.n}: {done} ({who}, {plural(one.workers, 'worker')}, repeat {one.repeat})"
