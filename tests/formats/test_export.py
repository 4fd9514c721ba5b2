"""What `-o` writes is what the file's name says, and other programs load it."""

import gzip
import json
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest
from clusters import two_workers
from in_process import output
from support import COMMAND, cli, files_of_at_most, posix_only

import nqueens_batch as nq
from nqueens_batch.formats import export

TEXT = ["csv", "tsv", "json", "jsonl"]
TABLES = [*TEXT, *(f"{ending}.gz" for ending in TEXT), "parquet"]

pair = pytest.fixture(scope="module")(two_workers)


def load(path):
    kind = path.name.lower().split(".")[1]
    if kind == "npy":
        return pd.DataFrame(np.load(path))
    if kind == "parquet":
        return pd.read_parquet(path)
    if kind in ("json", "jsonl"):
        return pd.read_json(path, lines=kind == "jsonl")
    return pd.read_csv(path, sep="\t" if kind == "tsv" else ",")


def numbers(cell):
    return [int(number) for number in (cell.split() if isinstance(cell, str) else cell)]


@pytest.mark.parametrize("ending", [*TABLES, "npy"])
def test_one_size_loads_in_pandas(ending, tmp_path):
    path = tmp_path / f"out.{ending}"
    for n in (1, 2, 3, 8, 11):
        output(f"list {n} -o", path)
        expected = nq.solve_n_queens(n) if ending in ("json", "json.gz") else nq.solutions(n).tolist()
        assert load(path).to_numpy().tolist() == expected
        if ending.startswith(("csv", "tsv", "parquet")):
            assert list(load(path)) == [f"row{row}" for row in range(n)]


@pytest.mark.parametrize("ending", TABLES)
def test_several_sizes_load_as_one_table(ending, tmp_path):
    path = tmp_path / f"out.{ending}"
    output("list 1-6 11 -o", path)
    table = load(path)
    assert list(table) == ["n", "solution"]
    found = [(n, tuple(numbers(solution))) for n, solution in table.to_numpy()]
    assert found == [(n, solution) for n in (1, 2, 3, 4, 5, 6, 11) for solution in map(tuple, nq.solutions(n))]
    output("list 2-3 -o", path)
    assert load(path).empty


@pytest.mark.parametrize("ending", [*TABLES, "npy", "grid", "fen", "algebraic"])
@pytest.mark.parametrize("base", [0, 1])
def test_verify_reads_each_file(ending, base, tmp_path):
    path = tmp_path / f"out.{ending}"
    for sizes in ["1", "2", "8"] + ["1-10", "2-3"] * (ending != "npy"):
        output(f"list {sizes} --base {base} -o", path)
        assert output(f"verify --complete --sizes {sizes}", path).startswith(f"{path}: ok"), sizes
    output(f"list 8 --base {base} --limit 91 -o", path)
    assert not output("verify --complete", path).startswith(f"{path}: ok")


@pytest.mark.parametrize("ending", ["csv.gz", "json.gz", "parquet"])
def test_the_limit_and_the_base_hold_for_each_size(ending, tmp_path):
    output("list 3-8 --limit 3 --base 1 -o", path := tmp_path / f"out.{ending}")
    expected = [(solution + 1).tolist() for n in range(3, 9) for solution in nq.solutions(n)[:3]]
    assert list(map(numbers, load(path).solution)) == expected


@pytest.mark.parametrize("ending", ["csv.gz", "npy", "parquet"])
def test_a_file_of_many_pieces_is_the_same_for_any_workers(ending, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "_QUEENS_AT_ONCE", 100_000)
    one, five = tmp_path / f"one.{ending}", tmp_path / f"five.{ending}"
    output("list 13 --workers 1 -o", one)
    output("list 13 --workers 5 -o", five)
    assert one.read_bytes() == five.read_bytes()
    assert np.array_equal(load(one), nq.solutions(13))


@pytest.mark.parametrize("ending", ["json.gz", "parquet"])
def test_a_cluster_gives_the_same_table(ending, pair, tmp_path):
    output("list 3-9 -o", here := tmp_path / f"here.{ending}")
    output("list 3-9 -o", there := tmp_path / f"there.{ending}", "--scheduler", pair.address)
    assert load(there).equals(load(here))


@pytest.mark.parametrize("ending", ["tsv.gz", "jsonl", "npy", "parquet"])
@pytest.mark.parametrize("n", [8, 256])
def test_samples(ending, n, tmp_path):
    output(f"sample {n} --count 70 --seed 1 --base 1 -o", path := tmp_path / f"out.{ending}")
    assert np.array_equal(load(path), nq.sample(n, 70, seed=1).astype(int) + 1)


@pytest.mark.parametrize("ending", TABLES)
def test_puzzles_and_counts(ending, tmp_path):
    output("puzzles 6 --count 3 --seed 1 -o", path := tmp_path / f"out.{ending}")
    for board, (n, puzzle, solution) in zip(nq.puzzles(6, 3, seed=1), load(path).to_numpy(), strict=True):
        rows = puzzle.split() if isinstance(puzzle, str) else list(puzzle)
        assert (n, rows, [numbers(solution)]) == (6, board.grid(), nq.solutions(board).tolist())
    output("count 3-5 -o", path)
    assert load(path).to_dict("list") == {"n": [3, 4, 5], "solutions": [0, 2, 10]}
    output("count 8 -o", path)
    assert load(path).to_dict("list") == {"n": [8], "solutions": [92]}


@pytest.mark.parametrize("name", ["out", "out.txt", "out.n8", "sol.v2", "out.csv.bak", "out.gz", "OUT.TXT.GZ"])
@pytest.mark.parametrize("line", ["list 4", "list 4 --format grid", "count 4", "count 4-5", "puzzles 4 --seed 1"])
def test_a_name_that_promises_no_format_gets_what_would_be_printed(name, line, tmp_path):
    output(f"{line} -o", path := tmp_path / name)
    content = gzip.decompress(path.read_bytes()) if name.lower().endswith(".gz") else path.read_bytes()
    assert content.decode() == output(line)


def test_counts_and_puzzles_are_printed_in_the_format_asked_for():
    assert json.loads(output("count 8 --format json")) == [{"n": 8, "solutions": 92}]
    assert output("count 4-5 --format tsv") == "n\tsolutions\n4\t2\n5\t10\n"
    assert output("puzzles 1 --format csv") == "n,puzzle,solution\n1,.,0\n"


def test_an_ending_may_be_in_capitals_and_agree_with_the_format(tmp_path):
    output("list 6 --format json -o", tmp_path / "OUT.JSON")
    assert json.loads((tmp_path / "OUT.JSON").read_text()) == nq.solve_n_queens(6)


@pytest.mark.parametrize(
    ("line", "name", "message"),
    [
        ("list 8", "out.xlsx", r"\.xlsx is not a format"),
        ("list 8", "out.csv.zip", r"\.zip is not a format"),
        ("list 8", "out.tar.gz", r"\.tar is not a format"),
        ("list 8", "out.feather", r"\.feather is not a format"),
        ("count 8", "out.fen", r"\.fen is not a format"),
        ("sample 8", "out.7z", r"\.7z is not a format"),
        ("puzzles 8", "out.npy", r"\.npy is not a format"),
        ("count 26", "out.html", r"\.html is not a format"),
        ("list 8", "out.parquet.gz", "only after a text format"),
        ("list 8 --format fen", "out.csv", "does not go with"),
        ("list 8 --format csv", "out.npy", "does not go with"),
        ("list 4-8", "out.npy", "holds one size"),
        ("sample 6000", "out.parquet", "stops at n = 5000"),
    ],
)
def test_no_format_is_written_under_the_ending_of_another(line, name, message, tmp_path):
    with pytest.raises(nq.InputError, match=message):
        output(f"{line} -o", tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("line", ["list 20", "sample 8", "puzzles 8", "count 26"])
def test_without_pyarrow_the_extra_is_named_before_any_work(line, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(nq.ResourceError, match="install the extra `parquet`"):
        output(f"{line} -o", tmp_path / "out.parquet")
    assert not list(tmp_path.iterdir())


@posix_only
@pytest.mark.parametrize("ending", ["csv", "csv.gz", "npy", "parquet"])
def test_a_disk_that_fills_leaves_the_old_file(ending, tmp_path):
    output("list 4 -o", path := tmp_path / f"out.{ending}")
    before = path.read_bytes()
    done = cli("list", 12, "-o", path, preexec_fn=files_of_at_most(9999))
    assert (done.returncode, done.stderr) == (3, f"nqueens-batch: cannot write {path}: file too large\n")
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a kill leaves a hidden file, until the next command")
@pytest.mark.parametrize(("ending", "stop"), [("csv.gz", "kill"), ("parquet", "kill"), ("parquet", "terminate")])
def test_a_listing_that_is_stopped_leaves_nothing(ending, stop, tmp_path):
    import psutil

    line = [*COMMAND, "list", "18", "--limit", "50000000", "-q", "-o", str(tmp_path / f"out.{ending}")]
    with subprocess.Popen(line, stderr=subprocess.PIPE) as process:
        while psutil.Process(process.pid).io_counters().write_chars < 2e6 and process.poll() is None:
            time.sleep(0.02)
        getattr(process, stop)()
        assert process.stderr.read() == (b"" if stop == "kill" else b"interrupted\n")
    assert process.returncode and not list(tmp_path.iterdir())
