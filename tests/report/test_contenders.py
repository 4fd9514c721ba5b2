import pytest
from made_up_runs import make_run, outside, read_csv, read_page, table, timed

from nqueens_batch import InputError, InputTypeError, write_report
from nqueens_batch.report import Report

FORMULA = "=<b>$\\x$</b>"


def comparisons(folder, *columns, baseline=None):
    return [
        " ".join(map(str, row)) for row in Report(folder, baseline=baseline).comparisons()[list(columns)].to_numpy()
    ]


def drifting(seconds):
    return [seconds, 2 * seconds, 1.5 * seconds]


@pytest.fixture
def lecture(tmp_path):
    rows = []
    for n in (8, 9):
        rows += timed(n, drifting(0.1 * (n - 7)), "process")
        rows += outside(FORMULA, n, drifting(0.11 * (n - 7)), peak_mb=12.0)
        rows += outside("_twin", n, drifting(0.11 * (n - 7)))
        rows += outside("crashes", n, [0.001], status="failed")
    rows += outside("slow", 8, drifting(0.05)) + outside("slow", 9, [0.01]) + outside("slow", 9, [5], status="timeout")
    rows += outside("wrong", 8, drifting(0.01)) + outside("wrong", 9, [0.01], status="mismatch", solutions=351)
    return make_run(tmp_path, rows)


def test_the_right_ones_are_ranked_and_compared_and_the_others_named(lecture):
    write_report(lecture)
    page = read_page(lecture)
    assert page.find(".//header/p").text == (
        f"At n = 9 on 1 worker, rows is fastest (300 ms); {FORMULA} takes 1.10 times as long. "
        "Wrong: wrong. Failed: crashes. Timed out: slow."
    )
    assert [
        tuple(map(row.get, ("rank", "solver", "n", "ratio", "floor", "memory"))) for row in table(page, "ranking")
    ] == [
        ("1", "rows", "9", "1.00", "150 ms", None),
        ("2", FORMULA, "9", "1.10", "165 ms", "12 MB"),
        ("2", "_twin", "9", "1.10", "165 ms", None),
        ("4", "slow", "8", None, None, None),
    ]
    assert [tuple(row.values()) for row in table(page, "faults")] == [
        ("crashes", "failed", "8-9", None, None),
        ("slow", "timeout", "9", None, None),
        ("wrong", "mismatch", "9", "351", "352"),
    ]
    assert page.find(".//b") is None
    assert "_twin" in (lecture / "plots" / "time.svg").read_text(encoding="utf-8")
    rows = read_csv(lecture / "comparison.csv")
    assert ",".join(rows[0]) == "n,workers,contender,baseline,ratio,low,high,verdict"
    assert [" ".join(map(row.get, ("n", "contender", "baseline", "ratio", "verdict"))) for row in rows] == [
        *[f"8 '{FORMULA} rows 1.1 slower", "8 _twin rows 1.1 slower", "8 slow rows 0.5 faster"],
        *[f"9 '{FORMULA} rows 1.1 slower", "9 _twin rows 1.1 slower"],
    ]


@pytest.mark.parametrize(
    ("baseline", "chosen"),
    [(None, "rows/avx2"), ("nqueens-batch", "rows/avx2"), ("portable", "rows/portable"), ("colours", "colours/avx2")],
)
def test_a_baseline_is_found_by_a_part_of_its_name(tmp_path, baseline, chosen):
    folder = make_run(tmp_path, timed(9, [1], method="colours") + timed(9, [2], backend="portable") + timed(9, [3]))
    assert comparisons(folder, "baseline", "low", baseline=baseline) == [f"{chosen} nan"] * 2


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
    folder = make_run(tmp_path, timed(9, [1] * 3, "process") + outside("a", 9, [1.2] * 3, invocation=invocation))
    assert comparisons(folder, "verdict") == [verdict]
    assert ("lead, with no clear difference" in Report(folder).answer) == bool(invocation)


def test_only_the_same_work_is_compared(tmp_path):
    rows = timed(9, [1], "listed") + timed(9, [0.01]) + timed(9, [2], "process") + outside("a", 9, [3])
    assert comparisons(make_run(tmp_path, rows), "contender", "baseline", "ratio") == ["a rows 1.5"]


def test_a_wrong_count_of_ours_wins_no_race(tmp_path):
    rows = [row for n in (8, 9) for row in timed(n, [1], "process") + outside("a", n, [2])]
    assert comparisons(make_run(tmp_path, rows, {9: 356}), "n", "contender") == ["8 a"]


def test_a_program_is_judged_by_its_newest_command(tmp_path):
    rows = outside("a", 9, [3], status="mismatch") + outside("b", 9, [3]) + timed(9, [2], "process", invocation=1)
    rows += outside("a", 9, [4], invocation=1) + outside("b", 9, [4], status="mismatch", invocation=1)
    assert comparisons(make_run(tmp_path, rows), "contender", "ratio") == ["a 2.0"]
