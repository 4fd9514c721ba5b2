"""Method `colours`: published counts, its plan, and single slices of boards too large to count."""

import pickle
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import islice, pairwise, product

import colour_sum
import numpy as np
import pytest

import nqueens_batch as nq
from nqueens_batch import known
from nqueens_batch.colours import lists, sharing, solver, sparse, tables
from nqueens_batch.colours.plan import ColoursPlan
from nqueens_batch.colours.sharing import Part, SharedLists, Store
from nqueens_batch.colours.sides import white_and_black
from nqueens_batch.colours.splits import splits
from nqueens_batch.plan import Subtotal
from nqueens_batch.plans import choose_plan
from nqueens_batch.simd import backends
from nqueens_batch.simd.compile import kernel
from nqueens_batch.simd.packing import Packed, unpack
from nqueens_batch.simd.pointers import pointer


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


@pytest.mark.parametrize(("n", "k", "place"), [(25, 5, 20000), (23, 6, 3), (28, 7, 2), (32, 8, 2)])
def test_slices_of_large_boards_equal_the_plain_sum(n, k, place):
    """Early slices: for even n, few d rank low enough, so that plain Python can follow."""
    plan, plain = ColoursPlan(nq.Board(n)), colour_sum.split(n, k)
    expected = sum(colour_sum.subtotal(plain, triples) for triples in islice(plain.slices(), place, place + 2))
    start = sum(split.size for split in plan.splits if split.k < k) + place
    units = list(plan.units(range(start, start + 2)))
    assert sum(unit.solve() for unit in units) == expected > 0
    assert sum(unit.by_another_route().solve() for unit in units) == expected


@kernel
def fill_one_row(lanes, packed, plain, b, c, cells, levels):
    scratch = tables.Scratch(pointer(levels), pointer(levels), pointer(levels))
    return tables.fill_sparse(lanes, unpack(packed), plain, b, (c, c + 1, len(cells)), pointer(cells), scratch)


def test_a_cell_too_large_for_16_bits():
    """The blocked squares keep every symmetry, and lie outside this cell."""
    masks = 0xF027, 0xA94B, 0x8B63, 0xF00F
    assert colour_sum.white(*masks) == 77_981
    [split] = (one for one in splits(nq.Board(32, blocked=product((14, 17), repeat=2)), False) if one.k == 8)
    a, b, c, d = (sets.tolist().index(mask) for sets, mask in zip(split.sets, masks, strict=True))
    filler = tables.new_filler(white_and_black(split)[0], tables.SPARSE)
    cells, levels = np.zeros(filler.stride, np.uint32), np.zeros(sparse.LEVEL_WORDS, np.uint32)
    side = filler.colour.c._replace(top_masks=-1 * (np.arange(len(split.sets[2])) == c), pile_size=1.0)
    [plain] = lists.make_lists(backends.chosen(), Packed(side), lists.PLAIN, a, np.zeros(1, np.int64))
    assert fill_one_row(backends.chosen(), Packed(filler), plain, b, c, cells, levels)
    assert cells[d] == 77_981


def test_the_sparse_way_stands_in_where_16_bit_sums_may_not_do(monkeypatch):
    def total():
        plan, lanes = choose_plan(nq.Board(13), "colours"), backends.chosen()
        return sum(unit.solve_by(lanes, tables.DENSE, tables.DENSE) for unit in plan.units(plan.split_spans[2]))

    expected = total()
    monkeypatch.setattr(tables, "SUM_LIMIT", 1)
    assert total() == expected > 0
    monkeypatch.setattr(tables, "ROW_LIMIT", 1)
    with pytest.raises(nq.CheckError, match="overflowed"):
        total()


def test_the_overflow_guard_judges_rows_and_not_whole_tables(monkeypatch):
    """This slice's tables have several rows, of which the largest holds 45,484,671 pairs."""

    def solve():
        return choose_plan(nq.Board(32), "colours").first_unit(range(4, 5), 0.0).solve()

    expected = solve()
    monkeypatch.setattr(tables, "ROW_LIMIT", 45_484_671 + 1)
    assert solve() == expected
    monkeypatch.setattr(tables, "ROW_LIMIT", 45_484_671)
    with pytest.raises(nq.CheckError, match="overflowed"):
        solve()


def test_lists_are_kept_until_every_thread_has_moved_on():
    store, made = Store(), []

    def begin(name):
        made.append(name)
        return SharedLists(backends.chosen(), 0, [])

    def fetch(*keys):
        for key in keys:
            store.fetch({name: partial(begin, name) for name in key})

    with ThreadPoolExecutor(1) as other:
        other.submit(fetch, "A1").result()
        fetch("A1", "A2", "A1", "A2", "B3")
        other.submit(fetch, "B3").result()
        fetch("A1")
    assert made == ["A", "1", "2", "2", "B", "3", "A", "1"]


def test_threads_make_parts_side_by_side_and_one_that_fails_keeps_none_waiting(monkeypatch):
    together = threading.Barrier(3, timeout=60)

    def make_lists(lanes, side, form, first, addresses):
        together.wait()
        addresses[:] = 6 // first

    monkeypatch.setattr(sharing, "make_lists", make_lists)
    shared = SharedLists(backends.chosen(), 3, [Part(0, None, 0, range(first, first + 1)) for first in range(3)])
    with ThreadPoolExecutor(4) as pool:
        errors = [call.exception(60) for call in [pool.submit(shared.complete) for _ in range(4)]]
    assert [type(error) for error in errors if error] == [ZeroDivisionError]
    assert shared.addresses[0].tolist() == [0, 6, 3]


def test_a_part_that_finds_no_memory_keeps_none_waiting():
    shared = SharedLists(backends.chosen(), 1, [Part(0, None, 0, range(2**55))])
    with pytest.raises(MemoryError):
        shared.complete()
    other = threading.Thread(target=shared.complete, daemon=True)
    other.start()
    other.join(60)
    assert not other.is_alive()


def test_counts_side_by_side_stay_exact_though_parts_fail(monkeypatch):
    """Parts and batches are as small as can be, so that threads keep making and dropping lists."""
    draw = random.Random(1)

    def make_lists(*arguments):
        if draw.random() < 0.1:
            raise MemoryError
        return lists.make_lists(*arguments)

    def solve(unit):
        while True:
            with suppress(MemoryError):
                return Subtotal(unit.span, unit.solve(), 0, 0)

    monkeypatch.setattr(sharing, "make_lists", make_lists)
    monkeypatch.setattr(solver, "_PART_PLACEMENTS", 0)
    monkeypatch.setattr(solver, "_BATCH_BYTES", 0)

    def count(n):
        plan = choose_plan(nq.Board(n), "colours")
        spans = [span for hand in range(4) for span in plan.deal(hand, 4)]
        with ThreadPoolExecutor(16) as pool:
            return plan.total(list(pool.map(solve, plan.units(*spans))))

    with ThreadPoolExecutor(2) as both:
        assert list(both.map(count, (15, 16))) == [2_279_184, 14_772_512]
