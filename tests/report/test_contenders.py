import csv
import io
from xml.etree import ElementTree

import pytest
from made_up_runs import make_run, outside, read_page, table, timed

from nqueens_batch import InputError, InputTypeError
from nqueens_batch.report import build_report, write_report
from nqueens_batch.run.tables import make_table, write_csv_with_pandas

FORMULA = "=<b>x</b>"


def comparisons(folder, *columns, baseline=None):
    rows = csv.DictReader(io.StringIO(build_report(folder, baseline=baseline).comparison.decode()))
    assert ",".join(rows.fieldnames) == "n,workers,contender,baseline,ratio,low,high,verdict"
    return [" ".join(row[column] for column in columns) for row in rows]


def drifting(seconds):
    return [seconds, 2 * seconds, 1.5 * seconds]


@pytest.fixture
def lecture(tmp_path):
    rows = []
    for n in (8, 9):
        rows += timed(n, drifting(0.1 * (n - 7)))
        rows += outside(FORMULA, n, drifting(0.11 * (n - 7)), peak_mb=12.0)
        rows += outside("_twin", n, drifting(0.11 * (n - 7)))
        rows += outside("crashes", n, [0.001], status="failed", output="</dd><i>\x1b[2J\n[exit status 1]")
    rows += outside("slow", 8, drifting(0.05)) + outside("slow", 9, [0.01]) + outside("slow", 9, [5], status="timeout")
    rows += outside("wrong", 8, drifting(0.01)) + outside("wrong", 9, [0.01], status="mismatch", solutions=351)
    return make_run(tmp_path, rows)


def test_the_right_ones_are_ranked_and_the_others_named(lecture):
    write_report(lecture)
    page = read_page(lecture)
    assert page.find(".//header/p").text == (
        f"At n = 9 on 1 worker, rows is fastest (300 ms); {FORMULA} takes 1.10 times as long. "
        "Wrong: wrong. Failed: crashes. Timed out: slow."
    )
    assert [section.get("id") for section in page.iter("section")][:4] == ["ranking", "time", "faults", "ratios"]
    assert [tuple(row.values()) for row in table(page, "ranking")] == [
        ("1", "rows", "9", "300 ms", "1.00", None, None),
        ("2", FORMULA, "9", "330 ms", "1.10", "165 ms", "12 MB"),
        ("2", "_twin", "9", "330 ms", "1.10", "165 ms", None),
        ("4", "slow", "8", "75 ms", None, "75 ms", None),
    ]
    assert [tuple(row.values()) for row in table(page, "faults")] == [
        ("crashes", "failed", "8-9", None, None),
        ("slow", "timeout", "9", None, None),
        ("wrong", "mismatch", "9", "351", "352"),
    ]
    assert "leave out start-up" in page.find(".//section[@id='ranking']//li").text
    assert page.find(".//section[@id='faults']//dd").text == "</dd><i>\\x1b[2J\n[exit status 1]"
    assert not {"b", "i"} & {node.tag for node in page.iter()}
    assert "_twin" in (lecture / "plots" / "time.svg").read_text(encoding="utf-8")
    assert ElementTree.parse(lecture / "plots" / "ratios.svg").getroot().tag.endswith("svg")


def test_the_table_of_comparisons_holds_only_good_times_and_no_formula(lecture):
    assert comparisons(lecture, "n", "contender", "baseline", "ratio", "verdict") == [
        *[f"8 '{FORMULA} rows 1.1 slower", "8 _twin rows 1.1 slower", "8 slow rows 0.5 faster"],
        *[f"9 '{FORMULA} rows 1.1 slower", "9 _twin rows 1.1 slower"],
    ]
    assert comparisons(lecture, "n", "contender", "ratio", baseline="slow")[:2] == ["8 rows 2.0", f"8 '{FORMULA} 2.2"]


@pytest.mark.parametrize(
    ("baseline", "chosen"),
    [(None, "rows/avx2"), ("nqueens-batch", "rows/avx2"), ("portable", "rows/portable"), ("colours", "colours/avx2")],
)
def test_a_baseline_is_found_by_a_part_of_its_name(tmp_path, baseline, chosen):
    folder = make_run(tmp_path, timed(9, [1], method="colours") + timed(9, [2], backend="portable") + timed(9, [3]))
    assert comparisons(folder, "baseline", "low", baseline=baseline) == [f"{chosen} "] * 2


def test_bad_arguments_are_refused_before_anything_is_written(lecture):
    for baseline in ("nobody", "wrong"):
        with pytest.raises(InputError, match="choose from: rows, "):
            write_report(lecture, baseline=baseline)
    for arguments in ({"baseline": 1}, {"against": 1}, {"against": [None]}, {"path": None}):
        with pytest.raises(InputTypeError):
            write_report(**{"path": lecture, **arguments})
    assert not (lecture / "plots").exists()


@pytest.mark.parametrize(("invocation", "verdict"), [(0, "slower"), (1, "no clear difference")])
def test_only_contenders_of_one_command_took_turns(tmp_path, invocation, verdict):
    folder = make_run(tmp_path, timed(9, [1, 1, 1]) + outside("a", 9, [1.2, 1.2, 1.2], invocation=invocation))
    assert comparisons(folder, "verdict") == [verdict]
    assert ("lead, with no clear difference" in build_report(folder).answer) == bool(invocation)


@pytest.mark.parametrize("backend", ["avx2", "portable", None])
def test_rows_that_run_json_does_not_know_still_took_turns(tmp_path, backend):
    folder = make_run(tmp_path, timed(9, [1, 1, 1]))
    rows = timed(9, drifting(1), backend=backend) + outside("new", 9, drifting(1.1))
    (folder / "timings.csv").write_bytes(write_csv_with_pandas(make_table("timings", rows)))
    assert comparisons(folder, "ratio", "verdict") == ["1.1 slower"]


def test_listing_is_not_compared_with_counting(tmp_path):
    assert comparisons(make_run(tmp_path, timed(9, [1], "listed") + timed(9, [2])), "n") == []
