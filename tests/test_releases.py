"""What each release stored opens, is finished and grows. The fixtures are frozen: never make them again.

Those in `1.1/` are of release 1.1.0, and the others of 1.0.0.
"""

import pickle
import shutil

import naive
import pytest
from folder_support import cells, contents, table
from support import ROOT, cli

from nqueens_batch import Board, count_by, load_run, run_batch, write_report
from nqueens_batch.run.merge import merge_shards

FIXTURES = ROOT / "tests" / "fixtures"
COMMANDS = {
    "finished": {"sizes": "4-8", "list_up_to": 6, "workers": "1,2", "repeat": 2, "fundamental": True},
    "base-1": {"sizes": "5-6,9", "list_up_to": 6, "workers": "1,2", "repeat": 3, "base": 1, "double_check": True},
    "merged": {"sizes": "9-10", "count_only": True, "double_check": True},
    "reported": {"sizes": 8, "method": "colours"},
}


@pytest.fixture
def copy_of(tmp_path, caplog):
    """Copies a fixture. Nothing in it may be taken for edited or damaged."""
    yield lambda name: shutil.copytree(FIXTURES / name, tmp_path / name)
    assert [record.message for record in caplog.get_records("call") if record.levelname == "WARNING"] == []
    assert [*tmp_path.rglob("old"), *tmp_path.rglob("*.edited-*")] == []


@pytest.mark.parametrize(
    ("name", "counts"),
    {"finished": [2, 10, 4, 40, 92], "base-1": [10, 4, 352], "merged": [352, 724], "reported": [92]}.items(),
)
def test_a_finished_folder_opens_and_is_up_to_date(copy_of, name, counts):
    folder = copy_of(name)
    assert load_run(folder).summary["solutions"].tolist() == counts
    run_batch(out=folder, **COMMANDS[name])
    assert contents(FIXTURES / name).items() <= contents(folder).items()


@pytest.mark.parametrize("name", COMMANDS)
def test_a_finished_folder_grows_and_keeps_its_measurements(copy_of, name):
    folder = copy_of(name)
    columns = "n", "mode", "method", "workers", "repeat", "seconds", "cpu_seconds", "resumed"
    before = cells(folder, "timings", *columns)
    run_batch(out=folder, **{**COMMANDS[name], "sizes": 11})
    assert cells(folder, "timings", *columns)[: len(before)] == before
    assert cells(folder, "summary", "solutions", "check")[-1] == "2680 ok"
    assert cli("verify", folder).returncode == 0


def test_an_interrupted_folder_is_finished(copy_of):
    folder = copy_of("interrupted")
    run_batch("6,12", folder, list_up_to=6)
    run_batch("13-14", folder, method="colours")
    assert cells(folder, "summary", "solutions", "check") == ["4 ok", "14200 ok", "73712 ok", "365596 ok"]
    assert cells(folder, "timings", "resumed") == ["False", "True", "True", "True"]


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


def test_merging_again_changes_nothing(copy_of):
    folder = copy_of("merged")
    merge_shards([folder], folder, "merge")
    assert contents(FIXTURES / "merged").items() <= contents(folder).items()


def test_a_report_is_replaced_by_a_new_one(copy_of):
    folder = copy_of("reported")
    run_batch(9, folder, method="colours")
    assert cli("report", folder).returncode == 0
    assert "n = 8-9." in (folder / "report.html").read_text("utf-8")


def test_a_pickled_board_opens():
    assert pickle.loads((FIXTURES / "board.pickle").read_bytes()) == Board(8, queens=[(4, 1)], blocked=[(0, 0)])


def test_contenders_and_their_report_open_and_grow(copy_of):
    folder = copy_of("1.1/contenders")
    statuses = dict(load_run(folder).timings[["solver", "status"]].to_numpy())
    assert statuses == {
        **dict.fromkeys(["nqueens-batch", "right", "=odd"], "ok"),
        **{"wrong": "mismatch", "mute": "unreadable", "broken": "failed", "slow": "timeout"},
    }
    write_report(folder)
    assert contents(folder)["comparison.csv"] == contents(FIXTURES / "1.1/contenders")["comparison.csv"]
    before = table(folder, "timings")
    assert cli("run", 9, "--out", folder).returncode == 1  # the wrong program is still there
    assert table(folder, "timings")[:-1] == before


def test_counts_by_column_are_finished_and_merged(copy_of):
    folder, options = copy_of("1.1/by-column"), {"method": "colours", "by_column": True}
    run_batch("8-9,14", folder, **options)
    run_batch("10-11", folder, shard="2/2", **options)
    merge_shards([folder], folder, "merge")
    assert cells(folder, "summary", "n", "check") == ["8 ok", "9 ok", "10 ok", "11 ok", "14 ok"]
    assert cells(folder, "timings", "resumed") == ["False", "False", "True", "True", "True"]
    columns = load_run(folder).columns.groupby("n")["solutions"].apply(list)
    assert columns[10] == [sum(found[0] == column for found in naive.solutions(10)) for column in range(10)]
    assert columns[14] == count_by(14, "first_column", method="rows")["solutions"].tolist()


def test_a_total_that_was_held_against_an_estimate_opens(copy_of):
    """It was stored as if Q(10) had not been published yet."""
    folder = copy_of("1.1/estimated")
    assert cli("verify", folder).returncode == 0
    assert run_batch("10-11", folder, count_only=True)["check"].tolist() == ["ok", "ok"]
    assert load_run(folder).manifest.result(10).estimate[0] == pytest.approx(724, rel=0.05)
