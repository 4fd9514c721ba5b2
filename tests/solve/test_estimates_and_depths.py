"""Estimates against the published counts, and the tree's size against a naive search."""

import naive
import pytest
from hypothesis import given, settings
from strategies import boards

import nqueens_batch as nq
from nqueens_batch import known
from nqueens_batch.plans import choose_plan
from nqueens_batch.simd import backends
from nqueens_batch.solve import counting


def test_errors_are_honest():
    frames = [nq.estimate(5, seed=seed, workers=1) for seed in range(60)]
    misses = [abs(frame["estimate"][0] - 10) / frame["standard_error"][0] for frame in frames]
    assert sum(miss < 2 for miss in misses) >= 52 and 30 <= sum(miss < 1 for miss in misses) <= 51


def test_a_table_of_estimates():
    frame = nq.estimate("1-3,18", seed=1, workers=1)
    assert list(frame) == ["n", "estimate", "standard_error", "core_hours", "core_hours_by_column"]
    assert frame["estimate"].tolist()[:3] == [1, 0, 0] and frame["estimate"].dtype == float
    _, estimate, error, hours, by_column = frame.iloc[3]
    assert abs(estimate - known.SOLUTIONS[18]) < 3 * error < 0.03 * estimate and 1e-6 < hours < by_column < 0.01
    assert nq.estimate(18, seed=1, workers=3)["estimate"][0] == estimate


def naive_depths(board):
    level, sizes = [()], [1]
    for row in range(board.n):
        squares = [(row, column) for column in range(board.n) if (row, column) not in board.blocked]
        squares = [one for one in squares if not any(naive.attack(one, q) for q in board.queens if q != one)]
        level = [(*above, one) for above in level for one in squares if not any(naive.attack(one, q) for q in above)]
        sizes.append(len(level))
    return sizes


@given(boards())
@settings(max_examples=40, deadline=None, derandomize=True)
def test_depths(board):
    assert nq.count_by(board, "depth").to_dict("list") == {"depth": [*range(board.n + 1)], "nodes": naive_depths(board)}


def test_depths_of_a_large_board():
    solution = nq.sample(32, seed=1)[0].tolist()
    board = nq.Board(32, [(row, solution[row]) for row in range(32) if row % 8 > 2])
    assert nq.count_by(board, "depth")["nodes"].tolist() == naive_depths(board)


def test_the_trees_of_the_textbooks():
    assert [nq.count_by(n, "depth")["nodes"].sum() for n in (8, 12, 14)] == [2057, 856_189, 27_358_553]


def test_first_columns():
    frame = nq.count_by(nq.Board(8, blocked=[(0, 0)]), "first_column")
    assert frame.to_dict("list") == {"first_column": [*range(8)], "solutions": [0, 8, 16, 18, 18, 16, 8, 4]}
    with pytest.raises(nq.InputError, match="by must be 'depth' or 'first_column', not 'row'"):
        nq.count_by(8, "row")


@pytest.mark.parametrize(
    ("processor", "backend", "sampled"),
    [
        ("znver3", backends.AVX2, [0.76, 2.8, 15, 141, 400, 7400]),
        ("znver4", backends.AVX512, [0.31, 1.3, 7.6, 78, 200, 4500]),
        ("znver5", backends.AVX512, [0.20, 0.74, 4.2, 38, 116, 2240]),
        ("znver5", backends.AVX2, [0.36, 1.2, 5.7, 61, 180, 3970]),
    ],
)
def test_the_forecast_is_near_the_core_hours_sampled_for_23_to_28(monkeypatch, processor, backend, sampled):
    plans = [choose_plan(nq.Board(n)) for n in range(23, 29)]
    monkeypatch.setattr(backends, "target", lambda: ("", processor, ""))
    monkeypatch.setattr(backends, "chosen", lambda: backend)
    hours = [counting.forecast(plan.cost(plan.whole), 1) / 3600 for plan in plans]
    assert hours == pytest.approx(sampled, rel=0.25)


def test_the_forecast_by_column_is_near_the_core_hours_sampled_on_zen_4():
    plan = choose_plan(nq.Board(23), by_column=True)
    assert plan.cost(plan.whole) * backends.AVX512.pace_on("znver4") / 3600 == pytest.approx(2.6, rel=0.25)
