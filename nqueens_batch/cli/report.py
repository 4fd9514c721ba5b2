"""The `report` command."""

from typing import TYPE_CHECKING

import click

from nqueens_batch.cli import options
from nqueens_batch.support.progress import LOG

if TYPE_CHECKING:
    from nqueens_batch.report.content import Report


@click.command("report")
@click.argument("folder", metavar="DIR")
@click.option("--against", metavar="OTHER", multiple=True, help="Compare the times with this run's. May be repeated.")
@click.option("--baseline", metavar="NAME", help="Compare the other contenders with this one, not with our first.")
@options.quiet
def command(folder: str, against: tuple[str, ...], baseline: str | None) -> int:
    """Print a run's timings, and write DIR/report.html.

    It also writes DIR/comparison.csv, and the plots in DIR/plots as SVG and PNG.
    """
    from nqueens_batch.report import build_report, save_report

    report = build_report(folder, against, baseline)
    try:
        page = save_report(report)
    finally:  # the tables are of use also where the folder cannot be written
        _print(report)
    LOG.info("wrote %s", page)
    return int(report.failed)


def _print(report: "Report") -> None:
    blocks = [report.overview.as_text() if report.overview.rows else report.headline]
    if any(section.name in ("ranking", "faults") for section in report.sections):
        blocks.insert(0, report.answer)
    for section in (section for section in report.sections if section.on_terminal):
        tables = "\n\n".join(table.as_text() for table in section.tables)
        blocks.append("\n".join(filter(None, [section.title, tables, *(f"note: {note}" for note in section.notes)])))
    click.echo("\n\n".join(blocks))
    for warning in report.warnings:
        LOG.warning("%s", warning)
