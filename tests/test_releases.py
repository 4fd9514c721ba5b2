"""What each release stored opens, is finished and grows. The fixtures are frozen: never make them again.

Those in `1.1/` are of release 1.1.0, those in `2.0/` have run.json 3, and the others are of 1.0.0.
"""

import io
import pickle
import shutil

import pandas as pd
import pytest
from folder_support import cells, contents, set_aside, table
from support import ROOT, cli

from nqueens_batch import Board, count_by, load_run, run_batch
from nqueens_batch.run.merge import merge_shards
from nqueens_batch.run.tables import write_csv_with_pandas

FIXTURES = ROOT / "tests" / "fixtures"
FOLDERS = sorted(path.parent.relative_to(FIXTURES).as_posix() for path in FIXTURES.rglob("run.json"))


@pytest.fixture
def copy_of(tmp_path, caplog):
    """Copies a fixture. Nothing in it may be taken for edited or damaged. Only a report is moved aside."""
    yield lambda name: shutil.copytree(FIXTURES / name, tmp_path / name)
    warnings = [record.message for record in caplog.get_records("call") if record.levelname == "WARNING"]
    assert [warning for warning in warnings if "the report's files" not in warning] == []
    assert {path.name for path in tmp_path.rglob("old/*/*")} <= {"report.html", "plots", "comparison.csv"}


def test_an_interrupted_folder_is_finished(copy_of):
    folder = copy_of("interrupted")
    run_batch("6,12", folder, list_up_to=6)
    run_batch("13-14", folder, method="colours")
    assert cells(folder, "summary", "solutions", "check") == ["4 ok", "14200 ok", "73712 ok", "365596 ok"]
    assert cells(folder, "timings", "resumed") == ["False", "False", "False", "True", "True", "True"]


def test_a_shard_is_merged_with_a_new_one(copy_of):
    folder = copy_of("interrupted")
    for method in ("rows", "colours"):
        run_batch("9-10", folder, shard="2/2", method=method)
    merge_shards([folder], folder, "merge")
    assert cells(folder, "summary", "solutions", "check") == ["4 ok", "352 ok", "724 ok"]
    assert cells(folder, "timings", "method")[1:] == ["colours", "rows"] * 2


@pytest.mark.parametrize(
    ("name", "plan", "total"), [("large", "colours/1", 22_782_844_476), ("1.1/families", "colours/2", 24_806_788_200)]
)
def test_a_shard_of_a_large_count_is_finished_by_its_own_plan(copy_of, name, plan, total):
    """The totals are those of uninterrupted runs, by the release that made each fixture."""
    folder = copy_of(name)
    [journal] = folder.glob("*/journal/*.log")
    before = journal.read_text().splitlines()
    run_batch(25, folder, shard="70000/100000", workers=1)
    header, *records = journal.read_text().splitlines()
    assert header == before[0]
    assert f"plan={plan}" in header
    assert {line.rsplit(" ", 2)[0] for line in before[1:]} < {line.rsplit(" ", 2)[0] for line in records}
    assert sum(int(line.split()[2]) for line in records) == total


def test_an_outgrown_report_goes_to_old_with_its_plots(copy_of):
    folder = copy_of("reported")
    (folder / "comparison.csv").write_text("n,workers")
    report = {name: its for name, its in contents(folder).items() if name.startswith(("report", "plots", "comparison"))}
    run_batch(4, folder, count_only=True)
    assert len(report) == 4
    assert not set(report) & set(contents(folder))
    assert all(set_aside(folder, name) == [content] for name, content in report.items())


def test_a_pickled_board_opens():
    assert pickle.loads((FIXTURES / "board.pickle").read_bytes()) == Board(8, queens=[(4, 1)], blocked=[(0, 0)])


def test_counts_by_column_are_finished_and_merged(copy_of):
    folder, options = copy_of("1.1/by-column"), {"method": "colours", "by_column": True}
    run_batch(14, folder, **options)
    run_batch("10-11", folder, shard="2/2", **options)
    merge_shards([folder], folder, "merge")
    assert cells(folder, "summary", "n", "check") == ["8 ok", "9 ok", "10 ok", "11 ok", "14 ok"]
    assert cells(folder, "timings", "resumed") == ["False", "False", "True", "True", "True"]
    columns = load_run(folder).columns.groupby("n")["solutions"].apply(list)
    for n in (10, 14):
        assert columns[n] == count_by(n, "first_column", method="rows")["solutions"].tolist()


def test_a_total_that_was_held_against_an_estimate_opens(copy_of):
    """It was stored as if Q(10) had not been published yet."""
    folder = copy_of("1.1/estimated")
    assert cli("verify", folder).returncode == 0
    assert run_batch("10-11", folder, count_only=True)["check"].tolist() == ["ok", "ok"]
    assert load_run(folder).manifest.result(10).estimate[0] == pytest.approx(724, rel=0.05)


@pytest.mark.parametrize("name", FOLDERS)
def test_every_folder_opens_with_all_that_its_tables_held(name):
    run = load_run(FIXTURES / name)
    for kind in ("summary", "columns", "timings"):
        stored = pd.read_csv(FIXTURES / name / f"{kind}.csv", dtype=str)
        made = pd.read_csv(io.BytesIO(write_csv_with_pandas(getattr(run, kind))), dtype=str)
        if kind == "columns":  # a time that was not measured is now empty
            stored["seconds"] = stored["seconds"].where(made["seconds"].notna())
        # One folder was stored as if Q(10) had not been published yet. A rate may differ in its last digit.
        stored = stored.drop(columns=["solutions_per_second", *["check"] * (name == "1.1/estimated")], errors="ignore")
        pd.testing.assert_frame_equal(made[stored.columns], stored)
    if not name.startswith("2.0"):
        assert set(run.timings["build"]) <= {"1.1.0" if name.startswith("1.1") else "1.0.0"}


def test_a_folder_with_a_list_of_checksums_is_finished_and_merged(copy_of):
    folder = copy_of("2.0/run")
    run_batch("5,10", folder, list_up_to=5)
    run_batch(9, folder, shard="2/2")
    merge_shards([folder], folder, "merge")
    assert cells(folder, "summary", "solutions", "check") == ["10 ok", "4 ok", "352 ok", "724 ok"]
    assert cells(folder, "timings", "n", "resumed")[-1] == "10 True"


@pytest.mark.parametrize("name", [name for name in FOLDERS if "shard" not in name])
def test_every_folder_grows_and_keeps_its_measurements(copy_of, name):
    folder = copy_of(name)
    before = load_run(folder)
    after = run_batch(11, folder, count_only=True, base=before.manifest.base, full=True)
    pd.testing.assert_frame_equal(after.timings.query("n != 11").reset_index(drop=True), before.timings)
    assert after.summary.query("n == 11")["solutions"].tolist() == [2680]


def test_quick_sizes_are_timed_again_and_a_listing_stands_in_until_then(copy_of):
    folder = copy_of("1.1/finished")
    before = load_run(folder)
    assert before.summary["seconds"][0] == before.summary["list_seconds"][0]
    run = run_batch("5-7", folder, list_up_to=6, workers=1, base=1, full=True)
    assert len(run.timings) == len(before.timings) + 5
    new_counts = run.timings.query("mode == 'counted' and invocation == 1")
    assert run.summary["seconds"].tolist() == new_counts["seconds"].tolist()
    assert cells(folder, "summary", "mode", "fundamental", "double_check")[0] == "listed 2 full"
    assert cli("verify", folder).returncode == 0


def test_unfinished_counts_of_both_methods_and_a_repeat_are_finished(copy_of):
    folder = copy_of("1.1/interrupted")
    for method in ("rows", "colours"):
        run_batch(13, folder, method=method, count_only=True)
    run_batch(9, folder, count_only=True)
    assert cells(folder, "timings", "solutions", "resumed") == ["352 False", "352 True", "73712 True", "73712 True"]


@pytest.mark.parametrize("name", ["merged", "1.1/merged"])
def test_merging_again_adds_nothing(copy_of, name):
    folder = copy_of(name)
    before = load_run(folder).manifest
    merge_shards([folder], folder, "merge")
    assert load_run(folder).manifest == before
    assert {row["double_check"] for row in table(folder)} == {"full"}
