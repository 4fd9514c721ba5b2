"""The long counts under `results/` hold what their journals give, and the manual quotes them rightly."""

import re

import pytest
from support import ROOT, cli

from nqueens_batch import load_run
from nqueens_batch.plans import plan_named
from nqueens_batch.run.journal import Journal

RESULTS = ROOT / "results"


@pytest.mark.parametrize(("name", "n", "plan"), [("columns-23", 23, "colours/columns-1")])
def test_a_long_count_verifies_and_is_the_sum_of_its_journal(name, n, plan):
    folder = RESULTS / name
    [path] = folder.glob("journal/*.log")
    run, journal = load_run(folder), Journal(plan_named(plan, n), path)
    assert cli("verify", folder).returncode == 0
    assert (journal.damaged, journal.missing()) == (0, [])
    assert run.summary["solutions"].tolist() == [journal.total]
    assert run.columns["solutions"].tolist() == journal.by_column


def test_the_manual_gives_the_stored_columns():
    page = (ROOT / "docs" / "performance.md").read_text("utf-8")
    [block] = re.findall(r"(?ms)^```text\n(.*?)^```", page)
    half = [int(count.replace(",", "")) for count in block.split()]
    assert half + half[-2::-1] == load_run(RESULTS / "columns-23").columns["solutions"].tolist()
