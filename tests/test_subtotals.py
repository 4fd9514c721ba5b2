"""A subtotal depends on its plan and span alone: not on the release, the back end, the units or the threads."""

import csv
import random
from functools import lru_cache
from pathlib import Path

import pytest

import nqueens_batch as nq
from nqueens_batch import known
from nqueens_batch.parallel import open_executor
from nqueens_batch.plans import choose_plan, plan_named
from nqueens_batch.simd import backends
from nqueens_batch.solve.counting import count
from nqueens_batch.solve.subtotals import Subtotals


@pytest.mark.parametrize("lanes", [lanes.name for lanes in backends.usable()])
def test_stored_plans_give_what_release_1_1_gave(lanes):
    plan_of, names = lru_cache(maxsize=1)(plan_named), set()
    with Path(__file__).with_name("subtotals-1.1.csv").open() as file, backends.using(lanes):
        for name, *numbers in list(csv.reader(file))[1:]:
            n, slices, start, stop, subtotal = map(int, numbers)
            plan = plan_of(name, n)
            assert (plan.size, sum(unit.solve() for unit in plan.units(range(start, stop)))) == (slices, subtotal), name
            names.add(name)
    assert len(names) == 4


@pytest.mark.parametrize("seed", range(8))
def test_any_number_of_threads_gives_the_same_subtotals(seed, monkeypatch):
    """Units, parts and batches are made tiny, so that many threads meet at each list."""
    monkeypatch.setattr("nqueens_batch.plan._SHORTEST_UNIT", 0.0)
    monkeypatch.setattr("nqueens_batch.colours.solver._PART_PLACEMENTS", 100)
    monkeypatch.setattr("nqueens_batch.colours.solver._BATCH_BYTES", 5_000)
    draw = random.Random(seed)
    board = nq.Board(draw.randint(12, 14), blocked=[(draw.randrange(12), draw.randrange(12))] * (seed % 4 == 3))
    method, by_column, found = "rows" if seed > 5 else "colours", seed % 3 == 1, set()
    for workers in (1, draw.randint(2, 63), 64):
        plan = choose_plan(board, method, by_column)
        with open_executor(workers) as executor:
            subtotals = count(Subtotals(plan), executor)
        found.add((subtotals.total, *subtotals.by_column))
    [(total, *_)] = found
    assert total == (known.SOLUTIONS[board.n] if board.is_empty else len(nq.solutions(board)))


@pytest.mark.parametrize(("n", "method"), [(17, "rows"), (20, "colours")])
def test_units_follow_the_workers_and_shrink_toward_the_end(n, method):
    plan = choose_plan(nq.Board(n), method)
    few, many = ([unit.cost for unit in plan.units(plan.whole, workers=workers)] for workers in (1, 64))
    assert len(many) > 2 * len(few)
    assert sorted(many)[-10] < sum(many) / 64
    assert max(few[-5:]) < max(few) / 5
