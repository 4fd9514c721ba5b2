"""The long counts under `results/` hold what their journals give, and the manual quotes them rightly."""

import re

import pytest
from support import ROOT, cli

from nqueens_batch import load_run
from nqueens_batch.plans import plan_named
from nqueens_batch.run.journal import Journal
from nqueens_batch.simd.backends import AVX2, AVX512

RESULTS = ROOT / "results"


@pytest.mark.parametrize(("name", "n", "plan"), [("columns-23", 23, "colours/columns-1"), ("q25", 25, "colours/2")])
def test_a_long_count_verifies_and_is_the_sum_of_its_journal(name, n, plan):
    folder = RESULTS / name
    [path] = folder.glob("journal/*.log")
    run, journal = load_run(folder), Journal(plan_named(plan, n), path)
    assert cli("verify", folder).returncode == 0
    assert (journal.damaged, journal.missing()) == (0, [])
    assert run.summary["solutions"].tolist() == [journal.total]
    assert run.columns["solutions"].tolist() == journal.by_column


@pytest.mark.parametrize(
    ("name", "n", "plan", "pace"),
    [
        ("columns-23", 23, "colours/columns-1", AVX2.pace_on("znver3")),
        ("q25", 25, "colours/2", 0.18 * AVX2.pace_on("znver3") + 0.82 * AVX512.pace_on("znver5")),
    ],
)
def test_the_forecast_is_near_the_stored_time(name, n, plan, pace):
    plan, [seconds] = plan_named(plan, n), load_run(RESULTS / name).summary["cpu_seconds"]
    assert plan.cost(plan.whole) * pace == pytest.approx(seconds, rel=0.25)


def test_the_manual_gives_the_stored_columns():
    page = (ROOT / "docs" / "performance.md").read_text("utf-8")
    [block] = re.findall(r"(?ms)^```text\n(.*?)^```", page)
    half = [int(count.replace(",", "")) for count in block.split()]
    assert half + half[-2::-1] == load_run(RESULTS / "columns-23").columns["solutions"].tolist()
