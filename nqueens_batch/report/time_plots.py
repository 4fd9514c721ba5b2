"""Plots of times. A contender has one colour and marker in all of them, and a worker count one kind of line."""

import math
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, PercentFormatter

from nqueens_batch.report import trends
from nqueens_batch.report.comparison import Comparison
from nqueens_batch.report.drawing import AMBER, BLUE, COLOURS, GREY, PALE
from nqueens_batch.report.series import Sample, grouped, series_in
from nqueens_batch.support.wording import duration, plural

_MARKERS = "oDs^vPX*<>h"
_DASHES = ("-", "--", "-.")
_MOST_LINES = 12
_LONGEST_NAME = 22

Look = dict[str, Any]


def time(samples: list[Sample], ahead: list[trends.Trend], figure: Figure) -> None:
    axes, looks = _legend(figure, samples, "Time to solve an n \u00d7 n board")
    for series in series_in(looks):
        sizes, look = [sample.n for sample in series], looks[series[0]]
        axes.plot(sizes, [sample.median for sample in series], **look)
        lows, highs = ([end(sample.times) for sample in series] for end in (min, max))
        axes.vlines(sizes, lows, highs, color=look["color"], linewidth=1)
    for trend in (trend for trend in ahead if trend.end in looks):
        look = {**looks[trend.end], "linestyle": ":", "markerfacecolor": "white"}
        points = {trend.end.n: trend.end.median, **trend.estimates}
        axes.plot(list(points), list(points.values()), markevery=slice(1, None), **look)
    last = max([samples[-1].n, *(n for trend in ahead for n in trend.estimates)])
    if ahead:
        axes.axvspan(ahead[0].end.n + 0.5, last + 0.6, color=PALE, zorder=0, label="estimated")
    _size_axis(axes, samples[0].n, last)
    _time_axis(axes)


def both(pairs: list[Comparison], figure: Figure) -> None:
    axes, looks = _legend(figure, [pair.this for pair in pairs], "Times of both runs")
    others = {pair.this: pair.other for pair in pairs}
    for series in series_in(looks):
        sizes, look = [sample.n for sample in series], looks[series[0]]
        axes.plot(sizes, [others[sample].median for sample in series], **look, markerfacecolor="white", linewidth=0.6)
        axes.plot(sizes, [sample.median for sample in series], **look)
    _size_axis(axes, pairs[0].this.n, pairs[-1].this.n)
    _time_axis(axes)


def ratios(pairs: list[Comparison], meaning: str, figure: Figure) -> None:
    axes, looks = _legend(figure, [pair.this for pair in pairs], "Ratio of the times")
    by_sample, all_series = {pair.this: pair for pair in pairs}, series_in(looks)
    for index, series in enumerate(all_series):
        look, shift = looks[series[0]], 0.4 * (index + 0.5) / len(all_series) - 0.2
        places, shown = [sample.n + shift for sample in series], [by_sample[sample] for sample in series]
        axes.plot(places, [pair.ratio for pair in shown], **look)
        lows, highs = zip(*(pair.interval or (pair.ratio, pair.ratio) for pair in shown), strict=True)
        axes.vlines(places, lows, highs, color=look["color"], linewidth=1)
    axes.axhline(1, color=GREY, linewidth=1)
    _size_axis(axes, pairs[0].this.n, pairs[-1].this.n)
    values = [1, *(by_sample[sample].ratio for sample in looks)]
    axes.set(ylabel=meaning, yscale="log", ylim=(min(values) / 2.1, max(values) * 2.1))
    steps = (1, 2, 5) if max(values) < 100 * min(values) else (1,)
    axes.yaxis.set(major_locator=LogLocator(subs=steps, numticks=12), major_formatter="{x:,g}")
    axes.minorticks_off()


def speed_up(groups: list[list[Sample]], figure: Figure) -> None:
    axes = _against_workers(figure, groups, trends.speed_up)
    fewest, most = groups[0][0].workers, groups[0][-1].workers
    ideal = np.geomspace(fewest, most, 30)
    axes.plot(ideal, ideal / fewest, color=GREY, linestyle=":", label="ideal")
    axes.set(title="Speed-up", ylim=(0, None))


def efficiency(groups: list[list[Sample]], figure: Figure) -> None:
    axes = _against_workers(figure, groups, trends.efficiency)
    axes.axhline(1, color=GREY, linestyle=":", label="ideal")
    axes.set(title="Efficiency", ylim=(0, max(1.1, axes.get_ylim()[1])))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def split(shares: dict[int, float], figure: Figure) -> None:
    axes = figure.subplots()
    sizes, writing = list(shares), np.array(list(shares.values()))
    axes.bar(sizes, 1 - writing, color=BLUE, label="search")
    axes.bar(sizes, writing, bottom=1 - writing, color=AMBER, label="writing")
    _size_axis(axes, sizes[0], sizes[-1])
    axes.set(title="Search and writing", ylabel="share of the time", ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _legend(figure: Figure, samples: list[Sample], title: str) -> tuple[Axes, dict[Sample, Look]]:
    """Axes with a legend's entries, and the look of each sample to draw. In a crowd, only the most workers are."""
    by_contender = grouped(samples, lambda sample: sample.contender)
    if len(by_contender) > 1 and len(series_in(samples)) > _MOST_LINES:
        most = {contender: max(one.workers for one in its) for contender, its in by_contender.items()}
        samples = [sample for sample in samples if sample.workers == most[sample.contender]]
    axes, worker_counts = figure.subplots(), sorted({sample.workers for sample in samples}, reverse=True)
    axes.set_title(title)
    for first, *_ in by_contender.values():
        axes.plot([], [], label=_name(first), **_look(first))
    for rank, workers in enumerate(worker_counts):
        axes.plot([], [], label=plural(workers, "worker"), **_faded(GREY, rank, len(worker_counts)))
    return axes, {one: _look(one, worker_counts.index(one.workers), len(worker_counts)) for one in samples}


def _look(sample: Sample, rank: int = 0, ranks: int = 1) -> Look:
    place = sample.contender.place
    return {"marker": _MARKERS[place % len(_MARKERS)], **_faded(COLOURS[place % len(COLOURS)], rank, ranks)}


def _faded(colour: str, rank: int, ranks: int) -> Look:
    """Later ranks are paler and dashed, which also holds in grey print."""
    shade = tuple(part + (1 - part) * 0.7 * rank / ranks for part in to_rgb(colour))
    return {"color": shade, "linestyle": _DASHES[rank % len(_DASHES)]}


def _name(sample: Sample) -> str:
    """The space keeps matplotlib from hiding a name that begins with an underscore."""
    name = re.sub("^_", " _", sample.contender.name)
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 7]}\u2026{name[-6:]}"


def _time_axis(axes: Axes) -> None:
    least, most = axes.dataLim.intervaly
    axes.set(ylabel="wall time (log scale)", yscale="log")
    axes.set_ylim(10 ** math.floor(math.log10(least / 1.1)), 10 ** math.ceil(math.log10(most * 1.1)))
    axes.yaxis.set(major_locator=LogLocator(numticks=14), major_formatter=lambda seconds, _: duration(seconds))
    axes.minorticks_off()


def _size_axis(axes: Axes, first: int, last: int) -> None:
    is_wide = axes.figure.bbox.width > 6 * axes.figure.dpi
    axes.set(xlabel="n", xlim=(first - 0.6, last + 0.6))
    axes.xaxis.set_major_locator(MaxNLocator(26 if is_wide else 13, integer=True, min_n_ticks=1))
    axes.grid(visible=False, axis="x")


def _against_workers(figure: Figure, groups: list[list[Sample]], value: Callable[[Sample, Sample], float]) -> Axes:
    axes, ticks = figure.subplots(), sorted({sample.workers for group in groups for sample in group})
    for its_groups in grouped(groups, lambda group: group[0].contender).values():
        for rank, group in enumerate(its_groups):
            base, values = group[0], [value(group[0], sample) for sample in group]
            look = _look(base, rank, len(its_groups))
            axes.plot([sample.workers for sample in group], values, label=f"{_name(base)}, n = {base.n}", **look)
    axes.set(xlabel="workers", xscale="log" if ticks[-1] > 8 * ticks[0] else "linear")
    axes.set_xticks(ticks, [str(tick) for tick in ticks])
    axes.minorticks_off()
    return axes
