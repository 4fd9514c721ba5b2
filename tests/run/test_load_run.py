import shutil

import pytest
from made_up_runs import make_run, timed
from support import ROOT

import nqueens_batch as nq

Q29 = 2**64 + 12345


@pytest.fixture
def folder(tmp_path):
    timings = [*timed(6, [0.25, 0.5], mode="listed"), *timed(27, [5]), *timed(29, [7], resumed=True)]
    return make_run(tmp_path / "run", timings, counts={29: Q29})


def test_tables_and_record(folder):
    run = nq.load_run(str(folder))
    assert run.summary["solutions"].tolist() == [4, 234907967154122528, Q29]
    assert run.columns["solutions"].tolist() == [0, 1, 1, 1, 1, 0]
    assert run.timings["seconds"][~run.timings["resumed"]].tolist() == [0.25, 0.5, 5]
    assert run.manifest.invocations[0].backend == "avx2"


def test_a_summary_is_enough(folder):
    for name in ("columns.csv", "timings.csv", "run.json"):
        (folder / name).unlink()
    run = nq.load_run(folder)
    assert (len(run.summary), len(run.columns), len(run.timings), run.manifest) == (3, 0, 0, None)
    assert "seconds" in run.timings


def test_the_record_shows_the_rounding_of_an_unpublished_count(folder):
    summary = folder / "summary.csv"
    summary.write_text(summary.read_text().replace(str(Q29), str(int(float(Q29)))))
    with pytest.raises(nq.InputError, match=r"n = 29: \d+ was rounded"):
        nq.load_run(folder)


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


@pytest.mark.parametrize(
    ("table", "added"),
    [
        *(("timings", {name: "See Notes"}) for name in ("solver", "backend", "solutions", "peak_mb", "Status")),
        ("timings", {"status": "checked by me", "solver": "v1"}),
        ("timings", {"status": "failed", "solver": "nqueens-batch"}),
        ("timings", {"status": "checked", "solver": "nqueens-batch", "backend": "laptop"}),
        ("summary", {"status": "Checked", "peak_mb": "lots", "Backend": "None"}),
    ],
)
def test_columns_added_to_a_table_of_release_1_0_stay_the_users(tmp_path, table, added):
    folder = shutil.copytree(ROOT / "tests/fixtures/finished", tmp_path / "run")
    before, path = getattr(nq.load_run(folder), table), folder / f"{table}.csv"
    header, *rows = path.read_text().splitlines()
    path.write_text("\n".join([",".join([header, *added]), *(",".join([row, *added.values()]) for row in rows)]))
    after = getattr(nq.load_run(folder), table)
    assert after[before.columns].equals(before)
    prefix = "your_" if table == "timings" else ""
    assert {name: after[prefix + name][0] for name in added} == added
