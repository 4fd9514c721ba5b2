"""`sample`, `puzzles`, `estimate`, `draw` and `count --by-depth`, called in this process where they can be."""

import json
import re
import subprocess
from xml.etree import ElementTree

import pytest
from in_process import output
from matplotlib.image import imread
from support import COMMAND, cli

import nqueens_batch as nq
from nqueens_batch.formats import picture
from nqueens_batch.formats.layouts import FORMATS


@pytest.mark.parametrize("form", FORMATS)
def test_samples_are_written_as_a_list_is(form):
    options = f"8 --queens a8,e7 --format {form} --base 1"
    assert output(f"sample {options}") == output(f"list {options}")
    assert output(f"sample {options} --count 0") == output(f"list {options} --limit 0")


def test_the_formats_of_large_boards(tmp_path):
    samples = nq.sample(40, 2, seed=1).tolist()
    pictures = [["." * column + "Q" + "." * (39 - column) for column in sample] for sample in samples]
    text = {form: output(f"sample 40 --count 2 --seed 1 --format {form}") for form in FORMATS}
    assert [json.loads(f"[{line}]") for line in text["csv"].splitlines()[1:]] == samples
    assert list(map(json.loads, text["jsonl"].splitlines())) == samples
    assert json.loads(text["json"]) == pictures == [grid.split() for grid in text["grid"].strip().split("\n\n")]
    assert re.sub(r"\d+", lambda run: "." * int(run[0]), text["fen"]).split() == ["/".join(rows) for rows in pictures]
    assert re.findall(r"[a-z]+(\d+)", text["algebraic"]) == [str(rank) for rank in range(40, 0, -1)] * 2
    output("sample 40 --count 2 --seed 1 -o", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == text["csv"]


@pytest.mark.parametrize("line", ["sample 9 --count 50000", "puzzles 9 --count 3000"])
def test_the_seed_that_was_drawn_repeats_the_output_even_if_its_reader_left(line):
    with subprocess.Popen([*COMMAND, *line.split()], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        start = run.stdout.read(500)
        run.stdout.close()
        seed = re.fullmatch(r"seed (\d+)", run.stderr.read().splitlines()[-1])[1]
    assert run.returncode == 0 and output(f"{line} --seed {seed}")[:500] == start


@pytest.mark.parametrize("line", ["list 4", "sample 4", "puzzles 4 --seed 1", "draw 4"])
def test_a_file_that_nobody_may_write_is_kept(line, tmp_path):
    path = tmp_path / ("mine.svg" if line.startswith("draw") else "mine.csv")
    path.write_text("mine")
    path.chmod(0o444)
    with pytest.raises(nq.ResourceError, match="it is write-protected"):
        output(line, "-o", path)
    assert path.read_text() == "mine"


def test_puzzles_come_with_their_solutions(tmp_path):
    output("puzzles 8 --count 3 --seed 1 -o", tmp_path / "puzzles.jsonl")
    records = list(map(json.loads, (tmp_path / "puzzles.jsonl").read_text().splitlines()))
    for record, board in zip(records, nq.puzzles(8, 3, seed=1), strict=True):
        assert record == {"n": 8, "puzzle": board.grid(), "solution": nq.solutions(board)[0].tolist()}


def test_no_estimate_looks_like_a_count():
    header, *lines = output("estimate 1 6-7 --seed 1").splitlines()
    assert header == "n,estimate,standard_error,core_hours,core_hours_by_column"
    assert [re.match(r"(\d),\d\.\d{4}e\+0\d,", line)[1] for line in lines] == ["1", "6", "7"]


def test_by_depth():
    assert output("count 4 --by-depth") == "depth,nodes\n0,1\n1,4\n2,6\n3,4\n4,2\n"


def test_a_drawing_shows_queens_blocks_and_attacks(tmp_path):
    output("draw 4 --queens a1,c3,d1 --blocked a4 -o", tmp_path / "board.PNG")
    pixels = imread(tmp_path / "board.PNG")[..., :3]

    def colour(row, column):
        red, green, _ = pixels[tuple(int((line + 1.3) / 5.6 * len(pixels)) for line in (row, column))]
        return "red" if red > 2 * green else "queen" if red < 0.2 else "cross" if red < 0.5 else "empty"

    # The middle of a queen's crown is solid a little below the middle of its square.
    assert [colour(3.1, 0), colour(1.1, 2), colour(0, 0)] == ["queen", "queen", "cross"]
    assert [colour(2, 1), colour(3, 1), colour(2, 2.5), colour(0, 3)] == ["red", "red", "empty", "empty"]


def test_a_drawing_is_always_the_same(tmp_path):
    output("draw 8 --queens b4 -o", tmp_path / "board.svg")
    svg = picture.svg(nq.Board(8, [(4, 1)]))
    assert (tmp_path / "board.svg").read_text().endswith(svg) and ElementTree.fromstring(svg).tag.endswith("svg")


@pytest.mark.parametrize("rows", [["..."] * 3, ["." * 32] * 30 + [".." + "X" * 30] * 2], ids=["3", "last rows"])
def test_list_says_when_there_is_nothing(rows):
    done = cli("list", "--board", "-", "--format", "json", input="\n".join(rows))
    assert (done.returncode, done.stdout) == (0, "[]\n")
    assert done.stderr.endswith("this board has no solution\n")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("list 100", "n must be from 1 to 32, not 100; for some solutions, use `nqueens-batch sample 100`"),
        ("sample -3", "n must be from 1 to 1000000, not negative"),
        ("sample 40 --queens a1", "only the empty board"),
        ("sample 1000000 --format grid", "grid shows every square"),
        ("sample 8 --count -1", "--count must be at least 0"),
        ("sample 8 --seed -1", "seed must be at least 0"),
        pytest.param(f"sample 8 --count {10**400}", "--count is more than any memory", id="10**400"),
        ("puzzles 8 --count -1", "--count must be at least 0"),
        ("puzzles 8-9", "this command takes one n$"),
        ("estimate 33", "n must be from 1 to 32"),
        ("draw 8 -o board.pdf", "end its name in .svg or .png"),
        ("count 8 --by-depth --by-column", "--by-depth does not go with --by-column"),
        ("count 8 --by-depth --method colours", "does not go with method colours"),
    ],
)
def test_refusals(line, message):
    with pytest.raises(nq.InputError, match=message):
        output(line)
