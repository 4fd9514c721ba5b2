"""Method `colours`: published counts, its plan, and single slices of boards too large to count."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, pairwise, product

import colour_sum
import numpy as np
import pytest

import nqueens_batch as nq
from nqueens_batch import known
from nqueens_batch.colours import shelves, tables
from nqueens_batch.colours.plan import ColoursPlan
from nqueens_batch.colours.splits import splits
from nqueens_batch.colours.stock import Stock
from nqueens_batch.plan import Subtotal
from nqueens_batch.plans import choose_plan
from nqueens_batch.simd import backends


def test_published_counts():
    assert [nq.count(n, method="colours") for n in range(1, 19)] == [known.SOLUTIONS[n] for n in range(1, 19)]


def test_published_classes():
    assert [nq.count(n, fundamental=True) for n in range(1, 19)] == [known.FUNDAMENTAL[n] for n in range(1, 19)]


def test_auto_is_a_fixed_rule():
    corner, top = [(0, 0)], [(row, 2 * row + 1) for row in range(6)]
    narrow = [(row, column) for row in range(20) for column in range(20) if (row * row + column) % 3]
    by_rows = nq.Board(16), nq.Board(16, blocked=corner), nq.Board(19, queens=top), nq.Board(20, blocked=narrow)
    by_colours = nq.Board(17), nq.Board(17, blocked=corner), nq.Board(21, queens=[(4, 9)])
    for by_column in (False, True):
        assert {choose_plan(board, by_column=by_column).method for board in by_rows} == {"rows"}
        assert {choose_plan(board, by_column=by_column).method for board in by_colours} == {"colours"}


@pytest.mark.parametrize("n", range(1, 15))
def test_dropped_splits_hold_no_solution(n):
    white = ((nq.solutions(n) + np.arange(n)) % 2 == 0).sum(axis=1)
    heavier = white if n % 2 else np.maximum(white, n - white)
    assert set((heavier // 2).tolist()) <= {split.k for split in splits(nq.Board(n), by_column=False)}


def test_totals_past_64_bits_are_exact_and_impossible_ones_are_refused():
    plan = choose_plan(nq.Board(30), "colours")
    halves = [Subtotal(range(1), 3 * 2**70 + 1, 0, 0), Subtotal(range(1, plan.size), 2, 0, 0)]
    assert plan.total(halves) == 2**71 + 2
    with pytest.raises(nq.CheckError):
        plan.total(halves[:1])


@pytest.mark.parametrize("n", [19, 24, 28, 32])
def test_units_are_lazy_small_and_tile_any_span(n):
    plan = choose_plan(nq.Board(n), "colours")
    start = random.Random(n).randrange(plan.size // 2)
    units = list(islice(plan.units(range(start, plan.size)), 200))
    assert units[0].span.start == start
    assert all(one.span.stop == other.span.start for one, other in pairwise(units))
    assert sum(unit.cost for unit in units) == pytest.approx(plan.cost(range(start, units[-1].span.stop)))
    assert len(pickle.dumps(units[0])) < 1000
    assert n < 24 or plan.cost(plan.whole) / max(unit.cost for unit in units) > 10_000


def test_the_stored_numbering_of_slices_never_changes():
    sizes = {n: ColoursPlan(nq.Board(n)).size for n in (17, 20, 27, 32)}
    assert sizes == {17: 367_626, 20: 491_317, 27: 7_134_485_072, 32: 31_014_195_754}
    for n, expected in {21: [45_096, 475_280, 111_720], 22: [82_955_550, 75_294_570, 2_951_502]}.items():
        plan = choose_plan(nq.Board(n), "colours")
        spans = [plan.whole[plan.size * tenths // 10 :][:50] for tenths in (1, 4, 8)]
        assert [sum(unit.solve() for unit in plan.units(span)) for span in spans] == expected


@pytest.mark.parametrize(("n", "k", "place"), [(25, 5, 200000), (25, 7, 3), (28, 7, 2), (32, 8, 2)])
def test_slices_of_large_boards_equal_the_plain_sum(n, k, place):
    """Early slices: for even n, few d rank low enough, so that plain Python can follow."""
    plan, plain = ColoursPlan(nq.Board(n)), colour_sum.split(n, k)
    expected = sum(colour_sum.subtotal(plain, triples) for triples in islice(plain.slices(), place, place + 2))
    start = sum(split.size for split in plan.splits if split.k < k) + place
    units = list(plan.units(range(start, start + 2)))
    assert sum(unit.solve() for unit in units) == expected > 0
    assert sum(unit.by_another_route().solve() for unit in units) == expected


def test_a_cell_too_large_for_16_bits(monkeypatch):
    """The blocked squares keep every symmetry, and lie outside this cell."""
    masks, made, new_scratch = (0xF027, 0xA94B, 0x8B63, 0xF00F), [], tables.new_scratch
    assert colour_sum.white(*masks) == 77_981
    plan = choose_plan(nq.Board(32, blocked=product((14, 17), repeat=2)), "colours")
    split, span = next(pair for pair in zip(plan.splits, plan.split_spans, strict=True) if pair[0].k == 8)
    a, b, c, d = (sets.tolist().index(mask) for sets, mask in zip(split.sets, masks, strict=True))
    [unit] = plan.units(span[(a * len(split.sets[1]) + b) * len(split.sets[2]) + c :][:1])
    monkeypatch.setattr(tables, "new_scratch", lambda *sizes: made.append(new_scratch(*sizes)) or made[-1])
    unit.solve()
    assert made[0].white[d] == 77_981


def test_the_sparse_way_stands_in_where_16_bit_sums_may_not_do(monkeypatch):
    plan, lanes = choose_plan(nq.Board(13), "colours"), backends.chosen()

    def total():
        return sum(unit.solve_by(lanes, tables.DENSE, tables.DENSE) for unit in plan.units(plan.split_spans[2]))

    expected = total()
    monkeypatch.setattr(tables, "SUM_LIMIT", 1)
    assert total() == expected > 0
    monkeypatch.setattr(tables, "ROW_LIMIT", 1)
    with pytest.raises(nq.CheckError, match="overflowed"):
        total()


def test_the_overflow_guard_judges_rows_and_not_whole_tables(monkeypatch):
    """This slice's tables have several rows, of which the largest holds 45,484,671 pairs."""
    [unit] = choose_plan(nq.Board(32), "colours").units(range(4, 5))
    expected = unit.solve()
    monkeypatch.setattr(tables, "ROW_LIMIT", 45_484_671 + 1)
    assert unit.solve() == expected
    monkeypatch.setattr(tables, "ROW_LIMIT", 45_484_671)
    with pytest.raises(nq.CheckError, match="overflowed"):
        unit.solve()


def test_a_stock_keeps_a_shelf_until_every_thread_has_moved_on():
    stock, made = Stock(), []

    def fetch(*names):
        for split, side, key in names:
            stock.get(split, side, key, lambda name=split + side + key: made.append(name) or shelves.NO_SHELF)

    with ThreadPoolExecutor(1) as other:
        other.submit(fetch, "Ac1").result()
        fetch("Ac1", "Ad1", "Ac2", "Ad1", "Ac1", "Ac2", "Be1", "Ad1")
        other.submit(fetch, "Be1").result()
        fetch("Ac1")
    assert made == ["Ac1", "Ad1", "Ac2", "Ac2", "Be1", "Ad1", "Be1", "Ac1"]
