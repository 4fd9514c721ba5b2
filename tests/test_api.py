"""The functions that count and list."""

import threading
import time

import naive
import numpy as np
import pytest
from hypothesis import given
from strategies import boards
from support import public_table

import nqueens_batch as nq
from nqueens_batch import known
from nqueens_batch.formats.layouts import Layout
from nqueens_batch.parallel import open_executor
from nqueens_batch.plan import Subtotal
from nqueens_batch.plans import choose_plan
from nqueens_batch.solve import counting, listing
from nqueens_batch.solve.answer import Answer, count_board


def as_tuples(array):
    return [tuple(row) for row in array.tolist()]


def test_the_boards_of_the_smallest_sizes():
    assert nq.solve_n_queens(4) == [[".Q..", "...Q", "Q...", "..Q."], ["..Q.", "Q...", "...Q", ".Q.."]]
    assert nq.solve_n_queens(1) == [["Q"]]
    assert nq.solve_n_queens(3) == []
    assert nq.solutions(3).shape == (0, 3)
    assert nq.solutions(8).dtype == np.uint8


@pytest.mark.parametrize("method", ["auto", "rows", "colours"])
def test_small_counts_by_every_method(method):
    counts = [nq.count(n, method=method) for n in range(1, 8)]
    assert counts == [1, 0, 0, 2, 10, 4, 40]
    assert {type(count) for count in counts} == {int}


def test_threads_lose_no_solution():
    expected = {n: naive.solutions(n) for n in range(1, 11)}
    thirteen = nq.solutions(13, workers=1)
    for workers in (1, 3, 64):
        for n, solutions in expected.items():
            assert as_tuples(nq.solutions(n, workers=workers)) == solutions
            assert nq.count(n, workers=workers) == len(solutions)
        assert np.array_equal(nq.solutions(13, workers=workers), thirteen)


@given(boards())
def test_constrained_boards_equal_the_naive_solver(board):
    mirrored = nq.Board(board.n, blocked=[*board.blocked, *((r, board.n - 1 - c) for r, c in board.blocked)])
    for case in (board, mirrored):
        expected = naive.solutions(case.n, case.queens, case.blocked)
        assert as_tuples(nq.solutions(case)) == expected
        assert nq.count(case) == len(expected)


def test_naucks_puzzle():
    assert nq.count(nq.Board(8, queens=[(4, 1), (3, 3)])) == 2


def test_order_is_by_number_and_holds_with_or_without_the_mirror(monkeypatch):
    solutions = nq.solutions(11)
    assert as_tuples(solutions) == sorted(set(as_tuples(solutions)))
    monkeypatch.setattr(listing, "_MIRROR_BYTES", 0)
    assert np.array_equal(nq.solutions(11), solutions)


def test_published_counts():
    assert [nq.count(n, method="rows") for n in range(1, 17)] == [known.SOLUTIONS[n] for n in range(1, 17)]


def test_published_columns_and_first_solutions():
    """From OEIS A059963 and A141843."""
    assert count_board(nq.Board(10), by_column=True).by_column == [64, 48, 65, 93, 92, 92, 93, 65, 48, 64]
    assert (nq.solutions(12, limit=1) + 1).tolist() == [[1, 3, 5, 8, 10, 12, 6, 11, 2, 7, 9, 4]]


def test_the_public_tables_of_counts_columns_and_first_solutions():
    for name, ours in {"A000170_total": known.SOLUTIONS, "A002562_fundamental": known.FUNDAMENTAL}.items():
        public = {int(row["n"]): int(row["count"]) for row in public_table(f"oeis/{name}.csv")}
        assert [public[n] for n in range(1, 28)] == [ours[n] for n in range(1, 28)]
    columns = {n: count_board(nq.Board(n), by_column=True).by_column for n in range(1, 13)}
    for row in public_table("oeis/A059963_by_first_column.csv"):
        assert columns[int(row["n"])][int(row["column_1based"]) - 1] == int(row["count"])
    for row in public_table("oeis/A141843_lex_first.csv"):
        first = nq.solutions(int(row["n"]), limit=1) + 1
        assert " ".join(map(str, first.ravel())) == row["columns_1based"]


@pytest.mark.parametrize("n", range(1, 10))
def test_fundamental_solutions_are_the_least_of_their_classes(n):
    expected = sorted({min(naive.images(solution)) for solution in naive.solutions(n)})
    assert as_tuples(nq.solutions(n, fundamental=True)) == expected
    assert nq.count(n, fundamental=True) == len(expected)


def test_the_classes_of_eight():
    sizes = sorted(len(naive.images(solution)) for solution in as_tuples(nq.solutions(8, fundamental=True)))
    assert sizes == [4] + [8] * 11


def test_classes_of_larger_boards_from_their_published_totals():
    with open_executor() as executor:
        for n in (19, 20, 22):
            assert counting.count_classes(n, known.SOLUTIONS[n], executor) == known.FUNDAMENTAL[n]
        with pytest.raises(nq.CheckError):
            counting.count_classes(8, 94, executor)


@pytest.mark.parametrize("limit", [0, 1, 45, 47, 92, 1000])
def test_limit(limit):
    assert np.array_equal(nq.solutions(8, limit=limit), nq.solutions(8)[:limit])


def test_the_first_solution_of_a_large_board():
    [first] = as_tuples(nq.solutions(26, limit=1))
    assert naive.solutions(26, list(enumerate(first))[:14])[0] == first


def test_a_caller_may_change_the_arrays_it_is_given():
    seen = []
    for array in nq.iter_solutions(9):
        seen += as_tuples(array)
        array += 1
    assert seen == naive.solutions(9)


def test_an_abandoned_stream_leaves_no_threads():
    before = set(threading.enumerate())
    stream = nq.iter_solutions(20, workers=3)
    assert len(next(stream))
    stream.close()
    deadline = time.monotonic() + 60
    while set(threading.enumerate()) - before and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not set(threading.enumerate()) - before


def test_subtotals_past_64_bits_merge_exactly():
    plan = choose_plan(nq.Board(29), "rows")
    subtotals = [Subtotal(section, 2**64 + 2**32 + 1, 0, 0) for section in plan.sections]
    assert plan.total(subtotals) == 29 * (2**64 + 2**32 + 1)


def test_a_column_of_counts_is_never_rounded(monkeypatch):
    assert nq.count_by(4, "first_column").solutions.dtype == nq.count_by(4, "depth").nodes.dtype == "Int64"
    monkeypatch.setattr("nqueens_batch.api.count_board", lambda *given, **more: Answer(2**64 + 2, [2**63 + 1] * 2))
    assert nq.count_by(2, "first_column").solutions.sum() == 2**64 + 2


def test_a_count_that_differs_from_the_published_one_is_an_error(monkeypatch):
    monkeypatch.setitem(known.SOLUTIONS, 8, 96)
    with pytest.raises(nq.CheckError, match="found 92 solutions, but the published count is 96"):
        nq.count(8)


@pytest.mark.parametrize("function", [nq.solutions, nq.solve_n_queens])
def test_a_result_too_large_for_memory_is_refused(function):
    for board in (24, nq.Board(24, queens=[(0, 0)])):
        with pytest.raises(MemoryError, match="iter_solutions") as raised:
            function(board)
        assert isinstance(raised.value, nq.NQueensError)


@pytest.mark.parametrize("function", [nq.count, nq.solutions, nq.iter_solutions, nq.solve_n_queens])
@pytest.mark.parametrize(
    ("n", "keywords", "error"),
    [
        (0, {}, ValueError),
        (33, {}, ValueError),
        (True, {}, TypeError),
        (np.True_, {}, TypeError),
        (8.5, {}, TypeError),
        ("8", {}, TypeError),
        (8, {"workers": 0}, ValueError),
        (8, {"workers": 1.5}, TypeError),
        (nq.Board(8, blocked=[(0, 0)]), {"fundamental": True}, ValueError),
    ],
)
def test_bad_input_raises_at_once(function, n, keywords, error):
    with pytest.raises(error) as raised:
        function(n, **keywords)
    assert isinstance(raised.value, nq.NQueensError)


def test_numpy_integers_are_sizes():
    assert nq.count(np.uint8(8), workers=np.int64(2)) == 92
    assert nq.Board(np.uint8(32), queens=np.array([[0, 31]], np.uint8)).masks[0] == 2**31


@pytest.mark.parametrize("squares", [[(8, 0)], [(0, -1)], [(1,)], [1, 2], "b4", [(0.0, 1)], None])
def test_wrong_squares_are_refused(squares):
    with pytest.raises(nq.NQueensError):
        nq.Board(8, queens=squares)


@pytest.mark.parametrize("base", [0, 1])
@pytest.mark.parametrize("n", [1, 3, 8, 9, 10, 11, 24])
def test_the_compiled_encoder_equals_pandas(n, base):
    import pandas as pd

    solutions, layout = nq.solutions(n, limit=3000 if n < 20 else 5), Layout("csv", n, base)
    frame = pd.DataFrame(solutions + base, columns=[f"row{row + base}" for row in range(n)])
    text = layout.header + layout.encode(solutions).tobytes()
    assert text == frame.to_csv(index=False, lineterminator="\n").encode()
    assert len(text) == layout.size(len(solutions))


@pytest.mark.parametrize(
    "board",
    [
        nq.Board(32, queens=[(31, 0), (30, 1)]),
        nq.Board(32, queens=[(31, 0)], blocked=[(31, 0)]),
        nq.Board(32, blocked=[(31, column) for column in range(32)]),
        nq.Board(32, blocked=[(row, 7) for row in range(32)]),
    ],
)
def test_a_closed_line_ends_the_search_at_once(board):
    assert nq.count(board) == 0
    assert nq.solve_n_queens(board) == []


def test_a_wrong_scheduler_is_refused_at_the_call():
    with pytest.raises(nq.InputTypeError):
        nq.iter_solutions(8, scheduler=5)


def test_a_board_too_large_to_list_points_to_samples():
    with pytest.raises(nq.InputError, match=r"n must be from 1 to 32, not 100; for some solutions, use sample\(100\)"):
        nq.solutions(100, limit=1)
    assert nq.check_answer(nq.sample(100, seed=1)[0], 100).ok
