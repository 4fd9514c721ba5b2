"""The benchmark checks what it times. Its yardstick takes seconds, so these tests leave it out."""

import os
import sys
from dataclasses import replace

import click
import pytest
from support import ROOT

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the benchmark needs `env` and a C compiler")


@pytest.fixture
def modes(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts" / "bench")
    import modes

    return modes


def bench(modes, tmp_path, peer):
    peers = {"peer": f"{sys.executable} -c 'print(\"n = {{n}}: {peer}\")'"}
    return modes.Bench([10], "rows", 1, ["portable"], peers, 1, 3, lambda: 4.0, tmp_path)


def test_a_table_has_a_row_for_each_solver(modes, tmp_path, capsys):
    modes.count(bench(modes, tmp_path, 724))
    rows = [line.split(" | ")[1] for line in capsys.readouterr().out.splitlines() if line.startswith("| 10 ")]
    assert rows == ["rows, portable", "peer"]


def test_a_wrong_count_stops_it(modes, tmp_path):
    with pytest.raises(click.ClickException, match="peer did not print 724"):
        modes.count(bench(modes, tmp_path, 7240))


def test_two_checkouts_are_timed_on_the_same_slices(modes, tmp_path, capsys):
    modes.against(replace(bench(modes, tmp_path, 724), checkout=ROOT))
    assert "| 10 | 100.0% |" in capsys.readouterr().out


def test_many_cores_are_forecast_from_a_checked_count(modes, tmp_path, capsys):
    modes.cores(replace(bench(modes, tmp_path, 724), sizes=[14], method="colours", workers=4))
    [row] = (line.split(" | ") for line in capsys.readouterr().out.splitlines() if line.startswith("| 14 "))
    assert row[1:3] == ["colours/1", "4"] and 0 < float(row[-1].strip(" |")) <= 4


def test_the_replay_takes_python_in_turns_and_waits_for_lists(modes, monkeypatch):
    import cores

    monkeypatch.setattr(cores, "_HANDOVER", 0)
    assert cores.replay([[cores.Call(1, 10)]] * 4, 4) == 14
    lists = cores.Lists([cores.Call(0, 5), cores.Call(0, 2)])
    assert cores.replay([[lists, cores.Call(0, 10)]] * 3, 3) == 15
