"""The sections about how long a run took."""

from collections.abc import Iterator
from functools import partial

from nqueens_batch.report import time_plots
from nqueens_batch.report.content import Plot, Section, percent, remarks, table, time_cell
from nqueens_batch.report.series import Sample, grouped
from nqueens_batch.report.trends import Trend, efficiency, looking_ahead, scalings, speed_up, trends_of
from nqueens_batch.run.tables import PANDAS_UP_TO, Cells
from nqueens_batch.support.sizes import format_sizes
from nqueens_batch.support.table import Table, digits
from nqueens_batch.support.wording import duration

_SCALING_LINES = 4
_MODES = {"listed": "writes out every solution", "by-column": "counts for each first-row column"}
_METHODS = {"rows": "placing queens row by row", "colours": "taking light and dark squares apart"}


def overview(summary: list[Cells], samples: list[Sample]) -> Table:
    """Our counts and times in one table, for the terminal."""
    by_size, ours = {row["n"]: row for row in summary}, [sample for sample in samples if sample.contender.is_ours]
    rows: list[Cells] = []
    for n in sorted({*by_size, *(sample.n for sample in ours)}):
        first, *others = [_statistics(sample) for sample in ours if sample.n == n] or [{}]
        row = by_size.get(n, {})
        count = {"solutions": digits(row.get("solutions")), "check": row.get("check")}
        rows += [{"n": n, **count, **first, "resumed time": row.get("resumed_time")}, *others]
    return table(rows)


def times(samples: list[Sample]) -> Iterator[Section]:
    if not samples:
        return
    lead = f"Wall time; ours is without start-up, compilation and warm-up. {' '.join(_meanings(samples))}"
    caption = "Each point is one measurement."
    if any(sample.spread is not None for sample in samples):
        lead += " The spread is the standard deviation of the runs, as a share of their median."
        caption = "Each point is a median; its bar runs from the shortest time to the longest."
    trends = trends_of(samples)
    ahead = looking_ahead(trends, samples) if all(sample.contender.is_ours for sample in samples) else []
    caption += " Hollow points are estimates." if ahead else ""
    plot = Plot("time", caption, partial(time_plots.time, samples, ahead), bool(trends), 4.2 if trends else 3.1)
    yield Section("time", "Time", lead, [table(map(_statistics, samples))], [plot])


def growth(samples: list[Sample]) -> Iterator[Section]:
    if not (trends := trends_of(samples)):
        return
    ahead = looking_ahead(trends, samples)
    lead = "How many times longer a step of n takes at the largest sizes, over odd and even steps alike."
    rows = [
        {**trend.end.cells, "n": f"{trend.start.n} to {trend.end.n}", "growth factor": _growth_factor(trend)}
        for trend in trends
    ]
    estimates = [
        {**trend.end.cells, "n": n, "estimate": _roughly(seconds), "based on": trend.basis}
        for trend in ahead
        for n, seconds in trend.estimates.items()
    ]
    if estimates:
        lead += " The estimates are not measured, and may be off either way, most of all the far ones."
    by_pandas = [trend for trend in ahead if trend.end.contender.mode == "listed" and trend.end.n <= PANDAS_UP_TO]
    too_high = f"the estimates for listing are too high, as a much faster writer takes over above n = {PANDAS_UP_TO}"
    notes = remarks({too_high: [n for trend in by_pandas for n in trend.estimates if n > PANDAS_UP_TO]})
    title, tables = "Growth and estimates" if estimates else "Growth", [table(one) for one in (rows, estimates) if one]
    yield Section("growth", title, lead, tables, [], notes, on_terminal=True)


def scaling(samples: list[Sample]) -> Iterator[Section]:
    if not (groups := scalings(samples)):
        return
    largest = list({group[0].contender: group for group in groups}.values())
    others = [group for group in groups if group not in largest and not group[0].is_short]
    shown = [*largest, *reversed(others)][: max(_SCALING_LINES, len(largest))]
    shown.sort(key=lambda group: (group[0].contender, -group[0].n))
    listed = [group for group in groups if group in largest or (group in others and len(largest) < _SCALING_LINES)]
    rows = [
        {
            **sample.cells,
            "workers": f"{base.workers} to {sample.workers}",
            "speed-up": f"{speed_up(base, sample):.2f}",
            "efficiency": percent(efficiency(base, sample)),
        }
        for base, *more in listed
        for sample in more
    ]
    plots = [
        Plot("speed-up", "Each contender's largest boards, by their medians.", partial(time_plots.speed_up, shown)),
        Plot("efficiency", "Speed-up as a share of the ideal.", partial(time_plots.efficiency, shown)),
    ]
    lead = (
        "Speed-up is the time on the fewest workers measured, divided by the time on more. "
        "Very short jobs are left out where there are longer ones."
    )
    yield Section("scaling", "Speed-up", lead, [table(rows)], plots, on_terminal=True)


def split(samples: list[Sample]) -> Iterator[Section]:
    # Samples come in order of workers, so each n ends up with that of the most.
    shares = {
        sample.n: writing / (writing + searching)
        for sample in samples
        if (writing := sample.median_of("write_seconds")) and (searching := sample.median_of("search_seconds"))
    }
    if shares:
        rows = [{"n": n, "search": percent(1 - share), "writing": percent(share)} for n, share in shares.items()]
        caption = "Listed sizes, at the largest worker count."
        lead = "Writing is turning solutions into CSV text and storing it."
        plot = Plot("search-and-writing", caption, partial(time_plots.split, shares), len(shares) > 6, 2.6)
        yield Section("split", "Search and writing", lead, [table(rows)], [plot])


def _meanings(samples: list[Sample]) -> Iterator[str]:
    """A run changes its mode and method as n grows, so its curves need not time the same work."""
    ours = (sample for sample in samples if sample.contender.is_ours and sample.contender.method in _METHODS)
    for (method, mode), group in grouped(ours, lambda one: (one.contender.method, one.contender.mode)).items():
        name = method if mode == "counted" else f"{method} {mode}"
        sizes = format_sizes(sample.n for sample in group)
        yield f"\u201c{name}\u201d (n = {sizes}) {_MODES.get(mode, 'only counts')}, {_METHODS[method]}."


def _statistics(sample: Sample) -> Cells:
    return {
        **sample.cells,
        "runs": len(sample.rows),
        "median": duration(sample.median),
        "CPU time": time_cell(sample.median_of("cpu_seconds")),
        "minimum": duration(min(sample.times)),
        "spread": percent(sample.spread),
    }


def _growth_factor(trend: Trend) -> str:
    is_noisy = trend.start.is_noisy or trend.end.is_noisy
    return f"{trend.growth:.2f}" + (" (unreliable)" if not trend.is_reliable else " (noisy)" if is_noisy else "")


def _roughly(seconds: float) -> str:
    number, unit = duration(seconds).replace(",", "").split()
    return f"about {float(f'{float(number):.2g}'):,g} {unit}"
