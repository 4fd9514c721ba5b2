"""Which of two samples is faster, and how sure that is. No time is ever left out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cmp_to_key

import numpy as np
import pandas as pd

from nqueens_batch.errors import InputError
from nqueens_batch.report.samples import Sample
from nqueens_batch.support.table import records

# Separate runs of one command differ by more than the repeats within either show: the clock rate, the other
# load and the memory layout change between them. No ratio within these factors counts as a difference.
DRIFT, SHORT_DRIFT = 1.4, 1.6
NO_DIFFERENCE = "no clear difference"

_UNSEEN_NOISE = 1.25  # allowed for a single measurement, which shows no spread
_STUDENT_95 = {math.inf: 1.96, 20: 2.086, 10: 2.228, 7: 2.365, 5: 2.571, 4: 2.776, 3: 3.182, 2: 4.303, 1: 12.706}


@dataclass(frozen=True)
class Comparison:
    this: Sample
    other: Sample
    ratio: float
    """Above 1 where `this` took longer."""
    interval: tuple[float, float] | None
    """Where the true ratio plausibly lies. It is unknown if either side was measured once."""
    drift: float = 1
    """What was allowed for, if the two took no turns."""

    @property
    def verdict(self) -> str:
        direction = "slower" if self.ratio > 1 else "faster"
        if self.interval is None:
            stands_out = max(self.ratio, 1 / self.ratio) > self.drift * _UNSEEN_NOISE
            return f"perhaps {direction}" if stands_out else NO_DIFFERENCE
        low, high = self.interval
        return NO_DIFFERENCE if low <= 1 <= high else direction


def in_turns(this: Sample, other: Sample) -> Comparison:
    """The ratio of the total times, so a slow call weighs what it cost.

    Its error comes from the differences within each turn, where drift falls on both alike and cancels.
    """
    shared = [turn for turn in this["turns"] if turn in other["turns"]]
    if len(shared) < min(2, max(this["runs"], other["runs"])):
        return apart(this, other)
    these, others = (np.array([sample["turns"][turn] for turn in shared]) for sample in (this, other))
    ratio = float(these.sum() / others.sum())
    if len(shared) == 1:
        return Comparison(this, other, ratio, None)
    error = np.std(these / these.mean() - others / others.mean(), ddof=1) / math.sqrt(len(shared))
    margin = math.exp(_student(len(shared) - 1) * error)
    return Comparison(this, other, ratio, (ratio / margin, ratio * margin))


def apart(this: Sample, other: Sample) -> Comparison:
    """The ratio of the medians. A median hides a long tail, so the range also takes in the ratio of the means."""
    ratio, drift = this["median"] / other["median"], SHORT_DRIFT if this["is_short"] and other["is_short"] else DRIFT
    these, others = np.array(this["times"]), np.array(other["times"])
    runs = np.array([len(these), len(others)])
    if runs.min() < 2:
        return Comparison(this, other, ratio, None, drift)
    variances = np.array([np.var(times / times.mean(), ddof=1) for times in (these, others)]) / runs
    freedom = variances.sum() ** 2 / (variances**2 / (runs - 1)).sum() if variances.any() else 1  # Welch's
    margin = math.exp(math.hypot(_student(freedom) * math.sqrt(variances.sum()), math.log(drift)))
    low, high = sorted([ratio, float(these.mean() / others.mean())])
    return Comparison(this, other, ratio, (low / margin, high * margin), drift)


def with_baseline(samples: pd.DataFrame, baseline: str | None) -> Iterator[Comparison]:
    """Each contender beside the baseline: that of this name, method or back end, or else the first."""
    is_named = samples[["name", "solver"]].isin([baseline]).any(axis=1)
    if not is_named.any():
        is_named = samples[["method", "backend"]].isin([baseline]).any(axis=1)
    if baseline is not None and not is_named.any():
        names = ", ".join(samples["name"].unique()) or "none"
        raise InputError(f"the baseline {baseline!r} has no good time in this run, or went wrong; choose from: {names}")
    for contest in _contests(samples.assign(is_named=is_named | (baseline is None))):
        if base := next((sample for sample in contest if sample["is_named"]), None):
            yield from (in_turns(sample, base) for sample in contest if sample is not base)


def ranking(samples: pd.DataFrame) -> list[Sample]:
    """Each curve's last contest. Who got further comes first, and then who was faster there."""
    contests = _contests(samples)
    alike = (contest for contest in contests if contest[0]["mode"] == contests[-1][0]["mode"])
    last = {sample["curve"]: sample for contest in alike for sample in contest}

    def order(one: Sample, other: Sample) -> int:
        further = other["n"] - one["n"] or other["workers"] - one["workers"]
        return int(further) or (-1 if in_turns(one, other).ratio < 1 else 1)

    return sorted(last.values(), key=cmp_to_key(order))


def across_runs(these: pd.DataFrame, others: pd.DataFrame) -> Iterator[Comparison]:
    """For each n and solver in both runs, every series that they share; failing that, the two that are most alike.

    A time with start-up is never held against one without.
    """
    keys = ["n", "solver", "whole_process"]
    theirs = {key: records(group) for key, group in others.groupby(keys)}
    for key, group in these.groupby(keys, sort=False):
        if key in theirs:
            pairs = [max((apart(this, other) for other in theirs[key]), key=_likeness) for this in records(group)]
            yield from [pair for pair in pairs if is_alike(pair)] or [max(pairs, key=_likeness)]


def is_alike(pair: Comparison) -> bool:
    """Back ends may differ, as they do between machines."""
    return all(_likeness(pair)[:3])


def _likeness(pair: Comparison) -> tuple[int, ...]:
    alike = (pair.this[key] == pair.other[key] for key in ("work", "workers", "method", "backend"))
    return *alike, pair.this["workers"] + pair.other["workers"]


def _contests(samples: pd.DataFrame) -> list[list[Sample]]:
    """The samples of each piece of work that several contenders did, by n and then by workers."""
    return [records(group) for _, group in samples.groupby(["n", "workers", "mode"]) if len(group) > 1]


def _student(freedom: float) -> float:
    """Between the table's entries this errs on the wide side."""
    return float(np.interp(1 / freedom, [1 / entry for entry in _STUDENT_95], list(_STUDENT_95.values())))
