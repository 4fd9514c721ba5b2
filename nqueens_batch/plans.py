"""Which plan a count follows. Plans are imported on first use, as numba is slow to load."""

from typing import TYPE_CHECKING, Any

from nqueens_batch.board import Board
from nqueens_batch.errors import InputError, InputTypeError

if TYPE_CHECKING:
    from nqueens_batch.plan import Plan

METHODS = ("rows", "colours")
_COLOURS_FROM = 17
_FAMILY_SIZES = (25, 27, 29)
_WORTH_COMPARING = 0.5  # the cost by `rows` below which loading other kernels would eat the gain


def check_method(method: Any) -> str:
    choices = ["auto", *METHODS]
    if not isinstance(method, str) or method not in choices:
        kind = InputError if isinstance(method, str) else InputTypeError
        raise kind(f"method must be one of {', '.join(choices)}, not {method!r}")
    return method


def choose_plan(board: Board, method: str = "auto", by_column: bool = False) -> "Plan":
    """The plan for a new count. `auto` is the same rule on every machine."""
    from nqueens_batch.simd import backends

    check_method(method)
    backends.chosen()  # a wrong choice of back end is refused before any work
    if method == "rows" or (method == "auto" and board.n < _COLOURS_FROM):
        return _by_rows(board, by_column)
    if method == "colours" or (board.is_empty and not by_column):
        return _by_colours(board, by_column)
    rows = _by_rows(board, by_column)
    if rows.cost(rows.whole) < _WORTH_COMPARING:
        return rows
    return min(rows, _by_colours(board, by_column), key=lambda plan: plan.cost(plan.whole))


def plan_named(name: str, n: int) -> "Plan":
    """The plan that a journal names. A released name stays here for ever."""
    if name == "rows/1":
        return _by_rows(Board(n))
    if name == "colours/1":
        return _by_colours(Board(n), families=False)
    if name == "colours/2" and n in _FAMILY_SIZES:
        return _by_colours(Board(n))
    if name == "colours/columns-1":
        return _by_colours(Board(n), by_column=True)
    raise InputError(f"this release has no plan {name} for n = {n}; upgrade nqueens-batch")


def earlier_plans(plan: "Plan") -> list["Plan"]:
    """The plans by which earlier releases made the same count, and which their journals may follow."""
    return [plan_named("colours/1", plan.board.n)] if plan.name == "colours/2" else []


def _by_rows(board: Board, by_column: bool = False) -> "Plan":
    from nqueens_batch.rows.pieces import ColumnPiecesPlan, PiecesPlan
    from nqueens_batch.rows.plan import RowsPlan

    if board.is_empty:
        return RowsPlan(board)
    return ColumnPiecesPlan(board) if by_column else PiecesPlan(board)


def _by_colours(board: Board, by_column: bool = False, families: bool = True) -> "Plan":
    from nqueens_batch.colours.plan import ColoursPlan

    return ColoursPlan(board, by_column, families and board.is_empty and not by_column and board.n in _FAMILY_SIZES)
