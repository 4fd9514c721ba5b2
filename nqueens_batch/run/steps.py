"""The measurements that a command asks for, in the order in which they are taken."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from nqueens_batch.board import Board
from nqueens_batch.plan import WHOLE, Plan, Shard
from nqueens_batch.plans import choose_plan
from nqueens_batch.run.journal import Journal, journal_name
from nqueens_batch.run.programs import Program
from nqueens_batch.run.record import OUTSIDE, Contender, Kind, Record
from nqueens_batch.run.settings import Settings
from nqueens_batch.simd import backends
from nqueens_batch.solve.subtotals import Subtotals


@dataclass(frozen=True)
class Step:
    """One timed solve. `workers` is None on a cluster, and so is `backend`."""

    n: int
    kind: Kind
    workers: int | None = None
    repeat: int = 1
    backend: str | None = None
    program: Program | None = None
    serial: int = 1
    """Its place among the folder's measurements of this size and kind, which names its journal."""
    keeps_file: bool = False
    """Whether its solutions become the folder's file."""
    only_restores: bool = False
    """Whether it is run only for a file that was lost or edited; the folder has its timing already."""

    @property
    def contender(self) -> Contender:
        return Contender(self.kind, self.backend, self.program.name if self.program else None)

    def plan(self) -> Plan:
        """A new one each time: a plan keeps tables, which no repeat may inherit."""
        return choose_plan(Board(self.n), self.kind.method, by_column=self.kind.mode == "by-column")

    def gives_columns(self) -> bool:
        return self.plan().gives_columns

    def subtotals(self, folder: Path | None, shard: Shard | None = None) -> Subtotals:
        """What the folder holds of this count."""
        if folder is None or self.kind.mode == "listed":
            return Subtotals(self.plan())
        return Journal(self.plan(), folder / journal_name(self.n, self.kind, self.serial), shard or WHOLE)


def wanted_steps(settings: Settings) -> list[Step]:
    """Repeats are interleaved, and contenders take turns in a changing order, so that a slow spell touches all alike.

    Ours come first in the first repeat, so that every size that a folder has is one that summary.csv has.
    """
    contenders, worker_counts = {n: _contenders(settings, n) for n in settings.sizes}, settings.worker_counts()
    steps = []
    for repeat, n, workers in product(range(settings.repeat), settings.sizes, worker_counts):
        first = repeat % len(contenders[n])
        turns = contenders[n][first:] + contenders[n][:first]
        steps += [replace(step, workers=workers, repeat=repeat + 1) for step in turns]
    return steps


def in_turn(steps: list[Step], record: Record) -> list[Step]:
    """The steps repeat by repeat, with their serials."""
    made = Counter((result.n, one.kind) for result in record.results for one in result.measurements)
    found = []
    for step in sorted(steps, key=lambda step: step.repeat):
        made[step.n, step.kind] += not step.only_restores
        found.append(step if step.only_restores else replace(step, serial=made[step.n, step.kind]))
    return found


def _contenders(settings: Settings, n: int) -> list[Step]:
    kinds = dict.fromkeys(_kind(settings, n, method) for method in settings.method)
    lanes = settings.lanes or [backends.chosen().name if settings.scheduler is None else None]
    ours = [Step(n, kind, backend=backend) for kind in kinds for backend in lanes]
    return ours + [Step(n, OUTSIDE, program=program) for program in settings.solvers]


def _kind(settings: Settings, n: int, method: str) -> Kind:
    if settings.lists(n):
        return Kind("listed", "rows")
    plan = choose_plan(Board(n), method, settings.by_column)
    is_special = settings.by_column and plan.name != choose_plan(Board(n), plan.method).name
    return Kind("by-column" if is_special else "counted", plan.method)
