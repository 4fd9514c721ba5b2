"""Constrained boards: neither a count's cost nor its value depends on which way up the board is."""

import random

import naive
import numpy as np
import pytest
from hypothesis import given
from strategies import boards, seeded_board
from support import public_data, public_table

import nqueens_batch as nq
from nqueens_batch.masks import VIEWS, board_of, tighten
from nqueens_batch.plans import choose_plan
from nqueens_batch.rows import pieces
from nqueens_batch.rows.plan import search_cost
from nqueens_batch.solve import list_units
from nqueens_batch.solve.answer import count_board


def with_rows(n, rows):
    """The empty board, but for some rows that are open only on the given columns."""
    return nq.Board(n, blocked=[(row, column) for row in rows for column in range(n) if column not in rows[row]])


def every_view(board):
    return [board_of(view.of(board.masks)) for view in VIEWS]


@pytest.mark.parametrize(
    "rows",
    [
        {22: [5], 23: [5]},
        {11: [3, 4], 12: [3, 4]},
        dict.fromkeys(range(9, 24, 3), (0, 7, 14, 23)),
        {row: [row - 18, row - 12, row - 8, row - 1] for row in range(19, 24)},
    ],
    ids=["one file", "neighbours", "five rows on four files", "five rows on four diagonals"],
)
def test_a_board_that_plainly_has_no_solution_is_not_searched(rows):
    for board in every_view(with_rows(24, rows)):
        assert not any(tighten(board.masks))
        assert nq.count(board) == nq.count(board, method="colours") == len(nq.solutions(board)) == 0
    assert count_board(board, "colours", by_column=True, double_check=True).by_column == [0] * 24


@given(boards())
def test_tightening_closes_no_square_of_a_solution(board):
    masks = tighten(board.masks)
    for solution in naive.solutions(board.n, board.queens, board.blocked):
        assert all(mask >> column & 1 for mask, column in zip(masks, solution, strict=True))


def test_tight_rows_are_searched_first_wherever_they_are():
    draw = random.Random(1)
    board = with_rows(26, {row: draw.sample(range(26), 3) for row in (8, 9, 10, 12, 13, 18, 19, 20, 21)})
    plans = [choose_plan(seen, "rows") for seen in every_view(board)]
    [cost] = {plan.cost(plan.whole) for plan in plans}
    assert 0 < cost < min(search_cost(view.of(board.masks)) for view in VIEWS) / 3


def test_a_long_count_is_dealt_in_whole_prefixes():
    """A span that ends inside a deep prefix would fall to the scalar search."""
    plan = choose_plan(nq.Board(19, blocked=[(2, 5)]), "rows")
    assert {end % 19**13 for span in plan.deal(3, 10, 6) for end in (span.start, span.stop)} == {0}


@pytest.fixture
def always_cut(monkeypatch):
    """Small boards are cut and viewed as only large ones would be."""
    monkeypatch.setattr(pieces, "_WORTH_VIEWING", 0)
    monkeypatch.setattr(pieces, "_WORTH_CUTTING", 0)
    yield
    pieces.cut_into_pieces.cache_clear()


@pytest.mark.parametrize("seed", range(24))
def test_pieces_count_what_the_naive_solver_finds(always_cut, seed):
    board = seeded_board(seed, 9)
    expected = naive.solutions(board.n, board.queens, board.blocked)
    assert nq.count(board, method="rows") == len(expected)
    columns = [sum(found[0] == column for found in expected) for column in range(board.n)]
    assert count_board(board, "rows", by_column=True).by_column == columns


def test_a_board_that_is_tight_at_the_bottom_is_listed_in_order():
    """From the top down, this search would take hours."""
    draw, solution = random.Random(2), [*range(1, 24, 2), *range(0, 24, 2)]
    board = with_rows(24, {row: [solution[row], *draw.sample(range(24), 2)] for row in range(12, 24)})
    found, upside_down = nq.solutions(board).tolist(), nq.solutions(board_of(board.masks[::-1]))
    assert found == sorted(np.fliplr(upside_down).tolist())
    assert solution in found


@pytest.mark.parametrize("files", [(0, 2), (0, 2, 4), (3, 4, 5, 6, 8)])
def test_the_first_solution_is_found_though_early_queens_can_take_the_last_rows_files(files):
    """The search alone would spend days under the first such queens."""
    board = with_rows(24, dict.fromkeys(range(19 if len(files) == 5 else 22, 24), files))
    [first] = nq.solutions(board, limit=1).tolist()
    assert nq.count(nq.Board(24, enumerate(first), board.blocked)) == 1


@pytest.mark.parametrize(("room", "nodes"), [(2, 1e15), (50, 1e15), (50, 3e7), (50, 0)])
@pytest.mark.parametrize("seed", range(8))
def test_a_listing_is_the_same_however_the_two_searches_share_it(monkeypatch, seed, room, nodes):
    monkeypatch.setattr(list_units, "_SHORT_SEARCH", 1e-7)
    monkeypatch.setattr(list_units, "_LEAST_ROOM", room)
    monkeypatch.setattr(list_units, "_NODES_PER_COST", nodes)
    board = seeded_board(seed, 8) if seed else nq.Board(8)
    assert list(map(tuple, nq.solutions(board).tolist())) == naive.solutions(board.n, board.queens, board.blocked)
    assert len(nq.solutions(7, fundamental=True)) == 6


def test_colours_equals_rows_on_public_instances():
    for row in public_table("diagonals/answers.csv")[::9]:
        board = nq.read_board(public_data(f"diagonals/{row['file']}"), int(row["first_m_diagonals"]))
        assert nq.count(board, method="colours") == nq.count(board, method="rows"), row
    for name, count in {"block-10-10-1.param": 280, "block-10-24-1.param": 64}.items():
        assert nq.count(nq.read_board(public_data(f"blocked/{name}")), method="colours") == count
