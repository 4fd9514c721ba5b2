"""A second command on a folder that already holds a run."""

import shutil
from pathlib import Path

import pytest
from folder_support import cells, contents, interrupt, plant_fault, set_aside, table
from in_process import output
from msgspec.structs import replace

from nqueens_batch import InputError, ResourceError, load_run, run_batch
from nqueens_batch.plan import Subtotal
from nqueens_batch.run import folder, job, record
from nqueens_batch.run.folder import Folder
from nqueens_batch.run.journal import Journal
from nqueens_batch.run.ownership import save_report_files
from nqueens_batch.support import atomic, build, machine

WRITTEN = ["summary.csv", "columns.csv", "timings.csv", "statistics.csv", "solutions/n06.csv"]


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
        ({"fundamental": True, "double_check": True, "by_column": True}, [], ["8 counted rows 1"]),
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


def test_fresh_does_only_the_named_sizes_again_and_moves_their_data_aside(tmp_path):
    run_batch("5-7", tmp_path, list_up_to=6, repeat=2)
    before, timings = contents(tmp_path), table(tmp_path, "timings")
    run_batch("6-7", tmp_path, count_only=True, fresh=True)
    assert table(tmp_path, "timings")[:4] == timings[:4]
    assert cells(tmp_path, "timings", "n", "mode", "resumed")[4:] == ["6 counted False", "7 counted False"]
    assert sorted(contents(tmp_path / "solutions")) == ["n05.csv"]
    for name in [*WRITTEN, "run.json", "journal/n07-rows-1.log"]:
        assert set_aside(tmp_path, name) == [before[name]]


@pytest.mark.parametrize("is_deleted", [False, True])
def test_edited_or_deleted_files_are_restored_and_the_edits_are_kept(tmp_path, is_deleted):
    run_batch(6, tmp_path)
    before = contents(tmp_path)
    edited = {name: b"\xef\xbb\xbf" + before[name].replace(b",", b";") for name in WRITTEN}
    for name in WRITTEN:
        (tmp_path / name).unlink() if is_deleted else (tmp_path / name).write_bytes(edited[name])
    run_batch(6, tmp_path)
    for name in WRITTEN:
        assert (tmp_path / name).read_bytes() == before[name]
        assert set_aside(tmp_path, name) == ([] if is_deleted else [edited[name]])


@pytest.mark.parametrize("name", ["timings.csv", "solutions/n06.csv", "run.json"])
def test_a_file_that_it_did_not_write_is_never_overwritten(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("{}")
    with pytest.raises(InputError, match=Path(name).name):
        run_batch(6, tmp_path, fresh=True)
    assert contents(tmp_path) == {name: b"{}"}


def test_a_crash_before_any_rename_leaves_a_folder_that_goes_on(tmp_path, monkeypatch, caplog):
    out, crashes, rename = tmp_path / "run", [], Path.replace

    def copy_and_rename(source, target):
        crashes.append(tmp_path / f"crash-{len(crashes)}")
        shutil.copytree(out, crashes[-1], ignore=shutil.ignore_patterns("*.lease"))
        return rename(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", copy_and_rename)
        run_batch(6, out)
    assert len(crashes) > 12
    for crashed in crashes:
        assert run_batch(6, crashed)["solutions"].tolist() == [4]
        assert set(contents(crashed)) == set(contents(out))
        assert cells(crashed, "timings", "n", "mode") == ["6 counted", "6 listed"]
    assert "edited" not in caplog.text


def test_a_second_writer_is_refused_even_if_both_found_no_folder(tmp_path):
    out = tmp_path / "run"
    with Folder(out) as late:
        with Folder(out) as first:
            first.claim()
            with pytest.raises(ResourceError, match="in use"):
                run_batch(4, out)
        run_batch(4, out)
        with pytest.raises(ResourceError, match="in use"):
            late.claim()


@pytest.fixture(params=["build", "machine"])
def move_on(request, monkeypatch):
    """Has later commands come from another build, or run on another kind of machine."""
    name, home = {"build": ("this_build", record), "machine": ("processor", machine)}[request.param]
    return lambda: monkeypatch.setattr(home, name, lambda: "another")


def test_another_build_or_machine_measures_anew_and_is_never_pooled(tmp_path, move_on):
    run_batch(8, tmp_path, repeat=2, workers=1, double_check=True)
    before = table(tmp_path, "timings")
    move_on()
    run = run_batch(8, tmp_path, repeat=3, workers=1, double_check=True, full=True)
    assert table(tmp_path, "timings")[:4] == before
    new = run.timings[4:].groupby("mode")["seconds"]
    assert run.statistics["runs"].tolist() == new.size().tolist() == [3, 3]
    assert run.summary.loc[0, ["seconds", "list_seconds"]].tolist() == new.median().tolist()
    assert cells(tmp_path, "statistics", "runs") == ["3", "3"]
    assert [one.invocation for one in run.manifest.measurements if one.double_check] == [0, 1]


def test_going_back_to_an_earlier_build_measures_it_again(tmp_path, monkeypatch):
    for name in ("A", "B", "A", "A"):
        monkeypatch.setattr(record, "this_build", lambda name=name: name)
        run = run_batch(8, tmp_path, count_only=True, workers=1, full=True)
    assert run.timings["build"].tolist() == ["A", "B", "A"]
    assert run.statistics["runs"].tolist() == [2]


def test_a_new_repeat_beside_kept_long_ones_is_not_shown_as_kept(tmp_path, monkeypatch, caplog, move_on):
    monkeypatch.setattr(record, "LONG", 0.0)
    command = "run 8 --count-only --workers 1 --out"
    output(command, tmp_path)
    move_on()
    assert "kept from" in output(command, tmp_path)
    assert "kept from" not in output(command, tmp_path, "--repeat", 2)
    assert "n = 8: the statistics leave out the repeats of another build or machine" in caplog.text


def test_a_cluster_is_the_same_under_a_new_address_and_is_not_the_client():
    first, second, local = (record.this_invocation("run", {"scheduler": name}) for name in ("a.json", "b.json", None))
    assert second.goes_on_with(first)
    assert first.origin == second.origin != local.origin


def test_another_host_of_the_same_kind_keeps_what_is_there(tmp_path, monkeypatch):
    run_batch(8, tmp_path)
    monkeypatch.setattr("platform.node", lambda: "the-next-node")
    assert len(run_batch(8, tmp_path, full=True).timings) == 2


def test_a_long_count_serves_whatever_made_it_and_keeps_its_journal(tmp_path, monkeypatch, move_on):
    for home in (folder, record):
        monkeypatch.setattr(home, "LONG", 0.0)
    monkeypatch.setattr("nqueens_batch.run.journal._SYNC_SECONDS", 0.0)
    run_batch(10, tmp_path, count_only=True, workers="1,3")
    assert sorted(contents(tmp_path / "journal")) == ["n10-rows-1.log", "n10-rows-2.log"]
    move_on()
    plant_fault(tmp_path / "journal/n10-rows-1.log", 2)
    run = run_batch(10, tmp_path, count_only=True, double_check=True, full=True)
    assert len(run.timings) == 2
    assert run.summary["double_check"].tolist() == ["failed"]


def test_a_long_count_by_column_serves_until_a_method_is_named(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(record, "LONG", 0.0)
    run_batch(11, tmp_path, method="colours", by_column=True, workers=1)
    run_batch(11, tmp_path, count_only=True, double_check=True, fundamental=True)
    assert cells(tmp_path, "summary", "mode", "fundamental", "double_check") == ["by-column 341 full"]
    assert (cells(tmp_path, "timings", "mode"), caplog.text) == (["by-column"], "")
    run_batch(11, tmp_path, method="colours")
    assert cells(tmp_path, "timings", "mode") == ["by-column", "counted"]
    assert "n = 11: counting again" in caplog.text


def test_a_build_is_that_of_the_source_as_it_was_imported(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "_PACKAGE", tmp_path)
    kernel, imported, edited_since = tmp_path / "kernel.py", [], []
    for source in ("a = 1", "a = 22", "a = 1"):
        kernel.write_text(source)
        monkeypatch.setattr(build, "_STAMPS_AT_IMPORT", {kernel: build._stamp(kernel)})
        imported.append(build.this_build())
    for source in ("a = 22", "a = 333"):
        kernel.write_text(source)
        edited_since.append(build.this_build())
    assert imported[0] == imported[2]
    assert len({*imported, *edited_since}) == 4
    assert imported[0].startswith(f"{build.VERSION}+")


def test_timings_that_a_restored_record_lacks_are_kept(tmp_path):
    run_batch(6, tmp_path, count_only=True)
    backup = (tmp_path / "run.json").read_bytes()
    run_batch("7-8", tmp_path, count_only=True)
    timings = (tmp_path / "timings.csv").read_bytes()
    (tmp_path / "run.json").write_bytes(backup)
    run_batch(6, tmp_path, count_only=True)
    assert set_aside(tmp_path, "timings.csv") == [timings]


def test_what_was_not_named_may_differ_only_in_a_complete_series(tmp_path):
    run_batch(8, tmp_path, method="colours", workers=61, repeat=2)
    assert len(run_batch(8, tmp_path, count_only=True, repeat=2, full=True).timings) == 2
    run = run_batch(8, tmp_path, count_only=True, repeat=3, full=True)
    assert dict(run.statistics[["method", "runs"]].to_numpy()) == {"colours": 2, "rows": 3}


def test_unfinished_counts_of_both_methods_lie_side_by_side(tmp_path):
    for method in ("rows", "colours"):
        interrupt(13, tmp_path, count_only=True, method=method)
    for method in ("rows", "colours"):
        run_batch(13, tmp_path, count_only=True, method=method)
    assert cells(tmp_path, "timings", "method", "solutions", "resumed") == ["rows 73712 True", "colours 73712 True"]


@pytest.mark.parametrize("change", [{}, {"backend": "other"}, {"versions": {}}])
def test_a_resumed_count_is_recorded_with_what_ended_it(tmp_path, monkeypatch, change):
    with monkeypatch.context() as patch:
        patch.setattr(job, "this_invocation", lambda *given: replace(record.this_invocation(*given), **change))
        interrupt(10, tmp_path, count_only=True)
    manifest = run_batch(10, tmp_path, count_only=True, full=True).manifest
    [count] = manifest.measurements
    last = manifest.invocations[count.invocation]
    assert (count.resumed, len(manifest.invocations)) == (True, 2 if change else 1)
    assert (last.backend, last.versions) == (count.backend, machine.versions())


def test_a_resumed_count_is_forecast_by_the_pace_in_its_journal(tmp_path, caplog):
    plan = record.Task(10, "counted", "rows").plan()
    journal = Journal(plan, tmp_path / "journal/n10-rows-1.log")
    journal.record([Subtotal(plan.sections[0], 64, 600.0, 600.0)])  # the first of five columns
    journal.save()
    with caplog.at_level("INFO", "nqueens_batch"):
        assert run_batch(10, tmp_path, count_only=True, workers=2)["solutions"].tolist() == [724]
    assert "this will take about 20 min" in caplog.messages


def test_another_base_is_refused_and_each_remedy_works(tmp_path):
    run_batch("4-5", tmp_path)
    before = contents(tmp_path)
    for fresh, words in {False: "give --base 0", True: "do n = 5 again too"}.items():
        with pytest.raises(InputError, match=words):
            run_batch(4, tmp_path, base=1, fresh=fresh)
    assert contents(tmp_path) == before
    run_batch("4-5", tmp_path, base=1, fresh=True)
    assert table(tmp_path, "solutions/n04")[0] == {"row1": "2", "row2": "4", "row3": "1", "row4": "3"}


def test_tables_that_have_lost_their_record_are_not_overwritten(tmp_path):
    run_batch(6, tmp_path)
    (tmp_path / "run.json").unlink()
    with pytest.raises(InputError, match="in the way"):
        run_batch(7, tmp_path)
    assert len(load_run(tmp_path).timings) == 2


@pytest.mark.parametrize(("name", "note"), [("summary.csv", b""), ("summary.csv", b"!"), ("solutions/n06.csv", b"!")])
def test_a_file_that_a_spreadsheet_holds_open_is_written_later(tmp_path, monkeypatch, name, note):
    run_batch(6, tmp_path)
    path, rename = tmp_path / name, Path.replace
    path.write_bytes(held := path.read_bytes() + note)

    def as_on_windows(source, target):
        if path in (source, target):
            raise PermissionError(13, "Permission denied")
        return rename(source, target)

    with monkeypatch.context() as patch, pytest.raises(ResourceError, match="spreadsheet"):
        patch.setattr(Path, "replace", as_on_windows)
        patch.setattr(atomic, "_WAITS_FOR_A_READER", ())
        run_batch("6-7", tmp_path)
    assert (path.read_bytes(), cells(tmp_path, "timings", "n")) == (held, ["6", "6", "7", "7"])
    run_batch("6-7", tmp_path)
    assert (cells(tmp_path, "summary", "n"), len(table(tmp_path, "solutions/n06"))) == (["6", "7"], 4)
    assert set_aside(tmp_path, name) == ([held] if note else [])


@pytest.mark.parametrize("has_page", [True, False])
def test_a_report_stays_until_the_folder_outgrows_it(tmp_path, has_page):
    run_batch(6, tmp_path, count_only=True)
    report = ["plots/time.svg", "comparison.csv", *["report.html"] * has_page]
    save_report_files(tmp_path, dict.fromkeys(report, b"ours"))
    (tmp_path / "comparison.csv").write_bytes(b"edited")
    (tmp_path / "plots/mine.svg").write_bytes(b"mine")
    run_batch(6, tmp_path, count_only=True)
    assert set(report) <= set(contents(tmp_path))
    run_batch(7, tmp_path, count_only=True)
    assert not set(report) & set(contents(tmp_path))
    assert (set_aside(tmp_path, "*.*"), contents(tmp_path / "plots")) == ([b"edited"], {"mine.svg": b"mine"})
