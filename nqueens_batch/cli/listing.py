"""The `list` command."""

import sys
from contextlib import closing
from typing import Any

import click

from nqueens_batch.cli import options
from nqueens_batch.cli.board_options import board_options, chosen_board
from nqueens_batch.cli.destination import destination, goes_to_a_file
from nqueens_batch.cli.terminal import TerminalProgress
from nqueens_batch.formats.layouts import Layout
from nqueens_batch.support.progress import LOG, SILENT
from nqueens_batch.support.sizes import whole_number


class _ListCommand(options.SizeCommand):
    for_larger = "`nqueens-batch sample {n}`"


@click.command("list", cls=_ListCommand)
@options.size
@options.form
@click.option("--limit", type=int, metavar="K", help="Stop after K solutions.")
@click.option("--fundamental", is_flag=True, help="List only the least solution of each symmetry class.")
@options.base
@options.workers
@options.scheduler
@options.out_file
@board_options
@options.quiet
def command(
    n: int | None,
    form: str,
    limit: int | None,
    fundamental: bool,
    base: int,
    workers: int | None,
    scheduler: str | None,
    out: str,
    **board_parts: Any,
) -> None:
    """Stream the solutions of one board, in order."""
    board = chosen_board(n, **board_parts)
    if limit is not None:
        whole_number(limit, "--limit", 0)

    from nqueens_batch.parallel import open_executor
    from nqueens_batch.solve import listing

    layout = Layout(form, board.n, base)
    size = layout.size(listing.expected_length(board, limit, fundamental))
    # Unless it goes to a file, the list may reach the terminal, where a bar would garble it.
    progress = SILENT if sys.stderr.isatty() and not goes_to_a_file(out) else TerminalProgress()
    with (
        open_executor(workers, scheduler) as executor,
        closing(listing.list_solutions(board, executor, progress, layout, limit, fundamental)) as chunks,
        destination(out, size, "the listing", "give --limit, or use count") as file,
    ):
        written = listing.write_chunks(file, layout, chunks)
    if not written and limit != 0 and not board.conflict():  # which has been named already
        LOG.info("this board has no solution")
