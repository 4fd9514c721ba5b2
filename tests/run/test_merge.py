import shlex
import shutil

import pytest
from click.testing import CliRunner
from folder_support import cells, contents, interrupt, plant_fault, table
from support import posix_only

from nqueens_batch import CheckError, InputError, InputFileError, known, load_run, run_batch
from nqueens_batch.cli.run import run_command
from nqueens_batch.run.merge import merge_shards


def run_shards(out, shards=2, sizes=10, **options):
    for number in range(1, shards + 1):
        run_batch(sizes, out, shard=(number, shards), **options)
    return out


def merge(*sources, out=None):
    merge_shards(sources, out or sources[0], "nqueens-batch merge")


def assert_refused(kind, words, *sources):
    before = contents(sources[0])
    with pytest.raises(kind, match=words):
        merge(*sources)
    assert contents(sources[0]) == before


@pytest.mark.parametrize(("method", "shards"), [("rows", 1), ("rows", 3), ("colours", 3)])
def test_shards_show_no_total_and_merge_into_the_right_one(tmp_path, method, shards):
    run_shards(tmp_path, shards, "1,2,7,10", method=method)
    partial = cells(tmp_path / f"shard-1-of-{shards}", "summary", "solutions", "solutions_per_second", "check")
    assert partial == ["  partial"] * 4
    assert table(tmp_path / f"shard-1-of-{shards}", "columns") == []
    merge(tmp_path)
    assert cells(tmp_path, "summary", "solutions", "check") == ["1 ok", "0 ok", "40 ok", "724 ok"]


def test_a_merged_folder_is_an_ordinary_run(tmp_path):
    merge(run_shards(tmp_path / "in", sizes=8, base=1), out=tmp_path)
    run_batch(8, tmp_path, count_only=True, base=1, fundamental=True, double_check=True)
    assert cells(tmp_path, "summary", "solutions", "fundamental", "double_check") == ["92 12 full"]
    assert cells(tmp_path, "columns", "first_column", "solutions")[:4] == ["1 4", "2 8", "3 16", "4 18"]
    assert cells(tmp_path, "timings", "resumed") == ["True"]


def test_repeated_shards_and_a_repeated_merge_count_once(tmp_path):
    one, other = run_shards(tmp_path / "one", double_check=True), tmp_path / "other"
    run_batch(10, other, shard="2/2")
    interrupt(10, other, shard="1/2")
    merge(one, other, one / "shard-1-of-2")
    assert cells(one, "summary", "solutions", "double_check") == ["724 full"]
    before = contents(one)
    merge(one)
    assert contents(one) == before


def test_a_finished_shard_is_kept_whatever_the_workers_and_the_build(tmp_path, monkeypatch):
    before = contents(run_shards(tmp_path, workers=1))
    monkeypatch.setattr("nqueens_batch.run.record.this_build", lambda: "another")
    assert contents(run_shards(tmp_path, workers=3)) == before


def test_a_missing_or_unfinished_shard_is_named(tmp_path):
    assert_refused(InputError, "holds no shard", tmp_path)
    assert_refused(InputFileError, "cannot read", tmp_path / "nowhere")
    interrupt(10, tmp_path, shard="2/2")
    assert_refused(InputError, "missing 1 shard: shard-1-of-2; run `nqueens-batch run 10 .*1/2`", tmp_path)
    interrupt(10, tmp_path, shard="1/2")
    assert_refused(InputError, "shard-1-of-2 is unfinished", tmp_path)
    run_batch(10, tmp_path, shard="1/2")
    assert_refused(InputError, "shard-2-of-2 lacks all or part of n = 10", tmp_path)


def advice_of_merge(folder):
    try:
        merge(folder)
    except InputError as refusal:
        return str(refusal)


@posix_only
def test_the_advice_for_unfinished_shards_can_be_typed_as_it_is(tmp_path):
    out, options = tmp_path / "my shards", {"method": "colours", "by_column": True, "base": 1}
    run_batch(11, out, shard="1/4", **options)
    interrupt(11, out, shard="2/4", **options)
    interrupt(11, out, shard="3/4", **options)
    said = []
    while (advice := advice_of_merge(out)) and len(said) < 4:
        said.append(advice)
        assert CliRunner().invoke(run_command, shlex.split(advice.split("`")[1])[2:]).exit_code == 0
    assert "missing 1 shard" in said[0] and "and likewise shard 3" in said[1]
    assert cells(out, "summary", "solutions", "mode") == ["2680 by-column"]


def test_a_shard_with_a_damaged_journal_is_refused_until_it_has_run_again(tmp_path):
    journal = run_shards(tmp_path) / "shard-2-of-2/journal/n10-rows-1.log"
    journal.write_bytes(journal.read_bytes()[:-100])
    assert_refused(InputError, "shard-2-of-2 lacks all or part of n = 10", tmp_path)
    merge(run_shards(tmp_path))
    assert cells(tmp_path, "summary", "solutions") == ["724"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"shard": "2/3"}, "shard-2-of-3 is one of 3 shards, but .*shard-1-of-2 one of 2"),
        ({"base": 1}, "shard-2-of-2 and .*shard-1-of-2 differ in --base"),
        ({"method": "colours"}, "shard-2-of-2 lacks all or part of n = 10 by rows.*--method rows"),
        ({"sizes": "9-10"}, "shard-1-of-2 lacks all or part of n = 9"),
    ],
)
def test_a_foreign_shard_is_named(tmp_path, options, words):
    run_batch(10, tmp_path, shard="1/2")
    run_batch(**{"sizes": 10, "out": tmp_path, "shard": "2/2", **options})
    assert_refused(InputError, words, tmp_path)


def test_conflicts_are_named(tmp_path):
    one = run_shards(tmp_path / "one")
    other = shutil.copytree(one, tmp_path / "other")
    plant_fault(other / "shard-2-of-2/journal/n10-rows-1.log", 2)
    assert_refused(CheckError, "one.shard-2-of-2 and .*other.shard-2-of-2 conflict at n = 10", one, other)
    run_batch(10, other)
    assert_refused(CheckError, "the shards give 728 for n = 10, but .*other holds 724", other)


def test_a_shards_own_folder_takes_neither_a_merge_nor_a_whole_run(tmp_path):
    shard = run_shards(tmp_path) / "shard-1-of-2"
    assert_refused(InputError, "is itself a shard", shard, tmp_path / "shard-2-of-2")
    with pytest.raises(InputError, match="holds shard 1/2"):
        run_batch(10, shard)


def test_checks_made_after_a_merge_reach_the_next_one(tmp_path):
    merge(run_shards(tmp_path))
    merge(run_shards(tmp_path, double_check=True))
    assert cells(tmp_path, "summary", "solutions", "double_check") == ["724 full"]


def test_a_failed_check_of_any_copy_replaces_a_passed_one_and_stays(tmp_path):
    one = run_shards(tmp_path / "one")
    other = shutil.copytree(one, tmp_path / "other")
    merge(run_shards(one, double_check=True))
    for folder in (one, other):  # two faults that cancel, so that no total shows them
        plant_fault(folder / "shard-1-of-2/journal/n10-rows-1.log", 2)
        plant_fault(folder / "shard-2-of-2/journal/n10-rows-1.log", -2)
    run_shards(other, double_check=True)
    merge(one, other)
    assert cells(one, "summary", "solutions", "double_check") == ["724 failed"]
    merge(one)
    assert cells(one, "summary", "double_check") == ["failed"]


@pytest.mark.parametrize(("error", "check"), [(0, "unknown"), (400, "mismatch")])
@pytest.mark.parametrize("is_sharded", [False, True])
def test_a_total_beyond_the_published_ones_is_held_against_an_estimate(tmp_path, monkeypatch, is_sharded, error, check):
    interrupt(10, tmp_path, count_only=True, shard="1/2" if is_sharded else None)
    plant_fault(next(tmp_path.rglob("*.log")), error)
    monkeypatch.delitem(known.SOLUTIONS, 10)
    for _ in range(2):
        merge(run_shards(tmp_path)) if is_sharded else run_batch(10, tmp_path, count_only=True)
        assert cells(tmp_path, "summary", "solutions", "check") == [f"{724 + 2 * error} {check}"]
    assert load_run(tmp_path).manifest.result(10).estimate[0] == pytest.approx(724, rel=0.05)


def test_the_shards_check_does_not_vouch_for_columns_from_elsewhere(tmp_path):
    for shard in ("1/2", "2/2"):
        run_batch(9, tmp_path, method="colours", shard=shard, double_check=True)
    merge_shards([tmp_path], tmp_path, "merge")
    assert cells(tmp_path, "summary", "double_check") == ["full"]
    run_batch(9, tmp_path, method="colours", by_column=True)
    merge_shards([tmp_path], tmp_path, "merge")
    assert load_run(tmp_path).manifest.result(9).double_check is None
