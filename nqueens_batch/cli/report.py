"""The `report` command."""

import math
from typing import TYPE_CHECKING

import click

from nqueens_batch.cli import options
from nqueens_batch.errors import InputError
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.table import TABLE_FORMATS, formatted

if TYPE_CHECKING:
    from nqueens_batch.report import Report


@click.command("report")
@click.argument("folder", metavar="DIR")
@click.option("--against", metavar="OTHER", multiple=True, help="Compare the times with this run's. May be repeated.")
@click.option(
    "--fail-if-slower",
    "limit",
    type=float,
    metavar="RATIO",
    help="Exit with 1 if a median is over RATIO times OTHER's.",
)
@click.option("--baseline", metavar="NAME", help="Compare the other contenders with this one, not with our first.")
@click.option("--format", "form", type=click.Choice(TABLE_FORMATS), help="Print only the statistics, in this format.")
@options.quiet
def report_command(
    folder: str, against: tuple[str, ...], limit: float | None, baseline: str | None, form: str | None
) -> int:
    """Print a run's timings, and write DIR/report.html.

    It also writes DIR/comparison.csv, and the plots in DIR/plots as SVG and PNG.
    """
    if limit is not None and not against:
        raise InputError("--fail-if-slower needs a run to compare with; add --against OTHER")
    if limit is not None and not 1 <= limit < math.inf:
        raise InputError(f"--fail-if-slower takes a ratio of 1 or more, such as 1.2 for 20% slower, not {limit:g}")

    from nqueens_batch.report import Report

    report = Report(folder, against, baseline)
    setbacks = [setback for other in report.others for setback in other.setbacks(limit)] if limit else []
    try:
        page = report.save()
    finally:  # the tables are of use also where the folder cannot be written
        click.echo(formatted(report.run.statistics, form) if form else _as_text(report), nl=False)
        for section in report.sections:
            for warning in section.warnings:
                LOG.warning("%s", warning)
    LOG.info("wrote %s", page)
    for setback in setbacks:
        LOG.warning("too slow: %s", setback)
    return int(report.failed or bool(setbacks))


def _as_text(report: "Report") -> str:
    blocks = [[report.answer, report.headline]]
    for section in (section for section in report.sections if section.on_terminal):
        notes = (f"note: {note}" for note in section.notes)
        blocks.append([section.title, section.table.as_text() if section.table else "", *notes])
    return "\n\n".join("\n".join(filter(None, lines)) for lines in blocks) + "\n"
