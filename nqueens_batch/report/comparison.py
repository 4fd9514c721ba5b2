"""Two runs' times, size by size."""

import math
import statistics
from dataclasses import dataclass

from nqueens_batch.report.stats import Sample

# Separate runs of one command differ by more than the repeats within either show: the clock rate, the other
# load and the memory layout change between them. No ratio within these factors counts as a difference.
DRIFT = 1.4
SHORT_DRIFT = 1.6
NO_DIFFERENCE = "no clear difference"

_UNSEEN_NOISE = 1.25  # allowed for a single measurement, which shows no spread
_STUDENT_95 = (12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23)  # from 1 degree of freedom
_MEDIAN_ERROR_PER_MAD = 1.4826 * 1.2533  # of a normal distribution, times the root of the sample's size


@dataclass(frozen=True)
class Comparison:
    this: Sample
    other: Sample

    @property
    def ratio(self) -> float:
        """Above 1 where this run took longer."""
        return self.this.median / self.other.median

    @property
    def interval(self) -> tuple[float, float] | None:
        """Where the true ratio plausibly lies. It is unknown if either side was measured once."""
        sizes = len(self.this.times), len(self.other.times)
        if min(sizes) < 2:
            return None
        student = _STUDENT_95[min(sum(sizes) - 2, len(_STUDENT_95)) - 1]
        noise = student * math.hypot(_log_error(self.this), _log_error(self.other))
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
        return SHORT_DRIFT if self.this.is_short and self.other.is_short else DRIFT


def compare(these: list[Sample], others: list[Sample]) -> list[Comparison]:
    """For each n in both runs, every series that they share; failing that, the two that are most alike."""
    found = []
    for n in sorted({sample.n for sample in these} & {sample.n for sample in others}):
        pairs = [Comparison(this, other) for this in these for other in others if this.n == other.n == n]
        same = [pair for pair in pairs if pair.this.series == pair.other.series]
        found += same or [max(pairs, key=_likeness)]
    return found


def _likeness(pair: Comparison) -> tuple[bool, bool, bool, int]:
    this, other = pair.this.series, pair.other.series
    alike = this.mode == other.mode, this.method == other.method, this.workers == other.workers
    return *alike, this.workers + other.workers


def _log_error(sample: Sample) -> float:
    """The standard error of the median's logarithm. It rests on the median deviation, to resist outliers."""
    logs = [math.log(seconds) for seconds in sample.times]
    middle = statistics.median(logs)
    deviation = statistics.median(abs(log - middle) for log in logs)
    return _MEDIAN_ERROR_PER_MAD * deviation / math.sqrt(len(logs))
