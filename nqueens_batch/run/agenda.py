"""The tasks of a command, and the one rule for which of them the record serves already."""

import os
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from nqueens_batch.board import Board
from nqueens_batch.plans import choose_plan
from nqueens_batch.run import extras
from nqueens_batch.run.record import COUNTING, OURS, OUTSIDE, Invocation, Measurement, Mode, Record, Task
from nqueens_batch.run.settings import Settings
from nqueens_batch.simd import backends


class Agenda:
    """A series is named by its first task. Tasks are made one at a time, as there may be very many."""

    def __init__(self, settings: Settings, record: Record, command: Invocation) -> None:
        self._settings, self._record, self._command = settings, record, command
        self._turns = {n: _turns(settings, n) for n in settings.sizes}
        self.measured: dict[Task, dict[int, Measurement]] = {}
        """For each series that the command asks for, its measurements so far, by repeat."""
        self._timed_out: dict[tuple[str, int], Measurement] = {}  # at the least n, for a program on so many workers
        for n, turns in self._turns.items():
            valid = self._valid_series(n)
            for series in chain(*turns):
                self.measured[series] = {}
                for one in self._serving(series, valid).values():
                    self.add(series, one)
        self._from_before = self.measurements

    @property
    def measurements(self) -> list[Measurement]:
        """Of every series that the command asks for. One that a time-out left out has a copy of that call."""
        found: list[Measurement] = []
        for series, its in self.measured.items():
            found += its.values()
            if not its and self.is_left_out(series):
                found.append(replace(self._timed_out[series.solver, series.workers], n=series.n))
        return found

    @property
    def kept(self) -> dict[Task, str]:
        """When each series was measured whose statistics have something from before."""
        newest = {one.task.series: self._origin(one) for one in self.measurements}
        shown = [one for one in self._from_before if self._origin(one) == newest[one.task.series]]
        return {one.task.series: one.measured_at for one in reversed(shown)}

    def of_several_origins(self) -> set[int]:
        """The sizes whose repeats cannot be pooled, as long ones were kept from another build or machine."""
        return {series.n for series, its in self.measured.items() if len(set(map(self._origin, its.values()))) > 1}

    def tasks(self, n: int, repeat: int) -> Iterator[Task]:
        """Those that are still to do. Another contender begins each repeat, so that none is always first."""
        for turn in self._turns[n]:
            first = (repeat - 1) % len(turn)
            for series in turn[first:] + turn[:first]:
                if repeat not in self.measured[series] and not self.is_left_out(series):
                    yield series._replace(repeat=repeat)

    def add(self, series: Task, measurement: Measurement) -> None:
        self.measured[series][measurement.repeat] = measurement
        if measurement.status == "timeout" and not self.is_left_out(series):
            self._timed_out[series.solver, series.workers] = measurement

    def first(self, n: int) -> Measurement:
        """The first measurement of the size's first series."""
        return self.measured[self._turns[n][0][0]][1]

    def lacking(self) -> dict[Task, int]:
        """The series that are not complete, and how many repeats each lacks."""
        lacks = {series: self._lacks(its) for series, its in self.measured.items() if not self.is_left_out(series)}
        return {series: repeats for series, repeats in lacks.items() if repeats}

    def lacks_extras(self, n: int) -> bool:
        result = self._record.result(n)
        lacks_classes = self._settings.fundamental and extras.lacks_classes(result)
        return bool(lacks_classes or extras.lacks_estimate(result) or self.unchecked(n))

    def unchecked(self, n: int) -> Measurement | None:
        """The count that `--double-check` has yet to test: the first of the newest origin."""
        if not self._settings.double_check:
            return None
        counts = [self.first(n)] if self._record.shard else self._record.result(n).fullest
        newest = [one for one in counts if self._origin(one) == self._origin(counts[-1])]
        return None if any(one.double_check for one in newest) else newest[0]

    def long_counts_passed_over(self) -> set[int]:
        """The sizes that have a long count, and are counted all the same, as the command names another kind."""
        counts = [series for series in self.measured if series.mode in COUNTING]
        unserved = {series.n for series in counts} - {series.n for series in counts if self.measured[series]}
        return {
            one.n for one in self._record.measurements if one.n in unserved and one.mode in COUNTING and one.is_long
        }

    def is_left_out(self, series: Task) -> bool:
        """Whether its program has run out of time on a board no larger."""
        call = self._timed_out.get((series.solver, series.workers))
        return call is not None and call.n <= series.n

    def _serving(self, wanted: Task, valid: dict[Task, dict[int, Measurement]]) -> dict[int, Measurement]:
        """A complete series that agrees in all that the user named; else what there is of the wanted one."""
        own = valid.get(wanted, {})
        others = (its for its in reversed(valid.values()) if self._agrees(next(iter(its.values())), wanted))
        return next((its for its in chain([own], others) if not self._lacks(its)), own)

    def _valid_series(self, n: int) -> dict[Task, dict[int, Measurement]]:
        """Statistics show a series' newest origin, so what lies before another's measurement serves no more."""
        found: dict[Task, dict[int, Measurement]] = defaultdict(dict)
        for one in self._record.result(n).measurements:
            workers = one.workers if self._settings.scheduler is None else 0  # a cluster's number may change
            series = one.task.series._replace(workers=workers)
            if self._is_valid(one):
                found[series][one.repeat] = one
            else:
                found.pop(series, None)
        return found

    def _origin(self, one: Measurement) -> tuple[str, str]:
        return self._record.invocations[one.invocation].origin

    def _is_valid(self, one: Measurement) -> bool:
        """We cannot know that a program is unchanged. A shard is there for its journal, not for its time."""
        made_by = self._record.invocations[one.invocation]
        if one.mode == "process" or one.solver != OURS:
            return made_by is self._command
        return made_by.origin == self._command.origin or one.is_long or bool(self._settings.shard)

    def _agrees(self, held: Measurement, wanted: Task) -> bool:
        """What the user did not name is taken as it is held. A long count by column is too dear to pass over."""
        settings = self._settings
        if settings.method == ("auto",) and wanted.mode in COUNTING:
            mode = held.mode if held.mode == "by-column" and held.is_long else _counting_mode(settings, held.method)
            wanted = wanted._replace(mode=mode, method=held.method)
        if settings.shard or not (settings.lanes or os.environ.get(backends.VARIABLE)):
            wanted = wanted._replace(backend=held.backend)
        if settings.shard or not settings.workers:
            wanted = wanted._replace(workers=held.workers)
        return held.task.series == wanted

    def _lacks(self, by_repeat: dict[int, Measurement]) -> int:
        return sum(repeat not in by_repeat for repeat in range(1, self._settings.repeat + 1))


def _turns(settings: Settings, n: int) -> list[list[Task]]:
    """For each number of workers, the series that take turns."""
    works = []
    if settings.solvers:
        works += [Task(n, "process", choose_plan(Board(n), method).method) for method in settings.method]
    if not settings.solvers or settings.by_column or settings.double_check:  # a process gives only its total
        methods = [choose_plan(Board(n), method, settings.by_column).method for method in settings.method]
        works += [Task(n, _counting_mode(settings, method), method) for method in methods]
    if settings.lists(n):
        works.append(Task(n, "listed", "rows"))
    lanes = settings.lanes or [backends.chosen().name if settings.scheduler is None else None]
    turn = [work._replace(backend=backend) for work in dict.fromkeys(works) for backend in lanes]
    turn += [Task(n, "process", OUTSIDE, program.name) for program in settings.solvers]
    return [[series._replace(workers=workers) for series in turn] for workers in settings.worker_counts()]


def _counting_mode(settings: Settings, method: str) -> Mode:
    """A plain count by `rows` gives the columns anyway."""
    return "by-column" if settings.by_column and method == "colours" else "counted"
