"""Counting by colour, each way on every back end, against a plain statement of the sum."""

import math
import os
import random
from functools import cache

import colour_sum
import numpy as np
import pytest
from lanes_under_test import every_backend
from strategies import seeded_board

from nqueens_batch import Board
from nqueens_batch.colours import costs, solver
from nqueens_batch.colours.sides import white_and_black
from nqueens_batch.colours.tables import DENSE, SPARSE, SPARSE_INWARD
from nqueens_batch.plan import Subtotal
from nqueens_batch.plans import choose_plan
from nqueens_batch.simd import backends
from nqueens_batch.simd.compile import kernel
from nqueens_batch.simd.lanes import add_ones, load, splat, store
from nqueens_batch.simd.pointers import pointer

WAYS = [(DENSE, DENSE), (SPARSE, SPARSE), (DENSE, SPARSE_INWARD), (SPARSE_INWARD, DENSE)]
BOARDS = int(os.environ.get("NQUEENS_TEST_BOARDS", 40))


def solve_unit(unit, lanes, ways):
    """By these ways, but by the sparse one where a colour is beyond the dense."""
    split = unit.plan.splits[unit.split_number]
    pairs = zip(white_and_black(split), ways, strict=True)
    return unit.solve_by(lanes, *(SPARSE if costs._row_cost(split, *pair) == math.inf else pair[1] for pair in pairs))


def solve(plan, span, lanes, ways):
    return sum(solve_unit(unit, lanes, ways) for unit in plan.units(span))


@every_backend
@pytest.mark.parametrize("n", range(1, 13))
def test_spans_equal_the_plain_sum_every_way(lanes, n):
    plan, draw = choose_plan(Board(n), "colours"), random.Random(n)
    plain = [colour_sum.split(n, split.k) for split in plan.splits]
    subtotals = [colour_sum.subtotal(split, triples) for split in plain for triples in split.slices()]
    assert plan.size == len(subtotals)
    ends = [sorted(draw.choices(range(plan.size + 1), k=2)) for _ in range(6)]
    single = [(start, start + 1) for start in draw.choices(range(plan.size), k=6)]
    for start, stop in [(0, plan.size), *ends, *single]:
        for ways in WAYS:
            assert solve(plan, range(start, stop), lanes, ways) == sum(subtotals[start:stop])


@every_backend
@pytest.mark.parametrize(("n", "count"), [(15, 2_279_184), (16, 14_772_512)])
def test_whole_counts_every_way(lanes, n, count):
    plan = choose_plan(Board(n), "colours")
    for ways in WAYS:
        assert solve(plan, plan.whole, lanes, ways) == (count if n % 2 else count * 12 // 8)


def total_and_columns(plan, solve):
    subtotals = [Subtotal(unit.span, solve(unit), 0, 0) for unit in plan.units(plan.whole)]
    return plan.total(subtotals), plan.by_column(subtotals)


@cache
def by_rows(board):
    return total_and_columns(choose_plan(board, "rows", by_column=True), lambda unit: unit.solve())


@every_backend
def test_any_board_equals_rows_in_all_and_by_column(lanes):
    found = 0
    for seed in range(BOARDS):
        board, ways = seeded_board(seed, 12 if seed < 40 else 16), WAYS[seed % len(WAYS)]
        for by_column in (False, True):
            plan = choose_plan(board, "colours", by_column)
            total, columns = total_and_columns(plan, lambda unit, ways=ways: solve_unit(unit, lanes, ways))
            assert (total, columns) == (by_rows(board)[0], by_rows(board)[1] * by_column), board
        found += total > 0
    assert found > BOARDS / 2


@pytest.mark.parametrize(("n", "by_column"), [(11, False), (12, False), (9, True), (10, True)])
def test_lists_made_for_one_table_and_narrow_windows_change_nothing(monkeypatch, n, by_column):
    expected = by_rows(Board(n))
    monkeypatch.setattr(costs, "is_kept", lambda *lists: False)
    monkeypatch.setattr(solver, "_TABLE_CELLS", 400 if n == 12 else 90)
    for ways in WAYS[:2]:
        plan = choose_plan(Board(n), "colours", by_column)
        total, columns = total_and_columns(plan, lambda unit, ways=ways: solve_unit(unit, backends.chosen(), ways))
        assert (total, columns) == (expected[0], expected[1] * by_column)


@kernel
def add_sixteen(lanes, sums):
    store(pointer(sums), 0, add_ones(load(lanes, pointer(sums), 0), (~splat(lanes, 0),)))


@every_backend
def test_sums_of_16_bits_stop_instead_of_wrapping(lanes):
    sums = np.array([65_530, 65_000] * lanes.width, np.uint16)
    add_sixteen(lanes, sums.view(np.uint32))
    assert sums.tolist() == [65_535, 65_016] * lanes.width
