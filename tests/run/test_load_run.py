import pandas as pd
import pytest

import nqueens_batch as nq


@pytest.fixture
def folder(tmp_path):
    nq.run_batch("6,8", tmp_path / "run", list_up_to=6, fundamental=True)
    return tmp_path / "run"


def test_the_tables_come_from_the_record_whatever_became_of_their_files(folder):
    summary = folder / "summary.csv"
    summary.write_text(summary.read_text().replace("8,92,", "8,93,"))
    (folder / "timings.csv").unlink()
    run = nq.load_run(str(folder))
    assert (run.summary["solutions"].tolist(), len(run.timings)) == ([4, 92], 3)
    assert run.summary["solutions"].dtype == run.columns["solutions"].dtype == "Int64"


def test_without_the_record_the_files_give_the_same_tables(folder):
    recorded = nq.load_run(folder)
    (folder / "run.json").unlink()
    for name in ("summary", "columns", "timings", "statistics"):
        pd.testing.assert_frame_equal(getattr(nq.load_run(folder), name), getattr(recorded, name))


def test_a_summary_is_enough(tmp_path):
    (tmp_path / "summary.csv").write_text("n,solutions\n8,92\n")
    run = nq.load_run(tmp_path)
    assert (len(run.summary), len(run.columns), len(run.timings), len(run.statistics)) == (1, 0, 0, 0)
    assert run.manifest is None


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("nowhere", "no such folder"),
        ("run/summary.csv", "it is a file"),
        (".", "name a run's folder, such as .*run"),
        ("run/solutions", "it has no summary.csv"),
        ("shared", "holds only shards"),
    ],
)
def test_what_is_no_run_is_named(folder, path, message):
    (folder.parent / "shared" / "shard-1-of-2").mkdir(parents=True)
    with pytest.raises(nq.InputFileError, match=message):
        nq.load_run(folder.parent / path)


def test_a_path_is_needed():
    with pytest.raises(nq.InputTypeError):
        nq.load_run(8)
