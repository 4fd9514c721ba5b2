"""The `sample` command."""

from typing import Any

import click

from nqueens_batch.board import Board
from nqueens_batch.cli import options
from nqueens_batch.cli.board_options import board_options, described_board
from nqueens_batch.cli.output import destination
from nqueens_batch.cli.terminal import TerminalProgress
from nqueens_batch.errors import InputError
from nqueens_batch.support.sizes import MAX_SAMPLE_SIZE, MAX_SIZE


class _LargeSizeCommand(options.SizeCommand):
    most = MAX_SAMPLE_SIZE


@click.command("sample", cls=_LargeSizeCommand)
@options.size
@options.count
@options.seed
@click.option("--distinct", is_flag=True, help="Give no solution twice.")
@options.form
@options.base
@options.workers
@options.out_solutions
@board_options
@options.quiet
def command(
    n: int | None,
    count: int,
    seed: int | None,
    distinct: bool,
    form: str | None,
    base: int,
    workers: int | None,
    out: str,
    **board_parts: Any,
) -> None:
    """Print random solutions of one board.

    Up to n = 32, each solution is equally likely. Larger boards, up to n = 1000000, must be empty, and their solutions
    come from a local search, which favours some.
    """
    board: Board | int
    if n is None or n <= MAX_SIZE:
        board = described_board(n, **board_parts)
        n = board.n
    elif any(part is not None for part in board_parts.values()):
        raise InputError(f"above n = {MAX_SIZE} only the empty board can be sampled; leave the board options out")
    else:
        board = n

    from nqueens_batch.formats.export import Export, in_pieces
    from nqueens_batch.parallel import open_executor
    from nqueens_batch.solve.sampling import check_count, sample
    from nqueens_batch.solve.trials import seeded

    export = Export(out, form, [n], base)
    size = export.size(n, check_count(count, "--count"))
    with destination(out, size, "the samples", "ask for fewer") as file:
        with seeded(seed) as chosen, open_executor(workers) as executor:
            samples = sample(board, count, (chosen,), executor, distinct, TerminalProgress())
        export.write(file, in_pieces(samples))
