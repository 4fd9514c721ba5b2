"""The batch job: measure what the settings ask for, add it to the record, and have the writer save that."""

import math
import os
import time
from collections import Counter
from contextlib import ExitStack, nullcontext, suppress
from functools import partial
from pathlib import Path

from nqueens_batch.errors import NQueensError
from nqueens_batch.parallel import Executor, open_executor
from nqueens_batch.run import extras, measure, update
from nqueens_batch.run.faults import warn_of_faults
from nqueens_batch.run.journal import Journal, journal_name
from nqueens_batch.run.record import Record, this_invocation
from nqueens_batch.run.settings import Settings
from nqueens_batch.run.steps import Step, in_turn, wanted_steps
from nqueens_batch.run.writer import Writer
from nqueens_batch.simd import backends
from nqueens_batch.solve import counting
from nqueens_batch.solve.subtotals import Subtotals
from nqueens_batch.support.progress import LOG, SILENT, Progress
from nqueens_batch.support.sizes import format_sizes
from nqueens_batch.support.wording import duration

_WORTH_A_LINE = 1.0  # seconds
_WORTH_A_FORECAST = 60.0


class Job:
    def __init__(self, settings: Settings, writer: Writer | None, command: str, progress: Progress = SILENT) -> None:
        """With no writer, the record stays in memory."""
        self._settings, self._writer, self._progress = settings, writer, progress
        self._invocation = this_invocation(command, settings.as_json())
        self._wanted = wanted_steps(settings)
        self._pool, self._open = ExitStack(), dict[int | None, Executor]()
        self._took: dict[object, float] = {}  # the last time of each size and contender
        self.record = Record()
        self.has_begun = False
        """Whether the folder exists and `fresh` has had its effect, so that a second run should go on."""

    def run(self) -> None:
        settings, writer = self._settings, self._writer
        with writer or nullcontext(), self._pool:
            self.record = writer.record if writer else self.record
            steps = update.missing_steps(settings, self._wanted, writer) if writer else self._wanted
            due = {n for n in settings.sizes if extras.are_due(self.record.result(n), settings)}
            due |= {step.n for step in steps}
            if due:
                self._executor(self._wanted[0].workers)  # a cluster that cannot be reached leaves no folder
            self._begin(has_work=bool(due))
            if kept := set(settings.sizes) - due:
                LOG.info(f"kept from before: n = {format_sizes(kept)}")
            try:
                if due:
                    self._work(in_turn(steps, self.record))
            except BaseException:
                with suppress(NQueensError):
                    self._save()
                raise
            if writer:
                writer.save()
        warn_of_faults(self.record)
        for omission in update.omissions(self._wanted, settings, self.record):
            LOG.warning(omission)

    def _work(self, steps: list[Step]) -> None:
        most_workers = max(step.workers or 1 for step in self._wanted)
        for program in self._settings.solvers:
            for pitfall in program.pitfalls(most_workers):
                LOG.info(pitfall)
        started = time.perf_counter()
        measure.warm_up(steps, self._executor(self._wanted[0].workers), self._settings.timeout)
        invocation = self.record.add_invocation(self._invocation)
        self.record.add_warm_up(invocation, time.perf_counter() - started)
        self._forecast(steps)
        for n in self._settings.sizes:
            for step in (step for step in steps if step.n == n and step.repeat == 1):
                self._take(step, invocation)
            self._add_extras(n)
        for step in (step for step in steps if step.repeat > 1):
            self._take(step, invocation)

    def _take(self, step: Step, invocation: int) -> None:
        """Measure, record, save."""
        if update.is_left_out(step, self._settings, self.record):
            return
        self._save(ahead=self._took.get((step.n, step.contender), math.inf))
        with backends.using(step.backend):
            measurement, columns = self._measure(step, self._executor(step.workers))
        self._took[step.n, step.contender] = measurement.seconds
        if not (step.only_restores and measurement.solutions in (None, *self.record.result(step.n).counts)):
            self.record.add_measurement(step.n, measurement, columns, invocation)
        self._save(ahead=0.0)
        if self._writer and step.serial > 1:  # a later double-check or merge needs only the first journal
            (self._writer.path / journal_name(step.n, step.kind, step.serial)).unlink(missing_ok=True)
        if measurement.status == "timeout":
            LOG.info(f"n = {step.n}: timeout{self._series_note(step)}")
        elif measurement.seconds >= _WORTH_A_LINE:
            done = measurement.mode.replace("by-column", "counted by column")
            LOG.info(f"n = {step.n}: {done} in {duration(measurement.seconds)}{self._series_note(step)}")

    def _measure(self, step: Step, executor: Executor) -> measure.Measured:
        settings, writer = self._settings, self._writer
        if step.program:
            return measure.measure_program(step, step.program, executor.workers, settings.timeout)
        if step.kind.mode == "listed":
            with writer.listing(step.n, step.keeps_file) if writer else Path(os.devnull).open("wb") as file:
                return measure.measure_listing(step, file, settings.base, executor, self._progress)
        subtotals = self._subtotals(step)
        resumed = any(subtotals)
        if subtotals.cost:
            LOG.info(f"n = {step.n}: going on from {subtotals.cost / subtotals.full_cost:.0%}")
        self._count(subtotals, executor, keep=step.serial == 1)
        return measure.measure_count(step, subtotals, executor.workers, resumed, bool(settings.shard))

    def _subtotals(self, step: Step) -> Subtotals:
        return step.subtotals(self._writer.path if self._writer else None, self._settings.shard)

    def _count(self, subtotals: Subtotals, executor: Executor, keep: bool = True) -> Subtotals:
        if self._writer and isinstance(subtotals, Journal):
            self._writer.mend(subtotals)
        is_new = bool(subtotals.missing())
        counting.count(subtotals, executor, self._progress)
        if keep and is_new and isinstance(subtotals, Journal):
            subtotals.save()
        return subtotals

    def _executor(self, workers: int | None) -> Executor:
        """One is open at a time. Its threads are started before any clock is."""
        if workers not in self._open:
            self._pool.close()
            self._open = {workers: self._pool.enter_context(open_executor(workers, self._settings.scheduler))}
            if workers is not None:
                self._open[workers].prepare(lambda: None)
        return self._open[workers]

    def _save(self, ahead: float = math.inf) -> None:
        if self._writer:
            self._writer.save_in_time(ahead)

    def _begin(self, has_work: bool) -> None:
        settings, writer, record = self._settings, self._writer, self.record
        if writer:
            writer.claim()
            if settings.fresh:
                writer.set_sizes_aside(settings.sizes)
                record.forget(settings.sizes)
            elif outdated := update.outdated(settings, record):
                writer.copy_tables_aside()
                record.withdraw(outdated)
        record.set_base_and_shard(settings.base, settings.shard_text)
        if has_work:
            record.add_invocation(self._invocation)
        self._save()
        self.has_begun = True

    def _forecast(self, steps: list[Step]) -> None:
        ours, seconds = [step for step in steps if not step.program], 0.0
        counts = Counter((step.n, step.kind, step.workers) for step in ours)
        for key, first in {(step.n, step.kind, step.workers): step for step in reversed(ours)}.items():
            subtotals = self._subtotals(first)
            cost = counts[key] * subtotals.full_cost - subtotals.cost
            seconds += counting.forecast(cost, first.workers or self._executor(None).workers)
        if seconds >= _WORTH_A_FORECAST:
            LOG.info(f"this will take about {duration(seconds)}")

    def _series_note(self, step: Step) -> str:
        settings = self._settings
        notes = (
            step.program.name if step.program else len(settings.method) > 1 and step.kind.method,
            len(settings.lanes) > 1 and step.backend,
            len(settings.workers) > 1 and f"workers {step.workers}",
            settings.repeat > 1 and f"repeat {step.repeat} of {settings.repeat}",
        )
        return "".join(f", {note}" for note in notes if note)

    def _add_extras(self, n: int) -> None:
        if extras.are_due(self.record.result(n), self._settings):
            self._save()
            first = next(step for step in self._wanted if step.n == n)
            held = (Step(n, one.kind) for one in self.record.result(n).ours)
            checked = next(filter(Step.gives_columns, (first, *held)), first)  # a verdict covers the columns too
            executor = self._executor(self._wanted[-1].workers)
            recount = partial(self._count, self._subtotals(checked), executor)
            extras.add(self.record, n, self._settings, executor, self._progress, recount)
