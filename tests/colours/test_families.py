"""The plan `colours/2`: against a plain statement of its slices, against the other plans, and beside `colours/1`."""

import pickle
import random
from itertools import chain, combinations, islice, pairwise, product

import colour_sum
import pytest
from folder_support import cells, interrupt
from lanes_under_test import every_backend

import nqueens_batch as nq
from nqueens_batch import known
from nqueens_batch import plans as registry
from nqueens_batch.colours import family_tables
from nqueens_batch.colours.families import FamilySplit
from nqueens_batch.colours.family_tables import solve_by_families
from nqueens_batch.colours.plan import ColoursPlan
from nqueens_batch.plan import Shard, Subtotal
from nqueens_batch.run.merge import merge_shards
from nqueens_batch.simd import backends
from nqueens_batch.solve import double_check
from nqueens_batch.solve.subtotals import Subtotals


def plain_families(lines, members, mirrored):
    """As docs/internals/journals.md has it."""
    far = [(2 * line - lines + 1) ** 2 for line in range(lines)]
    pairs = [2**one + 2**other for one, other in combinations(sorted(range(lines), key=lambda line: -far[line]), 2)]
    left, found = set(colour_sum.sets_of(lines, members)), []

    def merit(hub):
        price = 2 * lines**2 + sum(far[line] for line in range(lines) if hub >> line & 1)
        return min(16, sum(hub | pair in left for pair in pairs)) * 2**32 // price

    while left:
        hub, family = max(colour_sum.sets_of(lines, members - 2), key=merit), []
        for one in (hub | pair for pair in pairs):
            if one in left and len(family) < 16:
                family.append(one)
                left -= {one, colour_sum.reverse(one, lines) if mirrored else one}
        found.insert(0, family)
    return found


def plain_slices(n, k):
    """For each slice, its sets a and b, its c, and whether that is in a's family."""
    m, c_sets = n // 2, []
    a_families = [[2 ** (m + 1) - 1 - rows for rows in family] for family in plain_families(m + 1, m - k, True)]
    b_families = plain_families(m, k, False)
    for a_sets in a_families:
        c_sets += a_sets
        yield from ((a_sets, b_sets, c, c in a_sets) for b_sets, c in product(b_families, c_sets))


def plain_subtotal(n, k, a_sets, b_sets, c, ties):
    terms = product(a_sets, b_sets, [c], colour_sum.sets_of(n // 2, k))
    return sum(
        2 ** (3 - ties - sum(one == colour_sum.reverse(one, n // 2 + 1) for one in (term[0], c)))
        * colour_sum.white(*term)
        * colour_sum.black(n, *term)
        for term in terms
    )


def family_plan(n):
    return ColoursPlan(nq.Board(n), families=True)


def by_families(plan):
    return [
        (split, span) for split, span in zip(plan.splits, plan.split_spans, strict=True) if type(split) is FamilySplit
    ]


def solve(plan, span):
    return sum(unit.solve() for unit in plan.units(span))


def test_it_is_the_plan_of_large_odd_boards_only():
    names = {n: registry.choose_plan(nq.Board(n)).name for n in range(24, 32)}
    assert {n for n, name in names.items() if name == "colours/2"} == {25, 27, 29}
    assert registry.choose_plan(nq.Board(25), by_column=True).name == "colours/columns-1"
    assert registry.choose_plan(nq.Board(25, blocked=[(0, 0)]), "colours").name == "colours/board"


@every_backend
@pytest.mark.parametrize("n", [13, 15, 17])
def test_each_split_equals_that_of_the_first_plan(lanes, n):
    plan, first = family_plan(n), ColoursPlan(nq.Board(n))
    expected = {split.k: solve(first, span) for split, span in zip(first.splits, first.split_spans, strict=True)}
    found = {split.k: solve_by_families(lanes, split, range(split.size)) for split, _ in by_families(plan)}
    assert found
    assert found.items() <= expected.items()


def test_whole_counts():
    totals = [solve(plan, plan.whole) for plan in map(family_plan, (13, 15, 17))]
    assert totals == [nq.count(13, method="rows"), nq.count(15, method="rows"), known.SOLUTIONS[17]]


def test_slices_equal_the_plain_sum_by_both_routes():
    n, plan, draw = 15, family_plan(15), random.Random(1)
    for split, span in by_families(plan):
        slices = list(plain_slices(n, split.k))
        assert len(slices) == len(span)
        for start in draw.sample(range(len(span) - 1), 2):
            expected = sum(plain_subtotal(n, split.k, *one) for one in slices[start : start + 2])
            units = list(plan.units(span[start : start + 2]))
            assert sum(unit.solve() for unit in units) == expected
            assert sum(unit.by_another_route().solve() for unit in units) == expected


@every_backend
def test_the_stored_numbering_of_slices_never_changes(lanes):
    found = {}
    for n in (25, 27, 29):
        plan = family_plan(n)
        spans = {split: range(split.size)[split.size // 3 :][:1] for split, _ in by_families(plan)}
        found[n] = plan.size, [solve_by_families(lanes, *one) for one in spans.items()]
    assert found == {
        25: (159_589_571, [317_521_168, 882_189_040, 220_665_584]),
        27: (1_169_235_530, [2_876_205_744, 21_422_373_976, 10_420_900_464]),
        29: (10_327_962_067, [221_435_636_560, 471_446_331_960, 13_346_675_652]),
    }


def test_the_ways_stand_in_where_a_level_has_too_little_room(monkeypatch):
    plan = family_plan(25)
    split, span = by_families(plan)[1]
    [unit] = plan.units(span[:1])
    expected = solve_by_families(backends.chosen(), split, range(1))
    monkeypatch.setattr(family_tables, "MOST_BOARDS", 5_000)
    assert solve_by_families(backends.chosen(), split, range(1)) is None
    assert unit.solve() == expected > 0
    assert type(expected) is int


def test_units_are_small_and_tile_any_span():
    plan = family_plan(27)
    start = by_families(plan)[0][1].start - 10
    units = list(islice(plan.units(range(start, plan.size)), 200))
    assert units[0].span.start == start
    assert all(one.span.stop == other.span.start for one, other in pairwise(units))
    assert sum(unit.cost for unit in units) == pytest.approx(plan.cost(range(start, units[-1].span.stop)))
    assert len(pickle.dumps(units[-1])) < 1000


def test_shards_tile_the_count_and_cost_the_same():
    plan = family_plan(25)
    hands = [plan.deal(index, 200) for index in range(200)]
    spans = sorted((span for hand in hands for span in hand), key=lambda span: span.start)
    assert [span.start for span in spans] + [plan.size] == [0] + [span.stop for span in spans]
    assert len(spans) == 200 * 16 * len(plan.splits)
    assert [sum(map(plan.cost, hand)) for hand in hands] == pytest.approx([plan.cost(plan.whole) / 200] * 200, 0.01)


def plans_in(folder):
    return [path.read_text().split()[3] for path in sorted(folder.glob("**/journal/n15*"))]


def test_a_count_that_the_first_plan_began_is_finished_by_it(tmp_path, monkeypatch):
    interrupt(15, tmp_path, method="colours", count_only=True)
    monkeypatch.setattr(registry, "_FAMILY_SIZES", (15,))
    nq.run_batch(15, tmp_path, method="colours", count_only=True)
    assert cells(tmp_path, "summary", "solutions", "check") == ["2279184 ok"]
    assert plans_in(tmp_path) == ["plan=colours/1"]


@pytest.mark.parametrize(("begun", "plan"), [("2/3", "colours/1"), ("2/2", "colours/2")])
def test_a_new_shard_takes_the_plan_of_its_siblings(tmp_path, monkeypatch, begun, plan):
    """One of another number of shards is no sibling."""
    interrupt(15, tmp_path, units=1, method="colours", shard=begun)
    monkeypatch.setattr(registry, "_FAMILY_SIZES", (15,))
    for number in (1, 2, 3):
        nq.run_batch(15, tmp_path, method="colours", shard=(number, 3), double_check=True)
    merge_shards(sorted(tmp_path.glob("shard-*-of-3")), tmp_path / "merged", "merge")
    assert cells(tmp_path / "merged", "summary", "solutions", "check", "double_check") == ["2279184 ok full"]
    assert plans_in(tmp_path / "merged") == [f"plan={plan}"]


@pytest.mark.parametrize(("n", "shards"), [(25, 1), (27, 1), (29, 1), (27, 1000)])
def test_sampled_double_checks_reach_every_split_by_families(n, shards):
    plan, drawn = family_plan(n), []
    for number in range(1, min(shards, 10) + 1):
        subtotals = Subtotals(plan, Shard(number, shards))
        spans = chain.from_iterable(plan.deal(hand, 100) for hand in range(100)) if shards == 1 else subtotals.parts
        subtotals.record(Subtotal(span, 0, 0.0, 0.0) for span in spans)
        drawn += [subtotal.span.start for subtotal in double_check._sample(subtotals)]
    assert all(any(start in span for start in drawn) for _, span in by_families(plan))


def test_shards_of_two_plans_are_refused_with_a_remedy_that_works(tmp_path, monkeypatch):
    old, new = tmp_path / "old", tmp_path / "new"
    nq.run_batch(15, old, method="colours", shard="1/2")
    monkeypatch.setattr(registry, "_FAMILY_SIZES", (15,))
    nq.run_batch(15, new, method="colours", shard="2/2")
    with pytest.raises(nq.InputError, match=r"colours/1 in shard 1 and colours/2 in shard 2; .*run them again"):
        merge_shards([old, new], old, "merge")
    nq.run_batch(15, old, method="colours", shard="2/2")
    merge_shards([old], old, "merge")
    assert cells(old, "summary", "solutions", "check") == ["2279184 ok"]
