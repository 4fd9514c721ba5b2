"""The vector search, on every back end, against the naive solver."""

import random

import naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lanes_under_test import every_backend
from strategies import boards

from nqueens_batch import Board
from nqueens_batch.rows import spans


def whole(n):
    return range(n**n)


def listed(lanes, board, span):
    return [tuple(row) for row in spans.list_span(lanes, board.masks, span).tolist()]


@every_backend
@pytest.mark.parametrize("n", range(1, 11))
def test_empty_boards(lanes, n):
    expected = naive.solutions(n)
    assert listed(lanes, Board(n), whole(n)) == expected
    assert spans.count_span(lanes, Board(n).masks, whole(n)) == len(expected)


@every_backend
@given(boards(), st.data())
def test_any_span_of_any_board(lanes, board, data):
    n = board.n
    grain = n ** data.draw(st.integers(0, n - 1))
    start, stop = sorted(grain * data.draw(st.integers(0, n**n // grain)) for _ in range(2))
    everything = naive.solutions(n, board.queens, board.blocked)
    expected = [found for found in everything if start <= int("".join(map(str, found)), max(n, 2)) < stop]
    assert listed(lanes, board, whole(n)) == everything
    assert listed(lanes, board, range(start, stop)) == expected
    assert spans.count_span(lanes, board.masks, range(start, stop)) == len(expected)
    assert spans.count_span_by_scalar_search(board.masks, range(start, stop)) == len(expected)


@every_backend
@pytest.mark.parametrize("n", [31, 32])
def test_full_width_masks(lanes, n):
    solution = [*range(1, 31, 2), *range(0, 31, 2)] if n == 31 else [*range(1, 32, 2), 2, 0, *range(6, 32, 2), 4]
    for seed in range(2):
        free = {*random.Random(seed).sample(range(n), 9), solution.index(n - 1), n - 1}
        board = Board(n, [square for square in enumerate(solution) if square[0] not in free])
        expected = naive.solutions(n, board.queens)
        assert tuple(solution) in expected
        assert listed(lanes, board, whole(n)) == expected
        assert spans.count_span(lanes, board.masks, whole(n)) == len(expected)


@every_backend
def test_more_prefixes_and_solutions_than_the_buffers_hold(lanes):
    solutions = spans.list_span(lanes, Board(14).masks, whole(14))
    numbers = solutions.astype(np.int64) @ 14 ** np.arange(13, -1, -1)
    assert len(solutions) == 365_596
    assert (np.diff(numbers) > 0).all()
    for lines in (solutions, solutions + np.arange(14), solutions - np.arange(14)):
        assert np.diff(np.sort(lines, axis=1), axis=1).all()
    span = range(spans.slice_number([0, 2], 17), spans.slice_number([0, 3], 17))
    assert spans.count_span_by_scalar_search(Board(17).masks, span) == len(
        spans.list_span(lanes, Board(17).masks, span)
    )
