"""`run` as a real process: its output, signals, kills, and a disk that fails."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from folder_support import cells, contents, interrupt, plant_fault
from support import COMMAND, as_a_user, cli, files_of_at_most, heed_ctrl_c, posix_only

from nqueens_batch import ResourceError, load_run, run_batch
from nqueens_batch.support.wording import duration


@contextmanager
def running(*arguments, cwd):
    command = [*COMMAND, "run", *map(str, arguments)]
    pipe, prepare = subprocess.PIPE, heed_ctrl_c if os.name == "posix" else None
    with subprocess.Popen(command, cwd=cwd, stdout=pipe, stderr=pipe, text=True, preexec_fn=prepare) as run:
        try:
            yield run
        finally:
            run.kill()


def wait_until(condition, process):
    deadline = time.monotonic() + 200
    while not condition() and process.poll() is None:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def size_of(path):
    return path.stat().st_size if path.exists() else 0


def test_a_default_run_makes_a_new_folder_and_ends_with_a_table(tmp_path):
    one_core = (
        ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
        if sys.platform == "linux" and shutil.which("taskset")
        else []
    )
    command = [*one_core, *COMMAND, "run", "4..5", "14"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    (folder,) = tmp_path.glob("results/run-????????-??????")
    assert [line.split()[:3] for line in done.stdout.splitlines()] == [
        ["n", "solutions", "check"],
        ["4", "2", "ok"],
        ["5", "10", "ok"],
        ["14", "365,596", "ok"],
        ["4", "2", "ok"],
        ["5", "10", "ok"],
    ]
    assert f"results{os.sep}{folder.name}" in done.stderr
    assert load_run(folder).manifest.invocations[0].command == "nqueens-batch run 4..5 14"
    assert not one_core or cells(folder, "summary", "workers") == ["1"] * 3


@pytest.mark.parametrize("sizes", ["1-99999999999", "-3"])
def test_bad_input_gets_one_line_and_no_folder(tmp_path, sizes):
    done = cli("run", sizes, cwd=tmp_path)
    assert "from 1 to 32" in done.stderr
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert list(tmp_path.iterdir()) == []


def test_a_stored_mismatch_still_gives_status_1(tmp_path):
    interrupt(10, tmp_path, count_only=True)
    plant_fault(tmp_path / "journal/n10-rows-1.log", 2)
    run_batch(10, tmp_path, count_only=True)
    done = cli("run", 10, "--count-only", "--out", tmp_path, "--quiet")
    assert done.returncode == 1
    assert "728" in done.stdout and "the published count is 724" in done.stderr


@posix_only
def test_ctrl_c_after_a_forecast_prints_the_command_that_goes_on(tmp_path):
    with running("5,22", "--fresh", "--method", "rows", cwd=tmp_path) as run:
        wait_until(lambda: list(tmp_path.glob("results/*/journal/*.log")), run)
        (folder,) = tmp_path.glob("results/*")
        with pytest.raises(ResourceError, match="in use"):
            run_batch(4, folder)
        run.send_signal(signal.SIGINT)
        remarks = run.communicate()[1]
    assert run.returncode in (130, -signal.SIGINT)
    assert "this will take about" in remarks
    assert f"\nnqueens-batch run 5,22 --method rows --out results/{folder.name}\n" in remarks
    assert cells(folder, "summary", "n", "solutions") == ["5 10"]


@posix_only
def test_sigterm_in_a_listing_leaves_the_finished_sizes_and_no_partial_file(tmp_path):
    with running("5,15", "--list-up-to", 15, "--repeat", 1000, "--out", ".", cwd=tmp_path) as run:
        wait_until(lambda: (tmp_path / "solutions/n05.csv").exists() and cells(tmp_path, "summary", "n"), run)
        run.terminate()
        assert run.wait() in (143, -signal.SIGTERM)
    assert cells(tmp_path, "summary", "n", "solutions")[0] == "5 10"
    assert list(tmp_path.rglob("*.partial")) == []
    listed = tmp_path / "solutions/n15.csv"
    assert not listed.exists() or listed.read_bytes().count(b"\n") == 1 + 2_279_184


def test_a_count_killed_at_random_moments_ends_with_the_exact_total(tmp_path):
    draw, journal = random.Random(6), tmp_path / "journal/n17-rows-1.log"
    for workers in (1, 3):
        before = size_of(journal)
        with running(17, "--method", "rows", "--workers", workers, "--out", ".", cwd=tmp_path) as run:
            wait_until(lambda before=before: size_of(journal) > before, run)
            time.sleep(draw.uniform(0, 0.1))
    run_batch(17, tmp_path, method="rows")
    assert set(cells(tmp_path, "summary", "solutions", "check")) == {"95815104 ok"}
    assert cells(tmp_path, "timings", "resumed")[0] == "True"


@pytest.mark.parametrize(("sizes", "count"), [("5,12", 14_200), ("5,16", 14_772_512)])
@posix_only
def test_a_full_disk_gives_status_3_and_the_run_goes_on_once_mended(tmp_path, sizes, count):
    limit = 4096  # bytes a file: room for the tables, not for these solutions or this journal
    done = cli("run", sizes, "--out", tmp_path, preexec_fn=files_of_at_most(limit))
    assert done.returncode == 3
    assert done.stderr.splitlines()[-1].startswith("nqueens-batch: cannot write")
    assert cells(tmp_path, "summary", "n", "mode")[0] == "5 listed"
    assert list(contents(tmp_path / "solutions")) == ["n05.csv"]
    assert run_batch(sizes, tmp_path)["solutions"].tolist() == [10, count]


@posix_only
def test_a_read_only_folder_gives_status_3_and_the_run_goes_on_once_mended(tmp_path):
    interrupt(10, tmp_path, count_only=True)
    before = contents(tmp_path)
    tmp_path.chmod(0o555)
    command = [*as_a_user(), *COMMAND, "run", "10", "--count-only", "--out", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    tmp_path.chmod(0o755)
    assert (done.returncode, done.stderr) == (
        3,
        f"nqueens-batch: cannot write in {tmp_path}: permission denied\n",
    )
    assert contents(tmp_path) == before
    assert run_batch(10, tmp_path, count_only=True)["solutions"].tolist() == [724]


def test_the_last_table_has_what_was_asked_for_and_says_what_was_kept(tmp_path):
    kept = run_batch("7-8", tmp_path, workers=2, full=True).timings.query("n == 8 and mode == 'counted'").iloc[0]
    options = "run", 8, "--count-only", "--workers", "1,2", "-o", tmp_path, "--quiet"
    _, new, old = cli(*options).stdout.splitlines()
    assert new.split()[-3:] == ["counted", "rows", "1"]
    assert old.split()[-4:] == ["counted", "rows", "2", kept["measured_at"]]
    assert duration(kept["seconds"]) in old
    done = cli(*options, "--format", "json")
    assert f"kept from {kept['measured_at']}: n = 8" in done.stderr
    rows = json.loads(done.stdout)
    assert [(row["n"], row["mode"], row["workers"]) for row in rows] == [(8, "counted", 1), (8, "counted", 2)]
    assert rows[1]["median"] == kept["seconds"]
