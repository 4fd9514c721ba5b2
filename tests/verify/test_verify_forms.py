"""The ways in which solutions are written, and that none of them hides a fault."""

import io
import json
import re
from contextlib import suppress
from random import Random

import naive
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import public_data
from verifying import LOPSIDED, SAVED, check, faults, joined, lines, mutations, picture, save

import nqueens_batch as nq
from nqueens_batch.formats.export import Export, Piece
from nqueens_batch.formats.layouts import FORMATS, Layout
from nqueens_batch.support.sizes import parse_sizes
from nqueens_batch.verify import Request, verify_path
from nqueens_batch.verify.readers import blocks, read_entries
from nqueens_batch.verify.readers.blocks import read_layout
from nqueens_batch.verify.readers.entries import Block, Wanted


def each(write, end="\n"):
    return lambda boards: "".join(write(board, number) + end for number, board in enumerate(boards, 1))


def grids(title="", end="\n", **style):
    return each(lambda board, number: title.format(number) + "\n".join(picture(board, **style)), end)


def numpy_text(boards):
    np.savetxt(file := io.StringIO(), boards)
    return file.getvalue()


def squares(board):
    return [f"{'abcdefgh'[column]}{len(board) - row}" for row, column in enumerate(board)]


def flat(board):
    return np.eye(8, dtype=int)[list(board)].ravel()


def fen(board):
    return "/".join(f"{column or ''}Q{len(board) - 1 - column or ''}" for column in board)


FORMS = {
    **{f"joined by {mark!r}": lambda boards, mark=mark: lines(boards, mark) for mark in [*" ,;\t|-/:.", " -> "]},
    "from 1": lambda boards: lines(boards, ", ", base=1),
    "digits": lambda boards: lines(boards, "", base=1),
    "digits from 0": lambda boards: lines(boards, ""),
    "tuples": each(lambda board, _: repr(tuple(board))),
    "braces": each(lambda board, _: "{" + joined(board, ",") + "},"),
    "quoted": each(lambda board, _: '"' + joined(board, '","') + '"'),
    "labelled": each(lambda board, number: f"Solution {number}: {list(board)}"),
    "labelled plainly": each(lambda board, number: f"Solution #{number}: {joined(board)}"),
    "labelled digits": each(lambda board, number: f"Solution {number}: {joined(board, '', 1)}"),
    "enumerated": each(lambda board, number: f"{number}) {joined(board)}"),
    "commented": each(lambda board, _: f"{joined(board)}  # fine"),
    "with a footer": lambda boards: lines(boards) + f"Found {len(boards)} solutions in 0.1 s\n",
    "pandas with an index": lambda boards: pd.DataFrame(boards).to_csv(),
    "more columns": lambda boards: pd.DataFrame(boards).add_prefix("row").assign(id=7).iloc[:, ::-1].to_csv(),
    "numbered rows": lambda boards: pd.DataFrame(boards).add_prefix("q").to_csv(index_label="#"),
    "units": lambda boards: "r0,r1,r2,r3,r4,r5,r6,r7\n-,-,-,-,-,-,-,-\n" + lines(boards, ","),
    "exponents": lambda boards: lines(boards, "E+00,"),
    "in one cell": lambda boards: pd.DataFrame({"n": 8, "solution": map(list, boards)}).to_csv(index=False),
    "numpy": lambda boards: str(np.array(boards)),
    "numpy repr": lambda boards: repr(np.array(boards, np.uint8)),
    "numpy scalars": each(lambda board, _: repr(list(np.array(board)))),
    "savetxt": numpy_text,
    "json": json.dumps,
    "json indented": lambda boards: json.dumps(boards, indent=2),
    "json object": lambda boards: json.dumps({"n": 8, "seconds": [1, 2], "solutions": boards}, indent=1),
    "json objects": each(lambda board, number: json.dumps({"id": number, "queens": board})),
    "json grids": lambda boards: json.dumps(list(map(picture, boards)), indent=1),
    "json strings": lambda boards: json.dumps(["\n".join(picture(board)) for board in boards]),
    "json cells": lambda boards: json.dumps([list(map(list, picture(board))) for board in boards]),
    "json matrices": lambda boards: json.dumps([np.eye(8, dtype=int)[list(b)].tolist() for b in boards]),
    "python grids": each(lambda board, _: repr(picture(board))),
    "pairs": each(lambda board, _: repr(list(enumerate(board))[::-1])),
    "bare pairs": each(lambda board, _: " ".join(f"({r + 1},{c + 1})" for r, c in enumerate(board))),
    "grids": grids(end="\n\n"),
    "touching grids": grids(),
    "titled grids": grids("Solution {}:\n", empty="_", separator=" "),
    "numbered grids": grids("#{}\n", empty="-", separator=" "),
    "grids under bare numbers": grids("{}\n", end="\n\n"),
    "grids under boxed numbers": grids("[{}]\n"),
    "binary grids": grids("Board {}\n", queen="1", empty="0", separator=" "),
    "tight binary grids": grids(end="\n\n", queen="1", empty="0"),
    **{
        f"grids of {queen} and {empty}": grids(end="\n\n", queen=queen, empty=empty, separator=" ")
        for queen, empty in ["Q*", "Qo", "Q+", "X.", "XO", "*.", "1.", ("True", "False"), ("\x1b[31mQ\x1b[0m", ".")]
    },
    "numpy grids": each(lambda board, _: str(np.eye(8)[list(board)])),
    "walled grids": each(lambda board, _: "".join(f"\u2502{r}\u2502\n" for r in picture(board, "Q", " ", "\u2502"))),
    "boxed squares": grids(end="\n\n", queen="[Q]", empty="[ ]"),
    "java": each(lambda board, _: "[" + ", ".join(picture(board)) + "]"),
    "java nested": lambda boards: str(list(map(picture, boards))).replace("'", ""),
    "r": each(lambda board, _: f"[1] {joined(board, base=1)}"),
    "prolog": each(lambda board, _: f"Qs = [{joined(board, ', ', 1)}]."),
    "bullets": each(lambda board, _: f"- {joined(board)}"),
    "indexed lists": each(lambda board, number: f"{number}\t{list(board)}"),
    "labelled with a dash": each(lambda board, number: f"Solution {number} - {joined(board)}"),
    "labelled as a state": each(lambda board, _: f"Final state: {list(board)}"),
    "logged": each(lambda board, _: f"2024-01-05 12:30:01 INFO solution: {joined(board)}"),
    "timed": lambda boards: lines(boards) + "Took 0.012 seconds\nreal\t0m0.012s\nPress any key to continue . . .\n",
    "list and picture": each(lambda board, _: "\n".join([str(list(board)), *picture(board)])),
    "fen": each(lambda board, _: fen(board) + " w - - 0 1"),
    "squares": each(lambda board, _: ", ".join(sorted(squares(board)))),
    "dictionaries": each(lambda board, _: repr(dict(sorted(enumerate(board), key=lambda queen: queen[1])))),
    "variables": each(lambda board, _: " ".join(f"q{row} = {column}" for row, column in enumerate(board))),
    "printed frame": lambda boards: pd.DataFrame(boards).to_string(),
    "pairs without brackets": each(lambda board, _: " ".join(f"{r},{c}" for r, c in enumerate(board))),
    "pairs on lines": each(lambda board, _: lines(enumerate(board), base=1), end=""),
    "atoms": each(lambda b, k: f"Answer: {k}\n" + " ".join(f"queen({r + 1},{c + 1})" for r, c in enumerate(b))),
    "sat": each(lambda board, _: "v " + joined(np.arange(1, 65) * (2 * flat(board) - 1)) + " 0"),
    "flat": each(lambda board, _: joined(flat(board))),
    "array2d": each(lambda board, _: f"q = array2d(1..8, 1..8, [{joined(flat(board), ', ')}]);"),
    "essence": each(lambda board, _: f"letting q be [{joined(board, ', ', 1)}; int(1..8)]"),
    "with words after": each(lambda board, number: f"best: {list(board)}, steps: {number}"),
    "with a time": each(lambda board, number: f"Solution {number} (time 0.1): {joined(board)}"),
    "tagged": each(lambda board, _: "<answer>" + "\n".join(picture(board, "Q", "_", " ")) + "</answer>"),
    "one list of tuples": lambda boards: repr(list(map(tuple, boards))),
    "minizinc": each(lambda board, _: f"q = array1d(1..8, [{joined(board, ', ', 1)}]);\n% time\n----------"),
}
CASE_MATTERS = {"numpy repr", "numpy scalars", "minizinc", "array2d", "essence", "json strings"}  # syntax
CASE_MATTERS.add("grids of \x1b[31mQ\x1b[0m and .")

EIGHT = naive.solutions(8)
ONLY_LOPSIDED = nq.Board(8, queens=list(enumerate(LOPSIDED)))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_is_read_the_right_way_round_however_it_is_saved(tmp_path, form):
    ways = [way for way in SAVED if way != "upper case" or form not in CASE_MATTERS]
    for way in Random(form).sample(ways, 4):
        verdict = check(tmp_path, SAVED[way](FORMS[form](EIGHT[:3])))
        assert (verdict.findings, [(size.n, size.boards, size.found) for size in verdict.sizes]) == ([], [(8, 3, 3)])
    assert check(tmp_path, FORMS[form]([LOPSIDED]), board=ONLY_LOPSIDED).ok


@pytest.mark.parametrize("form", FORMS)
def test_a_moved_queen_is_found(tmp_path, form):
    random = Random(form)
    boards, index, row = list(map(list, random.sample(EIGHT, 4))), random.randrange(4), random.randrange(8)
    boards[index][row] = (boards[index][row] + random.randrange(1, 8)) % 8
    verdict = check(tmp_path, FORMS[form](boards))
    assert [(finding.kind, finding.board) for finding in verdict.findings] == [("invalid", index + 1)]
    assert verdict.sizes[0].found == 3


def export(path, sizes, base=0, name=None):
    with path.open("wb") as file:
        Export(path.name, name, sizes, base).write(file, [Piece(nq.solutions(n)) for n in sizes])


@pytest.mark.parametrize("name", FORMATS)
def test_what_list_writes_reads_back(tmp_path, name):
    for n, base in [(1, 0), (1, 1), (2, 0), (4, 1), (11, 0)]:
        export(tmp_path / "list", [n], base, name)
        verdict = verify_path(tmp_path / "list", Request(complete=True, sizes=[n] if n == 2 else None))
        assert verdict.ok, (n, base, verdict.findings)
        assert verdict.sizes[0].in_order
        assert not verdict.notes


@pytest.mark.parametrize("sizes", ["1", "3", "10", "1-10"])
def test_every_ending_reads_back(tmp_path, sizes):
    for ending in ["csv", "tsv", "json", "jsonl", "csv.gz", "json.gz", "parquet", *["npy"] * sizes.isdecimal()]:
        path = tmp_path / f"list.{ending}"
        export(path, parse_sizes([sizes]), base=len(ending) % 2)
        verdict = verify_path(path, Request(complete=True, sizes=parse_sizes([sizes])))
        assert (verdict.findings, verdict.notes) == ([], []), ending


@pytest.mark.parametrize("name", ["grid", "fen", "algebraic", "csv", "json"])
def test_several_sizes_need_not_be_named(tmp_path, name):
    export(tmp_path / "list", [1, 2, 4, 5], name=name)
    verdict = verify_path(tmp_path / "list", Request(complete=True))
    assert (verdict.findings, {size.n: size.found for size in verdict.sizes}) == ([], {1: 1, 4: 2, 5: 10})


@pytest.mark.parametrize("ending", ["npy", "parquet", "csv.gz"])
def test_a_binary_file_that_is_wrong_or_cut_short(tmp_path, ending):
    path, boards = tmp_path / f"list.{ending}", nq.solutions(9).copy()
    boards[300] = range(9)
    with path.open("wb") as file:
        Export(path.name, None, [9], 0).write(file, [Piece(boards)])
    assert [(finding.kind, finding.board) for finding in verify_path(path, Request()).findings] == [("invalid", 301)]
    with pytest.raises(nq.InputError, match=r"cut short|as a Parquet file"):
        check(tmp_path, path.read_bytes()[:-30])


@pytest.mark.parametrize("name", ["csv", "jsonl", "json"])
def test_a_wrong_size_beside_a_board_is_found_deep_in_a_file(tmp_path, name):
    export(tmp_path / "list", [4, 12], name=name)
    text = (tmp_path / "list").read_text()
    place = re.compile(r"[\n:]12,").search(text, 200_000).start()
    assert not check(tmp_path, text[: place + 2] + "3" + text[place + 3 :]).ok


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("1 3 0 2\n1 3 x 2\n2 0 3 1\n", 2),
        ("1,3,x,2\n1,3,0,2\n2,0,3,1\n", 1),
        ("1,3,0,2\n#N/A,3,0,2\n2,0,3,1\n", 2),
        ("Solution 1: 1 3 0 2\nSolution 2: 1 3 x 2\nSolution 3: 2 0 3 1\n", 2),
        ("1,3,0,2\n1,3,,0,2,4\n2,0,3,1\n", 2),
        ("1 3 0 2\n1 3 0.5 2\n2 0 3 1\n", 2),
        ("row0,row1,row2,row3,row4\n0,2,4,1,3\n1,3,0,2,NaN\n0,3,1,4,2\n", 3),
        ("row0,row1,row2,row3\n1,3,0,2\n1,3,0\n2,0,3,1\n", 3),
        ("[[1,3,0,2],[2,0,3,1],[1,3", 1),
        ("1Q2/3Q/Q3/2Q1\n1Q2/3Q/Q4/2Q1\n2Q1/Q3/3Q/1Q2\n", 2),
        (".Q..\n...Q\nQ...\n..Q.\n\n.Q..\n...Q\nQ...\n\n..Q.\nQ...\n...Q\n.Q..\n", 6),
        (".Q..\n...Q\nQ...\n..Q.\n\n.Q..\n..Q\nQ...\n..Q.\n\n..Q.\nQ...\n...Q\n.Q..\n", 6),
        (".Q..\n...Q\nQ...\n..Q.\n\n.Q..\n.Z.Q\nQ...\n..Q.\n\n..Q.\nQ...\n...Q\n.Q..\n", 7),
    ],
)
def test_a_malformed_board_does_not_end_the_check(tmp_path, content, line):
    verdict = check(tmp_path, content)
    assert faults(verdict) == [("malformed", line)]
    assert verdict.sizes[0].found == 2


TITLES = ["Solution 1", "Solution 1/2", "4 queens", "4-Queens Problem", "4x4 board", "n = 4", "END"]
ORNAMENTS = ["--- {} ---", "==={}===", "*** {} ***", "<<< {} >>>", "+--- {} ---+", "* * * {} * * *", "=== {}", "{}..."]
BANNERS = [ornament.format(title) for ornament, title in zip(ORNAMENTS * 3, sorted(TITLES * 4), strict=False)]
BANNERS += [
    "#1203",
    "| N = 4 |",
    "### No. 1 ###",
    "+--- Solution 1: ---+",
    "-=-=-",
    "= = =",
    "* * *",
    "++++++",
    "//////",
    "All solutions for N-Queens",
]


@pytest.mark.parametrize("write", [grids(), lines], ids=["grids", "columns"])
def test_a_banner_is_no_board(tmp_path, write):
    first, second = (write([board]) for board in naive.solutions(4))
    for banner in BANNERS:
        for text in (f"{banner}\n{first}{banner}\n{second}", f"{first}{second}{banner}\n"):
            assert check(tmp_path, text, complete=True, sizes=[4]).ok, text
        assert nq.check_answer(f"{banner}\n{first}", 4).ok, banner


@pytest.mark.parametrize(
    "wrong",
    [
        *(f"*** {board} ***" for board in ("0 1 2 3", "Solution 3: 0 1 2 3", "a1 b2 c3 d4")),
        *(f"{row}\n" * 4 for row in ("Row 0: Q...", "Row 0: 1...", "Row 0: *...", "Row 0: X . . .", "...Q top row")),
        *(f"{row}\n" * 4 for row in ("- row 0: - - X -", "- row 0: - * - -", "Row 0: \u265b___", "Row 0: QQ..")),
        *(f"{row}\n" * 4 for row in ("top . . . *", "...1 first", ". . . 1 (top)", "..#. top")),
        "X . . . (row 0)\n" * 4,
        "--1--\n" * 5,
    ],
)
def test_ornaments_hide_no_board(tmp_path, wrong):
    assert not check(tmp_path, f"{wrong}\n\n1 3 0 2\n").ok


def test_touching_grids_of_mixed_sizes(tmp_path):
    boards = [board for n in (1, 4, 6, 5) for board in naive.solutions(n)]
    assert check(tmp_path, grids()(boards), complete=True, sizes=[1, 4, 5, 6]).ok


def test_the_base_is_one_for_the_whole_file(tmp_path):
    verdict = check(tmp_path, lines(naive.solutions(6)[:3]) + lines(naive.solutions(6)[3:], base=1))
    assert (verdict.base, faults(verdict)) == (0, [("invalid", 4)])
    with pytest.raises(nq.InputError, match=r"line 1 counts from 0, but line 2 from 1.*--base"):
        check(tmp_path, "1 3 0 2\n3 1 4 2\n")
    assert faults(check(tmp_path, "1 3 0 2\n3 1 4 2\n", base=1)) == [("invalid", 1)]


@pytest.mark.parametrize("separator", [" ", ""])
def test_a_bare_count_below_the_boards_passes_only_if_it_is_theirs(tmp_path, separator):
    boards = lines(naive.solutions(6), separator, base=1)
    assert check(tmp_path, boards + "4\n", sizes=[6], complete=True).ok
    assert not check(tmp_path, boards + "5\n", sizes=[6]).ok


def test_a_first_line_that_may_be_a_header_fails_with_a_hint(tmp_path):
    verdict = check(tmp_path, pd.DataFrame(naive.solutions(6)).to_csv(index=False))
    assert faults(verdict) == [("invalid", 1)]
    assert "only numbers the columns" in verdict.notes[0]


def test_x_is_no_queen_alone_or_in_a_grid_that_has_queens(tmp_path):
    assert faults(check(tmp_path, ".Q..\n...X\nQ...\n..Q.\n")) == [("invalid", 1)]
    assert not check(tmp_path, "x\n").ok


def test_a_negative_number_is_not_taken_for_a_separator(tmp_path):
    assert faults(check(tmp_path, "2 0 3 1\n-1 3 0 2\n")) == [("invalid", 2)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (bytes(range(256)), "not a text file"),
        (b"\x1f\x8b\x08", "damaged or cut short"),
        (b"\x93NUMPY\x01", "damaged"),
        ("8: 92 solutions\n" * 10_001, "more than 10,000 counts"),
    ],
    ids=["binary", "gzip", "npy", "counts"],
)
def test_what_cannot_be_read_is_refused(tmp_path, content, message):
    with pytest.raises(nq.InputError, match=message):
        check(tmp_path, content)


@given(st.lists(st.lists(st.integers(0, 120), min_size=3, max_size=4), min_size=1, max_size=4), st.booleans())
def test_a_block_is_read_exactly_or_not_at_all(rows, bracketed):
    write = str if bracketed else joined
    columns = blocks.read_numbers("".join(write(row) + "\n" for row in rows), write([0, 1, 2]) + "\n")
    fits = all(len(row) == 3 and max(row) < 100 for row in rows)
    assert (None if columns is None else columns.tolist()) == (rows if fits else None)


@pytest.mark.parametrize("name", FORMATS)
def test_faults_deep_in_a_long_file_keep_their_places(tmp_path, name):
    layout, boards = Layout(name, 13), nq.solutions(13)[:40_000].copy()
    boards[25_000, 5] = boards[25_000, 6]
    boards[38_000] = boards[20_000]
    content = layout.header + layout.encode(boards).tobytes()[layout.lead :] + layout.footer
    assert any(isinstance(entry, Block) for entry in read_entries(io.StringIO(content.decode()), name, Wanted()))
    verdict = check(tmp_path, content, complete=True)
    step, first = {"json": 0, "grid": 14}.get(name, 1), 2 if layout.header.endswith(b"\n") else 1
    assert faults(verdict)[:2] == [("invalid", first + 25_000 * step), ("duplicate", first + 38_000 * step)]
    assert "board 38,001 is the same as board 20,001" in verdict.findings[1].message
    assert verdict.sizes[0].first_missing[:3] == nq.solutions(13)[[25_000, 38_000, 40_000]].tolist()


@pytest.mark.parametrize("kind", [list, tuple])
def test_one_long_list_of_boards_streams(tmp_path, kind):
    boards = nq.solutions(12).tolist()
    boards[9_000] = list(range(12))
    text = repr(list(map(kind, boards)))
    assert any(isinstance(entry, Block) for entry in read_entries(io.StringIO(text), "input", Wanted()))
    assert [(finding.kind, finding.board) for finding in check(tmp_path, text).findings] == [("invalid", 9_001)]


@given(st.sampled_from(["grid", "json", "fen", "algebraic"]), st.sampled_from([3, 12, 26]), st.data())
def test_a_listing_is_read_exactly_or_not_at_all(name, n, data):
    layout, boards = Layout(name, n), data.draw(st.lists(st.permutations(range(n)), min_size=1, max_size=3))
    text = layout.encode(np.array(boards, np.uint8)).tobytes().decode()
    assert read_layout(text, layout).tolist() == boards
    spoiled = data.draw(mutations([text])).decode("latin-1")
    columns = read_layout(spoiled, layout)
    assert columns is None or layout.encode(columns).tobytes().decode() == spoiled


@settings(max_examples=300)
@given(mutations([write(EIGHT[:2]) for write in FORMS.values()]) | st.binary(max_size=60))
def test_any_bytes_give_a_verdict_or_the_packages_own_error(tmp_path_factory, content):
    with suppress(nq.InputError):
        assert json.dumps(check(tmp_path_factory.getbasetemp(), content).to_json())


@pytest.mark.parametrize(
    ("name", "complete", "found"),
    [
        ("solutions/codegolf_digits_n4-8.txt", True, {4: 2, 5: 10, 6: 4, 7: 40, 8: 92}),
        ("solutions/algebraic_n8.txt", True, {8: 92}),
        ("solutions/queen_cp2.exp2", False, {8: 1}),
        ("solutions/test_queens.exp", False, {20: 1}),
        ("oeis/A141843_lex_first.csv", False, dict.fromkeys([1, *range(4, 13)], 1)),
    ],
)
def test_published_solutions(name, complete, found):
    verdict = verify_path(public_data(name), Request(complete=complete))
    assert verdict.ok
    assert {size.n: size.found for size in verdict.sizes} == found


def test_published_puzzles_and_their_completions(tmp_path):
    for line in public_data("puzzles/reasoning_gym.jsonl").read_text().splitlines():
        puzzle = json.loads(line)
        board = nq.read_board(save(tmp_path, "\n".join(map(" ".join, puzzle["puzzle"]))))
        assert nq.read_board(save(tmp_path, line)) == board
        verdict = check(tmp_path, "\n\n".join(puzzle["valid_answers"]), board=board, complete=True)
        assert (verdict.findings, verdict.sizes[0].found) == ([], len(puzzle["solutions"]))
