"""Which of two samples is faster, and how sure that is."""

import math
import statistics
from dataclasses import dataclass
from functools import cached_property, cmp_to_key

from nqueens_batch.errors import InputError
from nqueens_batch.report.series import Sample, grouped

# Separate runs of one command differ by more than the repeats within either show: the clock rate, the other
# load and the memory layout change between them. No ratio within these factors counts as a difference.
DRIFT = 1.4
SHORT_DRIFT = 1.6
NO_DIFFERENCE = "no clear difference"

_UNSEEN_NOISE = 1.25  # allowed for a single measurement, which shows no spread
_STUDENT_95 = (12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23)  # from 1 degree of freedom
_MEDIAN_ERROR_PER_MAD = 1.4826 * 1.2533  # of a normal distribution, times the root of the sample's size
_OUTLIER_MADS = 5 * 1.4826  # five standard deviations
_FEWEST_TO_SHOW_OUTLIERS = 8


@dataclass(frozen=True)
class Comparison:
    this: Sample
    other: Sample
    in_one_run: bool = True

    @cached_property
    def turns(self) -> list[float]:
        """The logarithm of the ratio in each turn that the two shared. Drift falls on both alike, and cancels."""
        theirs = {row["turn"]: row["seconds"] for row in self.other.rows if row["turn"] and self.in_one_run}
        logs = [math.log(row["seconds"] / theirs[row["turn"]]) for row in self.this.rows if row["turn"] in theirs]
        if len(logs) < _FEWEST_TO_SHOW_OUTLIERS:
            return logs if len(logs) >= min(2, len(self.this.rows), len(self.other.rows)) else []
        middle, deviation = _median_and_deviation(logs)
        return [log for log in logs if abs(log - middle) <= _OUTLIER_MADS * deviation or not deviation]

    @property
    def ratio(self) -> float:
        """Above 1 where `this` took longer."""
        return math.exp(statistics.fmean(self.turns)) if self.turns else self.this.median / self.other.median

    @cached_property
    def interval(self) -> tuple[float, float] | None:
        """Where the true ratio plausibly lies. It is unknown if either side was measured once."""
        sizes = len(self.this.rows), len(self.other.rows)
        if min(sizes) < 2:
            return None
        if self.turns:
            noise = _student(len(self.turns) - 1) * statistics.stdev(self.turns) / math.sqrt(len(self.turns))
        else:
            noise = _student(sum(sizes) - 2) * math.hypot(_log_error(self.this), _log_error(self.other))
        margin = math.exp(min(math.hypot(noise, math.log(self._drift)), 100))
        return self.ratio / margin, self.ratio * margin

    @property
    def verdict(self) -> str:
        direction = "slower" if self.ratio > 1 else "faster"
        if self.interval is None:
            stands_out = max(self.ratio, 1 / self.ratio) > self._drift * _UNSEEN_NOISE
            return f"perhaps {direction}" if stands_out else NO_DIFFERENCE
        low, high = self.interval
        return NO_DIFFERENCE if low <= 1 <= high else direction

    @property
    def _drift(self) -> float:
        return 1 if self.turns else SHORT_DRIFT if self.this.is_short and self.other.is_short else DRIFT


def contests(samples: list[Sample]) -> list[list[Sample]]:
    """The samples of each piece of work that several contenders did, by n and then by workers."""
    groups = grouped(samples, lambda sample: (sample.n, sample.workers, sample.contender.mode))
    return [group for _, group in sorted(groups.items()) if len(group) > 1]


def with_baseline(samples: list[Sample], baseline: str | None) -> list[Comparison]:
    """Each contender beside the baseline: that of this name, method or back end, or else the first."""
    contenders = sorted({sample.contender for sample in samples})
    named = [one for one in contenders if baseline in (one.name, one.solver)]
    named = named or [one for one in contenders if baseline in (None, one.method, one.backend)]
    if baseline is not None and not named:
        names = ", ".join(one.name for one in contenders) or "none"
        raise InputError(f"the baseline {baseline!r} has no good time in this run, or went wrong; choose from: {names}")
    found = []
    for contest in contests(samples):
        if base := next((sample for sample in contest if sample.contender in named), None):
            found += [Comparison(sample, base) for sample in contest if sample is not base]
    return found


def ranking(samples: list[Sample]) -> list[Sample]:
    """Each contender's last contest. Who got further comes first, and then who was faster there."""
    found = contests(samples)
    alike = (contest for contest in found if contest[0].contender.mode == found[-1][0].contender.mode)
    last = {sample.contender: sample for contest in alike for sample in contest}

    def order(one: Sample, other: Sample) -> int:
        return other.n - one.n or other.workers - one.workers or (-1 if Comparison(one, other).ratio < 1 else 1)

    return sorted(last.values(), key=cmp_to_key(order))


def across_runs(these: list[Sample], others: list[Sample]) -> list[Comparison]:
    """For each n in both runs, every series that they share; failing that, the two that are most alike."""
    found = []
    for n in sorted({sample.n for sample in these} & {sample.n for sample in others}):
        theirs = [other for other in others if other.n == n]
        pairs = [
            max((Comparison(this, other, in_one_run=False) for other in theirs), key=_likeness)
            for this in these
            if this.n == n
        ]
        found += [pair for pair in pairs if is_alike(pair)] or [max(pairs, key=_likeness)]
    return found


def is_alike(pair: Comparison) -> bool:
    """Back ends may differ, as they do between machines."""
    return all(_likeness(pair)[:4])


def _likeness(pair: Comparison) -> tuple[int, ...]:
    this, other, workers = pair.this.contender, pair.other.contender, (pair.this.workers, pair.other.workers)
    alike = this.solver == other.solver, this.mode == other.mode, this.method == other.method
    return *alike, workers[0] == workers[1], this.backend == other.backend, sum(workers)


def _student(freedom: int) -> float:
    """Beyond the table, the first term of the expansion around the normal distribution is within 1%."""
    return _STUDENT_95[freedom - 1] if freedom <= len(_STUDENT_95) else 1.96 + 2.6 / freedom


def _median_and_deviation(values: list[float]) -> tuple[float, float]:
    middle = statistics.median(values)
    return middle, statistics.median(abs(value - middle) for value in values)


def _log_error(sample: Sample) -> float:
    """The standard error of the median's logarithm. It rests on the median deviation, to resist outliers."""
    _, deviation = _median_and_deviation([math.log(seconds) for seconds in sample.times])
    return _MEDIAN_ERROR_PER_MAD * deviation / math.sqrt(len(sample.rows))
