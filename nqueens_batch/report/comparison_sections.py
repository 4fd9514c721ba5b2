"""The sections that compare the contenders of one run."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from nqueens_batch import known
from nqueens_batch.report import time_plots
from nqueens_batch.report.comparison import NO_DIFFERENCE, Comparison, in_turns
from nqueens_batch.report.content import Plot, Section, factor, remarks, series_cells, table, time_cell
from nqueens_batch.report.samples import Sample
from nqueens_batch.support.sizes import format_sizes
from nqueens_batch.support.table import records
from nqueens_batch.support.wording import digits, duration, plural, printable

BARS = "A bar is the ratio's range; where it crosses 1, there is no clear difference."

_FAULTS = {"mismatch": "Wrong", "unreadable": "No count read", "failed": "Failed", "timeout": "Timed out"}
_LINES = 6  # of a program's output
_VAGUE = 10  # the factor between the ends of a range


def winner(first: Sample, second: Sample) -> str:
    where, pair = f"At n = {first['n']} on {plural(first['workers'], 'worker')}", in_turns(second, first)
    one, other, time = first["name"], second["name"], duration(first["median"])
    if pair.verdict == NO_DIFFERENCE:
        return f"{where}, {one} ({time}) and {other} ({duration(second['median'])}) lead, with {NO_DIFFERENCE}."
    sure = "is" if pair.interval else "seems"
    return f"{where}, {one} {sure} fastest ({time}); {other} takes {factor(pair.ratio)} times as long."


def who_went_wrong(calls: pd.DataFrame) -> Iterator[str]:
    for status, word in _FAULTS.items():
        if names := sorted(set(calls.loc[calls["status"] == status, "solver"])):
            yield printable(f"{word}: {', '.join(names)}.")


def standings(ranked: list[Sample], samples: pd.DataFrame) -> Iterator[Section]:
    if not ranked:
        return
    smallest = samples[samples["whole_process"]].drop_duplicates(["curve", "workers"])
    floors = {(sample["curve"], sample["workers"]): sample for sample in records(smallest)}
    first, rows, rank = ranked[0], [], 1
    for place, sample in enumerate(ranked, 1):
        is_tied = _met(ranked[rank - 1], sample) and in_turns(sample, ranked[rank - 1]).verdict == NO_DIFFERENCE
        rank, floor = rank if is_tied else place, floors.get((sample["curve"], sample["workers"]))
        rows.append(
            {
                "rank": rank,
                **series_cells(sample),
                "median": duration(sample["median"]),
                "ratio": factor(in_turns(sample, first).ratio) if _met(first, sample) else None,
                "CPU time": time_cell(sample["cpu_seconds"]),
                "floor": duration(floor["median"]) if floor and floor["n"] < sample["n"] else None,
                "memory": sample["peak_mb"] and f"{sample['peak_mb']:,.0f} MB",
            }
        )
    lead = (
        "Each stands at the largest n where it met another. The ratio is its total time over the first's. "
        f"A rank is shared where there is {NO_DIFFERENCE}."
    )
    lead += " The floor is the time at the smallest n, mostly start-up." if any(row["floor"] for row in rows) else ""
    yield Section("ranking", "Ranking", lead, table(rows))


def faults(calls: pd.DataFrame) -> Iterator[Section]:
    rows, outputs = [], {}
    for _, group in calls.groupby(["solver", "status"]):
        call = records(group)[0]
        solver, status, n, count = (call[key] for key in ("solver", "status", "n", "solutions"))
        counts = {} if count is None else {"first count": digits(count), "should be": digits(known.published(n))}
        rows.append({"solver": solver, "status": status, "n": format_sizes(group["n"]), **counts})
        if output := call["output"]:
            outputs[printable(f"{solver}, n = {n}")] = "\n".join(map(printable, output.splitlines()[-_LINES:]))
    lead = (
        "A program that was wrong, unreadable or failed is neither ranked nor compared, until it is right at those "
        "sizes. One that timed out is ranked by the sizes that it finished."
    )
    if rows:
        yield Section("faults", "Who went wrong", lead, table(rows), facts=[outputs])


def head_to_head(pairs: list[Comparison]) -> Iterator[Section]:
    if not pairs:
        return
    names = dict.fromkeys(pair.other["name"] for pair in pairs)
    rows = [{**ratio_cells(pair), "baseline": pair.other["name"] if len(names) > 1 else None} for pair in pairs]
    cautions = {
        "timed by separate commands, so the ratio is that of the medians, and its range allows for drift": (
            pair.this["n"] for pair in pairs if pair.drift > 1
        ),
        "only the outside programs' times include start-up; for a fair race, give the `run` command again": (
            pair.this["n"] for pair in pairs if pair.this["whole_process"] != pair.other["whole_process"]
        ),
        "too few repeats for a narrow range, so even a large ratio may not be clear; raise --repeat": (
            pair.this["n"] for pair in pairs if pair.interval and pair.interval[1] > _VAGUE * pair.interval[0]
        ),
    }
    baseline = " or ".join(names)
    lead = f"The ratio is the total time over that of {baseline}, in the same turns. Its range is a 95% interval."
    plot = Plot("ratios", BARS, partial(time_plots.ratios, pairs, "time / the baseline's"), wide=True)
    yield Section("ratios", f"Head to head with {baseline}", lead, table(rows), [plot], remarks(cautions))


def ratio_cells(pair: Comparison) -> dict[str, object]:
    interval = " to ".join(map(factor, pair.interval)) if pair.interval else "unknown"
    return {**series_cells(pair.this), "ratio": factor(pair.ratio), "range": interval, "verdict": pair.verdict}


def _met(one: Sample, other: Sample) -> bool:
    return (one["n"], one["workers"]) == (other["n"], other["workers"])
