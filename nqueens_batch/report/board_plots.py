"""Plots of where queens stand."""

import math

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, FuncFormatter, MaxNLocator
from numpy.typing import NDArray

from nqueens_batch.board import Board
from nqueens_batch.formats import picture
from nqueens_batch.report.drawing import GREY

_EXAMPLES = 4


def by_column(title: str, values: dict[int, float], colour: str, unit: str, figure: Figure) -> None:
    axes = figure.subplots()
    axes.bar(list(values), list(map(float, values.values())), color=colour)
    axes.set(title=title, xlabel="column of the first row's queen")
    axes.xaxis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
    axes.set_xlim(min(values) - 0.6, max(values) + 0.6)
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=not unit, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(EngFormatter(unit))
    axes.grid(visible=False, axis="x")


def heat_map(solutions: NDArray[np.int64], figure: Figure) -> None:
    axes, n, base = figure.subplots(), solutions.shape[1], solutions.min()
    queens = np.array([np.bincount(columns - base, minlength=n) for columns in solutions.T])
    edges = np.arange(n + 1) + base - 0.5
    mesh = axes.pcolormesh(edges, edges, queens / len(solutions), cmap="viridis", edgecolor="face")
    axes.set(title=f"Where queens stand, n = {n}", xlabel="column", ylabel="row", aspect="equal")
    axes.invert_yaxis()
    axes.grid(visible=False)
    axes.spines[:].set_visible(False)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
    in_percent = FuncFormatter(lambda share, _: f"{100 * share:.3g}%")
    figure.colorbar(mesh, shrink=0.8, format=in_percent, label="share of the solutions")


def boards(solutions: NDArray[np.int64], figure: Figure) -> None:
    # Examples come from the first half: the second holds only its mirror images.
    numbers = sorted({len(solutions) * step // (2 * _EXAMPLES - 1) for step in range(_EXAMPLES)})
    side = min(2, len(numbers))
    for place, number in enumerate(numbers, 1):
        axes = figure.add_subplot(math.ceil(len(numbers) / side), side, place)
        columns = (solutions[number] - solutions.min()).tolist()
        picture.draw(axes, Board(len(columns), enumerate(columns)), 0.85 * figure.get_figheight() / side)
        axes.set_title(f"solution {number + 1:,}", loc="center", size=9, weight="normal", color=GREY, pad=0)
