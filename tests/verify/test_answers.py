"""`check_answer` and `verify --each`."""

import csv
import io
import json
from itertools import product

import naive
import numpy as np
import pandas as pd
import pytest
from support import cli, public_data
from verifying import check, picture, save

import nqueens_batch as nq
from nqueens_batch.verify import Request
from nqueens_batch.verify.answers import check_answer
from nqueens_batch.verify.records import grade_each
from nqueens_batch.verify.verdict import Grade

RIGHT, PUZZLE = [1, 3, 0, 2], [".Q..", "....", "....", "...."]


def kinds(folder, content):
    return [(line, grade.kind) for line, grade, _ in grade_each(save(folder, content), Request())]


def test_every_placement_is_graded_as_the_naive_solver_has_it():
    board = nq.Board(5, queens=[(0, 1)], blocked=[(1, 4)])
    right = naive.solutions(5, board.queens, board.blocked)
    assert [answer for answer in product(range(5), repeat=5) if check_answer(answer, board).ok] == right


@pytest.mark.parametrize(
    "write",
    [
        list,
        np.array,
        lambda columns: list(np.array(columns) + 1),
        picture,
        lambda columns: list(map(list, picture(columns))),
        lambda columns: np.eye(4, dtype=bool)[columns],
        lambda columns: dict(enumerate(columns)),
        lambda columns: set(enumerate(columns)),
        lambda columns: nq.Board(4, enumerate(columns)),
        lambda columns: "\r\n".join(picture(columns, "Q", "_", " ")),
        lambda columns: f"<think>Not 0 1 2 3.</think><Answer>{columns}</Answer>",
    ],
)
def test_every_form_of_answer(write):
    board = nq.Board.parse(PUZZLE)
    assert check_answer(write(RIGHT), board).kind is None
    assert check_answer(write([2, 0, 3, 1]), 4).ok
    assert "has moved" in check_answer(write([2, 0, 3, 1]), board).message
    assert check_answer(write([1, 3, 2, 0]), 4).kind == "invalid"
    assert check_answer(write(RIGHT), 5).kind == "size"


@pytest.mark.parametrize(
    ("answer", "n", "kind"),
    [
        (None, 4, "empty"),
        ("2 solutions", 4, "empty"),
        ("No solution.", 4, "empty"),
        ("No solution.", 3, None),
        ("There is no solution for n = 3.", 3, None),
        ("There is no solution for n = 2.", 3, "empty"),
        ("It is not impossible.", 3, "empty"),
        ("No other solution exists.", 3, "empty"),
        ("No solution?", 3, "empty"),
        (b"1 3 0 2", 4, None),
        (bytearray(b"0 1 2 3"), 4, "invalid"),
        (b"\xff\x00", 4, "empty"),
        ("1 3 x 2", 4, "malformed"),
        ("[" * 100, 4, "malformed"),
        (object(), 4, "malformed"),
        ("0 1 2 3\n1 3 0 2", 4, "invalid"),
        ("a = [1, 3, 0, 2]\nc = [0, 1, 2, 3]", 4, "invalid"),
        ("1123", 4, "invalid"),
        (PUZZLE, 4, "invalid"),
        ([*range(1, 100, 2), *range(0, 100, 2)], 100, None),
    ],
)
def test_odd_answers(answer, n, kind):
    grade = check_answer(answer, n)
    assert (grade.kind, grade.ok, bool(grade), bool(grade.message)) == (kind, not kind, not kind, bool(kind))


@pytest.mark.parametrize(
    ("text", "kind"),
    [("0,1 2;3", "malformed"), ("2 0 3 1", "invalid")],
)
def test_an_answer_is_judged_as_a_file_is(tmp_path, text, kind):
    board = nq.Board.parse(PUZZLE)
    assert (check_answer(text, board).kind, check(tmp_path, text, board=board).findings[0].kind) == (kind, kind)


@pytest.mark.parametrize(
    "denial",
    [
        "No solution exists.",
        "There is no solution for this board.",
        "no valid solution",
        "UNSAT",
        "Answer: the puzzle is unsolvable",
        "This 4x4 board has no solutions.",
        "The board does not have a solution.",
        "It cannot be completed.",
        "<think>0 2</think>**Final answer:** No valid placement is possible.",
    ],
)
def test_a_denial_is_right_only_where_there_is_no_solution(denial):
    assert check_answer(denial, nq.Board(4, queens=[(0, 0)])).ok
    assert check_answer(denial, PUZZLE) == Grade("empty", "the answer says there is no solution, but the board has one")


@pytest.mark.parametrize("answer", [[9, 9, 9, 9], [9] * 5, "9 9 9 9", "1 3 0 2\n3 1 4 2"])
def test_a_python_caller_is_told_of_no_option(answer):
    grade = check_answer(answer, 4)
    assert not grade.ok
    assert "--" not in grade.message


def test_a_broken_record_fails_alone(tmp_path):
    records = [
        {"n": 4, "answer": RIGHT},
        {"puzzle": PUZZLE, "answer": RIGHT},
        {"puzzle": PUZZLE, "solution": RIGHT},
        {"puzzle": PUZZLE, "n": 5, "answer": RIGHT},
        {"puzzle": PUZZLE[1:], "answer": RIGHT},
        {"puzzle": 4, "answer": RIGHT},
        {"n": True, "answer": RIGHT},
        {"answer": RIGHT},
        RIGHT,
    ]
    content = "\n".join(map(json.dumps, records)) + '\n\n{"n": 4, "ans'
    assert kinds(tmp_path, content) == [(1, None), (2, None), *((line, "malformed") for line in [*range(3, 10), 11])]


@pytest.mark.parametrize(("delimiter", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")])
def test_records_from_a_spreadsheet(tmp_path, delimiter, encoding):
    rows = [["Résultats"], ["N", "Puzzle", "Answer"], [4, "", "1,3,0,2"], ["", "\n".join(PUZZLE), "3142"], [], [4.0]]
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
    assert kinds(tmp_path, file.getvalue().encode(encoding)) == [(3, None), (4, "invalid"), (9, "empty")]


@pytest.mark.parametrize("content", ["", "n,answer\n", "1 3 0 2\n", '[\n{"n": 4, "answer": "2413"}\n]'])
def test_a_file_without_records_is_refused(tmp_path, content):
    with pytest.raises(nq.InputError, match="a record has an answer"):
        kinds(tmp_path, content)


@pytest.mark.parametrize("record", [{"n": 4, "answer": RIGHT}, {"puzzle": PUZZLE, "answer": "2413"}])
def test_json_that_is_not_one_record_to_a_line_is_refused(tmp_path, record):
    frame = pd.DataFrame([record, record])
    texts = [frame.to_json(orient=orient) for orient in ("columns", "index", "split", "table", "records")]
    texts += [json.dumps(record, indent=2), json.dumps(record).replace(", ", ",\n", 1), json.dumps({"all": [record]})]
    for text in texts:
        with pytest.raises(nq.InputError, match='orient="records", lines=True'):
            kinds(tmp_path, text)
    assert kinds(tmp_path, frame.to_json(orient="records", lines=True)) == [(1, None), (2, None)]
    assert kinds(tmp_path, json.dumps(record)) == [(1, None)]


def test_counts_are_no_answers():
    result = cli("verify", "--each", "-", "--notation", "counts", input="n,answer\n4,2413\n")
    assert (result.returncode, result.stdout) == (2, "")
    assert "does not go with --notation counts" in result.stderr


def test_no_record_is_lost(tmp_path):
    right = '{"n": 4, "answer": "2413"}'
    assert kinds(tmp_path, f"{right[1:]}\n{right},\n") == [(1, "malformed"), (2, None)]
    with pytest.raises(nq.InputError, match="line 3: a quote is never closed"):
        kinds(tmp_path, 'n,answer,note\n# a comment\n4,2413,"open\n4,1234,\n')
    with pytest.raises(nq.InputError, match="heads two columns"):
        kinds(tmp_path, "n,answer,Answer\n4,1234,2413\n")


def test_the_command():
    result = cli("verify", "--each", "-", input='n,answer\n4,2413\n4,"=1+2,3,4,5"\n')
    header, right, wrong = csv.reader(result.stdout.splitlines())
    assert (result.returncode, header, right) == (1, ["line", "ok", "kind", "message"], ["2", "True", "", ""])
    assert wrong[:3] == ["3", "False", "malformed"]
    assert wrong[3][0].isalpha()


@pytest.mark.parametrize("label", ["id", "name"])
def test_a_label_is_passed_through_and_no_text_becomes_a_formula(label):
    records = [
        {label: 7, "answer": "2413"},
        {label: "=1;@2\n+3\t-4", "answer": "1 3;=1+1;0 2 x"},
        {"n": 5, "answer": ""},
    ]
    result = cli("verify", "--each", "-", "--sizes", "4", input="\n".join(map(json.dumps, records)))
    header, right, wrong, other = csv.reader(io.StringIO(result.stdout))
    assert (header[4:], right, wrong[2], other[2::2]) == (
        [label],
        ["1", "True", "", "", "7"],
        "malformed",
        ["size", ""],
    )
    for delimiter in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(result.stdout), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.strip(' "').startswith(tuple("=+-@"))]


def test_published_puzzles_whole_and_spoiled():
    for line in public_data("puzzles/reasoning_gym.jsonl").read_text().splitlines():
        record = json.loads(line)
        board = nq.Board.parse(record["puzzle"])
        assert all(check_answer(answer, board).ok for answer in record["valid_answers"] + record["solutions"])
        for answer in naive.solutions(board.n):
            text = "\n".join(picture(answer, "Q", "_", " "))
            assert check_answer(text, board).kind == (None if text in record["valid_answers"] else "invalid")
        rows = record["valid_answers"][0].split("\n")
        for index, row in enumerate(rows):
            for spoiled in (row[::-1], row.replace("Q", "_"), row.replace("_", "Q", 1), row[2:], ""):
                assert not check_answer("\n".join([*rows[:index], spoiled, *rows[index + 1 :]]), board).ok
