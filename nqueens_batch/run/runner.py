"""Carries out a command's tasks on its workers. With a folder, counts have journals and lists are kept."""

import os
import time
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import ExitStack, nullcontext
from pathlib import Path

from nqueens_batch.errors import CheckError
from nqueens_batch.parallel import Executor, open_executor
from nqueens_batch.run import extras, measure
from nqueens_batch.run.folder import Folder
from nqueens_batch.run.record import COUNTING, OURS, Measurement, Record, Task
from nqueens_batch.run.settings import Settings
from nqueens_batch.simd import backends
from nqueens_batch.solve import counting
from nqueens_batch.solve.subtotals import Subtotals
from nqueens_batch.support.progress import LOG, Progress
from nqueens_batch.support.wording import duration, plural

_WORTH_A_LINE = 1.0  # seconds
_WORTH_A_FORECAST = 60.0
_DONE = {"counted": "counted", "by-column": "counted by column", "listed": "listed", "process": "ran"}


class Runner(ExitStack):
    """Use it in a `with` block."""

    def __init__(self, settings: Settings, record: Record, folder: Folder | None, progress: Progress) -> None:
        super().__init__()
        self._settings, self._record, self._folder, self._progress = settings, record, folder, progress
        self._open: dict[int, Executor] = {}
        self._times_done = Counter(one.task.work for one in record.measurements)
        self.unlisted = {n for n in settings.sizes if folder and settings.lists(n) and not folder.has_listing(n)}
        """The sizes whose file of solutions is still to be written."""

    def executor(self, workers: int | None = None) -> Executor:
        """By default on the command's most workers. One is open at a time, and starts its threads off the clock."""
        workers = self._settings.worker_counts()[-1] if workers is None else workers
        if workers not in self._open:
            self.close()
            self._open = {workers: self.enter_context(open_executor(workers or None, self._settings.scheduler))}
            if workers:
                self._open[workers].prepare(lambda: None)
        return self._open[workers]

    def warm_up(self, series: Collection[Task]) -> float:
        """Give the seconds that it took."""
        started = time.perf_counter()
        measure.warm_up(series, self._settings, self.executor())
        return round(time.perf_counter() - started, 6)

    def forecast(self, repeats: Mapping[Task, int]) -> dict[Task, float]:
        """The seconds that one task of each of our series will take. A begun count goes on at its journal's pace."""
        expected, spent = dict[Task, float](), dict[Task, float]()
        for series in (series for series in repeats if series.solver == OURS):
            begun = self._subtotals(series)
            with backends.using(series.backend):
                pace = begun.cpu_seconds / begun.cost if begun.cost else counting.forecast(1, 1)
            pace /= series.workers or self.executor().workers
            expected[series] = begun.full_cost * pace
            spent.setdefault(series.work, begun.cost * pace)
        if (left := sum(expected[one] * repeats[one] for one in expected) - sum(spent.values())) >= _WORTH_A_FORECAST:
            LOG.info(f"this will take about {duration(left)}")
        return expected

    def measure(self, task: Task) -> Measurement:
        with backends.using(task.backend):
            executor = self.executor(task.workers)
            if task.mode == "process":
                found = measure.measure_process(task, self._settings, executor)
            elif task.mode == "listed":
                found = self._list(task, executor)
            else:
                subtotals = self._subtotals(task)
                if resumed := any(subtotals):
                    LOG.info(f"n = {task.n}: going on from {subtotals.cost / (subtotals.full_cost or 1):.0%}")
                self._count(subtotals, executor)
                found = measure.measure_count(task, subtotals, executor.workers, resumed, bool(self._record.shard))
        found.invocation = len(self._record.invocations) - 1
        self._times_done[task.work] += 1
        if found.seconds >= _WORTH_A_LINE or found.status == "timeout":
            done = f"{_DONE[found.mode]} in {duration(found.seconds)}" if found.status == "ok" else found.status
            who = task.solver if task.solver != OURS else "/".join(filter(None, (task.method, task.backend)))
            LOG.info(f"n = {task.n}: {done} ({who}, {plural(found.workers, 'worker')}, repeat {task.repeat})")
        return found

    def lacks_files(self, count: Measurement) -> bool:
        """Whether its size's file of solutions, or a shard's journal, was lost or changed."""
        return count.n in self.unlisted or bool(self._record.shard and self._subtotals(count.task, count).missing())

    def restore_files(self, count: Measurement) -> None:
        """This is not timed."""
        if count.n in self.unlisted:
            stored = self._record.result(count.n).doing(Task(count.n, "listed", "rows"))[-1]
            self._list(stored.task, self.executor(), stored)
        if self._record.shard:
            self._count(self._subtotals(count.task, count), self.executor())

    def add_extras(self, n: int, unchecked: Measurement | None) -> None:
        result, executor = self._record.result(n), self.executor()
        extras.add_estimate(result, executor, self._progress)
        if self._settings.fundamental:
            extras.add_classes(result, executor, self._progress)
        if unchecked:
            subtotals = self._subtotals(unchecked.task, unchecked)
            if unchecked.is_long and subtotals.missing():
                LOG.warning(f"n = {n}: the double-check needs the count's journal, so what that lacks is counted again")
            extras.double_check(unchecked, self._count(subtotals, executor), executor, self._progress)

    def _list(self, task: Task, executor: Executor, stored: Measurement | None = None) -> Measurement:
        folder, keep = self._folder, task.n in self.unlisted
        with folder.listing(task.n, keep) if folder else Path(os.devnull).open("wb") as file:
            found = measure.measure_listing(task, file, self._record.base, executor, self._progress)
            if stored and stored.solutions != found.solutions:
                raise CheckError(f"n = {task.n}: the list's length is not the stored one; do it again with --fresh")
        self.unlisted.discard(task.n)
        return found

    def _subtotals(self, task: Task, stored: Measurement | None = None) -> Subtotals:
        """Those of a stored count of the task's work, or else of the next."""
        if not self._folder or task.mode not in COUNTING:
            return Subtotals(task.plan())
        earlier = self._record.result(task.n).doing(task.work).index(stored) if stored else self._times_done[task.work]
        return self._folder.journal(task, earlier + 1, self._settings.shard)

    def _count(self, subtotals: Subtotals, executor: Executor) -> Subtotals:
        with self._folder.journalling(subtotals) if self._folder else nullcontext():
            return counting.count(subtotals, executor, self._progress)
