"""The commands that draw random numbers: `sample`, `puzzles` and `estimate`."""

from typing import Any

import click

from nqueens_batch.board import Board
from nqueens_batch.cli import options
from nqueens_batch.cli.boards import board_options, described_board
from nqueens_batch.cli.output import destination
from nqueens_batch.cli.terminal import TerminalProgress
from nqueens_batch.errors import InputError
from nqueens_batch.formats.endings import choose_format
from nqueens_batch.formats.records import RECORD_FORMATS, write_records
from nqueens_batch.support.sizes import MAX_SAMPLE_SIZE, MAX_SIZE, parse_sizes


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
def sample_command(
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


@click.command("puzzles", cls=options.SizeCommand)
@options.required_size
@options.count
@options.seed
@click.option("--given", type=int, metavar="G", help="Give exactly G queens.  [default: none that can be spared]")
@options.workers
@options.table_form
@options.out_records
@options.quiet
def puzzles_command(
    n: int, count: int, seed: int | None, given: int | None, workers: int | None, form: str | None, out: str
) -> None:
    """Print boards with exactly one completion, as JSON Lines."""
    chosen_format = choose_format(out, RECORD_FORMATS, form, default="jsonl")

    from nqueens_batch.parallel import open_executor
    from nqueens_batch.solve.puzzles import make_puzzles
    from nqueens_batch.solve.sampling import check_count
    from nqueens_batch.solve.trials import seeded

    least_size = check_count(count, "--count") * n
    with destination(out, least_size, "the puzzles", "ask for fewer") as file:
        with seeded(seed) as chosen, open_executor(workers) as executor:
            puzzles = make_puzzles(n, count, given, chosen, executor, TerminalProgress())
        records = ({"n": n, "puzzle": puzzle.board.grid(), "solution": list(puzzle.solution)} for puzzle in puzzles)
        write_records(file, chosen_format, ["n", "puzzle", "solution"], records)


@click.command("estimate", cls=options.SizeCommand)
@click.argument("sizes", nargs=-1, required=True)
@options.seed
@options.workers
@options.quiet
def estimate_command(sizes: tuple[str, ...], seed: int | None, workers: int | None) -> None:
    """Estimate the number of solutions, and the cost of counting them.

    SIZES is such as 28, 24-29 or 20,24. The hours are those that the exact count would take on one core.
    """
    chosen_sizes = parse_sizes(sizes)

    from nqueens_batch.parallel import open_executor
    from nqueens_batch.solve.estimating import Estimate, estimate_sizes
    from nqueens_batch.solve.trials import seeded

    with seeded(seed) as chosen, open_executor(workers) as executor:
        estimates = estimate_sizes(chosen_sizes, chosen, executor, TerminalProgress())
    click.echo(",".join(Estimate._fields))
    for n, estimate, error, hours, by_column in estimates:  # with an exponent, so that none reads as a count
        click.echo(f"{n},{estimate:.4e},{error:.2e},{hours:.3g},{by_column:.3g}")
