"""A board as a picture for a slide or a notebook. The same board gives the same bytes."""

import io
from collections.abc import Iterable
from itertools import product
from typing import Any

from matplotlib import rc_context, style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.textpath import TextPath

from nqueens_batch.board import Board, Square, file_name

_LIGHT, _DARK, _INK, _GREY, _RED = "#f8f2e5", "#dcc9a8", "#1c1f24", "#5b6470", "#d1341f"
_QUEEN = "\u265b"
_CROSS = Path([(0, 0), (1, 1), (0, 1), (1, 0)], [Path.MOVETO, Path.LINETO] * 2)
_MARGIN = 0.8  # squares
_UNDATED: dict[str, Any] = {"svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]), "png": {"Software": None}}
KINDS = tuple(_UNDATED)


def svg(board: Board) -> str:
    text = render(board, "svg").decode()
    return text[text.index("<svg") :]


def render(board: Board, kind: str) -> bytes:
    """The board as a file of this kind."""
    inches = min(0.5 * (board.n + 2 * _MARGIN), 7.5)
    with style.context("default"):
        figure = Figure((inches, inches))
        draw(figure.add_axes((0, 0, 1, 1)), board, inches)
        return saved(figure, kind, dpi=240)


def saved(figure: Figure, kind: str, dpi: int) -> bytes:
    file = io.BytesIO()
    with rc_context({"svg.hashsalt": "nqueens-batch"}):
        figure.savefig(file, format=kind, metadata=_UNDATED[kind], dpi=dpi)
    return file.getvalue()


def draw(axes: Axes, board: Board, inches: float) -> None:
    """Draw on axes of about this width. The square (row, column) is centred on x = column, y = row."""
    edges = -0.5 - _MARGIN, board.n - 0.5 + _MARGIN
    points = 72 * inches / (edges[1] - edges[0])  # the side of a square
    axes.set(xlim=edges, ylim=edges[::-1], aspect="equal")
    axes.set_axis_off()
    _draw_squares(axes, board.n, points)
    _draw_faults(axes, board, points)
    _stamp(axes, _CROSS, board.blocked, 0.5, fill=False, edgecolor=_GREY, linewidth=points / 13, capstyle="round")
    _stamp(axes, TextPath((0, 0), _QUEEN, size=100), board.queens, 0.68, facecolor=_INK, linewidth=0)


def _draw_squares(axes: Axes, n: int, points: float) -> None:
    dark = [(row, column) for row, column in product(range(n), repeat=2) if (n - row + column) % 2]  # as a1 is
    axes.add_artist(Rectangle((-0.5, -0.5), n, n, facecolor=_LIGHT))
    _stamp(axes, Path.unit_rectangle(), dark, 1, facecolor=_DARK, linewidth=0)
    axes.add_artist(Rectangle((-0.5, -0.5), n, n, fill=False, edgecolor=_GREY))
    label: dict[str, Any] = {"size": max(min(8, 0.6 * points), points / 3), "color": _GREY, "ha": "center"}
    for line in range(n):
        axes.text(line, n + 0.05, file_name(line), va="baseline", **label)
        axes.text(-0.87, line, str(n - line), va="center_baseline", **label)


def _draw_faults(axes: Axes, board: Board, points: float) -> None:
    """Red lines join queens that attack each other. They get a ring, as does a queen on a blocked square."""
    pairs = list(board.attacking_pairs())
    if pairs:
        ends = [square[::-1] for pair in pairs for square in pair]
        lines = Path(ends, [Path.MOVETO, Path.LINETO] * len(pairs))
        axes.add_artist(PathPatch(lines, fill=False, edgecolor=_RED, linewidth=points / 14))
    at_fault = {square for pair in pairs for square in pair} | (set(board.queens) & set(board.blocked))
    for row, column in sorted(at_fault):
        axes.add_artist(Circle((column, row), 0.46, facecolor="#fde3dc", edgecolor=_RED, linewidth=points / 18))


def _stamp(axes: Axes, shape: Path, squares: Iterable[Square], width: float, **look: Any) -> None:
    """Draw the shape in the middle of each square, all as one path."""
    box = shape.get_extents()
    outline = (shape.vertices - box.get_points().mean(axis=0)) * (1, -1) * width / box.width
    copies = [Path(outline + square[::-1], shape.codes) for square in squares]
    axes.add_artist(PathPatch(Path.make_compound_path(*copies), **look))
