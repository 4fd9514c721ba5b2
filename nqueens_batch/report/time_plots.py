"""Plots of times. A curve has one colour and marker in all of them, and a worker count one kind of line."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, PercentFormatter

from nqueens_batch.report.comparison import Comparison
from nqueens_batch.report.drawing import AMBER, BLUE, COLOURS, GREY
from nqueens_batch.support.table import records
from nqueens_batch.support.wording import duration, plural, printable

_MARKERS = "oDs^vPX*<>h"
_DASHES = ("-", "--", "-.")
_MOST_LINES = 12
_LONGEST_NAME = 22

Look = dict[str, Any]


def time(samples: pd.DataFrame, figure: Figure) -> None:
    axes = figure.add_subplot(title="Time to solve an n \u00d7 n board")
    for line, look in _lines(axes, samples):
        axes.plot(line["n"], line["median"], **look)
        axes.vlines(line["n"], line["minimum"], line["times"].map(max), color=look["color"], linewidth=1)
    for left, right in pairwise(records(samples[samples["place"] == 0].drop_duplicates("n"))):
        if left["method"] != right["method"]:
            axes.axvline(border := (left["n"] + right["n"]) / 2, color=GREY, linestyle=":", linewidth=1)
            label: Look = {"transform": axes.get_xaxis_transform(), "color": GREY, "rotation": 90, "va": "bottom"}
            axes.text(border - 0.06, 0.02, printable(left["method"]), ha="right", **label)
            axes.text(border + 0.1, 0.02, printable(right["method"]), ha="left", **label)
    _time_axis(axes)


def both(pairs: list[Comparison], figure: Figure) -> None:
    axes = figure.add_subplot(title="Times of both runs")
    for line, look in _lines(axes, pd.DataFrame({**pair.this, "other": pair.other["median"]} for pair in pairs)):
        axes.plot(line["n"], line["other"], **look, markerfacecolor="white", linewidth=0.6)
        axes.plot(line["n"], line["median"], **look)
    _time_axis(axes)


def ratios(pairs: list[Comparison], meaning: str, figure: Figure) -> None:
    axes = figure.add_subplot(title="Ratio of the times", ylabel=meaning, yscale="log")
    rows = ({**pair.this, "ratio": pair.ratio, "range": pair.interval or (pair.ratio, pair.ratio)} for pair in pairs)
    lines = list(_lines(axes, pd.DataFrame(rows)))
    for index, (line, look) in enumerate(lines):
        places = line["n"] + 0.4 * (index + 0.5) / len(lines) - 0.2  # side by side, so that no bar hides another
        axes.plot(places, line["ratio"], **look)
        axes.vlines(places, *np.transpose(line["range"].tolist()), color=look["color"], linewidth=1)
    axes.axhline(1, color=GREY, linewidth=1)
    values = [1, *(pair.ratio for pair in pairs)]
    axes.set_ylim(min(values) / 2.1, max(values) * 2.1)
    steps = (1, 2, 5) if max(values) < 100 * min(values) else (1,)
    axes.yaxis.set(major_locator=LogLocator(subs=steps, numticks=12), major_formatter="{x:,g}")
    axes.minorticks_off()


def speed_up(samples: pd.DataFrame, figure: Figure) -> None:
    axes = _against_workers(figure, samples, "speed_up")
    ideal = np.geomspace(samples["workers"].min(), samples["workers"].max(), 30)
    axes.plot(ideal, ideal / ideal[0], color=GREY, linestyle=":", label="ideal")
    axes.set(title="Speed-up", ylim=(0, None))


def efficiency(samples: pd.DataFrame, figure: Figure) -> None:
    axes = _against_workers(figure, samples, "efficiency")
    axes.axhline(1, color=GREY, linestyle=":", label="ideal")
    axes.set(title="Efficiency", ylim=(0, max(1.1, axes.get_ylim()[1])))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def split(shares: dict[int, float], figure: Figure) -> None:
    axes = figure.add_subplot(title="Search and writing", ylabel="share of the time", ylim=(0, 1))
    sizes, writing = list(shares), np.array(list(shares.values()))
    axes.bar(sizes, 1 - writing, color=BLUE, label="search")
    axes.bar(sizes, writing, bottom=1 - writing, color=AMBER, label="writing")
    _size_axis(axes, sizes[0], sizes[-1])
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _lines(axes: Axes, samples: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, Look]]:
    """Each line's samples and look, after the legend's entries. In a crowd, only the most workers get a line."""
    _size_axis(axes, samples["n"].min(), samples["n"].max())
    if samples.groupby(["place", "workers"]).ngroups > _MOST_LINES:
        samples = samples[samples["workers"] == samples.groupby("place")["workers"].transform("max")]
    worker_counts = sorted(set(samples["workers"]), reverse=True)
    for sample in records(samples.drop_duplicates("place").sort_values("place")):
        axes.plot([], [], label=_shortened(sample["curve"]), **_look(sample["place"]))
    for rank, workers in enumerate(worker_counts):
        key = _faded(GREY, rank, len(worker_counts)) if len(worker_counts) > 1 else {"linestyle": "none"}
        axes.plot([], [], label=plural(workers, "worker"), **key)
    for _, line in samples.groupby(["place", "workers"]):
        yield line, _look(line["place"].iloc[0], worker_counts.index(line["workers"].iloc[0]), len(worker_counts))


def _against_workers(figure: Figure, samples: pd.DataFrame, column: str) -> Axes:
    axes, ticks = figure.subplots(), sorted(set(samples["workers"]))
    for _, curve in samples.groupby("place"):
        sizes = sorted(set(curve["n"]), reverse=True)
        for rank, n in enumerate(sizes):
            line, first = curve[curve["n"] == n], curve.iloc[0]
            label = f"{_shortened(first['curve'])}, n = {n}"
            axes.plot(line["workers"], line[column], label=label, **_look(first["place"], rank, len(sizes)))
    axes.set(xlabel="workers", xscale="log" if ticks[-1] > 8 * ticks[0] else "linear")
    axes.set_xticks(ticks, [str(tick) for tick in ticks])
    axes.minorticks_off()
    return axes


def _look(place: int, rank: int = 0, ranks: int = 1) -> Look:
    return {"marker": _MARKERS[place % len(_MARKERS)], **_faded(COLOURS[place % len(COLOURS)], rank, ranks)}


def _faded(colour: str, rank: int, ranks: int) -> Look:
    """Later ranks are paler and dashed, which also holds in grey print."""
    shade = tuple(part + (1 - part) * 0.7 * rank / ranks for part in to_rgb(colour))
    return {"color": shade, "linestyle": _DASHES[rank % len(_DASHES)]}


def _shortened(name: str) -> str:
    name = re.sub("^_", " _", name)  # matplotlib hides a label that begins with an underscore
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 7]}\u2026{name[-6:]}"


def _time_axis(axes: Axes) -> None:
    least, most = axes.dataLim.intervaly
    axes.set(ylabel="wall time (log scale)", yscale="log")
    axes.set_ylim(10 ** math.floor(math.log10(least / 1.1)), 10 ** math.ceil(math.log10(most * 1.1)))
    axes.yaxis.set_major_locator(LogLocator(numticks=14))
    axes.yaxis.set_major_formatter(lambda seconds, _: duration(seconds) if seconds < 1 else f"{seconds:,.0f} s")
    axes.minorticks_off()


def _size_axis(axes: Axes, first: int, last: int) -> None:
    is_wide = axes.figure.bbox.width > 6 * axes.figure.dpi
    axes.set(xlabel="n", xlim=(first - 0.6, last + 0.6))
    axes.xaxis.set_major_locator(MaxNLocator(26 if is_wide else 13, integer=True, min_n_ticks=1))
    axes.grid(visible=False, axis="x")
