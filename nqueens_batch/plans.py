"""Every plan that a journal may name, and the choice among them. A new method is a folder and an entry here."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from nqueens_batch.board import Board
from nqueens_batch.errors import InputError, InputTypeError

if TYPE_CHECKING:
    from nqueens_batch.plan import Plan

# A released entry stays for ever, but for the `board` ones, which no journal names. A later one is preferred where
# it suits. They load on first use, as numba is slow to.
PLANS = {
    "rows/1": "nqueens_batch.rows.plan:RowsPlan",
    "rows/board": "nqueens_batch.rows.pieces:PiecesPlan",
    "rows/board-columns": "nqueens_batch.rows.pieces:ColumnPiecesPlan",
    "colours/1": "nqueens_batch.colours.plan:ColoursPlan",
    "colours/2": "nqueens_batch.colours.family_plan:FamilyPlan",
    "colours/board": "nqueens_batch.colours.plan:BoardPlan",
    "colours/columns-1": "nqueens_batch.colours.plan:ColumnsPlan",
}


def method_of(plan_name: str) -> str:
    return plan_name.partition("/")[0]


def methods() -> list[str]:
    return list(dict.fromkeys(map(method_of, PLANS)))


def check_method(method: Any) -> str:
    choices = ["auto", *methods()]
    if not isinstance(method, str) or method not in choices:
        kind = InputError if isinstance(method, str) else InputTypeError
        raise kind(f"method must be one of {', '.join(choices)}, not {method!r}")
    return method


def plan_named(name: str) -> type["Plan"]:
    plan: type[Plan] = resolve_name(PLANS[name])
    return plan


def plans_of(method: str) -> list[type["Plan"]]:
    """A method's plans, or for `auto` all, the latest first."""
    return [plan_named(name) for name in reversed(PLANS) if method in ("auto", method_of(name))]


def make_plan(board: Board, method: str = "auto", by_column: bool = False) -> "Plan":
    """The plan for a new count. `auto` is the same rule on every machine."""
    from nqueens_batch.simd import backends

    plans = plans_of(check_method(method))
    backends.chosen()  # a wrong choice of back end is refused before any work
    for plan in plans:
        if not plan.refusal(board, by_column) and (method != "auto" or plan.suits(board, by_column)):
            return plan(board)
    raise InputError(plans[-1].refusal(board, by_column))
