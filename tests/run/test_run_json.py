"""The checksum covers run.json as it is stored, so the record can gain fields."""

import hashlib
import json
import shutil
from dataclasses import dataclass, field

import pytest
from support import ROOT

from nqueens_batch import InputError, run_batch
from nqueens_batch.run import run_json
from nqueens_batch.run.record import Measurement, Record, Result


@dataclass
class LaterMeasurement(Measurement):
    joules: float = 1.5


@dataclass
class LaterResult(Result):
    measurements: list[LaterMeasurement] = field(default_factory=list)


@dataclass
class LaterRecord(Record):
    results: list[LaterResult] = field(default_factory=list)


@pytest.mark.parametrize("name", ["finished", "interrupted", "base-1", "merged"])
def test_a_new_optional_field_leaves_old_folders_sound(monkeypatch, name):
    monkeypatch.setattr(run_json, "Record", LaterRecord)
    stored = run_json.read_run_json(ROOT / "tests/fixtures" / name)
    assert stored.record.results[0].measurements[0].joules == 1.5
    assert (stored.is_sound, stored.has_more) == (True, False)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(ROOT / "tests/fixtures/finished", tmp_path / "run")


@pytest.mark.parametrize("is_covered", [False, True], ids=["a user's note", "a later release's field"])
def test_an_unknown_key_in_a_measurement_is_no_damage(folder, is_covered):
    data = json.loads((folder / "run.json").read_text())
    data["results"][0]["measurements"][0]["joules"] = 2.5
    if is_covered:
        guarded = json.dumps([data["base"], data["shard"], data["results"]], sort_keys=True, separators=(",", ":"))
        data["checksum"] = hashlib.sha256(guarded.encode()).hexdigest()
    (folder / "run.json").write_text(json.dumps(data))
    assert run_batch(9, folder)["solutions"].tolist()[-2:] == [92, 352]
    assert [json.loads(path.read_text()) for path in folder.glob("old/*/run.json")] == [data]


def test_another_layout_is_no_edit(folder):
    (folder / "run.json").write_text(json.dumps(json.loads((folder / "run.json").read_text()), indent=4))
    run_batch(9, folder)
    assert not (folder / "old").exists()


def test_a_key_that_was_taken_out_is_a_change(folder):
    path = folder / "run.json"
    path.write_text(path.read_text().replace('"fundamental": 12,', ""))
    with pytest.raises(InputError, match="results were changed"):
        run_batch(9, folder)
