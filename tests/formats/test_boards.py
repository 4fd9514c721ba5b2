"""Board files and the board options."""

import json
import logging
from contextlib import suppress

import naive
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import cli, public_data, public_table
from verifying import SAVED, mutations, save

import nqueens_batch as nq
from nqueens_batch.cli.boards import chosen_board

LOPSIDED = nq.Board(5, queens=[(0, 1)], blocked=[(1, 4), (3, 0)])
GRID = ".Q...\n....X\n.....\nX....\n.....\n"
FORMS = {
    "grid": GRID,
    "spaced": "_ q _ _ _\n_ _ _ _ #\n_ _ _ _ _\nx _ _ _ _\n_ _ _ _ _\n",
    "dashes": GRID.replace(".", "-"),
    "binary": GRID.replace(".", "0 ").replace("Q", "1 "),
    "tabs": "".join("\t".join(row) + "\n" for row in GRID.split()),
    "semicolons": "".join(";".join(row) + ";\n" for row in GRID.split()),
    "blank cells": ",Q,,,\n,,,,X\n,,,,\nX,,,,\n,,,,\n",
    "framed": "".join(f"+---+---+\n| {' | '.join(row.replace('.', ' '))} |\n" for row in GRID.split()),
    "ranks": "".join(f"{5 - i} {' '.join(row)}\n" for i, row in enumerate(GRID.split())) + "  a b c d e\n",
    "size above": "n = 5\n" + GRID,
    "fen": "1Q3/4x/5/x4/5\n",
    "full fen": "1Q3/4x/5/x4/5 w - - 0 1\n",
    "param": "letting n = 5\nletting init = [[0, 1]]\nletting blocks = [[2, 5],\n[4, 1],\n]\n",
    "essence": "language ESSENCE' 1.0\n$\nletting n be 5\ninit be [[0,1]]\nblocks = [[2,5],[4,1]];\n",
    "json": '{\n"n": 5,\n"queens": [[0, 1]],\n"blocks": [[1, 4], [3, 0]]\n}\n',
    "spare rows": ",Q,,,\n,,,,X\n,,,,\nX,,,,\n,,,,\n,,,,\n,,,,\n",
    "facts": "% a puzzle\nboard(5).\nqueen(1, 2).\nblock(2,5). block(4,1).\n",
    "facts with ranges": "#const n = 5.\nrow(1..n). col(1..5).\nq(1,2).\nblocked(2,5; 4,1).\n",
    "facts with numbers": "num(1). num(2). num(3). num(4). num(5).\nqueen(1,2).\nblock(2,5).\nblock(4,1).\n",
    "dzn": "int: n = 5;\nm = 2;\nrow = [2, 4];\ncol = array1d(1..2, [5, 1]);\nqueens = [| 1, 2 |];\n",
    "dzn matrices": "n = 5; /* from\n 1 */\nblocks = array2d(1..2, 1..2, [2, 5, 4, 1]);\nqueens = [| 1, 2\n|];\n",
    "dzn tuples": "n = 5;\nqueens = [(1,2)];\nblocks = [(2,5), (4,1)];\n",
    "dzn lists": "n = 5; blocked = {(2,5), (4,1)}; queens = [[1, 2]]",
    "json rows": json.dumps(GRID.split()),
    "json cells": json.dumps({"puzzle": [list(row) for row in GRID.split()]}, indent=1),
    "python source": "[\n" + "".join(f'    "{row}",\n' for row in GRID.split()) + "]",
    "python": repr([list(row) for row in GRID.split()]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_is_the_right_way_round_however_it_is_saved(tmp_path, form):
    for way, saved in SAVED.items():
        assert nq.read_board(save(tmp_path, saved(FORMS[form]))) == LOPSIDED, way


def test_a_board_from_text_or_rows_and_back():
    rows = GRID.split()
    for source in (*FORMS.values(), GRID.replace("\n", "\r"), rows, tuple(rows), list(map(list, rows))):
        assert nq.Board.parse(source) == LOPSIDED
    assert nq.Board.parse(np.eye(2, dtype=int)).queens == ((0, 0), (1, 1))
    assert LOPSIDED.grid() == rows
    assert "<svg" in LOPSIDED._repr_svg_()
    for source, error in [(8, TypeError), ([], ValueError), (rows[1:], ValueError), ([object()], ValueError)]:
        with pytest.raises(error, match="the board"):
            nq.Board.parse(source)
    with pytest.raises(nq.InputError, match="the text holds no board"):
        nq.Board.parse("")


@pytest.mark.parametrize(("n", "square"), [(4, (0, 1)), (4, (3, 2)), (1, (0, 0))])
def test_the_grid_of_a_queen_on_a_blocked_square_has_no_solution_either(n, square):
    rows = nq.Board(n, queens=[square], blocked=[square]).grid()
    assert nq.count(nq.Board.parse(rows)) == nq.count(nq.Board.parse("\n".join(rows))) == 0


@pytest.mark.parametrize("glyph", "\u265b\u2655")
def test_queen_glyphs(tmp_path, glyph):
    assert nq.read_board(save(tmp_path, GRID.replace("Q", glyph))) == LOPSIDED


def test_chess_names_put_rank_1_at_the_bottom():
    assert chosen_board(5, None, "B5", "e4; a2", None) == LOPSIDED
    assert chosen_board(28, None, "ab1", None, None).queens == ((27, 27),)


def test_the_two_directions_of_diagonals(tmp_path):
    path = save(tmp_path, "n = 4\nnumdiags = 2\ndiags = [[1, 1], [1, 0]]\n")
    assert nq.read_board(path, diagonals=0).is_empty
    assert nq.read_board(path, diagonals=1).blocked == ((0, 1), (1, 0))
    assert nq.read_board(path).blocked == ((0, 1), (0, 2), (1, 0), (1, 3))
    with pytest.raises(nq.InputError, match="lists 2 diagonals"):
        nq.read_board(path, diagonals=3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no board"),
        ("....\n....\n...\n....\n", "line 3: 3 squares, but line 1 has 4"),
        ("....\n.Z..\n....\n....\n", "line 2: 'Z' is not a square"),
        ("....\n....\n....\n", "3 rows of 4 squares"),
        (GRID + "\n" + GRID, "holds one square board"),
        ("4/4/4/4\n1Q2/4/4/4\n", "line 2: a second board"),
        ("1Q2/4/2K1/4", "'K'"),
        ("1Q2/4/5/4", "row 3 of 4 has 5 squares"),
        (("." * 33 + "\n") * 33, "from 1 to 32"),
        ("n = 4\nblocks = [[0, 1]]", "run from 1 to 4"),
        ("n = 4\ninit = [[4, 1]]", "run from 0 to 3"),
        ("n = 4\nblocks = [[1, 1], [2, 2]", "cut short"),
        ("n = 4\nblocks = [[1, 1], [2], [3, 3]]", "pairs"),
        ("n = 4\nblock = [[1, 1]]", "line 2: unknown name 'block'"),
        ("n = 4\nn = 5", "given twice"),
        ("n = 4;\ninit = [| 1, 2 |];", "line 2: init could count from 0 or from 1"),
        ("n = 4\nqueens = [(1, 2)]", "line 2: queens could count from 0 or from 1"),
        ("board(4).\nblock(0,1).", "run from 1 to 4"),
        ("board(4).\nblock(1,1)", "line 2: cannot read"),
        ("board(4).\nwall(1,1).", "line 2: cannot read 'wall"),
        ("block(1,1).", "must give one size"),
        ("n = 4; m = 2; row = [1]; col = [2];", "each of m numbers"),
        ("n = 4; row = [1];", "row and col"),
        ("n = 4; blocks = [| 1, 2, 3 | 1, 2, 3 |];", "pairs"),
        ("Puzzle,,,\n,,,\n,Q,,\n,,,\n,,,\n,,,\n", "1 row of 4 squares"),
        ("blocks = [[1, 1]]", "does not give the size"),
        ("n = 4\nnumdiags = 2\ndiags = [[1, 1]]", "--diagonals"),
        ("n = 4\ndiags = [[7, 1]]", "no diagonal"),
        ('{"n": 4, "block": [[1, 1]]}', "found 'block'"),
        ('{"n": true}', "whole number"),
        ('{"n": 4, "blocks": [[1, 1]]', "not valid JSON"),
        ("[" * 100_000, "far too large"),
        (" " * 1_000_001, "larger than 1 MB"),
        (b"PK\x03\x04\x14\x00", "not a text file"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_a_bad_board_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(nq.InputError, match=message):
        nq.read_board(save(tmp_path, content))


def test_bad_paths(tmp_path):
    for path, error in [
        (tmp_path, OSError),
        (tmp_path / "absent", OSError),
        (3, TypeError),
        ("", ValueError),
    ]:
        with pytest.raises(error) as caught:
            nq.read_board(path)
        assert isinstance(caught.value, nq.NQueensError)


def test_options_that_contradict_each_other(tmp_path):
    grid = str(save(tmp_path, GRID))
    for arguments, message in [
        ((None, None, "a1", None, None), "no board given"),
        ((8, grid, None, None, None), "the size given is 8"),
        ((8, None, None, None, 2), "--board"),
        ((None, grid, None, None, 2), "lists 0 diagonals"),
        ((8, None, "i1", None, None), "a1 to h8"),
        ((8, None, None, "a0", None), "off the board"),
        ((8, None, "3,4", None, None), "not a square"),
    ]:
        with pytest.raises(nq.InputError, match=message):
            chosen_board(*arguments)


def test_passed_over_text_is_reported(tmp_path, caplog):
    with caplog.at_level(logging.INFO, "nqueens_batch"):
        nq.read_board(save(tmp_path, "Homework\n" + GRID))
    assert "'Homework'" in caplog.text


def test_a_board_on_standard_input_joins_the_options():
    result = cli("count", "--board", "-", "--queens", "a1", "--queens", "e1", input=GRID)
    assert (result.returncode, result.stdout) == (0, "0\n")
    assert "a1 and e1 attack each other" in result.stderr


@given(st.data())
def test_random_boards_equal_the_naive_solver(tmp_path_factory, data):
    n = data.draw(st.integers(1, 7))
    squares = st.tuples(st.integers(0, n - 1), st.integers(0, n - 1))
    queens = data.draw(st.sets(squares, max_size=2))
    blocked = data.draw(st.sets(squares, max_size=6)) - queens
    marks = dict.fromkeys(queens, "Q") | dict.fromkeys(blocked, "X")
    grid = "\n".join("".join(marks.get((row, column), ".") for column in range(n)) for row in range(n))
    board = nq.read_board(save(tmp_path_factory.mktemp("board"), grid))
    assert board == nq.Board(n, queens, blocked)
    assert list(map(tuple, nq.solutions(board).tolist())) == naive.solutions(n, queens, blocked)


@settings(max_examples=150)
@given(mutations([*FORMS.values(), "n = 4\ndiags = [[1, 1]]"]) | st.binary(max_size=60))
def test_any_bytes_give_a_board_or_the_packages_own_error(tmp_path_factory, content):
    with suppress(nq.InputError):
        assert isinstance(nq.read_board(save(tmp_path_factory.getbasetemp(), content)), nq.Board)


def test_published_verdicts_on_excluded_diagonals():
    for row in public_table("diagonals/answers.csv"):
        board = nq.read_board(public_data(f"diagonals/{row['file']}"), int(row["first_m_diagonals"]))
        assert len(nq.solutions(board, limit=1)) == int(row["satisfiable"]), row


def test_published_verdicts_on_blocked_queens():
    for row in public_table("blocked/answers.csv"):
        path = public_data(f"blocked/{row['file']}")
        if row["n"] == "48":
            with pytest.raises(nq.InputError, match=r"n is 48.* 32"):
                nq.read_board(path)
        else:
            assert bool(nq.count(nq.read_board(path))) == bool(int(row["satisfiable"])), row


def test_one_instance_in_two_bases():
    names = ["28-1449787798.json", "blockedqueens.28.1449787798.param"]
    from_json, from_param = (nq.read_board(public_data(f"blocked/{name}")) for name in names)
    assert from_json == from_param


@pytest.mark.parametrize(("name", "count"), [("block-10-10-1.param", 280), ("block-10-24-1.param", 64)])
def test_small_blocked_instances(name, count):
    assert nq.count(nq.read_board(public_data(f"blocked/{name}"))) == count


def test_naucks_puzzle():
    assert nq.count(chosen_board(8, None, "b4,d5", None, None)) == 2
