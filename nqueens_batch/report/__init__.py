"""Timing reports: a run's folder as tables, plots and one page."""

import os
from base64 import b64encode
from collections.abc import Iterable
from importlib import resources
from pathlib import Path

import jinja2
import pandas as pd

from nqueens_batch.errors import InputTypeError
from nqueens_batch.report import comparison, comparison_sections, run_sections, time_sections
from nqueens_batch.report.against import Against
from nqueens_batch.report.drawing import render
from nqueens_batch.report.samples import faults, samples_of
from nqueens_batch.run.ownership import PAGE, save_report_files
from nqueens_batch.run.reader import load_run
from nqueens_batch.run.record import OURS
from nqueens_batch.run.tables import Run, make_table
from nqueens_batch.run.unfinished import Begun, find_unfinished
from nqueens_batch.support.table import formatted
from nqueens_batch.support.text import path_named
from nqueens_batch.support.wording import printable

Folder = str | os.PathLike[str]
Others = Folder | Iterable[Folder] | None

_COMPARISON_COLUMNS = ["n", "workers", "contender", "baseline", "ratio", "low", "high", "verdict"]


def write_report(path: Folder, against: Others = (), baseline: str | None = None) -> Path:
    """Write report.html, its plots and comparison.csv into a run's folder, and give the page's path."""
    return Report(path, against, baseline).save()


class Report:
    def __init__(self, path: Folder, against: Others = (), baseline: str | None = None) -> None:
        if not isinstance(baseline, str | None):
            raise InputTypeError(f"baseline must be the name of a contender, not {baseline!r}")
        self.folder = path_named(path)
        run, begun = _load(self.folder)
        self.run = run
        self.others = [Against(run, load_run(folder), name) for name, folder in _by_name(against).items()]

        counts, samples, bad_calls = run_sections.checked(run), samples_of(run.timings), faults(run)
        wrong = set(bad_calls.loc[bad_calls["status"] != "timeout", "solver"]) - {OURS}
        miscounted = samples["is_ours"] & samples["n"].isin(counts.loc[counts["failed"], "n"])
        right = samples[~samples["solver"].isin(wrong) & ~miscounted]
        ranked, self._pairs = comparison.ranking(right), list(comparison.with_baseline(right, baseline))

        opening = comparison_sections.winner(*ranked[:2]) if ranked else time_sections.pace(samples)
        self.answer = " ".join([opening, *comparison_sections.who_went_wrong(bad_calls)]).strip()
        self.headline = run_sections.headline(counts, is_alone=bool((run.timings["solver"] == OURS).all()))
        self.failed = bool(counts["failed"].any())
        self.sections = [
            *comparison_sections.standings(ranked, right),
            *run_sections.unfinished(begun),
            *(other.section(number) for number, other in enumerate(self.others, 1)),
            *run_sections.counts(counts, run.timings),
            *time_sections.times(samples),
            *time_sections.scaling(samples),
            *comparison_sections.faults(bad_calls),
            *comparison_sections.head_to_head(self._pairs),
            *run_sections.columns(run),
            *time_sections.split(samples),
            *run_sections.positions(self.folder, counts),
            *run_sections.provenance(run),
        ]

    def comparisons(self) -> pd.DataFrame:
        """The rows of comparison.csv. Against another run, that run is the baseline."""
        pairs = [(pair, pair.other["name"]) for pair in self._pairs]
        pairs += [(pair, other.name) for other in self.others for pair in other.pairs]
        rows = []
        for pair, baseline in pairs:
            figures = (float(f"{figure:.6g}") for figure in (pair.ratio, *(pair.interval or [float("nan")] * 2)))
            rows.append([pair.this["n"], pair.this["workers"], pair.this["name"], baseline, *figures, pair.verdict])
        return pd.DataFrame(rows, columns=_COMPARISON_COLUMNS)

    def save(self) -> Path:
        plots = [plot for section in self.sections for plot in section.plots]
        drawn = {plot.name: render(plot, ["svg", "png"], plot.wide) for plot in plots}
        environment = jinja2.Environment(autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
        page = environment.from_string((resources.files(__name__) / "page.html.jinja").read_text("utf-8")).render(
            report=self,
            title=printable(f"N-Queens timing report: {self.folder.resolve().name}"),
            images={name: _address(kinds["svg"]) for name, kinds in drawn.items()},
            narrow={plot.name: _address(render(plot, ["svg"], wide=False)["svg"]) for plot in plots if plot.wide},
        )
        files = {f"plots/{name}.{kind}": content for name, kinds in drawn.items() for kind, content in kinds.items()}
        files |= {"comparison.csv": formatted(self.comparisons(), "csv").encode(), PAGE: f"{page}\n".encode()}
        save_report_files(self.folder, files)
        return self.folder / PAGE


def _by_name(against: Others) -> dict[str, Folder]:
    """The other runs by their folders' names, or by their paths where the names are alike."""
    if against is None:
        return {}
    paths = list(against) if isinstance(against, Iterable) and not isinstance(against, str) else [against]
    by_name = {path_named(path).resolve().name: path for path in paths}
    return by_name if len(by_name) == len(paths) else {os.fspath(path): path for path in paths}


def _load(folder: Path) -> tuple[Run, list[Begun]]:
    """A folder that has only journals or shards is a run with empty tables."""
    is_bare = not any((folder / name).exists() for name in ("run.json", "summary.csv"))
    if is_bare and (begun := find_unfinished(folder, None)):
        summary, columns, timings = (make_table(name, []) for name in ("summary", "columns", "timings"))
        return Run(folder, summary, columns, timings, None), begun
    run = load_run(folder)
    return run, find_unfinished(folder, run.manifest)


def _address(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + b64encode(svg).decode()
