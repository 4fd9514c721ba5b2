import shutil

import pytest
from folder_support import contents
from made_up_runs import read_page, table
from support import ROOT

from nqueens_batch import Board, run_batch
from nqueens_batch.plan import Shard, Subtotal
from nqueens_batch.plans import choose_plan
from nqueens_batch.report import Report, write_report
from nqueens_batch.run.journal import Journal

FIXTURES = ROOT / "tests" / "fixtures"


def section(folder):
    return next((one for one in Report(folder).sections if one.name == "unfinished"), None)


def test_a_folder_of_shards_shows_each_and_the_whole(tmp_path):
    run_batch(10, tmp_path, shard="1/4", method="rows")
    (tmp_path / "shard-3-of-4").mkdir()
    journal = Journal(choose_plan(Board(10), "rows"), tmp_path / "shard-3-of-4/journal/n10-rows-1.log", Shard(3, 4))
    done = journal.parts[: len(journal.parts) // 2]
    journal.record(Subtotal(part, 0, 1, 1) for part in done)
    journal.seconds = 60
    journal.save()
    with journal.path.open("ab") as file:
        file.write(b"12 3")  # a line that is being written
    before = contents(tmp_path)
    write_report(tmp_path)
    first, third = table(read_page(tmp_path), "unfinished")
    share = sum(map(journal.plan.cost, done)) / sum(map(journal.plan.cost, journal.parts))
    assert (first["shard"], first["done"], first["time left"]) == ("1/4", "100.0%", None)
    assert (third["shard"], third["done"], third["time so far"]) == ("3/4", f"{share:.1%}", "60 s")
    assert float(third["time left"].removesuffix(" s")) == pytest.approx(60 / share - 60, 0.01)
    assert section(tmp_path).notes == [
        f"n = 10 by rows is {(1 + share) / 4:.1%} done, with 1 of 4 shards finished; no journal here of shard 2,4"
    ]
    assert before.items() <= contents(tmp_path).items()


def test_unfinished_counts_of_release_1_are_shown():
    rows = section(FIXTURES / "interrupted").table.rows
    assert [row[:2] for row in rows if not row[2]] == [["12", "rows"], ["13", "colours"], ["14", "colours"]]
    assert all(0 < float(row[3].removesuffix("%")) < 100 for row in rows if not row[2])


@pytest.mark.parametrize("name", ["finished", "merged", "base-1"])
def test_what_is_finished_or_merged_is_not_shown(name):
    assert section(FIXTURES / name) is None


def test_finished_shards_call_for_a_merge_and_a_broken_journal_is_passed_over(tmp_path, caplog):
    for name in ("shard-1-of-2", "shard-2-of-2"):
        shutil.copytree(FIXTURES / "merged" / name, tmp_path / name)
    (tmp_path / "shard-2-of-2/journal/n10-rows-1.log").write_bytes(b"\0" * 99)
    nine, ten = section(tmp_path).notes
    assert nine == "n = 9 by rows is 100.0% done, with 2 of 2 shards finished; join them with `merge`"
    assert "50.0% done" in ten
    assert "n10-rows-1.log is left out" in caplog.text
