from dataclasses import replace
from itertools import product

import naive
import pytest
from folder_support import DearPlan, cells, interrupt, plant_fault
from support import cli

from nqueens_batch import Board, known, load_run, run_batch
from nqueens_batch.parallel import open_executor
from nqueens_batch.plans import choose_plan
from nqueens_batch.solve.counting import count
from nqueens_batch.solve.double_check import check_whole
from nqueens_batch.solve.subtotals import Subtotals


@pytest.fixture
def executor():
    with open_executor(2) as executor:
        yield executor


def count_twice(plan, executor):
    subtotals = count(Subtotals(plan), executor)
    return subtotals, check_whole(subtotals, executor)


def with_each_fault(subtotals, error):
    for wrong in subtotals:
        faulty = Subtotals(subtotals.plan)
        faulty.record(replace(one, value=one.value + error * (one == wrong)) for one in subtotals)
        yield faulty


@pytest.mark.parametrize("method", ["rows", "colours"])
@pytest.mark.parametrize("n", [1, 2, 3, 4, 5, 6, 9])
def test_the_methods_confirm_each_other(n, method, executor):
    plan = choose_plan(Board(n), method)
    subtotals, check = count_twice(plan, executor)
    assert subtotals.total == len(naive.solutions(n))
    assert (check.verdict, check.fraction) == ("full", 1.0)


@pytest.mark.parametrize(
    ("board", "method"),
    [(Board(10), "rows"), (Board(10), "colours"), *product([Board(10, [(4, 1)], [(0, 0)])], ["rows", "colours"])],
)
def test_a_full_check_catches_a_fault_in_any_unit(board, method, executor):
    plan = choose_plan(board, method)
    subtotals, check = count_twice(plan, executor)
    assert check.verdict == "full"
    faulty = with_each_fault(subtotals, 48)  # a multiple that divisibility alone does not give away
    assert {check_whole(parts, executor).verdict for parts in faulty} == {"failed"}


@pytest.mark.parametrize("method", ["rows", "colours"])
@pytest.mark.parametrize("board", [Board(9), Board(9, blocked=[(3, 2)])])
def test_a_count_by_column_is_checked_column_by_column(board, method, executor, monkeypatch):
    plan = choose_plan(board, method, by_column=True)
    subtotals = count(Subtotals(plan), executor)
    assert check_whole(subtotals, executor, by_column=True).verdict == "full"
    first, second, *others = plan.by_column(list(subtotals))
    monkeypatch.setattr(plan, "by_column", lambda _: [second, first, *others])
    check = check_whole(subtotals, executor, by_column=True)
    assert (check.verdict, "on file a" in check.detail) == ("failed", True)


def test_a_sampled_check_catches_a_fault_in_just_the_units_that_it_draws(executor, monkeypatch):
    monkeypatch.setattr("nqueens_batch.solve.double_check.METHODS", ["rows"])
    plan = DearPlan(Board(10, blocked=[(9, 0)]))
    subtotals, check = count_twice(plan, executor)
    assert check.verdict == "sampled"
    checks = [check_whole(parts, executor) for parts in with_each_fault(subtotals, 1)]
    caught = [part for part, one in zip(subtotals, checks, strict=True) if one.verdict == "failed"]
    assert 0 < len(caught) < len(checks)
    assert sum(plan.cost(part.span) for part in caught) / 1000 == pytest.approx(check.fraction)


def test_a_total_that_symmetry_rules_out_fails(executor):
    plan = choose_plan(Board(8), "rows")
    check = check_whole(next(with_each_fault(count_twice(plan, executor)[0], 1)), executor)
    assert (check.verdict, check.detail) == ("failed", "symmetry demands a multiple of 4, but 94 is none")


def test_every_published_count_has_the_divisor():
    assert [n for n, total in known.SOLUTIONS.items() if total % known.symmetry_divisor(Board(n))] == []
    assert [known.symmetry_divisor(Board(n)) for n in (1, 4, 5, 6)] == [1, 2, 2, 4]
    assert known.symmetry_divisor(Board(8, blocked=[(0, 0)])) == 1


def test_it_is_added_to_finished_sizes_without_new_timings(tmp_path):
    run_batch("7-8", tmp_path, list_up_to=7)
    timings = (tmp_path / "timings.csv").read_bytes()
    run_batch("7-8", tmp_path, list_up_to=7, double_check=True)
    assert cells(tmp_path, "summary", "mode", "double_check") == ["listed full", "counted full"]
    assert (tmp_path / "timings.csv").read_bytes() == timings
    assert load_run(tmp_path).manifest.result(8).double_check.fraction == 1


@pytest.mark.parametrize("keeps_journal", [True, False])
def test_added_later_it_tests_the_count_that_was_stored(tmp_path, keeps_journal):
    interrupt(10, tmp_path, count_only=True)
    journal = tmp_path / "journal/n10-rows-1.log"
    plant_fault(journal, 2)
    run_batch(10, tmp_path, count_only=True)
    if not keeps_journal:
        journal.unlink()
    run_batch(10, tmp_path, count_only=True, double_check=True)
    assert cells(tmp_path, "summary", "solutions", "double_check") == ["728 failed"]


def test_a_fault_in_a_shard_gives_status_1_and_follows_it_into_the_merge(tmp_path):
    interrupt(10, tmp_path, shard="1/2")
    plant_fault(tmp_path / "shard-1-of-2/journal/n10-rows-1.log", 2)
    done = cli("run", 10, "--shard", "1/2", "--out", tmp_path, "--double-check")
    assert done.returncode == 1
    assert "n = 10: the double-check failed: slices" in done.stderr

    run_batch(10, tmp_path, shard="2/2")
    assert cli("merge", tmp_path).returncode == 1
    assert cells(tmp_path, "summary", "check", "double_check") == ["mismatch failed"]
