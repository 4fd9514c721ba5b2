import base64
import json
import re
import shutil
import statistics

import naive
import numpy as np
import pytest
from click.testing import CliRunner
from folder_support import contents
from made_up_runs import make_run, outside, read_csv, read_page, table, text_of, timed
from matplotlib.figure import Figure
from matplotlib.image import imread
from support import ROOT, cli

from nqueens_batch import run_batch, write_report
from nqueens_batch.cli.report import report_command
from nqueens_batch.report import Report
from nqueens_batch.support.build import this_build

FIXTURES = ROOT / "tests" / "fixtures"
PLOTS = {
    "time",
    "speed-up",
    "efficiency",
    "search-and-writing",
    "column-solutions",
    "column-time",
    "heat-map",
    "boards",
}


def seconds(text):
    number, unit = text.split()
    return float(number) * {"ms": 1e-3, "s": 1}[unit]


def page_of(folder, against=()):
    assert write_report(folder, against) == folder / "report.html"
    return read_page(folder)


def drawn(folder, name):
    (plot,) = (plot for section in Report(folder).sections for plot in section.plots if plot.name == name)
    plot.draw(figure := Figure())
    return figure.axes[0]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A real run, and what the real command printed of it as JSON."""
    folder = tmp_path_factory.mktemp("lab")
    run_batch(range(4, 9), out=folder, repeat=2, workers=[1, 2], list_up_to=7)
    result = cli("report", folder, "--format", "json")
    assert result.returncode == 0, result.stderr
    return folder, json.loads(result.stdout)


def test_the_page_and_the_printed_rows_agree_with_the_tables(lab):
    folder, printed = lab
    page, timings = read_page(folder), read_csv(folder / "timings.csv")
    assert [row["solutions"] for row in table(page, "counts")] == ["2", "10", "4", "40", "92"]
    shown = {(int(row["n"]), row["method"], int(row["workers"])): row for row in table(page, "time")}
    assert len(shown) == len(printed) == len(timings) / 2
    for row in printed:
        series = [one for one in timings if all(one[key] == str(row[key]) for key in ("n", "mode", "workers"))]
        median = statistics.median(float(one["seconds"]) for one in series)
        name = "rows listed" if row["mode"] == "listed" else "rows"
        assert row["median"] == pytest.approx(median, abs=1e-9)
        assert seconds(shown[row["n"], name, row["workers"]]["median"]) == pytest.approx(median, 0.006)
    times = [float(row["seconds"] or 0) for row in read_csv(folder / "columns.csv") if row["n"] == "8"][:4]
    assert f"imbalance is {max(times) / statistics.mean(times):.2f}" in text_of(page, "columns")


def test_a_page_of_one_solver_speaks_of_no_others(lab):
    assert not re.search(r"\b(contenders?|ours?)\b", "".join(read_page(lab[0]).find("body").itertext()), re.IGNORECASE)


def test_the_page_needs_no_other_file_and_holds_its_plots_as_they_are_saved(lab):
    page, plots = read_page(lab[0]), lab[0] / "plots"
    addresses = [node.get(key) for node in page.iter() for key in ("src", "srcset", "href") if node.get(key)]
    assert all(address.startswith(("data:", "#")) for address in addresses)
    shown = {base64.b64decode(image.get("src").partition(",")[2]) for image in page.iter("img")}
    assert shown == {(plots / f"{name}.svg").read_bytes() for name in PLOTS}
    assert all(imread(plots / f"{name}.png")[..., :3].std() > 0.05 for name in PLOTS)


def test_a_comparison_names_both_builds(lab):
    report = Report(lab[0], FIXTURES / "finished")
    note = f"the runs differ in the build: {this_build()} here; 1.0.0 there"
    assert any(note in section.notes for section in report.sections)


def test_the_same_data_gives_the_same_files(tmp_path):
    write_report(folder := make_run(tmp_path, timed(12, [1, 2])))
    before = contents(folder)
    write_report(folder)
    assert contents(folder) == before


@pytest.mark.usefixtures("no_plots")
def test_the_opening_gives_the_speed_up_and_the_tables_the_planted_figures(tmp_path):
    rows = timed(16, [0.6]) + timed(15, [0.1]) + timed(17, [3], method="colours")
    rows += timed(17, [2], method="colours", workers=2) + timed(8, [0.08], "listed", write_seconds=0.06)
    page = page_of(make_run(tmp_path, rows))
    assert page.find(".//header/p").text == "Counting n = 17 takes 2 s on 2 workers, a speed-up of 1.50 over 1 worker."
    assert [row["growth"] for row in table(page, "time")] == [None, "6.00", None, None, None]
    assert [(row["speed-up"], row["efficiency"]) for row in table(page, "scaling")] == [("1.50", "75%")]
    assert table(page, "split") == [{"n": "8", "search": "25%", "writing": "75%"}]


def test_counting_is_one_curve_with_its_change_of_method_marked(tmp_path):
    rows = timed(15, [1]) + timed(16, [2]) + timed(17, [3], method="colours") + timed(15, [9], "listed")
    axes = drawn(make_run(tmp_path, rows), "time")
    lines = [line.get_xydata().tolist() for line in axes.lines if len(line.get_xdata())]
    assert lines == [[[15, 1], [16, 2], [17, 3]], [[15, 9]], [[16.5, 0], [16.5, 1]]]
    assert [text.get_text() for text in axes.texts] == ["rows", "colours"]


def test_each_warning_names_its_sizes(tmp_path):
    rows = timed(4, [0.001, 0.002]) + timed(14, [1, 1.5]) + timed(16, [30]) + timed(17, [200], resumed=True)
    rows += timed(15, [5, 5.1], workers=2, cpu_seconds=9.5) + timed(19, [5, 5.1], workers=2, cpu_seconds=5)
    rows += outside("one thread", 20, [5, 5.1], workers=2, cpu_seconds=5) + outside("waits", 21, [5, 5], cpu_seconds=3)
    warnings = [warning for section in Report(make_run(tmp_path, rows)).sections for warning in section.warnings]
    starts = [
        "n = 17: a resumed",
        "n = 4: too short",
        "n = 14: too noisy",
        "n = 19,21: the CPU",
        "n = 16: measured once",
    ]
    assert [warning[: len(start)] for warning, start in zip(warnings, starts, strict=True)] == starts


@pytest.mark.usefixtures("no_plots")
def test_a_resumed_time_stands_beside_its_count_and_in_no_statistic(tmp_path):
    page = page_of(make_run(tmp_path, timed(20, [5], resumed=True)))
    assert [section.get("id") for section in page.iter("section")] == ["counts"]
    assert table(page, "counts")[0]["resumed time"] == "5 s"


@pytest.mark.usefixtures("no_plots")
def test_a_wrong_count_fails_whatever_a_table_claims(tmp_path):
    summary = make_run(tmp_path, timed(12, [1])) / "summary.csv"
    summary.write_text(summary.read_text().replace("14200", "14208"))
    result = CliRunner().invoke(report_command, [str(tmp_path)], standalone_mode=False)
    assert result.return_value == 1
    assert re.search(r"14,208 +mismatch", result.stdout)


def test_the_heat_map_agrees_with_the_naive_solver(tmp_path):
    folder = shutil.copytree(FIXTURES / "base-1", tmp_path / "run")
    (folder / "solutions" / "n06.csv").unlink()
    solutions = np.array(naive.solutions(5))
    expected = [[np.mean(columns == column) for column in range(5)] for columns in solutions.T]
    assert drawn(folder, "heat-map").collections[0].get_array().tolist() == expected


@pytest.mark.parametrize(("mark", "encoding"), [(",", "utf-8"), (";", "utf-8-sig"), ("\t", "utf-16")])
def test_solutions_are_read_by_the_names_of_their_columns_as_a_spreadsheet_saves_them(tmp_path, mark, encoding):
    path = shutil.copytree(FIXTURES / "finished", tmp_path / "run") / "solutions" / "n06.csv"
    lines = ["Six queens", *(mark.join(line.split(",")[::-1]) for line in path.read_text().upper().splitlines())]
    path.write_text("\n".join([*lines, mark * 5]), encoding, newline="\r\n")
    (section,) = (section for section in Report(tmp_path / "run").sections if section.name == "positions")
    assert list(map(tuple, section.plots[0].draw.args[0])) == list(naive.solutions(6))


@pytest.mark.parametrize("new", ["", "1,3,5,0,2,99\n", "1,3,5\n", "1,3,5,0,2,x\n"])
def test_a_damaged_file_of_solutions_is_left_out_with_a_warning(tmp_path, caplog, new):
    path = shutil.copytree(FIXTURES / "finished", tmp_path / "run") / "solutions" / "n06.csv"
    path.write_text(path.read_text().replace("1,3,5,0,2,4\n", new))
    assert "n = 5" in drawn(tmp_path / "run", "heat-map").get_title()
    assert "n06.csv is left out" in caplog.text


@pytest.mark.usefixtures("no_plots")
@pytest.mark.parametrize("name", sorted(str(path.parent.relative_to(FIXTURES)) for path in FIXTURES.rglob("run.json")))
def test_every_stored_folder_gets_a_report_and_loses_nothing(tmp_path, name):
    folder = shutil.copytree(FIXTURES / name, tmp_path / "run")
    before = {content for file, content in contents(folder).items() if file != "checksums.json"}
    page, sizes = page_of(folder, folder), [row["n"] for row in read_csv(folder / "summary.csv")]
    assert [row["n"] for row in table(page, "counts" if sizes else "unfinished")] == (sizes or ["25"])
    assert before <= {path.read_bytes() for path in folder.rglob("*") if path.is_file()}
