"""The `estimate` command."""

import click

from nqueens_batch.cli import options
from nqueens_batch.cli.terminal import TerminalProgress
from nqueens_batch.support.sizes import parse_sizes


@click.command("estimate", cls=options.SizeCommand)
@click.argument("sizes", nargs=-1, required=True)
@options.seed
@options.workers
@options.quiet
def command(sizes: tuple[str, ...], seed: int | None, workers: int | None) -> None:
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
