"""What `run_batch` computes and writes."""

import io
import os
from statistics import median

import naive
import numpy as np
import pandas as pd
import pytest
from folder_support import cells, contents, interrupt, table

from nqueens_batch import NQueensError, ResourceError, load_run, run_batch
from nqueens_batch.cli.summary import summary_table
from nqueens_batch.run.merge import merge_shards
from nqueens_batch.run.record import Kind
from nqueens_batch.run.steps import Step


def test_the_folder_holds_the_contracts_files_and_columns(tmp_path):
    summary = run_batch(range(1, 10), tmp_path, list_up_to=8, workers=2)
    assert summary["solutions"].tolist() == [1, 0, 0, 2, 10, 4, 40, 92, 352]
    pd.testing.assert_frame_equal(summary, load_run(tmp_path).summary)
    assert {name: ",".join(table(tmp_path, name)[0]) for name in ("summary", "columns", "timings")} == {
        "summary": "n,solutions,mode,method,workers,seconds,cpu_seconds,solutions_per_second,check,solutions_file",
        "columns": "n,first_column,solutions,seconds",
        "timings": "n,mode,method,workers,repeat,seconds,cpu_seconds,search_seconds,write_seconds,resumed,"
        "solver,backend,solutions,peak_mb,status",
    }
    described = cells(tmp_path, "summary", "mode", "method", "workers", "check", "solutions_file")
    assert described[-2:] == ["listed rows 2 ok solutions/n08.csv", "counted rows 2 ok "]
    assert (tmp_path / "solutions/n03.csv").read_bytes() == b"row0,row1,row2\n"
    for row in table(tmp_path, "timings"):
        parts = float(row["search_seconds"]) + float(row["write_seconds"])
        assert parts == pytest.approx(float(row["seconds"]), abs=1e-8)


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
    (timing,) = table(tmp_path, "timings")
    assert 0 < float(timing["write_seconds"]) < float(timing["seconds"])


def test_files_are_the_same_for_any_worker_count(tmp_path):
    for workers in (1, 2, 3, 64):
        run_batch("1-10", tmp_path / str(workers), workers=workers)
        assert contents(tmp_path / f"{workers}/solutions") == contents(tmp_path / "1/solutions")


def test_without_out_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    summary = run_batch([np.int64(6), "8"], list_up_to=6, fundamental=True, double_check=True, repeat=2)
    assert summary[["solutions", "fundamental", "double_check"]].to_numpy().tolist() == [
        [4, 1, "full"],
        [92, 12, "full"],
    ]
    assert summary["solutions_file"].isna().all()
    assert list(tmp_path.iterdir()) == []


def test_auto_takes_colours_from_17_and_colours_only_counts(tmp_path):
    assert run_batch(17)[["solutions", "method"]].to_numpy().tolist() == [[95_815_104, "colours"]]
    run_batch(8, tmp_path, method="colours")
    assert cells(tmp_path, "summary", "solutions", "mode", "method") == ["92 counted colours"]
    assert table(tmp_path, "columns") == []


def test_repeats_are_all_kept_and_the_summary_is_the_median_on_the_most_workers(tmp_path):
    run_batch("8-9", tmp_path, list_up_to=8, workers=[3, 1], repeat=3)
    assert cells(tmp_path, "timings", "n", "repeat", "workers", "resumed") == [
        f"{n} {repeat} {workers} False" for n in (8, 9) for repeat in (1, 2, 3) for workers in (1, 3)
    ]
    for row in table(tmp_path):
        series = [one for one in table(tmp_path, "timings") if (one["n"], one["workers"]) == (row["n"], "3")]
        assert (row["workers"], float(row["seconds"])) == ("3", median(float(t["seconds"]) for t in series))
        assert len({one["cpu_seconds"] for one in series}) == 3
    assert {name for name in contents(tmp_path) if "/" in name} == {
        "solutions/n08.csv",
        "journal/n09-rows-1.log",
    }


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
        ({"out": ""}, ValueError, "name of a folder"),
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


@pytest.mark.parametrize("width", [20, 60, 200])
def test_the_printed_table_fits_and_keeps_every_digit(width):
    row = {"n": 27, "solutions": 234_907_967_154_122_528, "check": "ok", "seconds": 1e6, "mode": "counted"}
    row |= {"method": "colours", "workers": 1000, "fundamental": 29_363_495_934_315_694, "double_check": None}
    text = summary_table([row]).as_text(width)
    assert {"234,907,967,154,122,528", "29,363,495,934,315,694", "1000", "double-check"} <= set(text.split())
    assert max(map(len, text.splitlines())) <= max(width, 27)
    assert ("\n\n" in text) == (width < 200)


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


@pytest.fixture
def by_column(tmp_path):
    for shard in ("1/2", "2/2"):
        run_batch(11, tmp_path, shard=shard, method="colours", by_column=True)
    merge_shards([tmp_path], tmp_path, "merge")
    return tmp_path


def test_a_count_by_column_serves_as_a_plain_one_but_not_as_its_time(by_column):
    run_batch(11, by_column, method="colours", double_check=True, fundamental=True)
    assert cells(by_column, "timings", "mode") == ["by-column"]
    assert cells(by_column, "summary", "fundamental", "double_check") == ["341 full"]
    run_batch(11, by_column, method="colours", workers=1)
    assert cells(by_column, "timings", "mode") == ["by-column", "counted"]


@pytest.mark.parametrize("options", [{"method": "colours"}, {"method": "colours", "workers": 1}, {"method": "rows"}])
def test_any_double_check_finds_wrong_columns_with_the_right_sum(tmp_path, monkeypatch, options):
    plan = type(Step(11, Kind("by-column", "colours")).plan())
    right = plan.by_column
    with monkeypatch.context() as patch:
        patch.setattr(plan, "by_column", lambda *given: sorted(right(*given), key=lambda column: column.solutions))
        run_batch(11, tmp_path, method="colours", by_column=True)
    summary = run_batch(11, tmp_path, count_only=True, double_check=True, **options)
    assert summary["double_check"].tolist() == ["failed"]


@pytest.mark.parametrize("method", ["rows", "colours"])
def test_a_verdict_on_the_total_does_not_pass_to_later_columns(tmp_path, method):
    run_batch(11, tmp_path, method="colours", double_check=True)
    options = {"method": method, "by_column": True, "count_only": True}
    assert "double_check" not in run_batch(11, tmp_path, **options)
    assert run_batch(11, tmp_path, double_check=True, **options)["double_check"].tolist() == ["full"]
