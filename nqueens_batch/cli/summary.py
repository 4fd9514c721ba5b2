"""How `run` and `merge` end: the folder's summary as a table that fits the terminal."""

import shutil
from typing import Any

import click

from nqueens_batch.run.faults import faults
from nqueens_batch.run.tables import rows_of, tables_of
from nqueens_batch.run.writer import Writer
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.sizes import format_sizes
from nqueens_batch.support.table import Table, digits, table_of
from nqueens_batch.support.wording import duration


def show_summary(writer: Writer, can_list: bool = False) -> int:
    """Print the table, say what the folder holds, and give the exit status."""
    record, listed = writer.record, writer.listed()
    rows = rows_of(tables_of(record, listed)["summary"])
    click.echo(summary_table(rows).as_text(shutil.get_terminal_size((100, 24)).columns))
    if listed:
        LOG.info(f"listed in solutions/: n = {format_sizes(listed)}")
    if record.shard:
        LOG.info(f"this is shard {record.shard}; `merge` joins the shards and gives the totals")
    elif counted := [row["n"] for row in rows if row["n"] not in listed]:
        LOG.info(f"only counted: n = {format_sizes(counted)}" + (" (see `run --list-up-to`)" if can_list else ""))
    LOG.info(f"results are in {writer.path}")
    return 1 if any(faults(record)) else 0


def summary_table(rows: list[dict[str, Any]]) -> Table:
    return table_of(map(_cells, rows), words=("check", "mode", "method", "double-check"))


def _cells(row: dict[str, Any]) -> dict[str, Any]:
    return {
        "n": row["n"],
        "solutions": digits(row["solutions"]) or "-",
        "check": row["check"],
        "time": duration(row["seconds"]),
        **{name: row[name] for name in ("mode", "method", "workers")},
        "fundamental": (digits(row["fundamental"]) or "-") if "fundamental" in row else None,
        "double-check": (row["double_check"] or "-") if "double_check" in row else None,
    }
