"""Boards that the search by the tightest line counts at once, and both methods only in hours."""

from itertools import product

import naive
import pytest
from hypothesis import given
from strategies import boards

import nqueens_batch as nq
from nqueens_batch.masks import VIEWS, board_of
from nqueens_batch.parallel import open_executor
from nqueens_batch.solve import answer, tight_boards, trials
from nqueens_batch.solve.answer import count_board
from nqueens_batch.support.progress import SILENT


def without_odd_rows_even_columns(n, but=()):
    return nq.Board(n, blocked=set(product(range(1, n, 2), range(0, n, 2))) - set(but))


@pytest.mark.parametrize(
    ("n", "view", "method"), [(29, 0, "auto"), (27, 4, "rows"), (26, 3, "colours"), (26, 6, "auto")]
)
def test_a_board_with_no_solution_in_any_view_and_by_any_method(n, view, method):
    board = board_of(VIEWS[view].of(without_odd_rows_even_columns(n).masks))
    assert nq.count(board, method=method) == 0


def test_a_board_with_few_solutions_agrees_with_rows(monkeypatch):
    board = without_odd_rows_even_columns(21, but=[(1, 14), (3, 6), (11, 0), (15, 20)])
    found = count_board(board, "colours", by_column=True, double_check=True)
    monkeypatch.setattr(tight_boards, "_WORTH_A_SURVEY", float("inf"))
    assert found.number and found == count_board(board, "rows", by_column=True)


@given(boards())
def test_the_search_equals_the_naive_solver(board):
    solutions = naive.solutions(board.n, board.queens, board.blocked)
    with open_executor(1) as executor:
        for row in (0, -1):
            expected = [sum(solution[row] == column for solution in solutions) for column in range(board.n)]
            assert tight_boards.count_if_quicker(board.masks, row, 100, executor, SILENT) == expected


def test_a_part_may_have_many_solutions():
    with open_executor(1) as executor:
        assert sum(tight_boards.count_if_quicker(nq.Board(13).masks, 0, 100, executor, SILENT)) == 73_712


def test_the_plan_takes_over_where_the_survey_misled(monkeypatch):
    monkeypatch.setattr(tight_boards, "_WORTH_A_SURVEY", 0)
    monkeypatch.setattr(tight_boards, "survey", lambda masks: trials.Survey((), (0.0,)))
    assert nq.count(nq.Board(12, blocked=[(0, 0)])) == 13_700


def test_the_double_check_can_fail(monkeypatch):
    monkeypatch.setattr(answer, "count_if_quicker", lambda masks, row, *more: [row, 2, 2, 0])
    with pytest.raises(nq.CheckError, match="upside down"):
        count_board(nq.Board(4, blocked=[(0, 0)]), double_check=True)
