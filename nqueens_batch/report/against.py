"""One run against another: its section, and the gate for a nightly job."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from nqueens_batch.errors import InputError
from nqueens_batch.report import time_plots
from nqueens_batch.report.comparison import DRIFT, SHORT_DRIFT, Comparison, across_runs, is_alike
from nqueens_batch.report.comparison_sections import BARS, ratio_cells
from nqueens_batch.report.content import Plot, Section, factor, remarks, table
from nqueens_batch.report.run_sections import circumstances
from nqueens_batch.report.samples import SHORT_SECONDS, Sample, faults, samples_of
from nqueens_batch.run.record import LONG
from nqueens_batch.run.tables import Run
from nqueens_batch.support.build import this_build
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.sizes import format_sizes
from nqueens_batch.support.table import records
from nqueens_batch.support.wording import duration, plural, printable

_LEAD = (
    "The ratio is this run's median over the other's. Its range allows for the spread within both runs, and for "
    f"drift between them: a factor of {DRIFT}, or {SHORT_DRIFT} under {duration(SHORT_SECONDS)}."
)


class Against:
    def __init__(self, run: Run, other: Run, name: str) -> None:
        self.name, self._run, self._other = printable(name), run, other
        self._these, self._others = samples_of(run.timings), samples_of(other.timings)
        self.pairs = list(across_runs(self._these, self._others))

    def section(self, number: int) -> Section:
        name, title = f"comparison-{number}" if number > 1 else "comparison", f"Against {self.name}"
        notes = [*remarks(self._cautions()), *self._differences()]
        if not self.pairs:
            return Section(
                name, title, notes=[*notes, "the runs have no time in common, so there is nothing to compare"]
            )
        plots = [
            Plot(f"{name}-times", "Medians. Hollow points are the other run's.", partial(time_plots.both, self.pairs)),
            Plot(name, BARS, partial(time_plots.ratios, self.pairs, "this run / the other")),
        ]
        return Section(name, title, _LEAD, table(map(_cells, self.pairs)), plots, notes)

    def setbacks(self, limit: float) -> Iterator[str]:
        """Each median that is long enough to judge and over the limit, and each that was lost to a fault."""
        lost = faults(self._run).merge(self._others[["n", "solver"]]).drop_duplicates(["n", "solver"])
        shared = [pair for pair in self.pairs if pair.this["work"] == pair.other["work"]]
        judged = [pair for pair in shared if not pair.this["is_short"]]
        if not shared and lost.empty:
            raise InputError(f"--fail-if-slower has nothing to judge: {self.name} has no time in common with this run")
        if not judged:
            LOG.warning("--fail-if-slower judges no time under %s; add a larger n", duration(SHORT_SECONDS))
        self._require_fresh([pair.this for pair in judged])
        for pair in (pair for pair in judged if pair.ratio > limit):
            here, there = (duration(sample["median"]) for sample in (pair.this, pair.other))
            series = f"n = {pair.this['n']}, {_label(pair.this)}"
            there += "" if is_alike(pair) else f" of {_label(pair.other)}"
            yield f"{series}: {here}, which is {factor(pair.ratio)} times the {there} in {self.name}"
        for call in records(lost):
            yield printable(f"n = {call['n']}, {call['solver']}: {call['status']}, though it has a time in {self.name}")

    def _require_fresh(self, judged: list[Sample]) -> None:
        """A folder that is used again keeps the series that the last command did not ask for, and long counts."""
        (last,) = records(self._run.timings.sort_values("invocation", kind="stable").tail(1))
        stale = [one["n"] for one in judged if (one["build"], one["machine"]) != (last["build"], last["machine"])]
        stale += [
            one["n"] for one in judged if (one["cpu_seconds"] or 0) > LONG and one["build"] not in (None, this_build())
        ]
        if stale:
            raise InputError(
                f"--fail-if-slower cannot judge n = {format_sizes(stale)}, timed by an earlier build or machine; "
                "run into a new folder, or with --fresh"
            )

    def _cautions(self) -> dict[str, set[int]]:
        sizes = defaultdict(set)
        for pair in self.pairs:
            if not is_alike(pair):
                sizes[f"the series differ: {_label(pair.this)} here; {_label(pair.other)} there"].add(pair.this["n"])
            if pair.interval is None:
                sizes["one side was measured once, so there is no range; run both with --repeat 5"].add(pair.this["n"])
        here, there = set(self._these["n"]), set(self._others["n"])
        sizes["timed in only one run"] = here ^ there
        sizes["only one run's times include start-up"] = (here & there) - {pair.this["n"] for pair in self.pairs}
        counts = self._run.summary.merge(self._other.summary, on="n").dropna(subset=["solutions_x", "solutions_y"])
        sizes["the counts differ"] = set(counts.loc[counts["solutions_x"] != counts["solutions_y"], "n"])
        return sizes

    def _differences(self) -> Iterator[str]:
        here, there = circumstances(self._run), circumstances(self._other)
        if not here or not there:
            yield "a folder has no record of its machine, so the machines may differ"
        for name in (name for name in here if name in there and here[name] != there[name]):
            yield f"the runs differ in the {name}: {here[name]} here; {there[name]} there"


def _cells(pair: Comparison) -> dict[str, object]:
    medians = {"this run": duration(pair.this["median"]), "other": duration(pair.other["median"])}
    return {**ratio_cells(pair), **medians, "against": None if is_alike(pair) else _label(pair.other)}


def _label(sample: Sample) -> str:
    return f"{sample['name']} on {plural(sample['workers'], 'worker')}"
