"""The `puzzles` command."""

import click

from nqueens_batch.cli import options
from nqueens_batch.cli.output import destination
from nqueens_batch.cli.terminal import TerminalProgress
from nqueens_batch.formats.endings import choose_format
from nqueens_batch.formats.records import RECORD_FORMATS, write_records


@click.command("puzzles", cls=options.SizeCommand)
@options.required_size
@options.count
@options.seed
@click.option("--given", type=int, metavar="G", help="Give exactly G queens.  [default: none that can be spared]")
@options.workers
@options.table_form
@options.out_records
@options.quiet
def command(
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
