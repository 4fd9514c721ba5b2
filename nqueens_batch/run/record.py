"""The record of a run: all that it found, and which commands and machines found it. run.json stores it.

It is a folder's one source of truth. The tables are written from it, so editing them harms no later run.
Only the record's own methods change it. A field that is added needs a default, which older folders then get.
"""

import time
from bisect import insort
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta

from nqueens_batch import known
from nqueens_batch.plan import Column, Shard
from nqueens_batch.solve.double_check import DoubleCheck
from nqueens_batch.support import machine
from nqueens_batch.support.sizes import MAX_SIZE

DECIMALS = 9  # of a time
OURS = "nqueens-batch"  # as a solver
SHARD_FOLDERS = "shard-*-of-*"  # matches every `shard_name`

Mode = Literal["listed", "counted", "by-column"]
COUNTING_MODES: tuple[Mode, ...] = ("counted", "by-column")
Status = Literal["ok", "mismatch", "unreadable", "failed", "timeout"]
Seconds = Annotated[float, Meta(ge=0, lt=1e300)]


class Kind(NamedTuple):
    """What a measurement does. `by-column` is a count by a plan that is there for the first-row columns."""

    mode: Mode
    method: str


class Contender(NamedTuple):
    """One of our methods on one back end, or an outside program."""

    kind: Kind
    backend: str | None = None
    solver: str | None = None


OUTSIDE = Kind("counted", "outside")


@dataclass
class Invocation:
    """A command that added to the folder, and where it ran."""

    command: str
    started: str
    settings: dict[str, Any]
    machine: dict[str, str | int]
    versions: dict[str, str]
    backend: str
    compile_seconds: Seconds = 0.0


@dataclass
class Measurement:
    """One timed solve. `solutions` is None in a shard; `invocation` is an index into the record's list."""

    mode: Mode
    method: str
    workers: int
    repeat: int
    solutions: int | None
    seconds: Seconds
    cpu_seconds: Seconds
    search_seconds: Seconds
    write_seconds: Seconds
    resumed: bool
    invocation: int = 0
    backend: str | None = None
    solver: str | None = None
    """This and the rest are only for an outside program."""
    status: Status | None = None
    peak_mb: float | None = None
    output: str | None = None

    @property
    def kind(self) -> Kind:
        return Kind(self.mode, self.method)

    @property
    def contender(self) -> Contender:
        return Contender(self.kind, self.backend, self.solver)


@dataclass
class Result:
    """All that is known of one n. The lists by first-row column are empty until some plan gives them."""

    n: Annotated[int, Meta(ge=1, le=MAX_SIZE)]
    measurements: list[Measurement] = field(default_factory=list)
    column_solutions: list[int] = field(default_factory=list)
    column_seconds: list[Seconds] = field(default_factory=list)
    fundamental: int | None = None
    double_check: DoubleCheck | None = None
    estimate: Annotated[list[float], Meta(min_length=2, max_length=2)] | None = None
    """With its standard error, where no count is published."""

    @property
    def ours(self) -> list[Measurement]:
        return [one for one in self.measurements if one.solver is None]

    @property
    def counts(self) -> list[int]:
        """The distinct counts that we measured. A wrong one comes first, so that a right repeat never hides it."""
        counts = dict.fromkeys(one.solutions for one in self.ours if one.solutions is not None)
        return sorted(counts, key=lambda count: count == known.published(self.n))

    @property
    def judgement(self) -> known.Judgement:
        return known.judge(self.n, self.counts, self.fundamental, self.estimate)

    def made(self, kind: Kind) -> int:
        return sum(one.kind == kind for one in self.measurements)


@dataclass
class Record:
    format_version: int = 1
    base: Literal[0, 1] = 0
    shard: str | None = None
    """`I/K` in a shard's folder."""
    invocations: list[Invocation] = field(default_factory=list)
    files: dict[str, list[str]] = field(default_factory=dict)
    """The SHA-256 of each file written, by its path in the folder. The last is the current one; one before
    it is that of the file being replaced, which a crash may have left in place."""
    results: list[Result] = field(default_factory=list)
    checksum: str = ""
    """That of the results, when run.json was last read or written."""

    def result(self, n: int) -> Result:
        """What is known of n. If nothing is, an empty result that is no part of the record."""
        return next((result for result in self.results if result.n == n), Result(n))

    def usual_backend(self, measurement: Measurement) -> str | None:
        """That of the measurement's invocation. On a cluster, each worker picks its own."""
        invocation = self.invocations[measurement.invocation]
        return None if measurement.solver or invocation.settings.get("scheduler") else invocation.backend

    def set_base_and_shard(self, base: Literal[0, 1], shard: str | None) -> None:
        self.base, self.shard = base, shard

    def add_invocation(self, invocation: Invocation) -> int:
        """Give the invocation's index. One that only repeats an earlier one is not added."""
        for index, earlier in enumerate(self.invocations):
            if replace(invocation, started=earlier.started, compile_seconds=earlier.compile_seconds) == earlier:
                return index
        self.invocations.append(invocation)
        return len(self.invocations) - 1

    def add_warm_up(self, invocation: int, seconds: float) -> None:
        self.invocations[invocation].compile_seconds += round(seconds, 6)

    def add_measurement(self, n: int, measurement: Measurement, columns: Sequence[Column], invocation: int) -> None:
        result = self.result(n)
        if not result.measurements:
            insort(self.results, result, key=lambda one: one.n)
        if not result.column_solutions:
            check = result.double_check
            if check and check.verdict != "failed" and self.invocations[invocation].settings.get("by_column"):
                result.double_check = None  # it did not test these columns
            result.column_solutions = [column.solutions for column in columns]
            result.column_seconds = [round(column.seconds, DECIMALS) for column in columns]
        result.measurements.append(replace(measurement, invocation=invocation))

    def withdraw(self, measurements: Iterable[tuple[int, Measurement]]) -> None:
        for n, measurement in measurements:
            self.result(n).measurements.remove(measurement)

    def add_classes(self, n: int, classes: int) -> None:
        self.result(n).fundamental = classes

    def add_estimate(self, n: int, estimate: float, error: float) -> None:
        self.result(n).estimate = [estimate, error]

    def add_double_check(self, n: int, check: DoubleCheck | None) -> None:
        """Only a failure replaces a verdict that the record has."""
        if self.result(n).double_check is None or (check and check.verdict == "failed"):
            self.result(n).double_check = check

    def add_file(self, name: str, checksums: list[str]) -> None:
        self.files[name] = list(dict.fromkeys(checksums))

    def forget(self, sizes: Collection[int]) -> None:
        self.results = [result for result in self.results if result.n not in sizes]
        for n in sizes:
            self.files.pop(solutions_name(n), None)


def shard_name(shard: Shard) -> str:
    """The path of a shard's folder within a run's."""
    return f"shard-{shard.number}-of-{shard.of}"


def solutions_name(n: int) -> str:
    """The path of a size's solutions within a folder."""
    return f"solutions/n{n:02}.csv"


def this_invocation(command: str, settings: dict[str, Any]) -> Invocation:
    from nqueens_batch.simd import backends

    started = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    return Invocation(command, started, settings, machine.describe(), machine.versions(), backends.chosen().name)
