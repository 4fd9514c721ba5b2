import base64
import csv
import os
import re
import shutil
import statistics
from xml.etree import ElementTree

import naive
import pytest
from click.testing import CliRunner
from made_up_runs import make_run, read_page, table, timed
from matplotlib.image import imread
from support import cli, posix_only

from nqueens_batch import InputFileError, InputTypeError, load_run, run_batch
from nqueens_batch.cli.report import command
from nqueens_batch.report import build_report, write_report
from nqueens_batch.report.positions import find_positions

SECONDS = {"ms": 1e-3, "s": 1, "min": 60, "h": 3600, "days": 86400}
PLOTS = "time speed-up efficiency search-and-writing column-solutions column-time heat-map boards comparison"
PLOTS += " comparison-times"


def rich_timings(factor=1):
    rows = []
    for workers in (1, 2):
        for n in (6, 7, 8):
            times = [n / 100, n / 90, n / 95]
            rows += timed(n, times, "listed", workers=workers, search_seconds=0.02, write_seconds=0.06)
        for n in (26, 27):
            times = [factor * 7 ** (n - 23) / workers * noise for noise in (1.03, 1, 0.98)]
            rows += timed(n, times, method="colours", workers=workers)
    return rows


def seconds(text):
    number, unit = text.removeprefix("about ").replace(",", "").split()
    return float(number) * SECONDS[unit]


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write(folder, against=()):
    assert write_report(folder, against) == folder / "report.html"
    return read_page(folder)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    """A run with every section, compared by the real command with one that is twice as fast from n = 26."""
    root = tmp_path_factory.mktemp("rich")
    folder = make_run(root / "run", rich_timings(2))
    result = cli("report", folder, "--against", make_run(root / "other", rich_timings(), processor="Test 4000"))
    assert result.returncode == 0, result.stderr
    return folder, result


@pytest.fixture
def rich(compared):
    return compared[0]


@pytest.fixture
def small(tmp_path):
    return make_run(tmp_path / "run", timed(12, [0.5]))


@pytest.fixture
def listed(tmp_path):
    return make_run(tmp_path / "run", [*timed(5, [1], "listed"), *timed(6, [1], "listed")])


@pytest.fixture
def real(tmp_path, no_plots):
    run_batch(range(4, 9), out=tmp_path / "run", repeat=2, workers=[1, 2], list_up_to=7)
    write(tmp_path / "run")
    return tmp_path / "run"


@pytest.mark.parametrize("run", ["rich", "real"])
def test_the_page_agrees_with_the_tables(request, run):
    folder = request.getfixturevalue(run)
    page, timings = read_page(folder), rows_of(folder / "timings.csv")
    assert [(row["n"], row["solutions"].replace(",", ""), row["check"]) for row in table(page, "counts")] == [
        (row["n"], row["solutions"], row["check"]) for row in rows_of(folder / "summary.csv")
    ]
    assert len(table(page, "time")) == 10
    for shown in table(page, "time"):
        rows = [row for row in timings if (row["n"], row["workers"]) == (shown["n"], shown["workers"])]
        assert {f"{row['method']} {row['mode']}".removesuffix(" counted") for row in rows} == {shown["contender"]}
        times = [float(row["seconds"]) for row in rows]
        median = statistics.median(times)
        assert int(shown["runs"]) == len(times)
        assert (seconds(shown["median"]), seconds(shown["minimum"])) == pytest.approx((median, min(times)), 0.006)
        spread = 100 * statistics.stdev(times) / median
        assert float(shown["spread"][:-1]) == pytest.approx(spread, abs=0.051 if spread < 9.9 else 0.51)
    assert [(row["column"], row["solutions"]) for row in table(page, "columns")] == [
        (row["first_column"], row["solutions"]) for row in rows_of(folder / "columns.csv") if row["n"] == "8"
    ]


def test_the_page_has_the_planted_growth_speed_up_and_split(rich):
    page = read_page(rich)
    assert table(page, "growth")[-1]["growth factor"] == "5.00"
    estimates = {int(row["n"]): seconds(row["estimate"]) for row in table(page, "growth", 1)[-3:]}
    assert estimates == pytest.approx({28: 343 * 25, 29: 2401 * 25, 30: 343 * 625}, 0.05)
    assert [(row["speed-up"], row["efficiency"]) for row in table(page, "scaling")][2:4] == [
        ("1.00", "50%"),
        ("2.00", "100%"),
    ]
    assert table(page, "split")[0] == {"n": "6", "search": "25%", "writing": "75%"}


def test_the_comparison_is_on_the_page_and_on_the_terminal(compared):
    folder, result = compared
    rows = table(read_page(folder), "comparison")
    assert [(row["ratio"], row["verdict"]) for row in rows] == [
        *[("1.00", "no clear difference")] * 6,
        *[("2.00", "slower")] * 4,
    ]
    assert len(re.findall(r"2\.00 +1\.\d\d to 2\.\d\d +slower", result.stdout)) == 4
    for text in (result.stdout, "".join(read_page(folder).itertext())):
        assert "234,907,967,154,122,528" in text
        assert "processor: Test 3000 here; Test 4000 there" in text


def test_the_page_needs_no_other_file_and_its_plots_are_saved(rich):
    page = read_page(rich)
    addresses = [node.get(key) for node in page.iter() for key in ("src", "srcset", "href") if node.get(key)]
    assert all(address.startswith(("data:", "#")) for address in addresses)
    shown = {base64.b64decode(image.get("src").partition(",")[2]) for image in page.iter("img")}
    assert len(shown) == len(PLOTS.split())
    for name in PLOTS.split():
        svg = rich / "plots" / f"{name}.svg"
        assert ElementTree.parse(svg).getroot().tag.endswith("svg")
        assert any(svg.read_bytes().startswith(image) for image in shown)
        assert imread(svg.with_suffix(".png"))[..., :3].std() > 0.05


def test_the_same_data_gives_the_same_bytes_also_after_a_spreadsheet(rich, tmp_path):
    folder = shutil.copytree(rich, tmp_path / "run", ignore=shutil.ignore_patterns("plots", "report.html", "comp*"))
    for path in folder.rglob("*.csv"):
        text = re.sub(r"(?<=\d)\.(?=\d)", ",", path.read_text().replace(",", ";")).replace("False", "FALSCH")
        path.write_bytes(("\ufeff" + text.replace("\n", "\r\n") + ";;\r\n").encode())
    write(folder, rich.parent / "other")
    assert files_of(folder / "plots") == files_of(rich / "plots")
    assert (folder / "report.html").read_bytes() == (rich / "report.html").read_bytes()


@pytest.mark.usefixtures("no_plots")
def test_one_measurement_of_one_size_leaves_sections_and_spread_out(small):
    page = write(small)
    assert [section.get("id") for section in page.iter("section")] == ["counts", "time", "machine"]
    assert "spread" not in table(page, "time")[0]
    assert "measured once" in page.find(".//header//li").text


def test_a_run_with_only_a_resumed_time_has_no_statistics(tmp_path):
    report = build_report(make_run(tmp_path / "run", timed(20, [5], resumed=True)))
    assert [section.name for section in report.sections] == ["counts", "machine"]
    assert report.overview.rows == [["20", "39,029,188,884", "ok", "5 s"]]
    assert report.overview.headings[-1] == "resumed time"


def test_a_shard_has_no_count_and_says_what_its_times_cover(tmp_path, small):
    report = build_report(make_run(tmp_path / "shard", timed(12, [0.25]), shard="1/2"), small)
    assert not report.failed
    assert "solutions" not in report.overview.headings
    assert "this is a shard" in report.warnings[0]
    assert "the runs differ in the share of the work: 1/2 here; all there" in report.sections[0].notes


def test_notes_say_what_a_comparison_cannot_show(tmp_path, small):
    other = make_run(tmp_path / "other", [*timed(12, [1], method="colours"), *timed(13, [1])], {12: 14201})
    notes = "\n".join(build_report(small, other).sections[0].notes)
    for note in ("rows, 1 worker here; colours, 1", "n = 13: timed in only one", "counts differ"):
        assert note in notes


@pytest.mark.usefixtures("no_plots")
def test_runs_with_no_size_in_common(tmp_path, small):
    page = write(small, make_run(tmp_path / "other", timed(13, [1])))
    assert "nothing to compare" in "".join(page.find(".//section[@id='comparison']").itertext())


@pytest.mark.usefixtures("no_plots")
def test_a_wrong_count_fails_whatever_the_table_claims(small):
    edit(small / "summary.csv", "14200", "14201")
    result = CliRunner().invoke(command, [str(small)], standalone_mode=False)
    assert result.return_value == 1
    assert re.search(r"14,201 +mismatch", result.stdout)
    assert table(read_page(small), "counts")[0]["check"] == "mismatch"


def test_an_edited_count_shows_where_none_is_published(tmp_path):
    folder = make_run(tmp_path / "run", timed(30, [1]), {30: 2579372415823412736})
    assert not build_report(folder).failed
    edit(folder / "summary.csv", "2579", "2578")
    assert build_report(folder).failed


def test_a_rounded_count_stops_the_command_with_one_line(small):
    edit(small / "summary.csv", "14200", "1.42E+04")
    result = cli("report", small)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "line 2, column solutions: 1.42E+04 was rounded" in result.stderr


def test_text_from_a_folder_stays_text(tmp_path):
    text = "</dd><script>alert(1)</script> \"'&amp; {{ 7 * 7 }}"
    timings = timed(12, [1], method="<b>$\\frac$ --\x1b[2j\u4e2d")
    name = "&run" if os.name == "nt" else "<i>run"  # Windows allows no < in a name
    folder = make_run(tmp_path / name, timings, command=text, host=text + "\ud800")
    page = write(folder)
    assert not {"script", "b", "i"} & {node.tag for node in page.iter()}
    assert [node.text for node in page.iter("dd")][:3:2] == [text, text + "\\ud800"]
    assert table(page, "time")[0]["contender"] == "<b>$\\frac$ --\\x1b[2j\u4e2d"
    assert ElementTree.parse(folder / "plots" / "time.svg").getroot().tag.endswith("svg")


@pytest.mark.parametrize("base", [0, 1])
def test_positions_agree_with_the_naive_solver(tmp_path, base):
    found = find_positions(load_run(make_run(tmp_path / "run", timed(7, [1], "listed"), base=base)))
    solutions = naive.solutions(7)
    expected = [[sum(one[row] == column for one in solutions) for column in range(7)] for row in range(7)]
    assert (found.queens.tolist(), found.base, len(found.examples)) == (expected, base, 4)
    assert all(tuple(solution) == solutions[number - 1] for number, solution in found.examples.items())


def test_an_absent_solution_file_is_passed_over_quietly(listed, caplog):
    (listed / "solutions" / "n06.csv").unlink()
    assert (find_positions(load_run(listed)).n, caplog.text) == (5, "")


@pytest.mark.parametrize("new", ["", "1,3,5,0,2,99\n", "1,3,5,0,2,x\n", "1,3,5\n", "1,3,5,0,2,4.5\n"])
def test_a_damaged_solution_file_is_left_out_with_a_warning(listed, caplog, new):
    edit(listed / "solutions" / "n06.csv", "1,3,5,0,2,4\n", new)
    assert find_positions(load_run(listed)).n == 5
    assert "n06.csv is left out" in caplog.text


@pytest.mark.parametrize("path", ["relative", "absolute", pytest.param("link", marks=posix_only)])
def test_a_solution_file_outside_the_folder_is_not_read(listed, caplog, path):
    inside = listed / "solutions" / "n06.csv"
    outside = inside.rename(listed.parent / "n06.csv")
    if path == "link":
        inside.symlink_to(outside)
    else:
        edit(listed / "summary.csv", "solutions/n06.csv", "../n06.csv" if path == "relative" else str(outside))
    assert find_positions(load_run(listed)).n == 5
    assert "outside the run's folder" in caplog.text


@pytest.mark.parametrize("name", ["report.html", "plots/time.png", "plots"])
@pytest.mark.usefixtures("no_plots")
def test_a_file_of_the_user_is_never_overwritten(small, name):
    (small / name).parent.mkdir(exist_ok=True)
    (small / name).write_text("mine")
    before = files_of(small)
    with pytest.raises(InputFileError, match="move or rename it"):
        write(small)
    assert files_of(small) == before


@pytest.mark.usefixtures("no_plots")
@pytest.mark.parametrize("name", ["comparison.csv", "plots/ratios.png", "plots/comparison-times.svg"])
def test_a_file_of_the_user_under_a_name_that_release_1_0_left_free_stops_nothing(tmp_path, caplog, name):
    folder = make_run(tmp_path, [row for n in (11, 12) for row in timed(n, [1]) + timed(n, [2], method="colours")])
    (folder / "plots").mkdir()
    (folder / name).write_text("machine,time")
    for _ in range(2):
        assert write_report(folder, against=folder).exists()
        assert (folder / name).read_text() == "machine,time"
    assert caplog.text.count(f"{folder / name} is left as it is") == 2
    assert not list(folder.rglob("*.edited-*"))


def test_against_is_none_or_folders(small):
    assert "comparison" not in [section.name for section in build_report(small, against=None).sections]
    for wrong in (8, [None]):
        with pytest.raises(InputTypeError, match="against must be"):
            build_report(small, against=wrong)


@pytest.mark.usefixtures("no_plots")
def test_the_table_of_comparisons_is_replaced_unless_it_was_edited(tmp_path):
    folder = make_run(tmp_path, timed(12, [1]) + timed(12, [2], method="colours"))
    write_report(folder)
    write_report(folder, baseline="colours")
    (folder / "report.html").unlink()
    write_report(folder, baseline="colours")
    assert not list(folder.glob("*.edited-*"))
    edit(folder / "comparison.csv", "rows", "mine")
    write_report(folder)
    assert "mine" in (folder / "comparison.edited-1.csv").read_text()
    assert rows_of(folder / "comparison.csv")[0]["baseline"] == "rows"


@pytest.mark.usefixtures("no_plots")
def test_every_run_to_compare_with_gets_its_section_and_plots(small, tmp_path):
    others = [make_run(tmp_path / name / "run", timed(12, [time])) for name, time in (("a", 1), ("b", 2))]
    page = write(small, map(str, others))
    assert [table(page, name)[0]["ratio"] for name in ("comparison", "comparison-2")] == ["0.50", "0.25"]
    assert len({title.text for title in page.iter("h2") if title.text.startswith("Against")}) == 2
    assert (small / "plots" / "comparison-2-times.svg").exists()
    write(small)
    assert not list(small.glob("plots/comparison*"))


def test_the_curves_of_a_default_run_are_explained(tmp_path):
    folder = make_run(tmp_path, timed(13, [1], "listed") + timed(14, [1]) + timed(17, [1], method="colours"))
    (lead,) = (section.lead for section in build_report(folder).sections if section.name == "time")
    assert re.search(r"rows listed. \(n = 13\) writes.*rows. \(n = 14\) only counts.*colours. \(n = 17\)", lead)


def test_a_second_report_replaces_only_what_the_first_left(small):
    write(small, small)
    shutil.copy(small / "plots" / "comparison.png", small / "plots" / "paper.png")
    edit(small / "plots" / "time.svg", "#0072b2", "#000000")
    edited = (small / "plots" / "time.svg").read_bytes()
    assert write(small).find(".//section[@id='comparison']") is None
    names = {path.name for path in (small / "plots").iterdir()}
    assert names == {"time.svg", "time.png", "time.edited-1.svg", "paper.png"}
    assert (small / "plots" / "time.edited-1.svg").read_bytes() == edited
    assert [path.name for path in small.glob("*.html")] == ["report.html"]


@pytest.mark.parametrize(
    ("mode", "last", "marked"), [("listed", 12, True), ("listed", 15, False), ("counted", 12, False)]
)
def test_an_estimate_across_the_change_of_writer_is_marked(tmp_path, mode, last, marked):
    folder = make_run(tmp_path, timed(last - 1, [0.1], mode) + timed(last, [0.5], mode))
    notes = [note for section in build_report(folder).sections for note in section.notes]
    assert any(note.startswith("n = 14-15: the estimates for listing are too high") for note in notes) == marked


def test_solutions_are_found_under_a_title(tmp_path):
    folder = make_run(tmp_path, timed(6, [0.1], "listed"))
    path = folder / "solutions" / "n06.csv"
    path.write_text("Week 3\n\n" + path.read_text().replace(",", ";"))
    assert find_positions(load_run(folder)).examples[1] == [1, 3, 5, 0, 2, 4]
