"""run.json after a user or a tool has touched it, in the oldest format and the newest."""

import json
import re
import shutil

import pytest
from folder_support import contents, set_aside
from support import ROOT

from nqueens_batch import InputError, load_run, run_batch
from nqueens_batch.run import run_json


@pytest.fixture(params=["old", "new"])
def path(request, tmp_path):
    if request.param == "old":
        shutil.copytree(ROOT / "tests/fixtures/base-1", tmp_path, dirs_exist_ok=True)
    else:
        run_batch(6, tmp_path, base=1, double_check=True)
    return tmp_path / "run.json"


def grow(path):
    assert run_batch(10, path.parent, count_only=True, base=1)["solutions"].tolist()[-1] == 724


@pytest.mark.parametrize("in_a_measurement", [False, True])
def test_a_note_does_no_harm_and_is_kept_in_a_copy(path, in_a_measurement):
    data = json.loads(path.read_text())
    (data["results"][0]["measurements"][0] if in_a_measurement else data)["note"] = "fan off"
    path.write_text(json.dumps(data))
    grow(path)
    assert list(map(json.loads, set_aside(path.parent, "run.json"))) == [data]


def test_a_tool_with_one_kind_of_number_may_save_it_again(path):
    path.write_text(re.sub(r"\.0(?=[],])", "", path.read_text()))
    assert '"fraction": 1,' in path.read_text()
    grow(path)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"solutions": 4,', '"solutions": 8,', "results were changed"),
        ('"format_version": ', '"format_version": 9', "format version 9.*upgrade"),
        ('"n": 6', '"n": "six"', r"damaged.*results\[\d\]\.n"),
        ('"invocation": 0', '"invocation": 7', "damaged"),
        ('"checksum"', '"sum"', "damaged.*no 'checksum'"),
        ('"results": [', "", "damaged"),
    ],
)
def test_a_changed_damaged_or_newer_one_is_refused(path, old, new, words):
    path.write_text(path.read_text().replace(old, new))
    before = contents(path.parent)
    for use in (grow, lambda path: load_run(path.parent)):
        with pytest.raises(InputError, match=words):
            use(path)
    assert contents(path.parent) == before


def test_a_count_beyond_64_bits_is_stored_and_shown_exactly(tmp_path):
    q29, record = 28_898_919_943_828_158_328, run_batch(8, method="colours", full=True).manifest
    record.results[0].n = record.measurements[0].n = 29
    record.measurements[0].solutions = q29
    (tmp_path / "run.json").write_bytes(run_json.to_bytes(record))
    run = run_batch(4, tmp_path, count_only=True, full=True)
    assert run.summary["solutions"].tolist() == run.timings["solutions"].tolist() == [2, q29]
    assert f"\n29,{q29}," in (tmp_path / "summary.csv").read_text()
