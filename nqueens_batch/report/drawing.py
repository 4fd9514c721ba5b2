"""Plots as bytes. The same data gives the same bytes, whatever the user's matplotlib settings."""

import warnings
from collections.abc import Sequence
from typing import Any

from matplotlib import style
from matplotlib.figure import Figure

from nqueens_batch.formats.picture import saved
from nqueens_batch.report.content import Plot

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, AMBER = "#0072b2", "#e69f00"
COLOURS = (BLUE, "#009e73", "#d55e00", "#cc79a7", AMBER, "#56b4e9", "#000000")
GREY = "#5b6470"

_WIDE, _NARROW = 8.4, 4.1  # inches
_LEGEND_ROW, _LEGEND_KEY, _LEGEND_LETTER = 0.21, 0.55, 0.068
_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "font.size": 9.5,
    "grid.color": "#dfe3e8",
    "grid.linewidth": 0.6,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "lines.markersize": 4.5,
    "text.parse_math": False,
}


def render(plot: Plot, kinds: Sequence[str], wide: bool) -> dict[str, bytes]:
    """The plot as each kind of file."""
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        # Labels come from the folder: they may not fit the layout, or have letters that the font lacks.
        warnings.simplefilter("ignore", UserWarning)
        figure = Figure((_WIDE if wide else _NARROW, plot.height), layout="constrained")
        plot.draw(figure)
        _legend_below(figure)
        # A solved layout varies in its last bits, which would show in the SVG's ids.
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        for axes in figure.axes:
            left, bottom, width, height = (round(edge, 4) for edge in axes.get_position(original=True).bounds)
            axes.set_position((left, bottom, width, height))
        return {kind: saved(figure, kind, dpi=180) for kind in kinds}


def _legend_below(figure: Figure) -> None:
    """Add the legend under the axes, where it hides no data, and make room for it."""
    handles, labels = figure.axes[0].get_legend_handles_labels()
    if not labels:
        return
    columns = max(1, int(figure.get_figwidth() / (_LEGEND_KEY + _LEGEND_LETTER * max(map(len, labels)))))
    figure.set_figheight(figure.get_figheight() + _LEGEND_ROW * -(-len(labels) // columns))
    figure.legend(handles, labels, loc="outside lower center", ncols=columns, columnspacing=1.4)
