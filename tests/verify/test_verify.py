"""What `verify` finds in files of solutions."""

import json
import subprocess
import sys
from itertools import product

import naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import cli
from verifying import check, faults, joined, lines, picture, save

import nqueens_batch as nq
from nqueens_batch.verify import completeness, text
from nqueens_batch.verify.ledger import class_keys_of, keys_of
from nqueens_batch.verify.rules import Names, are_solutions, fault

EIGHT = naive.solutions(8)
NAUCK = nq.Board(8, queens=[(4, 1), (3, 3)])


def staircase(n):
    """A solution for any n that leaves 0 or 4 over when divided by 6; add a corner for n + 1."""
    even = n - n % 2
    return [*range(1, even, 2), *range(0, even, 2), *range(even, n)]


def search_for(seconds, monkeypatch):
    for limit in ("SECONDS_FOR_VERDICT", "SECONDS_FOR_DETAILS"):
        monkeypatch.setattr(completeness, limit, seconds)


def report(verdict):
    return "\n".join(text.lines_of(verdict))


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5])
def test_both_judges_agree_with_the_naive_solver_on_every_placement(n):
    boards, right = list(product(range(n + 1), repeat=n)), set(naive.solutions(n))
    expected = [board in right for board in boards]
    assert are_solutions(np.array(boards, np.uint8), None).tolist() == expected
    assert [fault(list(enumerate(board)), Names(n, 0), None) is None for board in boards] == expected


@given(st.sampled_from([16, 17, 28, 31, 34, 100]), st.data())
def test_swapped_queens_on_wide_boards(tmp_path_factory, n, data):
    board = staircase(n)
    one, other = data.draw(st.integers(0, n - 1)), data.draw(st.integers(0, n - 1))
    board[one], board[other] = board[other], board[one]
    queens = list(enumerate(board))
    is_right = not any(naive.attack(a, b) for a in queens for b in queens if a < b)
    assert check(tmp_path_factory.getbasetemp(), lines([board])).ok == is_right


@given(st.sampled_from([1, 5, 20, 21, 32]).flatmap(lambda n: st.lists(st.permutations(range(n)), min_size=2)))
def test_keys_order_boards_and_their_classes(boards):
    columns = np.array(boards, np.uint8)
    assert columns[np.argsort(keys_of(columns))].tolist() == sorted(boards)
    assert len(set(keys_of(columns))) == len(set(map(tuple, boards)))
    least = np.array([min(naive.images(tuple(board))) for board in boards], np.uint8)
    assert class_keys_of(columns).tolist() == keys_of(least).tolist()


def test_the_judge_imports_nothing_of_the_solver_nor_pandas(tmp_path):
    script = (
        "import sys; from nqueens_batch.verify import *;"
        "assert verify_path(sys.argv[1], Request(complete=True)).ok;"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, save(tmp_path, lines(EIGHT))], text=True)
    assert not {"numba", "pandas", "nqueens_batch.simd", "nqueens_batch.plan"} & set(loaded.split())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("2 1 3 0", "the queens in rows 0 and 1 (columns 2 and 1) attack each other along a diagonal"),
        ("2 4 1 4", "rows 2 and 4 (columns 4 and 4) attack each other along a column"),
        ("0,0,0,0", "rows 0 and 1 (columns 0 and 0)"),
        ("1 3 0 7", "row 3, column 7 is off the board"),
        ("c4 b3 d2 a1", "the queens on c4 and b3 attack"),
        ("b4 d4 a2 c1", "b4 and d4 attack each other along a row"),
        (".Q..\n....\nQ...\n..Q.", "row 1 has no queen"),
        (".Q.Q\n....\nQ...\n..Q.", "rows 0 and 0 (columns 1 and 3)"),
    ],
)
def test_an_invalid_board_is_explained(tmp_path, content, message):
    verdict = check(tmp_path, content)
    assert faults(verdict) == [("invalid", 1)]
    assert message in verdict.findings[0].message


def test_the_missing_solution_is_named(tmp_path):
    result = cli("verify", "--complete", save(tmp_path, lines(naive.solutions(7)[:-1])))
    assert result.returncode == 1
    assert "39 of 40 solutions, 1 missing: 6 4 2 0 5 3 1" in result.stdout


def test_a_duplicate_cannot_stand_in_for_a_missing_solution(tmp_path):
    verdict = check(tmp_path, lines([*EIGHT[1:], EIGHT[3]], base=1), complete=True)
    assert faults(verdict) == [("duplicate", 92), ("missing", None)]
    assert "line 3" in verdict.findings[0].message
    assert verdict.sizes[0].first_missing == [[column + 1 for column in EIGHT[0]]]


def test_order_is_by_number_and_is_no_failure(tmp_path):
    solutions = nq.solutions(10).tolist()
    assert check(tmp_path, lines(solutions, base=1)).sizes[0].in_order
    as_text = check(tmp_path, "".join(sorted(lines(solutions, base=1).splitlines(True))), complete=True)
    assert as_text.ok
    assert not as_text.sizes[0].in_order
    assert "not in ascending order" in report(as_text)


def test_long_reports_are_cut_with_a_count(tmp_path):
    verdict = check(tmp_path, lines(EIGHT * 2) + "0 1 2 3 4 5 6 7\n" * 5000)
    assert verdict.totals == {"duplicate": 92, "invalid": 5000}
    assert [line for _, line in faults(verdict)] == [*range(93, 113), *range(185, 205)]
    assert "and 4,980 more invalid" in report(verdict)


def test_sizes(tmp_path):
    content = lines(naive.solutions(4) + naive.solutions(6))
    assert check(tmp_path, content, sizes=[2, 3, 4, 6], complete=True).ok
    assert faults(check(tmp_path, content, sizes=[4])) == [("size", 3)]
    assert "n = 5 was asked for" in report(check(tmp_path, content, sizes=[4, 5, 6]))
    assert "0 of 10 solutions" in report(check(tmp_path, content, sizes=[4, 5, 6], complete=True))


@pytest.mark.parametrize("content", ["", "[]\n", "No solutions\n", "row0,row1,row2\n"])
def test_a_file_without_solutions_passes_only_where_there_are_none(tmp_path, content):
    assert not check(tmp_path, content).ok
    assert not check(tmp_path, content, sizes=[3, 4]).ok
    assert check(tmp_path, content, sizes=[3], complete=True).ok
    assert not check(tmp_path, content, board=NAUCK).ok
    for queens in ([(0, 0)], [(0, 0), (1, 1)]):
        assert check(tmp_path, content, board=nq.Board(4, queens)).ok


def test_any_member_may_stand_for_its_class(tmp_path, monkeypatch):
    search_for(60, monkeypatch)  # a kernel may compile
    greatest = sorted({max(naive.images(board)) for board in EIGHT})
    assert check(tmp_path, lines(greatest), fundamental=True, complete=True).sizes[0].expected == 12
    assert check(tmp_path, lines(greatest) + "Total: 92", fundamental=True).ok
    assert check(tmp_path, "0\n", fundamental=True, complete=True).ok
    content = lines([*greatest[1:], greatest[1][::-1]])
    verdict = check(tmp_path, content, fundamental=True, complete=True)
    assert faults(verdict) == [("duplicate", 12), ("missing", None)]
    assert verdict.sizes[0].first_missing == [list(min(naive.images(greatest[0])))]


def test_a_board_accepts_trailing_spaces_but_no_moved_queen(tmp_path):
    right = naive.solutions(8, NAUCK.queens)
    puzzle = tmp_path / "puzzle.fen"
    puzzle.write_text("8/8/8/3Q4/1Q6/8/8/8")
    grids = ["".join(row + " \n" for row in picture(board, separator=" ")) for board in [*right, EIGHT[0]]]
    assert cli("verify", "-", "--board", puzzle, input="\n".join(grids[:2])).returncode == 0
    moved = cli("verify", "-", "--queens", "b4,d5", input="\n".join(grids))
    assert moved.returncode == 1
    assert "line 19: invalid: the given queen at row 3, column 3 has moved to row 3, column 5" in moved.stdout


def test_blocked_squares_and_completeness_on_a_board(tmp_path):
    board = nq.Board(8, blocked=[(0, 0), (2, 1)])
    right = naive.solutions(8, blocked=board.blocked)
    assert check(tmp_path, lines(right), board=board, complete=True).ok
    verdict = check(tmp_path, lines([EIGHT[0], *right[:-1]]), board=board, complete=True)
    assert "row 0, column 0 stands on a blocked square" in verdict.findings[0].message
    assert (verdict.sizes[0].expected, verdict.sizes[0].first_missing) == (len(right), [list(right[-1])])
    assert ("size", 1) in faults(check(tmp_path, "1 3 0 2", board=board))


@pytest.mark.parametrize(("n", "blocked"), [(25, []), (31, []), (100, []), (31, [(0, 0)])])
def test_a_short_file_of_a_huge_size_gets_its_verdict(tmp_path, monkeypatch, n, blocked):
    search_for(0.1, monkeypatch)
    board = nq.Board(n, blocked=blocked) if blocked else None
    verdict = check(tmp_path, lines([staircase(n)]), complete=True, board=board)
    assert verdict.totals.keys() <= ({"missing", "undecided"} if blocked else {"missing"})
    assert not verdict.ok


def test_a_search_that_gives_up_is_no_pass(tmp_path, monkeypatch):
    search_for(0, monkeypatch)
    board = nq.Board(32, blocked=[(0, 0)])
    assert faults(check(tmp_path, "", board=board)) == [("undecided", None)]


def test_a_million_queens_and_no_more(tmp_path):
    board = staircase(1_000_000)
    assert check(tmp_path, joined(board, ",")).sizes[0].found == 1
    with pytest.raises(nq.InputError, match="the limit is 1,000,000"):
        check(tmp_path, joined([*board, 1_000_000]))


def test_each_path_gets_a_json_verdict_and_the_worst_sets_the_status(tmp_path):
    good, bad = tmp_path / "good", tmp_path / "bad"
    good.write_text("1 3 0 2\n")
    bad.write_text("1 3 0 2\n2 1 3 0\n")
    assert cli("verify", good, bad).returncode == 1
    result = cli("verify", "--json", tmp_path / "absent", good, bad)
    absent, passed, failed = map(json.loads, result.stdout.splitlines())
    assert result.returncode == 2
    assert (absent["ok"], passed["ok"], failed["ok"]) == (False, True, False)
    assert "no such file" in absent["error"]
    assert failed.pop("findings")[0].keys() == {"kind", "message", "line", "board", "n", "file"}
    size = {"n": 4, "found": 1, "expected": None, "fundamental": False, "boards": 2, "in_order": True}
    assert failed == {
        "path": str(bad),
        "ok": False,
        "kind": "solutions",
        "read_as": "column numbers from 0",
        "base": 0,
        "sizes": [{**size, "first_missing": []}],
        "totals": {"invalid": 1},
        "notes": [],
        "error": None,
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--fundamental", "--queens", "a1"], "--fundamental"),
        (["--board", "-"], "only once"),
        (["--sizes", "4-5", "--blocked", "a1"], "one size"),
        (["--diagonals", "2"], "--board"),
    ],
)
def test_options_that_cannot_go_together(arguments, message):
    result = cli("verify", "-", *arguments, input="1 3 0 2\n")
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
