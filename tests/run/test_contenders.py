"""Several methods, back ends and outside programs in one run."""

import json
import threading

import pytest
from click.testing import CliRunner
from folder_support import cells, contents, interrupt, python
from support import cli

from nqueens_batch import NQueensError, load_run, run_batch
from nqueens_batch.cli.run import run_command
from nqueens_batch.run import measure
from nqueens_batch.run.folder import Folder
from nqueens_batch.run.merge import merge_shards
from nqueens_batch.run.programs import Program
from nqueens_batch.simd import backends
from nqueens_batch.support.progress import Progress

COUNTS = "{4: 2, 5: 10, 6: 4}[{n}]"


RIGHT = python(f"print({COUNTS})")


def test_an_interrupted_comparison_goes_on_and_a_contender_can_be_added(tmp_path):
    options = {"method": ["rows", "colours"], "repeat": 2, "workers": 1}
    interrupt(10, tmp_path, piece=3, **options)
    run_batch(10, tmp_path, **options)
    assert cells(tmp_path, "timings", "method", "resumed") == [
        "rows False",
        "colours False",
        "colours False",
        "rows True",
    ]
    before = contents(tmp_path)
    run_batch(10, tmp_path, lanes=backends.chosen().name, **options)
    assert contents(tmp_path) == before
    run_batch(10, tmp_path, lanes=f"portable, {backends.chosen().name}", **options)
    assert len(cells(tmp_path, "timings", "n")) == (4 if backends.chosen().name == "portable" else 8)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"method": "rows,"}, "empty name"),
        ({"method": "rows,fast"}, "not 'fast'"),
        ({"lanes": "mmx"}, "no such back end"),
        ({"lanes": 3}, "list of names"),
        ({"lanes": "portable", "scheduler": "127.0.0.1:9"}, "picks its own"),
        ({"solvers": {"a": "no-such-program {n}"}}, "no such command"),
        ({"solvers": {"a": RIGHT}, "timeout": 0}, "above 0"),
        ({"solvers": {"a": RIGHT}, "timeout": float("nan")}, "above 0"),
        ({"timeout": 1}, "--solver"),
        ({"method": "rows,colours", "shard": "1/2"}, "several contenders"),
    ],
)
def test_bad_contenders_are_refused_before_any_work(tmp_path, options, words):
    with pytest.raises(NQueensError, match=words):
        run_batch(4, tmp_path / "new", **options)
    assert list(tmp_path.iterdir()) == []


def test_many_repeats_are_saved_by_the_clock(tmp_path, monkeypatch):
    saves, save = [], Folder.save
    monkeypatch.setattr(Folder, "save", lambda *folder, **last: saves.append(1) or save(*folder, **last))
    run_batch(4, tmp_path, count_only=True, repeat=300)
    assert len(cells(tmp_path, "timings", "n")) == 300 > 5 * len(saves)


def test_a_list_of_workers_holds_one_pool_at_a_time(monkeypatch):
    threads, track = [], Progress.track
    monkeypatch.setattr(Progress, "track", lambda *given: threads.append(threading.active_count()) or track(*given))
    before = threading.active_count()
    run_batch(6, count_only=True, workers=range(1, 21))
    assert 20 <= max(threads) <= before + 30


def test_back_ends_are_never_pooled_however_they_were_chosen(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv(backends.VARIABLE, "portable")
        run_batch(8, tmp_path / "run", count_only=True, repeat=2)
    run_batch(8, tmp_path / "run", count_only=True, repeat=3)
    run = load_run(tmp_path / "run")
    fastest = run.timings[run.timings["backend"] == backends.chosen().name]
    assert run.summary["seconds"][0] == fastest["seconds"].median()
    for shard in ("1/2", "2/2"):
        run_batch(8, tmp_path, shard=shard, lanes="portable")
    merge_shards([tmp_path], tmp_path, "merge")
    assert cells(tmp_path, "timings", "backend") == ["portable"]


@pytest.fixture
def quick_ours(monkeypatch):
    """Our own process takes seconds to start, so here a quick one stands in."""
    monkeypatch.setattr(measure, "our_program", lambda *_: Program("nqueens-batch", RIGHT))


def calls(folder, *columns):
    return [row.partition(" ")[2] for row in cells(folder, "timings", "method", *columns) if "outside" in row]


def test_contenders_take_turns_in_a_changing_order_as_whole_processes(tmp_path, quick_ours):
    run_batch(6, tmp_path, method="rows,colours", lanes=["portable"], solvers={"mine": RIGHT}, repeat=3, workers=2)
    rows, colours, mine = "nqueens-batch rows portable", "nqueens-batch colours portable", "mine outside "
    turns = [rows, colours, mine, colours, mine, rows, mine, rows, colours]
    assert cells(tmp_path, "timings", "solver", "method", "backend") == turns
    assert set(cells(tmp_path, "timings", "mode", "solutions", "status")) == {"process 4 ok"}


def test_each_contender_runs_on_its_own_back_end(monkeypatch):
    used, track, lanes = [], Progress.track, list(dict.fromkeys(["portable", backends.chosen().name]))
    monkeypatch.setattr(Progress, "track", lambda *given: used.append(backends.chosen().name) or track(*given))
    assert run_batch(6, count_only=True, lanes=lanes, full=True).timings["backend"].tolist() == used == lanes


def test_the_command_shows_every_program_and_fails_for_the_wrong_ones(tmp_path):
    solvers = {"@right": RIGHT, "wrong": python("print(2)"), "mute": python("pass")}
    solvers["crash"] = python("raise SystemExit('no such puzzle')") + " | sort"
    done = cli("run", 5, "--out", tmp_path, *(f"--solver={name}={words}" for name, words in solvers.items()))
    assert done.returncode == 1
    assert cells(tmp_path, "timings", "solver", "solutions", "status") == [
        *("nqueens-batch 10 ok", "'@right 10 ok", "wrong 2 mismatch", "mute  unreadable", "crash  failed")
    ]
    assert [line.split()[1:3] for line in done.stdout.splitlines()[1:]] == [
        *(["10", "ok"], ["10", "ok"], ["2", "mismatch"], ["-", "unreadable"], ["-", "failed"])
    ]
    for words in ("the published count is 10", "no such puzzle [exit status 1]", "crash gets no shell"):
        assert words in done.stderr
    assert load_run(tmp_path).timings["solver"][1] == "@right"
    assert cli("verify", tmp_path).returncode == 0


def test_a_whole_process_is_never_pooled_with_a_count_and_is_not_the_summarys(tmp_path, quick_ours):
    counted = run_batch(6, tmp_path, count_only=True)
    run = run_batch(6, tmp_path, solvers={"mine": RIGHT}, double_check=True, full=True)
    assert run.statistics[["mode", "runs"]].to_numpy().tolist() == [["counted", 1], ["process", 1], ["process", 1]]
    assert run.summary.loc[0, ["seconds", "double_check"]].tolist() == [counted["seconds"][0], "full"]


def test_each_command_measures_its_programs_anew_and_withdraws_nothing(tmp_path, quick_ours, caplog):
    printed, out = tmp_path / "printed", tmp_path / "run"
    for count in (4, 8, 4):
        caplog.clear()
        printed.write_text(str(count))
        run = run_batch(6, out, solvers={"mine": python(f"print(open(r'{printed}').read())")}, repeat=2, full=True)
        assert ("mismatch" in caplog.text, run.statistics["runs"].tolist()) == (count == 8, [2, 2 * (count == 4)])
    assert calls(out, "solutions") == ["4", "4", "8", "8", "4", "4"]
    printed.unlink()
    run_batch(6, out, repeat=2)
    assert len(calls(out, "n")) == 6  # a stored command is never run


def test_an_interrupted_race_is_finished_on_any_host_and_only_then_run_again(tmp_path, quick_ours, monkeypatch):
    options, left, run_program = {"solvers": {"mine": RIGHT}, "repeat": 2}, [None] * 4, measure.run_program
    with monkeypatch.context() as patch, pytest.raises(IndexError):
        patch.setattr(measure, "run_program", lambda *given: left.pop() or run_program(*given))
        patch.setattr("platform.node", lambda: "another-host")
        run_batch(6, tmp_path, **options)
    assert cells(tmp_path, "timings", "invocation") == ["0"] * 3
    for _ in range(2):
        run_batch(6, tmp_path, **options)
    assert cells(tmp_path, "timings", "invocation") == ["0"] * 4 + ["1"] * 4


def test_a_time_out_leaves_out_larger_sizes_on_as_many_workers(tmp_path, quick_ours, caplog):
    slow = python(f"import time; time.sleep(60 * ({{n}} - {{workers}} == 4)); print({COUNTS})")
    run_batch("4-6", tmp_path, solvers={"slow": slow}, workers="1,3", timeout=2)
    assert calls(tmp_path, "n", "workers", "status") == ["4 1 ok", "4 3 ok", "5 1 timeout", "5 3 ok", "6 3 ok"]
    assert "n = 5-6; raise --timeout" in caplog.text


def test_a_size_that_a_time_out_left_out_still_has_its_row(tmp_path, quick_ours):
    slow = python("import time; time.sleep(60)")
    words = ["5-6", "-o", str(tmp_path), f"--solver=slow={slow}", "--timeout=0.1", "--format=json"]
    rows = json.loads(CliRunner().invoke(run_command, words).stdout)
    assert [(row["n"], row["runs"]) for row in rows if row["solver"] == "slow"] == [(5, 0), (6, 0)]
