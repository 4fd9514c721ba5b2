"""The count in a program's output."""

import re

import pytest

from nqueens_batch.formats.counts import read_count


@pytest.mark.parametrize(
    "form",
    [
        "#",
        "8: #",
        "n=8:#",
        "8 # 0.013",
        "8;#;0.013",
        "Found # solutions for N=8 in 0.01 s",
        "Solutions: #\r\nTime: 12 ms\r\n",
        "N=8 solutions=# time=3",
        "Number of solutions for 8 queens: #\nElapsed time (ms): 17",
        "Counting solutions for 8\n#\n\ndone",
        "The 8x8 board has # solutions (12 unique), on 2 threads",
        "Total solutions: #\nUnique solutions: 12\nBacktracks: 7",
        "Q(8) = #.",
        "8-queens: \x1b[32m#\x1b[0m in 0:00:01.5",
        '{"n": 8, "count": #, "seconds": 1e-05}',
        "7: 40\n8: #",
        "Found # solutions\n0 4 7 5 2 6 1 3\n",
        *["n=8 solutions=# threads=4", "Solutions: # Unique solutions: 12", "count=# ms=3", "time=12ms count=#"],
        *["Solutions with 4 threads: #", "Time: 12 ms Total: #", "Count: # Nodes visited: 2057", "Total: 8 queens: #"],
        *["8-#", "8;#;0,1", "{'n': 8, 'count': #, 'ms': 3}", "# possible solutions for a board of 8"],
        *[f"#\n{rest}" for rest in ("Runtime: 3", "Time taken: 3", "time_ms=3", "0,013", ".003", "1e-05", "2 min")],
        *[f"#\n{rest}" for rest in ("real 0m0.013s", "Memory: 12 MB", "nodes: 2,057", "1,234,567 nodes")],
        *[f"#\n{rest}" for rest in ("Expected: 92", "Expected 92 solutions", "should be 92", "Thread count: 4")],
        *[f"{label}#\nSwap count: 7" for label in ("n_solutions=", "totalSolutions: ", "Solutions for N=8 is ")],
        *["\x1b(B\x1b[m#\x1b(B\x1b[m", "\x1b[2J\x1b[H#\n\x1b[?25h", "\x1b[38:5:82m#", "\x1b]0;job 5\x07#"],
    ],
)
def test_the_count_is_read_by_its_place_whatever_it_is(form):
    for text, count in {"92": 92, "91": 91, "8": 8, "0": 0, "14,200": 14200, str(10**30): 10**30}.items():
        assert read_count(form.replace("#", text), 8) == count
    assert read_count(form.replace("#", "14\u202f200"), 8) == 14200


@pytest.mark.parametrize("output", ["", "done", "0.92", "-92", "91 92", "0 4 7 5 2 6 1 3", "N=8", "92 ms", "9" * 5000])
def test_no_count_is_guessed(output):
    assert read_count(output, 8) is None


@pytest.mark.parametrize("output", ["9,352", "N=9,352"])
def test_a_comma_after_n_groups_no_digits(output):
    assert read_count(output, 9) == 352


@pytest.mark.parametrize("form", ["#.5", "-#", "# ms", "nodes: #", "Fundamental solutions: #"])
def test_no_group_of_digits_is_taken_for_the_count(form):
    assert read_count(form.replace("#", "14,092"), 8) is None


@pytest.mark.parametrize(("answer", "count"), [(r"all (\S+)", 14200), (r"^\d+", 5), ("all", None), (r"x(\d+)", None)])
def test_an_answer_says_where_the_count_stands(answer, count):
    assert read_count("all 1\n5 all 14.200 7", 12, re.compile(answer, re.MULTILINE)) == count


@pytest.mark.parametrize(
    "output",
    [
        "8,92,0",
        "8,92,125",
        "8 92 3",
        "92\nexit code 0",
        "92 solutions\n9200 solutions/s",
        "n,ms,solutions\n8,3,92",
        "92 distinct solutions",
    ],
)
def test_a_row_or_a_table(output):
    assert read_count(output, 8) == 92


@pytest.mark.parametrize(
    "output",
    [
        "8,91,92",
        "n,expected,found\n8,92,91",
        "n,nodes,solutions\n8,92,91",
        "91 solutions\nFrom the book: 92 solutions",
        "Solutions: 92\nTotal: 91",
        "n=8: 91 solutions\nn=10: 92 solutions",
        "91\nReference count: 92",
        "91 solutions in 92 ms",
        "91 solutions (92 unique)",
    ],
)
def test_a_right_number_beside_a_wrong_count_does_not_pass(output):
    assert read_count(output, 8) != 92


def test_subtotals_and_running_counts_may_lead_up_to_the_count():
    assert read_count("46 solutions\n46 solutions\nTotal: 92", 8) == 92
    assert read_count("count: 30\ncount: 60\ncount: 92", 8) == 92
