import math
import random

import pytest
from made_up_runs import outside, timed

from nqueens_batch.report import checks
from nqueens_batch.report.comparison import DRIFT, NO_DIFFERENCE, Comparison, across_runs
from nqueens_batch.report.series import Sample, collect, timings_of
from nqueens_batch.report.trends import efficiency, looking_ahead, scalings, speed_up, trends_of
from nqueens_batch.run.reader import Run
from nqueens_batch.run.tables import make_table


def timings(*groups):
    return timings_of(Run(None, None, None, make_table("timings", [row for group in groups for row in group]), None))


def samples(*groups):
    return collect(timings(*groups))


def sample(times):
    return Sample(12, None, 1, [{"seconds": seconds, "turn": (0, at)} for at, seconds in enumerate(times)])


def comparison(these, others):
    return Comparison(sample(these), sample(others), in_one_run=False)


def test_median_and_spread():
    (found,) = samples(timed(12, [4, 1, 2, 9]))
    assert found.median == 3
    assert found.spread == pytest.approx(math.sqrt(38 / 3) / 3)


def test_one_measurement_has_no_spread():
    assert samples(timed(12, [4]))[0].spread is None


def test_resumed_times_are_left_out_and_series_are_kept_apart():
    found = samples(
        timed(12, [2, 4]),
        timed(12, [100], resumed=True),
        timed(12, [7], workers=2),
        timed(12, [8], method="colours"),
        timed(12, [9], mode="listed"),
        timed(12, [10], backend="portable"),
        outside("a", 12, [11]),
        outside("b", 12, [12]),
        timed(13, [100], resumed=True),
    )
    assert [(one.contender.name, one.times) for one in found] == [
        *[("rows/avx2", [2, 4]), ("rows/avx2", [7]), ("rows/portable", [10]), ("colours/avx2", [8])],
        *[("rows/avx2 listed", [9]), ("a", [11]), ("b", [12])],
    ]


def test_growth_spans_an_odd_and_an_even_step():
    (trend,) = trends_of(samples(timed(17, [0.5]), timed(18, [1]), timed(19, [4]), timed(20, [36])))
    assert trend.growth == pytest.approx(6)
    assert trend.estimates == pytest.approx({21: 4 * 36, 22: 36 * 36, 23: 4 * 36 * 36})


@pytest.mark.parametrize("sizes", [(17, 18), (17, 18, 19), (18, 19), (19, 20), (18, 19, 20), (19, 20, 21)])
def test_estimates_come_near_measured_times_of_odd_and_even_sizes(sizes):
    measured = {17: 0.2, 18: 0.23, 19: 1.62, 20: 5.3, 21: 37.6, 22: 143}
    (trend,) = trends_of(samples(*(timed(n, [measured[n]], method="colours") for n in sizes)))
    for n in measured.keys() & trend.estimates:
        assert trend.estimates[n] == pytest.approx(measured[n], 0.26)


def test_growth_bridges_a_gap_and_estimates_end_at_the_largest_board():
    (trend,) = trends_of(samples(timed(28, [1]), timed(31, [1000])))
    assert trend.estimates == pytest.approx({32: 10_000})


def test_short_times_are_not_extrapolated():
    (trend,) = trends_of(samples(timed(7, [0.002]), timed(8, [0.001])))
    assert not trend.is_reliable
    assert trend.estimates[9] == pytest.approx(0.001 * 352 / 92)


def test_growth_does_not_span_a_change_of_writer():
    (trend,) = trends_of(samples(timed(13, [0.15]), timed(14, [0.03]), timed(15, [0.18])))
    assert (trend.start.n, trend.growth) == (14, pytest.approx(6))


def test_only_the_series_that_reach_the_largest_size_look_ahead():
    found = samples(*(timed(n, [n], method="rows" if n < 17 else "colours") for n in range(15, 19)))
    assert [list(trend.estimates) for trend in looking_ahead(trends_of(found), found)] == [[19, 20, 21]]


def test_speed_up_is_taken_from_the_fewest_workers():
    (group,) = scalings(samples(timed(12, [8], workers=2), timed(12, [2.5], workers=8), timed(13, [1])))
    assert [(speed_up(group[0], one), efficiency(group[0], one)) for one in group] == [(1, 1), (3.2, 0.8)]


def test_each_warning_names_its_sizes():
    rows = [
        *timed(4, [0.001, 0.002]),
        *timed(14, [1, 1.5]),
        *timed(15, [5, 5.1], workers=2, cpu_seconds=9.5),
        *timed(19, [5, 5.1], workers=2, cpu_seconds=5),
        *outside("one thread", 20, [5, 5.1], workers=2, cpu_seconds=5),
        *outside("kept waiting", 21, [5, 5.1], cpu_seconds=3),
        *timed(16, [30]),
        *timed(17, [200], resumed=True),
        *timed(18, [0.0]),
    ]
    warnings = checks.warnings([], samples(rows), timings(rows))
    starts = ["n = 4: too short", "n = 14: too noisy", "n = 19,21: the CPU time", "n = 16: measured once"]
    starts += ["n = 17: a resumed", "n = 18: a time of 0"]
    assert [warning[: len(start)] for warning, start in zip(warnings, starts, strict=True)] == starts


def test_steady_times_leave_only_the_drift():
    assert comparison([2, 2, 2], [1, 1, 1]).interval == pytest.approx((2 / DRIFT, 2 * DRIFT))


def test_the_range_of_a_ratio():
    times = [math.exp(-0.1), 1, math.exp(0.1)]
    noise = 2.78 * math.sqrt(2) * 1.858 * 0.1 / math.sqrt(3)
    margin = math.exp(math.hypot(noise, math.log(DRIFT)))
    assert comparison(times, times).interval == pytest.approx((1 / margin, margin), rel=1e-3)


@pytest.mark.parametrize(
    ("these", "others", "verdict"),
    [
        ([2.0, 2.1, 1.9], [1.0, 1.05, 0.95], "slower"),
        ([1.0, 1.05, 0.95], [2.0, 2.1, 1.9], "faster"),
        ([0.002, 0.0021, 0.0019], [0.001, 0.00105, 0.00095], "slower"),
        ([2.0, 2.1, 1.9, 2.0, 30], [1.0, 1.05, 0.95, 1.0, 9], "slower"),
        ([1.15, 1.15, 1.15], [1, 1, 1], NO_DIFFERENCE),
        ([1, 2, 4], [0.5, 1, 2], NO_DIFFERENCE),
        ([2], [1, 1, 1], "perhaps slower"),
        ([1.5], [1], NO_DIFFERENCE),
    ],
)
def test_verdicts(these, others, verdict):
    assert comparison(these, others).verdict == verdict


def test_one_measurement_gives_a_ratio_no_range():
    assert comparison([2], [1, 1, 1]).interval is None


@pytest.mark.parametrize(("factor", "verdict"), [(1, NO_DIFFERENCE), (2, "slower")])
def test_noise_and_drift_neither_make_nor_hide_a_factor_of_two(factor, verdict):
    chance = random.Random(3)

    def run(seconds):
        drift = chance.lognormvariate(0, 0.08)
        return [seconds * drift * chance.lognormvariate(0, 0.1) for _ in range(5)]

    assert sum(comparison(run(factor), run(1)).verdict == verdict for _ in range(100)) >= 95


@pytest.mark.parametrize("drift", [lambda at: 2 ** (at / 19), lambda at: 1 + (at > 8)], ids=["gradual", "sudden"])
@pytest.mark.parametrize(("factor", "verdict"), [(1, NO_DIFFERENCE), (1.1, "slower")])
def test_turns_show_a_tenth_under_a_drift_of_two(drift, factor, verdict):
    chance = random.Random(14)

    def trial():
        times = [drift(at) * chance.gauss(1, 0.05) for at in range(20)]
        these, others = zip(*(chance.sample(times[at : at + 2], 2) for at in range(0, 20, 2)), strict=True)
        return Comparison(sample([factor * seconds for seconds in these]), sample(others)).verdict

    assert sum(trial() == verdict for _ in range(1000)) >= 900


def test_the_range_of_a_ratio_taken_in_turns():
    pair = Comparison(sample([2 * math.exp(-0.1), 20, 200 * math.exp(0.1)]), sample([1, 10, 100]))
    margin = math.exp(4.30 * 0.1 / math.sqrt(3))
    assert (pair.ratio, *pair.interval) == pytest.approx((2, 2 / margin, 2 * margin))


def test_runs_on_different_back_ends_are_compared_and_the_same_one_is_preferred():
    these = samples(timed(12, [1]), timed(12, [2], backend="avx512"))
    others = samples(timed(12, [3], backend="portable"), timed(12, [4], backend="avx512"))
    assert [(pair.this.median, pair.other.median) for pair in across_runs(these, others)] == [(1, 4), (2, 4)]


def test_like_is_compared_with_like():
    these = samples(timed(12, [1]), timed(12, [2], workers=2), timed(13, [3], workers=2), timed(14, [4]))
    others = samples(timed(12, [5], workers=2), *(timed(13, [6 + k], method="colours", workers=k) for k in (1, 2, 4)))
    assert [(pair.this.median, pair.other.median) for pair in across_runs(these, others)] == [(2, 5), (3, 8)]
