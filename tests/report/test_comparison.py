import math
import random
import statistics

import pytest

from nqueens_batch.report.comparison import DRIFT, NO_DIFFERENCE, apart, in_turns

TRIALS = 1000


def sample(times):
    median = statistics.median(times)
    return {"times": times, "turns": dict(enumerate(times)), "runs": len(times), "median": median, "is_short": False}


def test_the_ratio_in_turns_is_that_of_the_total_times():
    pair = in_turns(sample([1.8, 2.0, 2.2]), sample([1, 1, 1]))
    margin = math.exp(4.303 * 0.1 / math.sqrt(3))
    assert (pair.ratio, *pair.interval) == pytest.approx((2, 2 / margin, 2 * margin))


def test_a_program_that_is_slow_in_three_calls_of_ten_is_slower():
    pair = in_turns(sample([0.05] * 7 + [1.0] * 3), sample([0.08] * 10))
    assert (pair.ratio, pair.verdict) == (pytest.approx(3.35 / 0.8), "slower")


@pytest.mark.parametrize("compare", [in_turns, apart])
def test_a_long_tail_that_is_slower_in_all_is_never_called_faster(compare):
    chance, slower_in_all = random.Random(5), 0
    for _ in range(TRIALS):
        turns, share = chance.choice([3, 5, 10, 30, 100]), chance.uniform(0.03, 0.3)
        tailed = [chance.gauss(1, 0.05) * (1 if chance.random() < share else 0.02) for _ in range(turns)]
        steady = [chance.gauss(0.08, 0.004) for _ in range(turns)]
        if sum(tailed) > sum(steady):
            slower_in_all += 1
            assert compare(sample(tailed), sample(steady)).verdict != "faster"
    assert slower_in_all > TRIALS / 2


@pytest.mark.parametrize("drift", [1, 2])
@pytest.mark.parametrize(("factor", "verdict"), [(1, NO_DIFFERENCE), (1.1, "slower")])
def test_ten_turns_find_a_tenth_and_leave_equals_equal(drift, factor, verdict):
    chance = random.Random(14)

    def trial():
        times = [drift ** (at / 19) * chance.gauss(1, 0.05) for at in range(20)]
        these, others = zip(*(chance.sample(times[at : at + 2], 2) for at in range(0, 20, 2)), strict=True)
        return in_turns(sample([factor * seconds for seconds in these]), sample(others)).verdict

    assert sum(trial() == verdict for _ in range(TRIALS)) >= 0.9 * TRIALS


@pytest.mark.parametrize("compare", [in_turns, apart])
@pytest.mark.parametrize(("repeats", "noise"), [(2, 0.1), (3, 0.1), (3, 0.4), (10, 0.1)])
def test_a_range_holds_the_true_ratio_as_often_as_it_says(compare, repeats, noise):
    chance = random.Random(3)

    def trial():
        runs = ([seconds * chance.lognormvariate(0, noise) for _ in range(repeats)] for seconds in (2, 1))
        low, high = compare(*map(sample, runs)).interval
        return low <= 2 <= high

    assert sum(trial() for _ in range(TRIALS)) >= 0.935 * TRIALS  # two standard errors below 95%


def test_steady_runs_leave_only_the_drift():
    assert apart(sample([2, 2, 2]), sample([1, 1, 1])).interval == pytest.approx((2 / DRIFT, 2 * DRIFT))


@pytest.mark.parametrize(
    ("these", "others", "verdict"),
    [
        ([2.0, 2.1, 1.9], [1.0, 1.05, 0.95], "slower"),
        ([1.0, 1.05, 0.95], [2.0, 2.1, 1.9], "faster"),
        ([1.15, 1.15, 1.15], [1, 1, 1], NO_DIFFERENCE),
        ([1, 2, 4], [0.5, 1, 2], NO_DIFFERENCE),
        ([2], [1, 1, 1], "perhaps slower"),
        ([1.5], [1], NO_DIFFERENCE),
    ],
)
def test_verdicts_across_runs(these, others, verdict):
    assert apart(sample(these), sample(others)).verdict == verdict
