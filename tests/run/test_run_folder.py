"""A second command on a folder that already holds a run."""

import json
import re
import shutil
from pathlib import Path

import pytest
from folder_support import cells, contents, interrupt, plant_fault, set_aside, table

from nqueens_batch import InputError, ResourceError, run_batch
from nqueens_batch.run.writer import Writer

WRITTEN = ["summary.csv", "columns.csv", "timings.csv", "solutions/n06.csv"]


def test_the_same_command_changes_nothing_and_says_what_it_kept(tmp_path, caplog):
    options = {"list_up_to": 6, "workers": "1,2", "repeat": 2, "fundamental": True, "double_check": True}
    run_batch("5-7", tmp_path, **options)
    before = contents(tmp_path)
    with caplog.at_level("INFO", "nqueens_batch"):
        run_batch("5-7", tmp_path, **options)
    assert contents(tmp_path) == before
    assert caplog.messages == ["kept from before: n = 5-7"]


@pytest.mark.parametrize(
    ("change", "added", "summary"),
    [
        ({"sizes": "7-8"}, ["7 counted rows 1 1"], ["7 counted rows 1", "8 counted rows 1"]),
        ({"repeat": 2}, ["8 counted rows 1 2"], ["8 counted rows 1"]),
        ({"workers": "1,3"}, ["8 counted rows 3 1"], ["8 counted rows 3"]),
        ({"workers": None}, [], ["8 counted rows 1"]),
        ({"method": "colours"}, ["8 counted colours 1 1"], ["8 counted colours 1"]),
        ({"count_only": False}, ["8 listed rows 1 1"], ["8 listed rows 1"]),
    ],
)
def test_what_is_missing_is_added(tmp_path, change, added, summary):
    options = {"sizes": 8, "out": tmp_path, "count_only": True, "workers": 1}
    run_batch(**options)
    (first,) = table(tmp_path, "timings")
    run_batch(**{**options, **change})
    assert first in table(tmp_path, "timings")
    measured = cells(tmp_path, "timings", "n", "mode", "method", "workers", "repeat")
    assert sorted(measured) == sorted(["8 counted rows 1 1", *added])
    assert cells(tmp_path, "summary", "n", "mode", "method", "workers") == summary


def test_fundamental_only_adds_a_column_and_a_later_count_hides_no_listing(tmp_path):
    run_batch("1,8-9", tmp_path)
    timings = table(tmp_path, "timings")
    run_batch("1,8", tmp_path, fundamental=True)
    assert table(tmp_path, "timings") == timings
    run_batch(8, tmp_path, count_only=True)
    assert cells(tmp_path, "summary", "mode", "fundamental") == ["listed 1", "listed 12", "listed "]


@pytest.mark.parametrize("method", ["rows", "colours"])
def test_an_unfinished_count_goes_on_with_other_workers_and_adds_up_its_time(tmp_path, method):
    interrupt(13, tmp_path, count_only=True, workers=1, method=method)
    assert table(tmp_path) == []
    journal = tmp_path / f"journal/n13-{method}-1.log"
    first_sitting = journal.read_text().splitlines()[1].split()
    run_batch(13, tmp_path, count_only=True, workers=3, method=method)
    assert journal.read_text().splitlines()[1].split()[:5] == first_sitting[:5]
    assert cells(tmp_path, "summary", "solutions", "check") == ["73712 ok"]
    assert cells(tmp_path, "timings", "workers", "resumed") == ["3 True"]
    assert float(table(tmp_path)[0]["seconds"]) > float(first_sitting[5])


def test_an_interleaved_series_goes_on_and_its_resumed_timing_is_left_out(tmp_path):
    options = {"count_only": True, "workers": 2, "repeat": 2}
    interrupt("9-10", tmp_path, piece=2, **options)
    assert cells(tmp_path, "timings", "n", "repeat") == ["9 1", "10 1"]
    run_batch("9-10", tmp_path, **options)
    assert cells(tmp_path, "timings", "n", "resumed") == ["9 False", "9 True", "10 False", "10 False"]
    assert table(tmp_path)[0]["seconds"] == table(tmp_path, "timings")[0]["seconds"]
    assert sorted(contents(tmp_path / "journal")) == ["n09-rows-1.log", "n10-rows-1.log"]


def test_a_damaged_journal_is_reported_and_kept(tmp_path, caplog):
    interrupt(10, tmp_path, count_only=True)
    journal = tmp_path / "journal/n10-rows-1.log"
    journal.write_bytes(torn := journal.read_bytes()[:-5])
    assert run_batch(10, tmp_path, count_only=True)["solutions"].tolist() == [724]
    assert "n10-rows-1.log has 1 damaged line" in caplog.text
    assert set_aside(tmp_path, "journal/*") == [torn]


def test_a_right_repeat_does_not_hide_a_wrong_count_until_fresh(tmp_path, caplog):
    interrupt(10, tmp_path, count_only=True)
    plant_fault(tmp_path / "journal/n10-rows-1.log", 2)
    run_batch(10, tmp_path, count_only=True, repeat=2, fundamental=True)
    assert cells(tmp_path, "summary", "solutions", "check") == ["728 mismatch"]
    assert "found 728 solutions, but the published count is 724" in caplog.text
    assert run_batch(10, tmp_path, fresh=True)["check"].tolist() == ["ok"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"sizes": 4, "base": 1}, "give --base 0"),
        ({"sizes": 4, "base": 1, "fresh": True}, "n = 5 again too"),
        (
            {"sizes": "9-10", "method": "colours"},
            "unfinished count of n = 10 by rows.*--method rows.*--fresh",
        ),
    ],
)
def test_another_base_or_method_is_refused_with_the_remedy(tmp_path, options, words):
    interrupt("4-5,10", tmp_path, piece=2, count_only=True)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=words):
        run_batch(out=tmp_path, **options)
    assert contents(tmp_path) == before
    options = {**options, "sizes": "4-5,10", "fresh": True}
    assert run_batch(out=tmp_path, **options)["solutions"].tolist() == [2, 10, 724]


def test_the_remedy_for_an_unfinished_repeat_names_the_options_that_finish_it(tmp_path):
    interrupt(10, tmp_path, piece=1, count_only=True, repeat=2)
    with pytest.raises(InputError, match="--method rows and the --repeat and --workers that began it"):
        run_batch(10, tmp_path, method="colours")
    run_batch(10, tmp_path, count_only=True, repeat=2)
    assert run_batch(10, tmp_path, method="colours")["method"].tolist() == ["colours"]


def test_fresh_does_only_the_named_sizes_again_and_moves_their_data_aside(tmp_path):
    run_batch("5-7", tmp_path, list_up_to=6, repeat=2)
    before, timings = contents(tmp_path), table(tmp_path, "timings")
    run_batch("6-7", tmp_path, count_only=True, fresh=True)
    assert table(tmp_path, "timings")[:2] == timings[:2]
    assert cells(tmp_path, "timings", "n", "mode", "resumed")[2:] == ["6 counted False", "7 counted False"]
    assert sorted(contents(tmp_path / "solutions")) == ["n05.csv"]
    for name in [*WRITTEN, "run.json", "journal/n07-rows-1.log"]:
        assert set_aside(tmp_path, name) == [before[name]]


@pytest.mark.parametrize("name", WRITTEN)
@pytest.mark.parametrize("is_deleted", [False, True])
def test_an_edited_or_deleted_file_is_restored_and_the_edit_is_kept(tmp_path, name, is_deleted):
    run_batch(6, tmp_path)
    before = contents(tmp_path)
    edited = b"\xef\xbb\xbf" + before[name].replace(b",", b";").replace(b"4", b"5")
    (tmp_path / name).write_bytes(edited)
    if is_deleted:
        (tmp_path / name).unlink()
    run_batch(6, tmp_path)
    assert [(tmp_path / one).read_bytes() for one in WRITTEN] == [before[one] for one in WRITTEN]
    assert set_aside(tmp_path, name) == ([] if is_deleted else [edited])


@pytest.mark.parametrize("name", [*WRITTEN, "run.json"])
@pytest.mark.parametrize("fresh", [False, True])
def test_a_file_that_it_did_not_write_is_never_overwritten(tmp_path, name, fresh):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("{}")
    with pytest.raises(InputError, match=Path(name).name):
        run_batch(6, tmp_path, fresh=fresh)
    assert contents(tmp_path) == {name: b"{}"}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"solutions": 4,', '"solutions": 8,', "results were changed"),
        ('"format_version": 1', '"format_version": 3', "format version 3.*upgrade"),
        ('"n": 6', '"n": "six"', r"damaged.*results\[0\]\.n"),
        ('"invocation": 0', '"invocation": 7', "damaged"),
        ('"results": [', "", "damaged"),
    ],
)
def test_a_damaged_or_newer_run_json_is_refused(tmp_path, old, new, words):
    run_batch(6, tmp_path)
    (tmp_path / "run.json").write_text((tmp_path / "run.json").read_text().replace(old, new))
    before = contents(tmp_path)
    with pytest.raises(InputError, match=words):
        run_batch(7, tmp_path)
    assert contents(tmp_path) == before


def test_a_note_added_to_run_json_is_kept_in_a_copy(tmp_path):
    run_batch(6, tmp_path)
    edited = json.dumps({**json.loads((tmp_path / "run.json").read_text()), "note": "fan off"}).encode()
    (tmp_path / "run.json").write_bytes(edited)
    assert run_batch(7, tmp_path)["solutions"].tolist() == [4, 40]
    assert set_aside(tmp_path, "run.json") == [edited]


def test_run_json_may_be_saved_again_by_a_tool_with_one_kind_of_number(tmp_path):
    run_batch(6, tmp_path, count_only=True, double_check=True)
    path = tmp_path / "run.json"
    path.write_text(re.sub(r"\.0(?=[],])", "", path.read_text()))
    assert '"fraction": 1,' in path.read_text()
    assert run_batch(7, tmp_path)["solutions"].tolist() == [4, 40]


def test_a_crash_before_any_rename_leaves_a_folder_that_goes_on(tmp_path, monkeypatch, caplog):
    out, crashes, rename = tmp_path / "run", [], Path.replace

    def copy_and_rename(source, target):
        crashes.append(shutil.copytree(out, tmp_path / f"crash-{len(crashes)}"))
        return rename(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", copy_and_rename)
        run_batch("6-7", out, list_up_to=6)
    assert len(crashes) > 12
    for folder in crashes:
        assert run_batch("6-7", folder, list_up_to=6)["solutions"].tolist() == [4, 40]
        assert sorted(contents(folder)) == sorted(contents(out))
        assert cells(folder, "timings", "n") == ["6", "7"]
    assert "edited" not in caplog.text


def test_a_second_writer_is_refused_even_if_both_found_no_folder(tmp_path):
    out = tmp_path / "run"
    with Writer(out) as late:
        with Writer(out) as first:
            first.claim()
            with pytest.raises(ResourceError, match="in use"):
                run_batch(4, out)
        run_batch(4, out)
        with pytest.raises(ResourceError, match="in use"):
            late.claim()
