"""Timing reports: a run's folder as tables, plots and one page."""

import os
from base64 import b64encode
from collections.abc import Iterable
from importlib import resources
from pathlib import Path

import jinja2

from nqueens_batch.errors import InputTypeError
from nqueens_batch.report import checks, comparison, comparison_sections, files, run_sections, time_sections
from nqueens_batch.report.content import ALARMS, LONG_TABLE, Report
from nqueens_batch.report.drawing import render
from nqueens_batch.report.series import collect, timings_of, went_wrong
from nqueens_batch.run.reader import Run, load_run
from nqueens_batch.run.tables import Cells, make_table
from nqueens_batch.run.unfinished import Begun, find_unfinished
from nqueens_batch.support.sizes import format_sizes
from nqueens_batch.support.table import printable

Folder = str | os.PathLike[str]
Others = Folder | Iterable[Folder] | None


def write_report(path: Folder, against: Others = (), baseline: str | None = None) -> Path:
    """Write report.html, its plots and comparison.csv into a run's folder, and give the page's path."""
    return save_report(build_report(path, against, baseline))


def build_report(path: Folder, against: Others = (), baseline: str | None = None) -> Report:
    if not isinstance(baseline, str | None):
        raise InputTypeError(f"baseline must be the name of a contender, not {baseline!r}")
    run, begun = _load(path)
    others = [load_run(other) for other in _folders(against)]
    summary, timings = checks.checked_summary(run), timings_of(run)
    samples = collect(timings)
    wrong = {row["contender"] for row in timings if went_wrong(row) and row["status"] != "timeout"}
    right = [sample for sample in samples if sample.contender not in wrong]
    ranked, pairs = comparison.ranking(right), comparison.with_baseline(right, baseline)
    own = [*comparison_sections.against(run, samples, others), *run_sections.counts(summary)]
    sections = [
        *comparison_sections.standings(ranked, samples),
        *run_sections.unfinished(begun),
        *([] if ranked else own),
        *time_sections.times(samples),
        *time_sections.scaling(samples),
        *comparison_sections.faults(timings),
        *comparison_sections.head_to_head(pairs),
        *(own if ranked else []),
        *time_sections.growth(samples),
        *time_sections.split(samples),
        *run_sections.columns(run, summary),
        *run_sections.positions(run),
        *run_sections.provenance(run),
    ]
    return Report(
        folder=run.path,
        title=printable(f"N-Queens run: {run.path.resolve().name}"),
        answer=comparison_sections.answer(ranked, right, timings),
        headline=_headline(summary),
        failed=any(map(checks.has_failed, summary)),
        overview=time_sections.overview(summary, samples),
        warnings=checks.warnings(summary, samples, timings),
        sections=sections,
        comparison=comparison_sections.as_csv(pairs),
    )


def save_report(report: Report) -> Path:
    plots = [plot for section in report.sections for plot in section.plots]
    drawn = {plot.name: render(plot, ["svg", "png"], plot.wide) for plot in plots}
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    page = environment.from_string((resources.files(__name__) / "page.html.jinja").read_text("utf-8")).render(
        report=report,
        alarms=ALARMS,
        long_table=LONG_TABLE,
        images={name: _address(kinds["svg"]) for name, kinds in drawn.items()},
        narrow={plot.name: _address(render(plot, ["svg"], wide=False)["svg"]) for plot in plots if plot.wide},
    )
    named = {f"{name}.{kind}": content for name, kinds in drawn.items() for kind, content in kinds.items()}
    return files.save(report.folder, f"{page}\n".encode(), named, report.comparison)


def _folders(against: Others) -> list[Folder]:
    if against is None:
        return []
    paths = list(against) if isinstance(against, Iterable) and not isinstance(against, str) else [against]
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputTypeError(f"against must be the path of a run's folder, or a list of them, not {against!r}")
    return paths


def _load(path: Folder) -> tuple[Run, list[Begun]]:
    """A folder that has only journals or shards is a run with empty tables."""
    is_bare = isinstance(path, str | os.PathLike) and not os.path.exists(Path(path, "summary.csv"))  # noqa: PTH110
    if is_bare and (begun := find_unfinished(Path(path), None)):
        summary, columns, timings = (make_table(name, []) for name in ("summary", "columns", "timings"))
        return Run(Path(path), summary, columns, timings, None), begun
    run = load_run(path)
    return run, find_unfinished(run.path, run.manifest)


def _address(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + b64encode(svg).decode()


def _headline(summary: list[Cells]) -> str:
    if not summary:
        return "No size is finished yet."
    sizes = f"n = {format_sizes(row['n'] for row in summary)}."
    if failed := [row["n"] for row in summary if checks.has_failed(row)]:
        return f"{sizes} A check failed for n = {format_sizes(failed)}."
    if unchecked := [row["n"] for row in summary if row["check"] != "ok"]:
        return f"{sizes} Nothing could be checked for n = {format_sizes(unchecked)}."
    return f"{sizes} Every count of ours equals the published one."
