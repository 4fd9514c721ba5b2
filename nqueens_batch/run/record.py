"""The record of a run: what was measured, and by which commands. run.json stores it, and every table comes from it.

task          one timed solve that a command asks for
measurement   a task and its outcome. Only `--fresh` ever takes one out of the record
series        tasks that differ only in their repeat
work          tasks that differ only in how they are run, so that one can go on from another's journal
"""

import time
from bisect import insort
from collections.abc import Collection
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct

from nqueens_batch import known
from nqueens_batch.board import Board
from nqueens_batch.errors import InputError
from nqueens_batch.plan import Plan, Shard
from nqueens_batch.plans import choose_plan
from nqueens_batch.simd import backends
from nqueens_batch.solve.double_check import DoubleCheck
from nqueens_batch.support import machine
from nqueens_batch.support.build import this_build
from nqueens_batch.support.sizes import MAX_SIZE, format_sizes

FORMAT_VERSION = 3  # of run.json
DECIMALS = 9  # of a time
OURS = "nqueens-batch"  # as a solver
OUTSIDE = "outside"  # as a method
SHARD_FOLDERS = "shard-*-of-*"  # matches every `shard_name`
LONG = 60.0  # seconds of CPU time, beyond which work is never done again unasked

Mode = Literal["counted", "by-column", "listed", "process"]
"""`by-column` is the slower count by which `colours` gives the columns. `process` is timed from start to exit."""
COUNTING = ("counted", "by-column")  # the modes that keep a journal
Status = Literal["ok", "mismatch", "unreadable", "failed", "timeout"]
Seconds = Annotated[float, Meta(ge=0, lt=1e300)]


class Task(NamedTuple):
    """On a cluster there is no `backend`, and `workers` is 0."""

    n: int
    mode: Mode
    method: str
    solver: str = OURS
    backend: str | None = None
    workers: int = 0
    repeat: int = 1

    @property
    def series(self) -> "Task":
        return self._replace(repeat=1)

    @property
    def work(self) -> "Task":
        return Task(self.n, self.mode, self.method)

    def plan(self) -> Plan:
        """A new one each time: a plan keeps tables, which no repeat may inherit."""
        return choose_plan(Board(self.n), self.method, by_column=self.mode == "by-column")


class Measurement(Struct, omit_defaults=True, kw_only=True):
    """The fields of a task, and then its outcome."""

    n: int
    mode: Mode
    method: str
    solver: str = OURS
    backend: str | None = None
    workers: int
    repeat: int
    solutions: int | None
    """None in a shard, and where a program gave no count."""
    seconds: Seconds
    cpu_seconds: Seconds
    search_seconds: Seconds
    write_seconds: Seconds
    resumed: bool
    measured_at: str
    invocation: int = -1
    """An index into the record's list, which tells the build and the machine."""
    status: Status = "ok"
    """This and the next two are about a whole process."""
    peak_mb: float | None = None
    output: str | None = None
    column_solutions: list[int] = []
    column_seconds: list[Seconds] = []
    """Of as many columns, from the left, as have a time of their own."""
    double_check: DoubleCheck | None = None

    @property
    def task(self) -> Task:
        return Task(self.n, self.mode, self.method, self.solver, self.backend, self.workers, self.repeat)

    @property
    def is_long(self) -> bool:
        return self.cpu_seconds > LONG


class Invocation(Struct):
    """A command that added to the folder, and where it ran."""

    command: str
    started: str
    settings: dict[str, Any]
    machine: dict[str, str | int]
    versions: dict[str, str]
    backend: str
    build: str
    compile_seconds: Seconds = 0.0
    finished: bool = True

    @property
    def kind_of_machine(self) -> str:
        """A cluster's address is left out, as a job's scheduler gets a new one each time."""
        kind = "{} / {} / {} cores".format(*map(self.machine.get, ("system", "processor", "cores")))
        return f"cluster from {kind}" if self.settings.get("scheduler") else kind

    @property
    def origin(self) -> tuple[str, str]:
        """Times of different origins are never pooled."""
        return self.build, self.kind_of_machine

    def goes_on_with(self, earlier: "Invocation") -> bool:
        """Whether it is the same command, given again after an interruption. A requeued job may be on another host."""
        return not earlier.finished and self._circumstances() == earlier._circumstances()

    def _circumstances(self) -> tuple[object, ...]:
        asked = {**self.settings, "out": None, "fresh": None, "scheduler": None}
        return asked, self.origin, self.versions, self.backend


class Result(Struct):
    """All that is known of one n."""

    n: Annotated[int, Meta(ge=1, le=MAX_SIZE)]
    measurements: list[Measurement] = []
    fundamental: int | None = None
    estimate: Annotated[list[float], Meta(min_length=2, max_length=2)] | None = None
    """With its standard error, where no count is published."""

    @property
    def ours(self) -> list[Measurement]:
        return [one for one in self.measurements if one.solver == OURS and one.status in ("ok", "mismatch")]

    @property
    def counts(self) -> list[int]:
        """The distinct counts that we measured. A wrong one comes first, so that a right repeat never hides it."""
        counts = dict.fromkeys(one.solutions for one in self.ours if one.solutions is not None)
        return sorted(counts, key=lambda count: count == known.published(self.n))

    @property
    def judgement(self) -> known.Judgement:
        judgement = known.judge(self.n, self.counts, self.fundamental, self.estimate)
        if not judgement.fault and len({tuple(one.column_solutions) for one in self.ours} - {()}) > 1:
            return known.Judgement("mismatch", "two measurements differ in their counts by column")
        return judgement

    @property
    def fullest(self) -> list[Measurement]:
        """Our measurements that tell all that the tables show. A double-check of any of them holds for the size."""
        with_columns = [one for one in self.ours if one.column_solutions]
        return with_columns or [one for one in self.ours if one.mode in COUNTING]

    @property
    def double_check(self) -> DoubleCheck | None:
        """Any that failed; else the latest that holds for the size."""
        checks = [one.double_check for one in self.ours if one.double_check and one.double_check.verdict == "failed"]
        checks = checks or [one.double_check for one in self.fullest if one.double_check]
        return checks[-1] if checks else None

    def doing(self, work: Task) -> list[Measurement]:
        """Their places in this list, from 1, number their journals."""
        return [one for one in self.ours if one.task.work == work]


class Record(Struct):
    format_version: int = FORMAT_VERSION
    base: Literal[0, 1] = 0
    shard: str | None = None
    """`I/K` in a shard's folder."""
    invocations: list[Invocation] = []
    results: list[Result] = []

    @property
    def measurements(self) -> list[Measurement]:
        """By n, and then in the order in which they were added."""
        return [one for result in self.results for one in result.measurements]

    def result(self, n: int) -> Result:
        """What is known of n. If nothing is, an empty result that is no part of the record."""
        return next((result for result in self.results if result.n == n), None) or Result(n)

    def add(self, measurement: Measurement) -> None:
        result = self.result(measurement.n)
        if not result.measurements:
            insort(self.results, result, key=lambda one: one.n)
        result.measurements.append(measurement)

    def adopt(self, base: Literal[0, 1], shard: Shard | None) -> None:
        """Take on a command's base and shard, unless what is recorded has others."""
        named = str(shard) if shard else None
        if self.invocations and self.shard != named:
            held = f"shard {self.shard}" if self.shard else "a run that is no shard"
            raise InputError(f"the folder holds {held}; use another --out")
        if self.results and self.base != base:
            sizes = format_sizes(result.n for result in self.results)
            remedy = f"give --base {self.base}, use another --out, or do n = {sizes} again too, with --fresh"
            raise InputError(f"the folder numbers columns from {self.base}; {remedy}")
        self.base, self.shard = base, named

    def forget(self, sizes: Collection[int]) -> None:
        self.results = [result for result in self.results if result.n not in sizes]


def this_invocation(command: str, settings: dict[str, Any]) -> Invocation:
    where = machine.describe(), machine.versions(), backends.chosen().name
    return Invocation(command, now(), settings, *where, this_build(), finished=False)


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def measured_columns(method: str, n: int, seconds: list[float]) -> list[float]:
    """`rows` gets the right half by mirroring, and `colours` counts all columns together."""
    return [round(float(one), DECIMALS) for one in seconds[: (n + 1) // 2]] if method == "rows" else []


def shard_name(shard: Shard) -> str:
    """The path of a shard's folder within a run's."""
    return f"shard-{shard.number}-of-{shard.of}"


def solutions_name(n: int) -> str:
    """The path of a size's solutions within a folder."""
    return f"solutions/n{n:02}.csv"
