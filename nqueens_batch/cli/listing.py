"""The `list` command."""

import sys
from contextlib import ExitStack, closing
from itertools import chain
from typing import Any

import click

from nqueens_batch.cli import options
from nqueens_batch.cli.boards import board_options, chosen_boards
from nqueens_batch.cli.output import destination, goes_to_a_file
from nqueens_batch.cli.terminal import TerminalProgress
from nqueens_batch.support.progress import LOG, SILENT
from nqueens_batch.support.sizes import whole_number


class _ListCommand(options.SizeCommand):
    for_larger = "`nqueens-batch sample {n}`"


@click.command("list", cls=_ListCommand)
@options.sizes
@options.form
@click.option("--limit", type=int, metavar="K", help="Stop after K solutions of each size.")
@click.option("--fundamental", is_flag=True, help="List only the least solution of each symmetry class.")
@options.base
@options.workers
@options.scheduler
@options.out_solutions
@board_options
@options.quiet
def list_command(
    sizes: list[int],
    form: str | None,
    limit: int | None,
    fundamental: bool,
    base: int,
    workers: int | None,
    scheduler: str | None,
    out: str,
    **board_parts: Any,
) -> None:
    """Stream the solutions, in order.

    SIZES is such as 8, 4-12 or 4,6,10-12. Several sizes make one table, with the columns n and solution.
    """
    from nqueens_batch.formats.export import Export

    boards = chosen_boards(sizes, **board_parts)
    export = Export(out, form, [board.n for board in boards], base)
    if limit is not None:
        whole_number(limit, "--limit", 0)

    from nqueens_batch.parallel import open_executor
    from nqueens_batch.solve.listing import expected_length, list_solutions

    size = sum(export.size(board.n, expected_length(board, limit, fundamental)) for board in boards)
    # Unless it goes to a file, the list may reach the terminal, where a bar would garble it.
    progress = SILENT if sys.stderr.isatty() and not goes_to_a_file(out) else TerminalProgress()
    with open_executor(workers, scheduler) as executor, ExitStack() as stack:
        lists = [list_solutions(one, executor, progress, export.layout(one.n), limit, fundamental) for one in boards]
        for chunks in lists:
            stack.enter_context(closing(chunks))
        with destination(out, size, "the listing", "give --limit, or use count") as file:
            written = export.write(file, chain(*lists))
    if not written and limit != 0 and not boards[0].conflict():  # which has been named already
        LOG.info("this board has no solution" if len(boards) == 1 else "these boards have no solution")
