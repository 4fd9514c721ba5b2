"""Which plan a count follows, and which a journal's name stands for."""

import pytest

from nqueens_batch import Board, InputError
from nqueens_batch.plans import choose_plan, earlier_plans, plan_named


@pytest.mark.parametrize(
    ("n", "method", "by_column", "name"),
    [
        (16, "auto", False, "rows/1"),
        (16, "auto", True, "rows/1"),
        (17, "auto", False, "colours/1"),
        (19, "auto", True, "colours/columns-1"),
        (20, "rows", False, "rows/1"),
        (8, "colours", False, "colours/1"),
        (25, "auto", False, "colours/2"),
    ],
)
def test_a_plan_is_found_again_by_its_name(n, method, by_column, name):
    plan = choose_plan(Board(n), method, by_column)
    again = plan_named(name, n)
    assert plan.name == again.name == name
    assert (plan.size, plan.by_column([])) == (again.size, again.by_column([]))
    assert len(plan.by_column([])) == n or not by_column
    assert [earlier.name for earlier in earlier_plans(plan)] == ["colours/1"] * (n == 25)


@pytest.mark.parametrize("name", ["colours/3", "colours/2", "colours/board", ""])
def test_a_name_that_no_release_has_stored_is_refused(name):
    with pytest.raises(InputError, match="no plan"):
        plan_named(name, 20)
