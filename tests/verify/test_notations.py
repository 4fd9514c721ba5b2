"""What other programs print. Each text is right, wrong or not understood, and must be taken for just that."""

import csv
import io
import re
from itertools import pairwise
from pathlib import Path

import naive
import pytest
from support import ROOT
from verifying import check, faults, lines

import nqueens_batch as nq
from nqueens_batch.verify import Request, readers, verify_path
from nqueens_batch.verify.readers.entries import Wanted
from nqueens_batch.verify.readers.notations import NOTATIONS
from nqueens_batch.verify.records import grade_each

CASES = Path(__file__).with_name("cases")
A, B = ".Q..\n...Q\nQ...\n..Q.\n", "..Q.\nQ...\n...Q\n.Q..\n"
SAT = "-1 2 -3 -4 -5 -6 -7 8 9 -10 -11 -12 -13 -14 15 -16"

RIGHT = [
    "{'Q1': 1, 'Q2': 3, 'Q3': 0, 'Q4': 2}",
    "{0=1, 1=3, 2=0, 3=2}",
    '{\n "2": 0,\n "0": 1,\n "1": 3,\n "3": 2\n}',
    '[{"id": 7, "q0": 1, "q1": 3, "q2": 0, "q3": 2}]',
    "Solution: q1=2, q2=4, q3=1, q4=3",
    "  x0 = 1   x1 = 3   x2 = 0   x3 = 2",
    '{"Call": [{"Witnesses": [{"Value": ["q(1,2)", "q(2,4)", "q(3,1)", "q(4,3)"]}]}], "Result": "SATISFIABLE"}',
    "x[0] = 1\nx[1] = 3\nx[2] = 0\nx[3] = 2",
    "1: 2\n2: 4\n3: 1\n4: 3",
    "0 -> 1\n1 -> 3\n2 -> 0\n3 -> 2",
    "letting q be function(1 --> 2, 2 --> 4, 3 --> 1, 4 --> 3)",
    "language Essence 1.3\n\nletting q be [[false, true, false, false; int(1..4)],\n"
    " [false, false, false, true; int(1..4)],\n"
    " [true, false, false, false; int(1..4)],\n [false, false, true, false; int(1..4)];\n int(1..4)]",
    "q = array2d(1..4, 1..4, [false, true, false, false,\n false, false, false, true,\n true, false, false, false,\n"
    " false, false, true, false]);\n----------\n==========",
    "q = \n[| 0, 1, 0, 0\n | 0, 0, 0, 1\n | 1, 0, 0, 0\n | 0, 0, 1, 0\n |];",
    "0100000110000010",
    "0 1, 1 3, 2 0, 3 2",
    "0,1;1,3;2,0;3,2",
    "S = [1/2, 2/4, 3/1, 4/3] ;\nfalse.",
    "S = [q(1,2), q(2,4), q(3,1), q(4,3)].",
    "queen(1,2).\nqueen(2,4).\nqueen(3,1).\nqueen(4,3).",
    "row(1) row(2) queen(1,2) queen(2,4) queen(3,1) queen(4,3) size(4)",
    "row,col\n0,1\n1,3\n2,0\n3,2",
    "solution,col,row\n1,1,0\n1,3,1\n1,0,2\n1,2,3",
    "Queen 1: (0, 1)\nQueen 2: (1, 3)\nQueen 3: (2, 0)\nQueen 4: (3, 2)",
    "Queen at row 0, column 1\nQueen at row 1, column 3\nQueen at row 2, column 0\nQueen at row 3, column 2",
    "Row 1: Column 2\nRow 2: Column 4\nRow 3: Column 1\nRow 4: Column 3",
    '[{"row": 0, "col": 1}, {"row": 1, "col": 3}, {"row": 2, "col": 0}, {"row": 3, "col": 2}]',
    "{(0, 1), (2, 0), (3, 2), (1, 3)}",
    "Put queens on (0,1), then (1,3), then (2,0) and (3,2).",
    f"c solved in 4 steps\ns SATISFIABLE\nv {SAT[:20]}\nv {SAT[20:]}\nv 0",
    f"SAT\n{SAT} 0",
    "   row0  row1  row2  row3\n0     1     3     0     2\n\n[1 rows x 4 columns]",
    "   0  1  2  3\n0  0  1  0  0\n1  0  0  0  1\n2  1  0  0  0\n3  0  0  1  0",
    "  a b c d\n4 . Q . . 4\n3 . . . Q 3\n2 Q . . . 2\n1 . . Q . 1\n  a b c d",
    "    0   1   2   3\n0 |   | Q |   |   |\n1 |   |   |   | Q |\n2 | Q |   |   |   |\n3 |   |   | Q |   |",
    "|   | 0 | 1 | 2 | 3 |\n|--|--|--|--|--|\n| 0 |   | Q |   |   |\n| 1 |   |   |   | Q |\n| 2 | Q |   |   |   |\n"
    "| 3 |   |   | Q |   |",
    ". R . .\n. . . R\nR . . .\n. . R .",
    "-*--\n---*\n*---\n--*-",
    "# Q # #\n# # # Q\nQ # # #\n# # Q #",
    ",Q,,\n,,,Q\nQ,,,\n,,Q,",
    "Row 0: 0 1 0 0\nRow 1: 0 0 0 1\nRow 2: 1 0 0 0\nRow 3: 0 0 1 0",
    "Answer: _ Q _ _\\n_ _ _ Q\\nQ _ _ _\\n_ _ Q _",
    "########\n" + A + "########",
    "The answer is 2 4 1 3.",
    "The final answer is $\\boxed{[2, 4, 1, 3]}$",
    "**2, 4, 1, 3**",
    "1 3 0 2 found after 17 steps",
    "1 3 0 2 (valid)",
    "min-conflicts: [1, 3, 0, 2]",
    "b4 d3 a2 c1 - no attacks",
    "2413 in 0.01 s",
    "4x4: 1 3 0 2 | attempts 26 | returns 4",
    "[12:30:01] Solution 1/2 (0.5 s): 1 3 0 2",
    "<values> 1 3 0 2 </values>",
    "AMD Ryzen 9 7950X 16-Core Processor, Python 3.11.4\nSolution 14200\n1 3 0 2\nTotal calls: 17\nreal 0m0.003s",
    'n,solutions\n4,"[1, 3, 0, 2]"',
    "((1 . 2) (2 . 4) (3 . 1) (4 . 3))",
    " _ _ _ _\n|_|Q|_|_|\n|_|_|_|Q|\n|Q|_|_|_|\n|_|_|Q|_|",
    '{"n": 4, "puzzle": [".Q..", "....", "....", "...."], "solution": [1, 3, 0, 2]}',
    "1 3 0 2\n......\nProcess exited normally",
    "1 3 0 2\n1 solution found",
    "1 3 0 2\n.\n.\n[snip]\n... 88 more ...",
    'id,board\n1,".Q..\n...Q\nQ...\n..Q."',
    '{"n": 3, "solution": null}\n{"n": 4, "solution": [1, 3, 0, 2]}',
    'n,solution\n3,\n4,"1 3 0 2"',
    "{2: 0,\n 0: 1,\n 1: 3,\n 3: 2}",
    "[Q_3 = 1,\n Q_1 = 2,\n Q_2 = 4,\n Q_4 = 3]",
    "letting n be 4\nletting q be [2, 4, 1, 3; int(1..n)]",
    "Answer: 1 (Time: 0.003s)\nq(1,2) q(2,4) q(3,1) q(4,3)\nSATISFIABLE\n\nModels       : 1+\nCalls        : 1",
    "   row 0  row 1  row 2  row 3\n0      1      3      0      2",
    "     0    1    2    3\n0  1.0  3.0  0.0  2.0",
    "|    | 0 | 1 | 2 | 3 |\n|--:|--:|--:|--:|--:|\n| 0 | 1 | 3 | 0 | 2 |",
    "0,1   1,3  2, 0  3,2",
    "[-0.0, 1.0, -0.0, -0.0, 0.0, 0.0, -0.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, -0.0]",
    ",".join(f"x{square}" for square in range(16)) + "\n0,1,0,0,0,0,0,1,1,0,0,0,0,0,1,0",
    f'<board n="4">{A}</board>',
    f"[ANSWER]{A}[/ANSWER]",
    '1,3,0,2,"first\ntry"',
    'row0,row1,row2,row3,note\n1,3,0,2,"a ""b"",\nc\nd"',
    "1 3 0 2\nnodes,17\nOK",
    "4 queens, 2025\n1 3 0 2\nTime for all solutions: 3\nTotal failures: 12",
    "me@pc:~/q$\n" + A,
    A.replace("\n", "  # one queen\n"),
    A + "Solution: 2413",
    A + "[... 1 more ...]",
    "n=4, 2 threads, 16 tasks\nMax steps: 5000\n1000 nodes\n" + A,
    "4 queens, board 7: 1 3 0 2",
    '{"solution": 1, "queens": [1, 3, 0, 2]}',
    '{"board": "2413", "solution": 1}',
    '{"q": [2, 4, 1, 3], "solution": 1}',
    '{"n": 4, "solution": [1, 3, 0, 2], "tags": ["a", "b"], "loss": [0.5, 0.1], "range": [1, 2], "by": "a student"}',
    "Queen 1 is placed at row 1, column 2\nQueen 2 is placed at row 2, column 4\n"
    "Queen 3 is placed at row 3, column 1\nQueen 4 is placed at row 4, column 3",
    "Queen 1: column 2\nQueen 2: column 4\nQueen 3: column 1\nQueen 4: column 3",
    "board[0] = 1\nboard[1] = 3\nboard[2] = 0\nboard[3] = 2",
    "n,solution_id,row,col\n4,1,0,1\n4,1,1,3\n4,1,2,0\n4,1,3,2",
    "A,1 3 0 2",
    "1203.\n" + A,
    "n=4: 2413",
    "1 3 0 2\nTotal permutations: 24\n284000 solutions/s",
]
WRONG = [
    "{0: 1, 2: 3, 1: 0, 3: 2}",
    '{"q1": 1, "q0": 3, "q2": 0, "q3": 2}',
    "{0: 1, 0: 3, 2: 0, 3: 2}",
    "1 2\n2 4\n3 1\n4 4",
    "1 3 0 2\nElapsed 0.2 seconds: [0, 1, 2, 3]",
    "1 3 0 2\n2024-01-05 12:30:01 0 1 2 3 was found",
    "1 3 0 2\n#2: 0 1 2 3",
    "2413\ntime=0.1 1234",
    "1 3 0 2\n#2 (elapsed 00:00:01) 0 1 2 3",
    '{"solution": "2413"}\n{"solution": 1234}',
    "1 3 0 2\nBest total time 3: 0 1 2 3",
    "(0,1) (1,3) (2,0) (3,2) and (4,2)",
    "[1, 3, 0, 2] and then [0, 1, 2, 3]",
    "<a1>1 3 0 2</a1><a2>0 1 2 3</a2>",
    SAT.replace("-1 2", "1 -2"),
    A + "\n*---\n-*--\n--*-\n---*",
    "0 1 0 0\n0 0 0 0\n1 0 0 0\n0 0 1 0",
    "n,solutions,first\n4,2,0 1 2 3",
    "1 3 0 2\nSolution 2: 0123",
]
NOT_UNDERSTOOD = [
    A + "\nbQbw\nwbwQ\nQwbw\nwbQb",
    A + "\nQ\n Q\n  Q\n   Q",
    A + "....\n",
    "1 0 1 1\n1 1 1 0\n0 1 1 1\n1 1 0 1",
    ".Q..    ..Q.\n...Q    Q...\nQ...    ...Q\n..Q.    .Q..",
    "1 3 0 2   2 0 3 1",
    "0 1 1 3 2 0 3 2",
    "2 8 9 15",
    "1, 0, 0, 2, 10, 4, 40, 92",
    f"{SAT.replace('-1 2', '1 -2')} 17 -18 19",
    "1 3 0 2\n2 0",
    "n,solution\n8,4 2",
    "1 3 0 2\n2 0 3",
    "1 3 0 2\n1,3,NaN,2",
    "n = 5: 1 3 0 2",
    "0 1 0 0\n0 0 0 2\n3 0 0 0\n0 0 4 0",
    'n,solution\n4,"1 3 0 2"\n4,',
    "Solution 1: 2413\nSolution 2 (0.1 s): 123",
    "1,3,0,2\n1,3,0,2,#N/A",
    f"1 3 0 2\nv {SAT[:20]}",
    "8 -> 92\n9 ->",
    "5-Queens solution:\n[1, 3, 0, 2]",
    "1 3 0 2\nSolution 2: [2, 0]",
    "1 3 0 2\nAnswer: 3",
    "n=8: 92 solutions\nn=11 cnt=2689",
    "n,expected,mine\n8,92,91",
]
TABLES = [
    "n,solutions,seconds\n-,-,s\n8,92,0.25\n12,14200,1.5",
    "8 -> 92\n12 -> 14200",
    "n=8 took 1 s: 92\nn=12 time=0.5 result=14200",
    "a(8) = 92\nn=12\nSolutions in file: 14200",
    "Input: n = 8\nOutput: 92\nn=12\nResult: 14200",
    "8 = 92\n12 = 14,200\n\nThreads: 4",
    "8 92 0.01\n12 14200 1.5",
    "N=8: 92\nN=12: 14200",
    "Q(8) = 92\nQ(12) = 14200",
    "8-queens: 92 solutions (12 unique)\n12-queens: 14,200 solutions (1,787 unique)",
    "Board size 8 has 92 solutions. Calculated in 10ms\nBoard size 12 has 14200 solutions. Calculated in 52ms",
    "Number of solutions for n=8: 92\nNumber of solutions for n=12: 14200",
    "n=8 solutions=92 nodes=2057 time=0.1\nn=12 solutions=14200 nodes=856189 time=3",
    "N = 8\nSolutions: 92\nTime: 3 ms\n\nN = 12\nSolutions: 14200\nTime: 50 ms",
    "The 8-Queens problem required 2056 queen placements to find all 92 solutions\nThere are 14200 solutions on 12x12",
    '{"n": 8, "solutions": 92}\n{"n": 12, "solutions": 14200}',
    " N:   Total  Unique  hh:mm:ss.ms\n 8:      92      12         0.00\n12:   14200    1787      1:38.93",
    "Board size   Time (s)   Number of solutions\n8            0.1        92\n12           2          14 200",
    "N Solutions Time (ms)\n8 92 3\n12 14200 50 ms",
    "| Board | Solutions | Note |\n|:-:|--:|--|\n| 8\u00d78 | **92** | classic |\n| 12\u00d712 | 14,200 | |",
    "| Input | solutions | nodes |\n| --- | --- | --- |\n| 8-queens | 92 | 1284 |\n| 12-queens | 14200 | 72063 |",
    "n,count\n8,92\n12,14200\n\nthreads,seconds\n1,40\n2,21\n\nn,nodes\n8,2057",
    "n  count\n8  92\n\nLarger boards\n12  14200\n\n1. Best of 3 runs, on 4 cores",
    "| n | count |\n|--|--|\n| 8 | 92 |\n\nOn the server:\n"
    "\n| size | time | solutions |\n|--|--|--|\n| 12 | 1 | 14200 |",
    "n;solutions;seconds\n8,000;92,000;0,250\n12,000;14200,000;1,500",
    "n,solutions,seconds\n8.0,92.0,0.25\n12.0,14200.0,1.5",
    'n,note,count\n8,"first\ntry",92\n12,,14200',
    "    n  solutions\n0   8         92\n1  12      14200",
    "8 - 92\n12 --> 14200",
    "queens=8 solutions=92\nN = 12, threads = 4, depth = 2\nTotal solutions: 14200",
    "- 8: 92\n- 12: 14200",
    "for 8 we get 92\nSolutions for 12: 14200",
    "totalNQueens(8) = 92\nBoard 12: 14200 solutions",
    "n=8: 92 solutions, n=12: 14200 solutions",
    "n=8 threads=4 solutions=92\nThe number of solutions on a board of size 12 is 14200.",
    '{"n": 8, "total": 92}\n{"n": 12, "total": 14200}',
    "Counts for n = 8 to 12\n| By | N | Solutions |\n|-|-|-|\n| C | 8 | 92 |\n| C | 12 | 14200 |",
    *(
        f"| n | count |\n|--|--|\n| 8 | 92 |\n| 12 | 14200 |\n\n{below}"
        for below in (
            "| Language | Time (ms) |\n|--|--|\n| C | 12 |\n| Go | 20 |",
            "n = 27 was done in 2016, and n = 16 on 4 threads",
        )
    ),
    "n = 8\nrun,solutions,ms\n1,92,3\nn = 12\nsolver,solutions\nfast,14200",
    "n,count\n8,92\n\nNote: n = 12 has 14200 solutions.",
    "n,Q\n8,92\n12,14200",
    "n,got,correct\n8,92,True\n12,14200,True",
    "Queens: 8  Solutions: 92 (12 non-isomorphic)\nThe 12*12 board has 14200 valid configurations",
]


def found(verdict):
    return {size.n: size.found for size in verdict.sizes if not size.fundamental}


@pytest.mark.parametrize("text", RIGHT)
def test_a_right_board_is_read_the_right_way_round(tmp_path, text):
    verdict = check(tmp_path, text)
    assert (verdict.findings, found(verdict)) == ([], {4: 1})
    assert check(tmp_path, text, board=nq.Board(4, [(0, 1)])).ok


@pytest.mark.parametrize("text", WRONG)
def test_a_wrong_board_is_invalid(tmp_path, text):
    assert check(tmp_path, text).totals == {"invalid": 1}


@pytest.mark.parametrize("text", NOT_UNDERSTOOD)
def test_what_is_not_understood_neither_passes_nor_is_invalid(tmp_path, text):
    assert check(tmp_path, text).totals.keys() - {"empty"} == {"malformed"}


@pytest.mark.parametrize("text", TABLES)
def test_counts_are_read_and_any_wrong_one_is_found(tmp_path, text):
    verdict = check(tmp_path, text)
    assert (verdict.findings, verdict.kind, found(verdict)) == ([], "counts", {8: 92, 12: 14200})
    for right, wrong in (("92", "96"), ("200", "204")):
        assert check(tmp_path, text.replace(right, wrong, 1)).totals == {"count": 1}


@pytest.mark.parametrize("above", ["n=8: 92 solutions\n", "n,count\n8,92\n\n"])
@pytest.mark.parametrize("line", ["n=9: 35x2 solutions", "9 353 46 7"])
def test_a_count_that_cannot_be_read_is_reported(tmp_path, above, line):
    assert check(tmp_path, above + line).totals == {"malformed": 1}


def test_a_long_log_above_the_board_changes_nothing(tmp_path):
    verdict = check(tmp_path, "".join(f"best score: {score}\n" for score in range(5000, 6200)) + "2 4 1 3")
    assert (verdict.findings, verdict.base, found(verdict)) == ([], 1, {4: 1})


def test_pairs_on_lines_are_no_table(tmp_path):
    large = [*range(1, 300, 2), *range(0, 300, 2)]
    assert found(check(tmp_path, lines(enumerate(large)))) == {300: 1}
    assert check(tmp_path, "\n".join(lines(enumerate(board)) for board in naive.solutions(6)), complete=True).ok


@pytest.mark.parametrize("pair", ["{} {}", "({}, {})", "queen({},{}).", "row {}, column {}", "col {1}, row {0}"])
def test_pairs_deep_in_a_long_file_are_read_as_the_first_are(pair, monkeypatch):
    for size in ("_SMALL_PIECE", "_PIECE"):
        monkeypatch.setattr(readers, size, 200)
    boards = [[*range(1, n, 2), *range(0, n, 2)] for n in (300, 100)]
    text = "".join(pair.format(*queen) + "\n" for board in boards for queen in enumerate(board))
    entries = readers.read_entries(io.StringIO(text), "input", Wanted())
    assert [(entry.line, entry.from_zero(0).columns) for entry in entries] == [(1, boards[0]), (301, boards[1])]


def test_too_many_pairs_on_lines_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(readers.entries, "MAX_QUEENS", 100)
    with pytest.raises(nq.InputError, match="the limit is 100"):
        check(tmp_path, "".join(f"{row} {row}\n" for row in range(101)))


def test_a_count_is_no_list_of_solutions(tmp_path):
    assert check(tmp_path, "Total solutions: 92", sizes=[8]).ok
    assert not check(tmp_path, "Total solutions: 92").ok
    assert check(tmp_path, '{"solution": null}', sizes=[3]).ok
    assert not check(tmp_path, "Found 92 solutions for N=8", sizes=[8], complete=True).ok
    assert faults(check(tmp_path, "1 3 0 2\nFound 3 solutions for N=4")) == [("count", 2)]


def test_an_ambiguous_decimal_mark_is_not_guessed(tmp_path):
    assert "could be 92 or 92000" in check(tmp_path, "n,solutions\n8,92.000\n").findings[0].message


@pytest.mark.parametrize("text", ["Solutions:\n1\n", "pqrst\n1\n", "1\n* *\n"])
def test_a_stray_one_is_no_board(tmp_path, text):
    assert not check(tmp_path, text).ok


def test_the_notation_settles_what_is_ambiguous(tmp_path):
    assert check(tmp_path, "0 1 1 3 2 0 3 2", notation="pairs").ok
    assert faults(check(tmp_path, "0 1 1 3 2 0 3 2", notation="columns")) == [("invalid", 1)]
    assert check(tmp_path, "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0", notation="columns").totals == {"invalid": 4}
    assert check(tmp_path, "1 1\n2 0\n3 0\n4 2", notation="pairs").totals == {"invalid": 1}
    assert check(tmp_path, "1 2\n2 4\n3 1\n4 3", notation="counts").totals == {"count": 4}
    assert check(tmp_path, f"{SAT} 17 -18 19", sizes=[4]).ok
    with pytest.raises(nq.InputError, match="one of atoms, columns, counts"):
        Request(notation="chess")


@pytest.mark.parametrize("notation", NOTATIONS, ids=lambda notation: notation.name)
def test_the_manuals_example_of_each_notation(tmp_path, notation):
    row = re.search(rf"(?m)^\| `{notation.name}` \| (.*?) \|", (ROOT / "docs/verify.md").read_text("utf-8"))
    example = row[1].replace("`", "").replace("<br>", "\n")
    for name in (None, notation.name):
        verdict = check(tmp_path, example, notation=name, board=nq.Board(4, [(0, 1)]))
        assert (verdict.findings, verdict.read_as.startswith(notation.title)) == ([], True)


@pytest.mark.parametrize(
    "case", list(csv.DictReader((CASES / "cases.csv").read_text().splitlines())), ids=lambda case: case["file"]
)
def test_files_in_the_shape_of_real_output(case):
    path, words = CASES / case["file"], case["arguments"].split()
    options = dict(pairwise(words))
    if words[0] == "count":
        assert nq.count(nq.read_board(path)) == int(case["found"])
    elif "--each" in words:
        assert [graded.grade.ok for graded in grade_each(path, Request())] == [True]
    else:
        sizes = [int(options["--sizes"])] if "--sizes" in options else None
        verdict = verify_path(path, Request("--complete" in words, sizes, notation=options.get("--notation")))
        assert " ".join(sorted(verdict.totals)) == case["findings"]
        assert " ".join(f"{n}:{number}" for n, number in found(verdict).items()) == case["found"]
