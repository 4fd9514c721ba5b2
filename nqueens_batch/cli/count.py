"""The `count` command."""

from itertools import chain
from typing import Any

import click

from nqueens_batch.board import Board
from nqueens_batch.cli import options
from nqueens_batch.cli.boards import board_options, chosen_boards
from nqueens_batch.cli.output import destination
from nqueens_batch.cli.terminal import TerminalProgress
from nqueens_batch.errors import InputError
from nqueens_batch.formats.endings import choose_format
from nqueens_batch.formats.records import RECORD_FORMATS, write_records


@click.command("count", cls=options.SizeCommand)
@options.sizes
@options.method
@options.workers
@click.option("--fundamental", is_flag=True, help="Count symmetry classes instead.")
@click.option("--by-column", is_flag=True, help="Print CSV: the count for each column of the first row.")
@click.option("--by-depth", is_flag=True, help="Print CSV: the nodes at each depth of the textbook search.")
@options.base
@options.double_check
@options.scheduler
@options.table_form
@options.out_records
@board_options
@options.quiet
def count_command(
    sizes: list[int],
    method: str,
    workers: int | None,
    fundamental: bool,
    by_column: bool,
    by_depth: bool,
    base: int,
    double_check: bool,
    scheduler: str | None,
    form: str | None,
    out: str,
    **board_parts: Any,
) -> None:
    """Print the number of solutions.

    SIZES is such as 8, 4-12 or 4,6,10-12. Several sizes give CSV, with the columns n and solutions.
    """
    boards = chosen_boards(sizes, **board_parts)
    default = "csv" if len(boards) > 1 or by_column or by_depth else "bare"
    chosen_format = choose_format(out, RECORD_FORMATS, form, default)
    if by_column and fundamental:
        raise InputError("--by-column does not go with --fundamental; leave one out")
    if by_depth and (by_column or fundamental or double_check):
        raise InputError("--by-depth does not go with --by-column, --fundamental or --double-check; leave one out")

    from nqueens_batch.solve.answer import count_board
    from nqueens_batch.solve.depths import count_by_depth

    heading = "fundamental" if fundamental else "solutions"
    asked = {"fundamental": fundamental, "by_column": by_column, "double_check": double_check}

    def records(board: Board) -> list[dict[str, int]]:
        size = {"n": board.n} if len(boards) > 1 else {}
        if by_depth:
            nodes = count_by_depth(board, method, workers, scheduler, TerminalProgress())
            return [size | {"depth": depth, "nodes": number} for depth, number in enumerate(nodes)]
        number, columns = count_board(board, method, workers, scheduler, progress=TerminalProgress(), **asked)
        if by_column:
            return [size | {"first_column": column, "solutions": part} for column, part in enumerate(columns, base)]
        return [{"n": board.n, heading: number}]

    with destination(out, 0, "the counts", "make room") as file:
        table = chain.from_iterable(map(records, boards))
        first = next(table)
        write_records(file, chosen_format, list(first), chain([first], table))
