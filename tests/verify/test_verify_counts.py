"""`verify` on tables of counts and on a run's folder."""

import shutil
from contextlib import suppress

import naive
import pytest
from folder_support import interrupt, plant_fault
from hypothesis import given, settings
from in_process import output
from support import cli, public_data
from verifying import SAVED, check, faults, mutations

import nqueens_batch as nq
from nqueens_batch import known
from nqueens_batch.verify import Request, verify_path

TABLES = {
    "csv": "n,count\n4,2\n8,92\n11,2680\n",
    "no header": "4,2\n8,92\n11,2680\n",
    "unknown header": "Größe;Lösungen\n4;2\n8;92\n11;2.680\n",
    "b-file": "# A000170\n4 2\n8 92\n11 2680\n",
    "aligned": " N   Solutions\n 4           2\n 8          92\n11       2,680\n",
    "grouped": 'Solutions,N\n2,4\n92,8\n"2,680",11\n',
    "more columns": "n\tseconds\tsolutions\n4\t0.1\t2\n8\t0.2\t92\n11\t3\t2680\n",
    "markdown": "| n | Q(n) |\n| --- | --- |\n| 4 | 2 |\n| 8 | 92 |\n| 11 | 2680 |\n",
    "colons": "4: 2\n8: 92\n11: 2680\n",
}


@pytest.mark.parametrize("form", TABLES)
def test_every_form_of_table(tmp_path, form):
    for way, saved in SAVED.items():
        verdict = check(tmp_path, saved(TABLES[form]))
        assert verdict.ok, (way, verdict.findings)
        assert {size.n: size.found for size in verdict.sizes} == {4: 2, 8: 92, 11: 2680}, way
        assert check(tmp_path, saved(TABLES[form].replace("92", "93"))).totals == {"count": 1}


@pytest.mark.parametrize(
    ("row", "kind", "message"),
    [
        ("24,226732487925864", "count", "182 * 2^32 too few"),
        ("27,234907967154122529", "count", "1 too many"),
        ("26,22317699616364000", "count", "spreadsheet"),
        ("26,2.23177E+16", "malformed", "rounded"),
        ("8,12", "count", "--fundamental"),
        ("8,many", "malformed", "'many'"),
        ("#N/A,92", "malformed", "N/A"),
        ("8,", "malformed", "cannot tell the count"),
        ("11,2,680", "malformed", "quoted if it has commas"),
    ],
)
def test_a_wrong_row_is_explained(tmp_path, row, kind, message):
    verdict = check(tmp_path, f"n,count\n4,2\n{row}\n5,10\n")
    assert faults(verdict) == [(kind, 3)]
    assert message in verdict.findings[0].message


def test_counts_by_first_column_are_checked_one_by_one(tmp_path):
    def table(n, counts):
        return "n,first_column,solutions\n" + "".join(f"{n},{c},{count}\n" for c, count in enumerate(counts))

    right = [sum(board[0] == column for board in naive.solutions(8)) for column in range(8)]
    assert check(tmp_path, table(8, right)).ok
    assert faults(check(tmp_path, table(8, [5, 7, *right[2:6], 7, 5]))) == [("count", line) for line in (2, 3, 8, 9)]
    for heading in ("First queen", "start_col", "first_row", "first"):
        assert check(tmp_path, table(8, right).replace("first_column", heading)).ok
    assert check(tmp_path, table(8, [5])).totals == {"count": 1}
    total = known.SOLUTIONS[18]
    assert "only the sum" in check(tmp_path, table(18, [total // 2, *[0] * 16, total // 2])).notes[0]
    assert faults(check(tmp_path, table(18, [total, *[0] * 17]))) == [("count", 19)]


@pytest.mark.parametrize("base", ["0", "1"])
def test_what_count_by_column_prints_reads_back(tmp_path, base):
    text = cli("count", "8", "--by-column", "--base", base).stdout
    for request in ({}, {"sizes": [8]}, {"notation": "counts"}):
        verdict = check(tmp_path, text, **request)
        assert (verdict.ok, [(size.n, size.found) for size in verdict.sizes]) == (True, [(8, 92)])
    assert check(tmp_path, text.replace("\n", ",remark\n")).ok
    for form in ("json", "jsonl"):
        objects = output(f"count 4-6 --by-column --base {base} --format {form}")
        assert check(tmp_path, objects, sizes=[4, 5, 6]).ok
        assert not check(tmp_path, objects.replace('"solutions": 2', '"solutions": 3', 1)).ok
    assert not check(tmp_path, text, sizes=[9]).ok
    assert not check(tmp_path, text.replace(",16", ",15", 1)).ok
    for sizes in (None, [8]):
        assert not check(tmp_path, "\n".join(text.splitlines()[:-1]), sizes=sizes).ok


def test_the_verdict_names_what_it_left_unchecked(tmp_path):
    text, columns = check(tmp_path, "Week 3\nn,solutions,nodes\n8,92,2057\n").notes
    assert "1 line of text" in text
    assert columns == "columns not checked: 'nodes'"


@pytest.mark.parametrize("heading", ["count", "distinct", "Solutions (CPU)", "expected", "found"])
def test_every_column_that_names_a_count_is_checked(tmp_path, heading):
    assert not check(tmp_path, f"n,solutions,{heading}\n8,92,93\n").ok


def test_fundamental_counts_are_exact(tmp_path):
    assert check(tmp_path, "27 29363495934315694\n", fundamental=True).ok
    assert not check(tmp_path, "27 29363495934315696\n", fundamental=True).ok
    assert faults(check(tmp_path, "n,solutions,fundamental\n8,92,12\n9,352,45\n")) == [("count", 3)]


def test_a_table_must_hold_what_was_asked_and_something_to_check(tmp_path):
    assert check(tmp_path, TABLES["csv"], sizes=[4, 8, 11]).ok
    assert faults(check(tmp_path, TABLES["csv"], sizes=[4, 5, 8])) == [("size", 4), ("size", None)]
    assert "n = 30" in check(tmp_path, "8,92\n30,8\n").notes[0]
    for content in ("n,count\n", "30,8\n"):
        assert faults(check(tmp_path, content)) == [("empty", None)]
    with pytest.raises(nq.InputError, match="board options"):
        check(tmp_path, TABLES["csv"], board=nq.Board(8, [(0, 0)]))


@settings(max_examples=200)
@given(mutations(list(TABLES.values())))
def test_any_mutated_table_gives_a_verdict_or_the_packages_own_error(tmp_path_factory, content):
    with suppress(nq.InputError):
        assert check(tmp_path_factory.getbasetemp(), content).kind


def test_published_tables():
    assert len(verify_path(public_data("oeis/A000170_total.csv"), Request()).sizes) == 28
    assert verify_path(public_data("oeis/A000170_total.csv"), Request(sizes=range(1, 28))).ok
    assert verify_path(public_data("oeis/A002562_fundamental.csv"), Request(fundamental=True)).ok
    assert verify_path(public_data("oeis/A059963_by_first_column.csv"), Request(sizes=range(1, 12))).ok
    wrong = verify_path(public_data("oeis/published_wrong_counts.csv"), Request())
    assert [(finding.kind, finding.n) for finding in wrong.findings] == [("count", 24), ("count", 26)]


@pytest.fixture(scope="module")
def finished_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "run"
    nq.run_batch(range(1, 10), out=folder, list_up_to=8, base=1, fundamental=True)
    return folder


@pytest.fixture
def folder(finished_run, tmp_path):
    return shutil.copytree(finished_run, tmp_path / "run")


def test_a_run_passes_whole(folder):
    result = cli("verify", folder, "--sizes", "1-9")
    assert (result.returncode, result.stderr) == (0, "")
    assert "8 files of solutions" in result.stdout
    assert verify_path(folder, Request(sizes=range(1, 11))).totals == {"size": 1}
    for name in ("summary.csv", "columns.csv"):
        assert verify_path(folder / name, Request(sizes=range(1, 10))).ok


@pytest.mark.parametrize(
    ("name", "changes", "kind", "blamed"),
    [
        ("summary.csv", {"\n9,352,": "\n9,353,"}, "count", "summary.csv"),
        ("summary.csv", {",ok,": ",mismatch,"}, "inconsistent", "summary.csv"),
        ("summary.csv", {",46": ",45"}, "count", "summary.csv"),
        ("summary.csv", {"\n9,352,": "\n9,,"}, "inconsistent", "summary.csv"),
        ("columns.csv", {"\n9,1,28,": "\n9,1,29,"}, "inconsistent", "columns.csv"),
        ("columns.csv", {"\n9,1,28,": "\n9,1,30,", "\n9,2,30,": "\n9,2,28,"}, "inconsistent", "columns.csv"),
        (
            "columns.csv",
            {"\n4,1,0,": "\n4,1,1,", "\n4,2,1,": "\n4,2,0,", "\n4,3,1,": "\n4,3,0,", "\n4,4,0,": "\n4,4,1,"},
            "inconsistent",
            "columns.csv",
        ),
        ("timings.csv", {"\n9,": "\n10,"}, "inconsistent", "timings.csv"),
        ("run.json", {'"solutions": 352': '"solutions": 353'}, "inconsistent", "run.json"),
        ("solutions/n04.csv", {"3,1,4,2\n": ""}, "missing", "solutions/n04.csv"),
        ("solutions/n04.csv", {"3,1,4,2": "2,0,3,1", "2,4,1,3": "1,3,0,2"}, "invalid", "solutions/n04.csv"),
    ],
)
def test_a_change_to_any_file_of_a_run_is_found(folder, name, changes, kind, blamed):
    content = (folder / name).read_text()
    for old, new in changes.items():
        assert old in content
        content = content.replace(old, new)
    (folder / name).write_text(content)
    assert (kind, blamed) in [(finding.kind, finding.file) for finding in verify_path(folder, Request()).findings]


@pytest.mark.parametrize("name", ["solutions/n02.csv", "solutions/n08.csv", "columns.csv", "timings.csv"])
def test_a_lost_file_is_found(folder, name):
    (folder / name).unlink()
    assert [finding.file for finding in verify_path(folder, Request()).findings] == [name]


def test_a_total_far_from_its_estimate_is_a_failed_count(tmp_path, monkeypatch):
    interrupt(10, tmp_path, count_only=True)
    plant_fault(next(tmp_path.rglob("*.log")), 400)
    monkeypatch.delitem(known.SOLUTIONS, 10)
    nq.run_batch(10, tmp_path, count_only=True)
    (finding,) = verify_path(tmp_path, Request()).findings
    assert finding.kind == "count"
    assert "from the estimate" in finding.message


def test_a_shard_passes_and_says_what_is_left_unchecked(tmp_path):
    nq.run_batch([8], out=tmp_path, shard="1/2")
    verdict = verify_path(tmp_path / "shard-1-of-2", Request())
    assert verdict.ok
    assert verdict.notes == ["not checked until the shards are merged: n = 8"]


def test_an_unfinished_shard_fails_and_says_how_to_go_on(tmp_path):
    interrupt(10, tmp_path, shard="1/2")
    (finding,) = verify_path(tmp_path / "shard-1-of-2", Request()).findings
    assert finding.kind == "empty"
    assert finding.message == "no size is finished yet; repeat the run's command to resume"
