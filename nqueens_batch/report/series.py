"""The times of a run, sorted by who took them.

contender   one of our methods on one back end and in one mode, or an outside program
series      a contender on one number of workers. Only times of one series are ever pooled
sample      the measurements of one n in one series, without the resumed ones
turn        a repeat of one command. Contenders that share a turn ran one right after the other
"""

import statistics
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple, TypeVar

from nqueens_batch.run.reader import Run
from nqueens_batch.run.record import OURS, Measurement
from nqueens_batch.run.tables import Cells, rows_of
from nqueens_batch.support.table import printable
from nqueens_batch.support.wording import plural

SHORT_SECONDS = 0.01  # below this, the fixed cost of a call and the scheduler decide the time
NOISY_SPREAD = 0.1

_identity = itemgetter("solver", "method", "backend", "mode")
Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


class NamedContender(NamedTuple):
    """A contender as the tables give it, with the name that tells it from the others of its run."""

    place: int
    """Among the run's contenders. Ours come first."""
    name: str
    solver: str
    method: str
    backend: str | None
    mode: str

    @property
    def is_ours(self) -> bool:
        return self.solver == OURS


@dataclass(frozen=True, eq=False)
class Sample:
    n: int
    contender: NamedContender
    workers: int
    rows: list[Cells]
    """Those of `timings_of`."""

    @property
    def label(self) -> str:
        return f"{self.contender.name}, {plural(self.workers, 'worker')}"

    @property
    def cells(self) -> Cells:
        return {"n": self.n, "contender": self.contender.name, "workers": self.workers}

    @property
    def times(self) -> list[float]:
        return [row["seconds"] for row in self.rows]

    @cached_property
    def median(self) -> float:
        return statistics.median(self.times)

    @cached_property
    def spread(self) -> float | None:
        """The standard deviation as a share of the median. One measurement has none."""
        return statistics.stdev(self.times) / self.median if len(self.rows) > 1 else None

    @property
    def is_short(self) -> bool:
        return self.median < SHORT_SECONDS

    @property
    def is_noisy(self) -> bool:
        return (self.spread or 0) > NOISY_SPREAD

    def median_of(self, column: str) -> float | None:
        """None where the column is empty or 0."""
        values = [row[column] for row in self.rows if row[column] is not None]
        return statistics.median(values or [0]) or None


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def timings_of(run: Run) -> list[Cells]:
    """The rows of timings.csv, each with its `contender`, and the `turn` and `output` that run.json gives it."""
    rows, recorded = rows_of(run.timings), _recorded(run)
    contenders, latest = _contenders(rows), max((one.invocation for one in recorded.values()), default=0)
    for row in rows:
        row["contender"] = contender = contenders[_identity(row)]
        one = recorded.get((row["n"], *_identity(row), row["workers"], row["repeat"]))
        # A row that tells none of this is from release 1.0, where nobody took turns.
        took_turns = row["repeat"] is not None and (one or row["backend"] or row["status"] or not contender.is_ours)
        row["turn"] = (one.invocation if one else latest, row["repeat"]) if took_turns else None
        row["output"] = one and one.output
    return rows


def collect(timings: list[Cells]) -> list[Sample]:
    """The samples, by n and then by series. Where an outside program went wrong once, none of its times counts."""
    groups = grouped(timings, lambda row: (row["n"], row["contender"], row["workers"]))
    return [
        Sample(n, contender, workers, timed)
        for (n, contender, workers), rows in sorted(groups.items())
        if (timed := [row for row in rows if not row["resumed"] and row["seconds"] > 0])
        and (contender.is_ours or not any(map(went_wrong, rows)))
    ]


def went_wrong(row: Cells) -> bool:
    return row["status"] not in (None, "ok")


def series_in(samples: Iterable[Sample]) -> list[list[Sample]]:
    """Each series' samples, with the series in the order in which they begin."""
    return list(grouped(samples, lambda sample: (sample.contender, sample.workers)).values())


def _contenders(rows: list[Cells]) -> dict[tuple[str, ...], NamedContender]:
    """Each identity's contender. A name holds the back end only where the run has several."""
    firsts = [group[0] for group in grouped(rows, _identity).values()]
    has_backends = len({row["backend"] for row in firsts if row["solver"] == OURS}) > 1

    def name(row: Cells) -> str:
        backend = f"/{row['backend']}" if has_backends and row["backend"] else ""
        mode = "" if row["mode"] == "counted" else f" {row['mode']}"
        return printable(row["method"] + backend + mode if row["solver"] == OURS else row["solver"])

    firsts.sort(key=lambda row: (row["solver"] != OURS, row["mode"] != "counted", row["method"] != "rows", name(row)))
    return {_identity(row): NamedContender(place, name(row), *_identity(row)) for place, row in enumerate(firsts)}


def _recorded(run: Run) -> dict[tuple[object, ...], Measurement]:
    if not run.manifest:
        return {}
    return {
        (result.n, one.solver or OURS, one.method, one.backend, one.mode, one.workers, one.repeat): one
        for result in run.manifest.results
        for one in result.measurements
    }
