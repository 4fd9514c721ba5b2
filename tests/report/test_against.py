import pytest
from click.testing import CliRunner
from made_up_runs import make_run, outside, read_csv, read_page, table, text_of, timed

from nqueens_batch import InputError, write_report
from nqueens_batch.cli.report import report_command
from nqueens_batch.report import Report
from nqueens_batch.support.build import this_build

pytestmark = pytest.mark.usefixtures("no_plots")


@pytest.fixture
def runs(tmp_path):
    return lambda these, others: (make_run(tmp_path / "new", these), make_run(tmp_path / "old", others))


def gate(new, old, limit="1.2"):
    arguments = [str(new), "--against", str(old), "--fail-if-slower", limit]
    return CliRunner().invoke(report_command, arguments, standalone_mode=False, catch_exceptions=False).return_value


@pytest.mark.parametrize(("before", "after", "status"), [(1, 1.19, 0), (1, 1.21, 1), (0.001, 0.009, 0), (0.001, 1, 1)])
def test_the_gate_names_each_long_median_that_is_over_the_limit(runs, caplog, before, after, status):
    assert gate(*runs(timed(13, [1]) + timed(14, [after] * 3), timed(13, [2]) + timed(14, [before] * 3))) == status
    assert ("too slow: n = 14, rows on 1 worker" in caplog.text) == bool(status)
    assert "too slow: n = 13" not in caplog.text


def test_a_program_that_now_times_out_fails_the_gate(runs, caplog):
    ours = timed(12, [1], "process")
    assert gate(*runs(ours + outside("a", 12, [9], status="timeout"), ours + outside("a", 12, [1]))) == 1
    assert "n = 12, a: timeout" in caplog.text


@pytest.mark.parametrize("these", [timed(13, [1]), timed(12, [9], "process")])
def test_a_gate_with_nothing_to_judge_does_not_pass(runs, these):
    new, old = runs(these, timed(12, [1]))
    with pytest.raises(InputError, match="nothing to judge"):
        gate(new, old)
    write_report(new, old)
    assert "nothing to compare" in text_of(read_page(new), "comparison")


@pytest.mark.parametrize("newer", [{"n": 15}, {"n": 16, "method": "colours"}])
def test_the_gate_passes_no_time_that_a_folder_kept_from_an_earlier_build(runs, newer):
    before = timed(15, [1], build="a") + timed(16, [70], build="a")
    with pytest.raises(InputError, match=r"cannot judge n = (15-)?16, .* --fresh"):
        gate(*runs(before + timed(times=[1], build="b", invocation=1, **newer), before))


def test_the_gate_passes_no_long_count_that_this_build_did_not_repeat(runs):
    new, old = runs(timed(21, [70], cpu_seconds=70, build="a"), timed(21, [70], cpu_seconds=70, build="a"))
    with pytest.raises(InputError, match="cannot judge n = 21"):
        gate(new, old)
    assert gate(make_run(new, timed(21, [70], cpu_seconds=70, build=this_build())), old) == 0


def test_the_gate_holds_no_count_against_a_listing(runs):
    assert gate(*runs(timed(12, [9], "listed") + timed(14, [1]), timed(12, [1]) + timed(14, [1]))) == 0


@pytest.mark.parametrize("limit", ["0.2", "nan", "inf"])
def test_a_limit_is_a_ratio_and_needs_another_run(limit):
    with pytest.raises(InputError, match="a ratio of 1 or more"):
        gate("new", "old", limit)
    assert "add --against" in str(CliRunner().invoke(report_command, ["new", "--fail-if-slower", "1.2"]).exception)


def test_each_other_run_has_its_rows_section_and_plots(tmp_path):
    new = make_run(tmp_path / "new", timed(12, [2, 2]))
    others = [make_run(tmp_path / name / "run", timed(12, [time] * 2)) for name, time in (("a", 1), ("b", 2))]
    write_report(new, map(str, others))
    assert [(row["baseline"], row["ratio"], row["verdict"]) for row in read_csv(new / "comparison.csv")] == [
        (str(others[0]), "2.0", "slower"),
        (str(others[1]), "1.0", "no clear difference"),
    ]
    assert [table(read_page(new), name)[0]["ratio"] for name in ("comparison", "comparison-2")] == ["2.00", "1.00"]
    assert (new / "plots" / "comparison-2-times.svg").exists()
    write_report(new)
    assert not list(new.glob("plots/comparison*"))


def test_like_is_compared_with_like(runs):
    these = timed(11, [1]) + timed(11, [2], backend="avx512") + timed(12, [1]) + timed(12, [2], workers=2)
    others = timed(11, [3], backend="portable") + timed(11, [4], backend="avx512") + timed(12, [5], workers=2)
    these += timed(13, [3], workers=2)
    others += [row for workers in (1, 2, 4) for row in timed(13, [6 + workers], method="colours", workers=workers)]
    (other,) = Report(*runs(these, others)).others
    assert [(pair.this["median"], pair.other["median"]) for pair in other.pairs] == [(1, 4), (2, 4), (2, 5), (3, 8)]


def test_notes_say_what_a_comparison_cannot_show(tmp_path):
    old = make_run(tmp_path / "old", timed(12, [1], method="colours") + timed(13, [1]), {12: 14208})
    write_report(make_run(tmp_path / "new", timed(12, [1])), old)
    notes = text_of(read_page(tmp_path / "new"), "comparison")
    for note in ("rows on 1 worker here; colours on 1", "n = 13: timed in only one", "n = 12: the counts differ"):
        assert note in notes
