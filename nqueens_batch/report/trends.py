"""How times grow with n, and shrink with more workers."""

import math
from dataclasses import dataclass

from nqueens_batch.known import expected_solutions
from nqueens_batch.report.series import Sample, grouped, series_in
from nqueens_batch.support.sizes import MAX_SIZE

_LEAST_GROWTH = 2  # no search grows by less: something else has changed, such as the writer of a listing
_SIZES_AHEAD = 3
_FIRST_REGULAR_SIZE = 8  # the counts of smaller boards go up and down
# Method colours as measured from n = 18 to 22. Below that, its fixed costs hide its growth.
_COLOURS_FROM, _COLOURS_GROWTH, _COLOURS_ODD_FACTOR = 18, 5, 1.4


@dataclass(frozen=True)
class Trend:
    """How the time of a series grows over two or three of its largest sizes."""

    start: Sample
    end: Sample
    middle: Sample | None = None

    @property
    def odd_factor(self) -> float:
        """How far odd sizes lie above the line through the even ones. It takes three sizes to show that."""
        if not self.middle:
            return _COLOURS_ODD_FACTOR if self._is_by_colours else 1
        bulge = self.middle.median / math.sqrt(self.start.median * self.end.median)
        return bulge if self.middle.n % 2 else 1 / bulge

    @property
    def growth(self) -> float:
        """The factor for each step of n, taken over odd and even steps alike."""
        first, last = self.start.n, self.end.n
        return math.pow(self.end.median / self.start.median / self._swing(first, last), 1 / (last - first))

    @property
    def is_reliable(self) -> bool:
        is_hidden = self.start.is_short or (self._is_by_colours and self.start.n < _COLOURS_FROM)
        return not is_hidden and self.growth >= _LEAST_GROWTH

    @property
    def basis(self) -> str:
        return "growth factor" if self.is_reliable else "usual growth" if self._is_by_colours else "number of solutions"

    @property
    def estimates(self) -> dict[int, float]:
        """Carry the growth on. Where the times do not show it, take the usual one, or follow the solutions."""
        last, seconds = self.end.n, self.end.median
        ahead = range(last + 1, min(last + _SIZES_AHEAD, MAX_SIZE) + 1)
        if self.is_reliable or (self._is_by_colours and last >= _COLOURS_FROM):
            growth = self.growth if self.is_reliable else _COLOURS_GROWTH
            return {n: seconds * growth ** (n - last) * self._swing(last, n) for n in ahead}
        if last < _FIRST_REGULAR_SIZE or self._is_by_colours:
            return {}
        return {n: seconds * expected_solutions(n) / expected_solutions(last) for n in ahead}

    @property
    def _is_by_colours(self) -> bool:
        return self.end.contender.method == "colours"

    def _swing(self, start: int, end: int) -> float:
        return self.odd_factor ** (end % 2 - start % 2)


def trends_of(samples: list[Sample]) -> list[Trend]:
    """The trend of each series with several sizes."""
    return [_trend(series) for series in series_in(samples) if len(series) > 1]


def looking_ahead(trends: list[Trend], samples: list[Sample]) -> list[Trend]:
    """Ours that reach our largest size. An outside program's start-up would bend its estimates."""
    largest = max((sample.n for sample in samples if sample.contender.is_ours), default=0)
    return [trend for trend in trends if trend.end.contender.is_ours and trend.end.n == largest and trend.estimates]


def scalings(samples: list[Sample]) -> list[list[Sample]]:
    """The samples of each piece of work that was timed with several worker counts, from the fewest up."""
    return [group for group in grouped(samples, lambda sample: (sample.n, sample.contender)).values() if len(group) > 1]


def speed_up(base: Sample, sample: Sample) -> float:
    return base.median / sample.median


def efficiency(base: Sample, sample: Sample) -> float:
    return speed_up(base, sample) * base.workers / sample.workers


def _trend(series: list[Sample]) -> Trend:
    """Over two steps where that is reliable."""
    *earlier, middle, end = series
    if earlier and earlier[-1].n == end.n - 2 and (longer := Trend(earlier[-1], end, middle)).is_reliable:
        return longer
    return Trend(middle, end)
