"""What `run_batch` computes and writes."""

import io
import os
from statistics import median

import naive
import numpy as np
import pandas as pd
import pytest
from folder_support import cells, contents, interrupt, table

from nqueens_batch import NQueensError, ResourceError, known, load_run, run_batch
from nqueens_batch.run import measure
from nqueens_batch.run.merge import merge_shards
from nqueens_batch.run.record import Task


@pytest.mark.parametrize("base", [0, 1])
def test_solutions_and_first_columns_equal_the_naive_solvers(tmp_path, base):
    run_batch("7,8", tmp_path, list_up_to=7, base=base)
    lines = [[f"row{row + base}" for row in range(7)], *(np.array(naive.solutions(7)) + base)]
    assert (tmp_path / "solutions/n07.csv").read_text() == "".join(",".join(map(str, x)) + "\n" for x in lines)
    firsts = {n: [solution[0] for solution in naive.solutions(n)] for n in (7, 8)}
    assert cells(tmp_path, "columns", "n", "first_column", "solutions") == [
        f"{n} {column + base} {firsts[n].count(column)}" for n in firsts for column in range(n)
    ]


def test_a_size_beyond_pandas_is_written_as_pandas_would(tmp_path):
    run_batch(14, tmp_path, list_up_to=14, base=1)
    content = (tmp_path / "solutions/n14.csv").read_bytes()
    frame = pd.read_csv(io.BytesIO(content))
    assert (len(frame), frame.columns[-1], frame["row1"].min()) == (365_596, "row14", 1)
    assert content.startswith(frame[:1000].to_csv(index=False, lineterminator="\n").encode())
    _, timing = table(tmp_path, "timings")
    assert 0 < float(timing["write_seconds"]) < float(timing["seconds"])


def test_files_are_the_same_for_any_worker_count(tmp_path):
    for workers in (1, 3, 64):
        run_batch("1,2,7,10", tmp_path / str(workers), workers=workers)
        assert contents(tmp_path / f"{workers}/solutions") == contents(tmp_path / "1/solutions")


def test_each_command_that_adds_something_is_recorded_with_the_path_as_given(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for sizes in ("4", "4", "4-6"):
        run_batch(sizes, "my run", workers=1)
    manifest, quote = load_run(tmp_path / "my run").manifest, '"' if os.name == "nt" else "'"
    assert [one.command for one in manifest.invocations] == [
        f"nqueens-batch run {sizes} --out {quote}my run{quote} --workers 1" for sizes in ("4", "4-6")
    ]
    assert [result.measurements[0].invocation for result in manifest.results] == [0, 1, 1]
    assert all(one.compile_seconds > 0 and one.backend for one in manifest.invocations)
    assert str(tmp_path) not in (tmp_path / "my run/run.json").read_text()


@pytest.mark.parametrize(
    ("options", "kind", "words"),
    [
        ({"sizes": "1-99999999999"}, ValueError, "from 1 to 32"),
        ({"sizes": []}, ValueError, "no sizes"),
        ({"sizes": True}, TypeError, "whole number"),
        ({"workers": 0}, ValueError, "workers must be from 1"),
        ({"workers": "1,,2"}, ValueError, "write 4 or 1,2,4"),
        ({"workers": []}, ValueError, "empty"),
        ({"workers": 1.5}, TypeError, "whole number"),
        ({"repeat": 0}, ValueError, "repeat must be"),
        ({"base": 2}, ValueError, "base must be"),
        ({"list_up_to": -1}, ValueError, "list-up-to"),
        ({"method": "fast"}, ValueError, "auto, rows, colours"),
        ({"fresh": "no"}, TypeError, "True or False"),
        ({"out": 3}, TypeError, "path"),
        ({"out": ""}, ValueError, "name of a file or a folder"),
        ({"out": "results.CSV"}, ValueError, "--format csv"),
        ({"full": "yes"}, TypeError, "True or False"),
        ({"sizes": "1-16", "repeat": 10_000, "workers": range(1, 17)}, ValueError, "2,560,000 .* at most 250,000"),
        ({"out": "file"}, OSError, "file is a file"),
        ({"out": "file/below"}, OSError, "file is a file"),
        ({"scheduler": "nonsense"}, ValueError, "not an address"),
        ({"shard": "0/2"}, ValueError, "from 1 to 2"),
        ({"shard": "3/2"}, ValueError, "from 1 to 2"),
        ({"shard": "half"}, ValueError, "write I/K"),
        ({"shard": "1/2", "out": None}, ValueError, "needs --out"),
        ({"shard": "1/2", "repeat": 2}, ValueError, "--repeat"),
        ({"shard": "1/2", "workers": "1,2"}, ValueError, "--workers"),
        ({"shard": "1/2", "fundamental": True}, ValueError, "--fundamental"),
        ({"sizes": "4,25", "list_up_to": 25}, ResourceError, r"would take \d+ PB.*--list-up-to"),
    ],
)
def test_bad_input_is_refused_before_anything_is_made(tmp_path, monkeypatch, options, kind, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").write_text("mine")
    with pytest.raises(kind, match=words) as caught:
        run_batch(**{"sizes": 4, "out": "new", **options})
    assert isinstance(caught.value, NQueensError)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@pytest.mark.parametrize("method", ["rows", "colours"])
def test_by_column_fills_columns_csv_and_is_resumed_and_sharded(tmp_path, method):
    half = [500, 806, 1165, 1359, 1631, 1639]  # OEIS A059963
    options = {"method": method, "by_column": True, "count_only": True}
    interrupt(12, tmp_path / "resumed", units=1, **options)
    run_batch(12, tmp_path / "resumed", double_check=True, **options)
    assert cells(tmp_path / "resumed", "timings", "method", "resumed") == [f"{method} True"]
    for shard in ("1/2", "2/2"):
        run_batch(12, tmp_path / "merged", shard=shard, **options)
    merge_shards([tmp_path / "merged"], tmp_path / "merged", "merge")
    for folder in (tmp_path / "resumed", tmp_path / "merged"):
        assert load_run(folder).columns["solutions"].tolist() == half + half[::-1]
        assert cells(folder, "summary", "solutions", "check") == ["14200 ok"]


@pytest.mark.parametrize(
    "options", [{"method": "colours"}, {"by_column": True, "count_only": True}, {"method": "rows"}]
)
def test_any_double_check_finds_wrong_columns_with_the_right_sum(tmp_path, monkeypatch, options):
    plan = type(Task(11, "by-column", "colours").plan())
    right = plan.by_column
    with monkeypatch.context() as patch:
        patch.setattr(plan, "by_column", lambda *given: sorted(right(*given)))
        run_batch(11, tmp_path, method="colours", by_column=True)
    summary = run_batch(11, tmp_path, double_check=True, **options)
    assert summary.loc[0, ["check", "double_check"]].tolist() == [
        "mismatch" if options == {"method": "rows"} else "ok",
        "failed",
    ]


@pytest.mark.parametrize("method", ["rows", "colours"])
def test_a_verdict_on_the_total_does_not_pass_to_later_columns(tmp_path, method):
    run_batch(11, tmp_path, method="colours", double_check=True)
    options = {"method": method, "by_column": True, "count_only": True}
    assert "double_check" not in run_batch(11, tmp_path, **options)
    assert run_batch(11, tmp_path, double_check=True, **options)["double_check"].tolist() == ["full"]


def test_every_size_is_counted_and_its_seconds_are_the_counts(tmp_path):
    run = run_batch(range(1, 10), tmp_path, list_up_to=8, workers=2, full=True)
    assert run.summary["solutions"].tolist() == [1, 0, 0, 2, 10, 4, 40, 92, 352]
    for name in ("summary", "columns", "timings", "statistics"):
        pd.testing.assert_frame_equal(getattr(run, name), getattr(load_run(tmp_path), name))
    times = run.timings.pivot(index="n", columns="mode", values="seconds")
    np.testing.assert_array_equal(run.summary[["seconds", "list_seconds"]], times[["counted", "listed"]])
    assert cells(tmp_path, "summary", "mode", "solutions_file")[-2:] == ["listed solutions/n08.csv", "counted "]
    assert (tmp_path / "solutions/n03.csv").read_bytes() == b"row0,row1,row2\n"
    np.testing.assert_allclose(run.timings.eval("search_seconds + write_seconds"), run.timings["seconds"], atol=1e-8)
    assert set(run.timings["build"]) == {run.manifest.invocations[0].build}
    assert pd.to_datetime(run.timings["measured_at"]).is_monotonic_increasing


def test_a_list_that_is_shorter_than_the_count_is_a_mismatch(monkeypatch):
    monkeypatch.setattr(known, "published", lambda n, fundamental=False: None)
    monkeypatch.setattr("nqueens_batch.run.extras.lacks_estimate", lambda result: False)
    watch = measure._Meter.watch
    monkeypatch.setattr(
        measure._Meter, "watch", lambda meter, chunks: watch(meter, (one for one in chunks if one.first_column))
    )
    run = run_batch(8, full=True)
    assert (run.timings["solutions"].tolist(), run.summary["check"].tolist()) == ([92, 88], ["mismatch"])


def test_without_out_nothing_is_written_and_every_series_is_returned(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = run_batch([np.int64(6), "8"], count_only=True, fundamental=True, workers=[3, 1], repeat=3, full=True)
    assert run.summary[["solutions", "fundamental", "workers"]].to_numpy().tolist() == [[4, 1, 3], [92, 12, 3]]
    assert run.statistics[["n", "workers", "runs"]].to_numpy().tolist() == [[n, k, 3] for n in (6, 8) for k in (1, 3)]
    assert run.summary["seconds"][1] == median(run.timings.query("n == 8 and workers == 3")["seconds"])
    assert (run.path, list(tmp_path.iterdir())) == (None, [])


def test_a_time_that_was_not_measured_is_empty_in_columns_csv(tmp_path):
    run_batch(5, tmp_path)
    run_batch(6, tmp_path, method="colours", by_column=True)
    run_batch(7, tmp_path, method="colours")
    assert [bool(time) for time in cells(tmp_path, "columns", "seconds")] == [True] * 3 + [False] * (2 + 6)


def test_a_count_by_column_does_not_stand_for_a_plain_one(tmp_path):
    run_batch(11, tmp_path, method="colours", by_column=True)
    run_batch(11, tmp_path, count_only=True, by_column=True)
    run_batch(11, tmp_path, method="colours")
    assert cells(tmp_path, "timings", "mode") == ["by-column", "counted"]
