"""Counts by first-row column through `colours`, and the stored plan `colours/columns-1`."""

import logging
import pickle
import random
from itertools import product

import colour_sum
import naive
import pytest

import nqueens_batch as nq
from nqueens_batch.parallel import open_executor
from nqueens_batch.plan import Shard
from nqueens_batch.plans import choose_plan
from nqueens_batch.run.journal import Journal
from nqueens_batch.solve import answer
from nqueens_batch.solve.answer import count_board
from nqueens_batch.solve.counting import count
from nqueens_batch.solve.subtotals import Subtotals


def columns_plan(n):
    return choose_plan(nq.Board(n), "colours", by_column=True)


@pytest.mark.parametrize("n", range(1, 16))
def test_columns_equal_those_of_rows(n):
    by_colours, by_rows = (count_board(nq.Board(n), method, by_column=True) for method in ("colours", "rows"))
    assert by_colours == by_rows


def plain_splits(n):
    """Each split's parity, k, and the members of a and c."""
    squares = sorted(((2 * line - n + 1) ** 2 for line in range(n)), reverse=True)
    for parity, k in product(range(1 + n % 2), range(n // 2 + 1)):
        queens = k + (n % 2 == 1 and parity == 0)
        fuller = max(queens + k, n - queens - k)
        if queens and (2 * fuller * (fuller**2 - 1) <= 3 * sum(squares[:fuller]) or n == 2):
            yield parity, k, queens


@pytest.mark.parametrize("n", range(1, 33))
def test_the_stored_splits_are_those_of_the_docs(n):
    assert [(split.lines.c_parity, split.k) for split in columns_plan(n).splits] == [one[:2] for one in plain_splits(n)]


def plain_subtotals(n):
    """As the docs state the plan, from the naive solver's solutions."""
    m, subtotals = n // 2, {}

    def ordered(lines, members):
        return sorted(colour_sum.sets_of(lines, members), key=lambda mask: colour_sum.crowding(mask, lines))

    for parity, k, queens in plain_splits(n):
        c_lines = (n + 1 - parity) // 2
        for b, a, c in product(ordered(m, k), ordered(n - m, queens), ordered(c_lines, queens)):
            if a & 1 and (n % 2 == 0 or c <= colour_sum.reverse(c, c_lines)):
                subtotals[parity, a, b, c] = 0
    for solution in naive.solutions(n):
        parity = solution[0] % 2
        white = [(row, column) for row, column in enumerate(solution) if (row + column) % 2 == parity]
        a, b = (sum(1 << row // 2 for row, _ in white if row % 2 == odd) for odd in (0, 1))
        c = sum(1 << column // 2 for row, column in white if row % 2 == 0)
        if (parity, a, b, c) in subtotals:
            weight = 1 if n % 2 and c == colour_sum.reverse(c, (n + 1 - parity) // 2) else 2
            subtotals[parity, a, b, c] += weight << 96 * solution[0]
    return list(subtotals.values())


@pytest.mark.parametrize("n", [4, 5, 8, 9])
def test_spans_equal_the_plain_statement(n):
    plan, plain, draw = columns_plan(n), plain_subtotals(n), random.Random(n)
    assert plan.size == len(plain)
    for _ in range(20):
        start, stop = sorted(draw.choices(range(plan.size + 1), k=2))
        assert sum(unit.solve() for unit in plan.units(range(start, stop))) == sum(plain[start:stop])


def test_the_stored_numbering_of_slices_never_changes():
    assert {n: columns_plan(n).size for n in (2, 20, 23, 32)} == {
        2: 1,
        20: 18_990_504,
        23: 393_633_086,
        32: 3_165_972_464_044,
    }


@pytest.mark.parametrize("n", [23, 26])
def test_a_unit_of_a_large_board_travels_and_has_a_second_route(n):
    plan = columns_plan(n)
    [unit] = plan.units(plan.whole[plan.size // 3 :][:3])
    assert len(pickle.dumps(unit)) < 1000
    assert pickle.loads(pickle.dumps(unit)).solve() == unit.by_another_route().solve() > 0


def test_a_long_count_by_column_suggests_a_run_that_gives_columns(monkeypatch, caplog):
    monkeypatch.setattr(answer, "_WORTH_A_FORECAST", 0)
    with caplog.at_level(logging.INFO, "nqueens_batch"):
        count_board(nq.Board(8), by_column=True)
    assert "`nqueens-batch run 8 --by-column --out DIR`" in caplog.text


def test_journals_of_shards_add_up(tmp_path):
    whole = Subtotals(columns_plan(11))
    with open_executor(2) as executor:
        for shard in (Shard(1, 2), Shard(2, 2)):
            count(Journal(columns_plan(11), tmp_path / f"{shard.number}.log", shard), executor).save()
            whole.adopt([Journal(columns_plan(11), tmp_path / f"{shard.number}.log", shard)])
    columns = whole.by_column
    assert columns == count_board(nq.Board(11), "rows", by_column=True).by_column


@pytest.mark.parametrize("by_column", [False, True])
def test_a_journal_of_the_other_kind_is_refused(tmp_path, by_column):
    names = ["n09-colours-1.log", "n09-colours-by-column-1.log"]
    nq.run_batch(9, tmp_path, method="colours", by_column=not by_column, workers=1)
    journal = (tmp_path / "journal" / names[not by_column]).rename(tmp_path / "journal" / names[by_column])
    with pytest.raises(nq.InputError, match="belongs to another count"):
        Journal(choose_plan(nq.Board(9), "colours", by_column), journal)
