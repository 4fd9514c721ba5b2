"""The commands `count`, `list` and `info`, in real processes."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import naive
import pytest
from in_process import output
from support import COMMAND, cli, heed_ctrl_c, posix_only

from nqueens_batch.simd import backends


def start(*arguments, **options):
    return subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("count 8", "92\n"),
        ("count 2", "0\n"),
        ("count 8 --fundamental --method colours --double-check", "12\n"),
        ("count 8 --method colours --queens a1", "4\n"),
        ("count 8 --queens b4,d5 --double-check", "2\n"),
        ("count 4 --by-column --base 1", "first_column,solutions\n1,0\n2,1\n3,1\n4,0\n"),
        ("count 3-4 8", "n,solutions\n3,0\n4,2\n8,92\n"),
        ("count 5,8 --fundamental", "n,fundamental\n5,2\n8,12\n"),
        ("count 1-2 --by-column", "n,first_column,solutions\n1,0,1\n2,0,0\n2,1,0\n"),
        ("count 1-2 --by-depth", "n,depth,nodes\n1,0,1\n1,1,1\n2,0,1\n2,1,2\n2,2,0\n"),
        ("count 4-5 --queens a1", "n,solutions\n4,0\n5,2\n"),
        ("list 1-4", "n,solution\n1,0\n4,1 3 0 2\n4,2 0 3 1\n"),
        ("list 1-4 --format fen --limit 1", "Q\n1Q2/3Q/Q3/2Q1\n"),
        ("list 4", "row0,row1,row2,row3\n1,3,0,2\n2,0,3,1\n"),
        ("list 4 --base 1 --fundamental", "row1,row2,row3,row4\n2,4,1,3\n"),
        ("list 3", "row0,row1,row2\n"),
        ("list 3 --format json", "[]\n"),
        ("list 4 --format json --limit 1", '[[".Q..","...Q","Q...","..Q."]]\n'),
        ("list 4 --format jsonl", "[1,3,0,2]\n[2,0,3,1]\n"),
        ("list 4 --format grid --limit 1", ".Q..\n...Q\nQ...\n..Q.\n\n"),
        ("list 4 --format fen --limit 1", "1Q2/3Q/Q3/2Q1\n"),
        ("list 4 --format algebraic --limit 1", "b4 d3 a2 c1\n"),
    ],
)
def test_output(line, printed):
    assert output(line) == printed


def test_files_past_z():
    squares = output("list 27 --limit 1 --format algebraic").split()
    assert {square.rstrip("0123456789") for square in squares} == {*"abcdefghijklmnopqrstuvwxyz", "aa"}


def test_order_is_by_number_with_base_1():
    lines = output("list 10 --base 1").splitlines()[1:]
    assert lines == [",".join(str(column + 1) for column in found) for found in naive.solutions(10)]


def test_output_is_the_same_for_any_workers_and_back_end():
    cases = [(1, ""), (64, ""), *((3, lanes.name) for lanes in backends.usable())]
    outputs = {cli("list", 13, "--workers", k, env={backends.VARIABLE: name}).stdout for k, name in cases}
    assert [text.count("\n") for text in outputs] == [73_713]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("count 0", "from 1 to 32"),
        ("count -3", "from 1 to 32"),
        ("list 33", "from 1 to 32"),
        ("count 8.5", "cannot read"),
        ("count puzzle.txt", "with --board"),
        ("count 4-8 --board board.txt", "one size"),
        ("count", "--board"),
        ("count 8 --workers 0", "workers"),
        ("count 8 --workers many", "--workers"),
        ("count 8 --by-column --fundamental", "--by-column"),
        ("list 8 --fundamental --blocked a1", "empty board"),
        ("list 8 --limit -1", "--limit"),
        ("list 8 --format xml", "--format"),
        ("list 8 -o missing/folder.csv", str(Path("missing/folder.csv"))),
        ("list 8 -o .", "directory"),
        ("list 8 -o new/", "folder"),
        ("solve 8", "solve"),
    ],
)
def test_bad_input_gets_one_line(arguments, message, tmp_path):
    done = cli(*arguments.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr
    assert not list(tmp_path.iterdir())


def test_an_unknown_back_end_is_refused_before_any_output():
    done = cli("list", 8, env={backends.VARIABLE: "mmx"})
    assert (done.returncode, done.stdout) == (2, "")
    assert "portable" in done.stderr


def test_a_listing_too_large_for_the_disk_is_refused_with_its_size(tmp_path):
    done = cli("list", 25, "-o", tmp_path / "all.csv")
    assert done.returncode == 3
    assert "144 PB" in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
@pytest.mark.parametrize("command", ["list", "count"])
def test_a_full_standard_output_is_reported(command):
    with Path("/dev/full").open("w") as full:
        done = cli(command, 8, "-q", capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.count("\n")) == (3, 1)


def test_a_closed_pipe_ends_the_command_quietly():
    with start("list", 20, "-q") as process:
        assert process.stdout.readline().startswith(b"row0,")
        assert process.stdout.readline().startswith(b"0,2,4,1,3,12,")
        process.stdout.close()
        assert (process.wait(120), process.stderr.read()) == (0, b"")


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
@posix_only
def test_a_long_count_says_how_long_and_can_be_interrupted(number, status):
    with start("count", 26, preexec_fn=heed_ctrl_c) as process:
        remark = process.stderr.readline()
        process.send_signal(number)
        assert process.wait(120) in (status, -number)
        assert b"will take about" in remark
        assert b"run 26 --out" in remark
        assert b"Traceback" not in process.stderr.read()


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="this system has no affinity")
def test_info_honours_the_allocation():
    one_core = {min(os.sched_getaffinity(0))}
    lines = cli("info", preexec_fn=lambda: os.sched_setaffinity(0, one_core)).stdout.splitlines()
    assert lines[-1].split() == ["workers", "1"]
    assert ["vector", "back", "end", backends.chosen().name] in [line.split() for line in lines]


def test_help_and_import_load_no_heavy_library():
    script = "import sys, nqueens_batch.cli; print(*{'numpy', 'numba', 'pandas', 'rich', 'joblib'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "\n"


@posix_only
def test_standard_output_named_as_a_file_is_appended_to(tmp_path):
    log = tmp_path / "log"
    log.write_text("before\n")
    with log.open("a") as file:
        cli("list", 1, "-o", "/dev/stdout", capture_output=False, stdout=file)
    assert log.read_text() == "before\nrow0\n0\n"


@posix_only
def test_a_replaced_file_keeps_its_permissions(tmp_path):
    path = tmp_path / "private.csv"
    path.touch(0o600)
    cli("list", 1, "-o", path)
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("row0\n0\n", 0o600)


@posix_only
def test_closed_standard_streams():
    assert cli("count", 8, preexec_fn=lambda: os.close(2)).stdout == "92\n"
    done = cli("count", 8, preexec_fn=lambda: os.close(1))
    assert (done.returncode, done.stderr) == (3, "nqueens-batch: standard output is closed\n")
