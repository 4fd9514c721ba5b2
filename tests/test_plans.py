"""A new method needs only its plan and an entry in the registry."""

from dataclasses import dataclass
from itertools import islice, permutations
from math import factorial

import pytest
from folder_support import cells, interrupt

import nqueens_batch as nq
from nqueens_batch import plans as registry
from nqueens_batch.plan import Plan
from nqueens_batch.run.merge import merge_shards


@dataclass(frozen=True)
class Permutations:
    columns: range
    span: range
    cost = 1e-6

    def solve(self):
        boards = islice(permutations(self.columns), self.span.start, self.span.stop)
        n = len(self.columns)
        return sum(
            all(len({column + way * row for row, column in enumerate(board)}) == n for way in (1, -1))
            for board in boards
        )

    def by_another_route(self):
        return self


class BrutePlan(Plan):
    name, method = "brute/1", "brute"

    def __init__(self, board):
        super().__init__(board)
        self.size, self.columns = factorial(board.n), range(board.n)

    @classmethod
    def refusal(cls, board, by_column):
        return None if board.is_empty and not by_column else "brute counts only whole, empty boards"

    @classmethod
    def suits(cls, board, by_column):
        return False

    def units(self, span):
        return (Permutations(self.columns, span[at : at + 500]) for at in range(0, len(span), 500))

    def cost(self, span):
        return 1e-6 * len(span)

    def total(self, subtotals):
        return sum(subtotal.value for subtotal in subtotals)

    def warm_up(self):
        pass


class ShuffledPlan(BrutePlan):
    """A later numbering of the same method's slices."""

    name = "brute/2"

    def __init__(self, board):
        super().__init__(board)
        self.columns = [*range(1, board.n), 0]


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(registry.PLANS, "brute/1", f"{__name__}:BrutePlan")


def test_it_counts_and_refuses_as_it_declares():
    assert nq.count(6, method="brute") == 4
    assert registry.make_plan(nq.Board(6)).method == "rows"
    with pytest.raises(nq.InputError, match="only whole, empty boards"):
        nq.count(nq.Board(6, blocked=[(0, 0)]), method="brute")


def test_it_is_sharded_merged_and_double_checked(tmp_path):
    for shard in ("1/2", "2/2"):
        nq.run_batch(7, tmp_path, method="brute", shard=shard)
    merge_shards([tmp_path], tmp_path, "merge")
    nq.run_batch(7, tmp_path, method="brute", double_check=True)
    assert cells(tmp_path, "summary", "solutions", "mode", "method", "double_check") == ["40 counted brute full"]


def test_a_count_is_resumed_by_the_plan_that_its_journal_names(tmp_path, monkeypatch):
    interrupt(7, tmp_path, method="brute")
    monkeypatch.setitem(registry.PLANS, "brute/2", f"{__name__}:ShuffledPlan")
    nq.run_batch("6-7", tmp_path, method="brute")
    assert cells(tmp_path, "summary", "solutions", "check") == ["4 ok", "40 ok"]
    assert cells(tmp_path, "timings", "resumed") == ["False", "True"]
    plans = [path.read_text().split()[3] for path in sorted(tmp_path.glob("journal/*"))]
    assert plans == ["plan=brute/2", "plan=brute/1"]
