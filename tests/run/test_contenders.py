"""Several methods, back ends and outside programs in one run."""

import json
import shutil
import sys
import threading

import pytest
from folder_support import cells, contents, interrupt, set_aside
from support import ROOT, cli

from nqueens_batch import InputError, NQueensError, load_run, run_batch
from nqueens_batch.rows import spans
from nqueens_batch.run.faults import faults
from nqueens_batch.run.merge import merge_shards
from nqueens_batch.run.writer import Writer
from nqueens_batch.simd import backends
from nqueens_batch.support.progress import Progress

COUNTS = "{4: 2, 5: 10, 6: 4}[{n}]"


def python(code):
    return f'"{sys.executable}" -S -c "{code}"'


RIGHT = python(f"print({COUNTS})")


def test_contenders_take_turns_in_a_changing_order_and_each_uses_its_back_end(tmp_path, monkeypatch):
    used, count_span, fastest = [], spans.count_span, backends.chosen().name
    monkeypatch.setattr(spans, "count_span", lambda lanes, *rest: used.append(lanes.name) or count_span(lanes, *rest))
    run_batch(6, tmp_path, method="rows,colours", lanes=["portable"], solvers={"mine": RIGHT}, repeat=3, workers=2)
    assert set(used) == {"portable"}
    assert backends.chosen().name == fastest
    rows, colours, mine = "nqueens-batch rows portable 4", "nqueens-batch colours portable 4", "mine outside  4"
    turns = [rows, colours, mine, colours, mine, rows, mine, rows, colours]
    assert cells(tmp_path, "timings", "solver", "method", "backend", "solutions") == turns
    assert set(cells(tmp_path, "timings", "mode", "status")) == {"counted ok"}
    assert cells(tmp_path, "summary", "n", "solutions", "check") == ["6 4 ok"]
    assert json.loads((tmp_path / "run.json").read_text())["format_version"] == 2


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


def test_wrong_programs_are_recorded_and_the_run_goes_on(tmp_path):
    solvers = {
        "@right": RIGHT,
        "wrong": python("print(2)"),
        "mute": python("pass"),
        "crash": python("raise SystemExit(5)"),
    }
    options = [word for name, command in solvers.items() for word in ("--solver", f"{name}={command}")]
    done = cli("run", "4-5", "--out", tmp_path, *options)
    assert done.returncode == 1
    assert cells(tmp_path, "timings", "solver", "solutions", "status")[5:] == [
        *("nqueens-batch 10 ok", "'@right 10 ok", "wrong 2 mismatch", "mute  unreadable", "crash  failed")
    ]
    assert "wrong: mismatch at n = 5: for 5, it found 2 solutions, but the published count is 10" in done.stderr
    assert "crash: failed at n = 4-5" in done.stderr
    assert cells(tmp_path, "summary", "solutions", "check") == ["2 ok", "10 ok"]
    assert load_run(tmp_path).timings["solver"][1] == "@right"
    assert cli("verify", tmp_path).returncode == 0


def test_a_time_out_leaves_larger_sizes_out_until_it_is_raised(tmp_path):
    slow = python(
        f"import os, time; time.sleep(60 * ({{n}} > 4) * os.path.exists(r'{tmp_path / 'x'}')); print({COUNTS})"
    )
    (tmp_path / "x").touch()
    for _ in range(2):
        run_batch("4-6", tmp_path, solvers={"slow": slow}, timeout=2, repeat=2, workers=1)
        outside = [row for row in cells(tmp_path, "timings", "solver", "n", "status") if row.startswith("slow")]
        assert outside == ["slow 4 ok", "slow 4 ok", "slow 5 timeout"]
    assert list(faults(load_run(tmp_path).manifest)) == []
    (tmp_path / "x").unlink()
    run_batch("4-6", tmp_path, solvers={"slow": slow}, timeout=50, repeat=2, workers=1)
    assert cells(tmp_path, "timings", "status") == ["ok"] * 12
    assert b"timeout" in set_aside(tmp_path, "timings.csv")[0]


def test_an_answer_that_is_given_later_has_the_program_run_again(tmp_path):
    solvers = {"odd": python("print('a 7 b 2 c 9')")}
    run_batch(4, tmp_path, solvers=solvers)
    assert cells(tmp_path, "timings", "status") == ["ok", "unreadable"]
    run_batch(4, tmp_path, solvers=solvers, answers={"odd": r"b (\d+)"})
    assert cells(tmp_path, "timings", "status") == ["ok", "ok"]
    assert "--solver" in load_run(tmp_path).manifest.invocations[-1].command


def test_a_mistyped_command_shows_its_error_and_can_be_mended(tmp_path, caplog):
    caplog.set_level("INFO")
    run_batch(4, tmp_path, solvers={"one": python("raise SystemExit('no such puzzle')") + " | sort"}, workers=2)
    assert "no such puzzle [exit status 1]" in caplog.text
    assert "one is not told {workers}" in caplog.text and "one gets no shell" in caplog.text
    run_batch(4, tmp_path, solvers={"one": RIGHT}, workers=2)
    assert cells(tmp_path, "timings", "solver", "status") == ["nqueens-batch ok", "one ok"]


def test_a_stored_command_is_never_run_and_a_name_keeps_its_command(tmp_path):
    mark = tmp_path / "ran"
    run_batch(4, tmp_path, solvers={"one": python(f"open(r'{mark}', 'w'); print(2)")})
    mark.unlink()
    run_batch("4-5", tmp_path, repeat=2)
    assert not mark.exists()
    with pytest.raises(InputError, match="another name, or use --fresh"):
        run_batch(6, tmp_path, solvers={"one": RIGHT})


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


def test_a_folder_of_release_1_0_gets_its_back_end_from_run_json(tmp_path):
    folder = shutil.copytree(ROOT / "tests/fixtures/finished", tmp_path / "run")
    columns = ["solver", "backend", "status"]
    assert load_run(folder).timings[columns].drop_duplicates().to_numpy().tolist() == [["nqueens-batch", "avx2", "ok"]]
    run_batch(9, folder, lanes="portable", workers=1)
    assert set(cells(folder, "timings", "backend")) == {"avx2", "portable"}


def test_many_repeats_are_saved_by_the_clock(tmp_path, monkeypatch):
    saves, save = [], Writer.save
    monkeypatch.setattr(Writer, "save", lambda *writer, **last: saves.append(1) or save(*writer, **last))
    run_batch(4, tmp_path, count_only=True, repeat=300)
    assert len(cells(tmp_path, "timings", "n")) == 300 > 5 * len(saves)


def test_a_list_of_workers_holds_one_pool_at_a_time(monkeypatch):
    threads, track = [], Progress.track
    monkeypatch.setattr(Progress, "track", lambda *given: threads.append(threading.active_count()) or track(*given))
    before = threading.active_count()
    run_batch(6, count_only=True, workers=range(1, 21))
    assert 20 <= max(threads) <= before + 30


def test_a_time_out_holds_only_for_its_limit_and_workers_and_is_never_waited_for_again(tmp_path, caplog):
    log = tmp_path / "calls"
    code = f"import time; open(r'{log}', 'a').write('{{n}} '); time.sleep(60 * ({{n}} + {{workers}} == 5)); "
    options = {"solvers": {"slow": python(f"{code}print({COUNTS})")}, "workers": "1,2"}
    run_batch("4-5", tmp_path, timeout=1.5, **options)
    calls = log.read_text()
    run_batch("4-5", tmp_path, timeout=1.5, **options)
    assert log.read_text() == calls
    assert "slow: timeout, so it has no time for n = 4-5; raise --timeout" in caplog.text
    run_batch(6, tmp_path, timeout=50, **options)
    outside = [row[5:] for row in cells(tmp_path, "timings", "solver", "n", "workers", "status") if "slow" in row]
    assert outside == ["4 1 timeout", "4 2 ok", "5 2 ok", "6 1 ok", "6 2 ok"]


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
