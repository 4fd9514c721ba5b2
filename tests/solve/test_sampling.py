"""Samples are solutions, equally likely, and fixed by their seed."""

import logging
from itertools import product

import naive
import numpy as np
import pytest
import uniformity
from hypothesis import given, settings
from strategies import boards
from support import public_data, public_table

import nqueens_batch as nq
from nqueens_batch.simd import backends
from nqueens_batch.solve import sampling, trials
from nqueens_batch.solve.trials import survey

CONSTRAINED = nq.Board(10, [(4, 1)], [(0, 0), (2, 5), (9, 9), (7, 3)])
LARGE = nq.Board(32, [(0, 5), (17, 20)], [(row, row * 7 % 32) for row in range(1, 17)])


def assert_solutions(samples, board):
    n = samples.shape[1]
    for columns in samples.astype(int):
        assert sorted(columns) == list(range(n))
        assert len(set(columns + range(n))) == len(set(columns - range(n))) == n
        if isinstance(board, nq.Board):
            assert set(board.queens) <= set(enumerate(columns)) and not set(board.blocked) & set(enumerate(columns))


@pytest.mark.parametrize("board", [nq.Board(8), CONSTRAINED], ids=["8", "constrained"])
def test_both_ways_are_uniform_and_a_biased_one_is_caught(board):
    solutions = naive.solutions(board.n, board.queens, board.blocked)
    for way, is_fair in [(uniformity.by_rank, True), (uniformity.by_trials, True), (uniformity.biased, False)]:
        assert (uniformity.p_over_solutions(way(board, 10_000, 1), solutions) > 0.001) == is_fair, way


def test_samples_in_a_row_are_independent():
    solutions = naive.solutions(7)
    for way in (uniformity.by_rank, uniformity.by_trials):
        drawn = list(map(tuple, way(nq.Board(7), 16_000, 2).tolist()))
        pairs = zip(drawn[::2], drawn[1::2], strict=True)
        assert uniformity.p_value(pairs, dict.fromkeys(product(solutions, repeat=2), 1)) > 0.001


def test_a_large_board_follows_the_counts_by_first_column():
    board = nq.Board(19, [(9, 4), (12, 12)], [(0, 0), (1, 9), (16, 2)])
    assert sum(survey(board.masks).sizes) > sampling.QUICK_SEARCH
    counts = nq.count_by(board, "first_column")["solutions"].to_dict()
    assert uniformity.p_value(nq.sample(board, 800, seed=3)[:, 0].tolist(), counts) > 0.001


@given(boards())
@settings(max_examples=40, deadline=None, derandomize=True)
def test_distinct_samples_run_out_with_the_solutions(board):
    solutions = naive.solutions(board.n, board.queens, board.blocked)
    assert sorted(map(tuple, nq.sample(board, len(solutions), distinct=True).tolist())) == solutions
    with pytest.raises(nq.InputError, match=f"only {len(solutions)} solution" if solutions else "no solution"):
        nq.sample(board, len(solutions) + 1, distinct=True)


def test_the_parts_of_a_search_hold_each_solution_once(monkeypatch):
    monkeypatch.setattr(trials, "_PART_NODES", 1000)
    assert len(trials.parts_of(nq.Board(10).masks)) > 4
    assert sorted(nq.sample(10, 724, distinct=True, seed=1).tolist()) == nq.solutions(10).tolist()


@pytest.mark.parametrize("board", [1, 12, 32, LARGE, 33, 256, 70_000], ids=lambda board: str(board)[:8])
def test_the_seed_alone_decides(board, monkeypatch):
    samples = nq.sample(board, 3, seed=5, workers=1)
    assert_solutions(samples, board)
    assert samples.dtype == {256: np.uint16, 70_000: np.uint32}.get(board, np.uint8)
    monkeypatch.setenv(backends.VARIABLE, "portable")
    assert np.array_equal(nq.sample(board, 3, seed=5, workers=3), samples)
    assert board == 1 or not np.array_equal(nq.sample(board, 3, seed=6), samples)


def test_local_search_at_the_sizes_where_it_has_least_room():
    for n in range(33, 40):
        samples = nq.sample(n, 5, seed=n, distinct=True)
        assert_solutions(samples, n)
        assert len(np.unique(samples, axis=0)) == 5


def test_a_drawn_seed_is_announced(caplog):
    with caplog.at_level(logging.INFO, "nqueens_batch"):
        samples = nq.sample(10, 5)
    assert np.array_equal(nq.sample(10, 5, seed=int(caplog.messages[-1].removeprefix("seed "))), samples)


def test_the_published_verdicts_on_hard_boards():
    for row in public_table("blocked/answers.csv")[:2]:
        board = nq.read_board(public_data(f"blocked/{row['file']}"))
        if row["satisfiable"] == "1":
            assert_solutions(nq.sample(board, 2), board)
        else:
            with pytest.raises(nq.InputError, match="no solution"):
                nq.sample(board)


def test_a_search_without_hope_ends(monkeypatch):
    monkeypatch.setattr(sampling, "_PILOT_MOST", 1e6)
    on_the_middle_diagonals = nq.Board(32, blocked=[(r, c) for r, c in product(range(32), repeat=2) if abs(r - c) > 15])
    with pytest.raises(nq.InputError, match="too rare to sample"):
        nq.sample(on_the_middle_diagonals)


def test_a_unit_that_outgrows_its_survey_gives_up(monkeypatch):
    survey(nq.Board(10).masks)
    monkeypatch.setattr(trials, "_MOST_NODES", 1000)
    with pytest.raises(nq.InputError, match="too uneven to sample"):
        nq.sample(10)


@pytest.mark.parametrize(
    "blocked",
    [product([30, 31], range(2, 32)), product(range(23, 32), range(8, 32)), product(range(31), [0, 31])],
    ids=["two rows", "nine rows in eight columns", "two columns"],
)
def test_a_board_that_fails_only_in_its_last_rows(blocked):
    board = nq.Board(32, blocked=blocked)
    assert nq.solutions(board).shape == (0, 32)
    with pytest.raises(nq.InputError, match="this board has no solution"):
        nq.sample(board)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"board": 1_000_001}, nq.InputError, "n must be from 1 to 1000000"),
        ({"board": 8.0}, nq.InputTypeError, "n must be a whole number"),
        ({"board": 8, "count": -1}, nq.InputError, "count must be at least 0"),
        ({"board": 8, "seed": "a"}, nq.InputTypeError, "seed must be a whole number"),
        ({"board": 20, "count": 10**15}, nq.TooLargeError, "the samples would take"),
        ({"board": 20, "count": 10**400}, nq.TooLargeError, "more than any memory"),
        ({"board": nq.Board(32, [(9, 9)], [(9, 9)])}, nq.InputError, "stands on a blocked square"),
        ({"board": 8, "count": 10**6, "distinct": True}, nq.InputError, "only 92 solutions"),
        ({"board": nq.Board(32, [(30, 0), (31, 1)])}, nq.InputError, "a2 and b1 attack each other"),
    ],
)
def test_refusals(arguments, error, message):
    with pytest.raises(error, match=message):
        nq.sample(**arguments)
