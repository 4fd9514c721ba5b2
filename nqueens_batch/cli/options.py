"""Options that several commands take."""

import click

from nqueens_batch.cli.terminal import be_quiet
from nqueens_batch.work import METHODS

quiet = click.option(
    "-q",
    "--quiet",
    is_flag=True,
    expose_value=False,
    is_eager=True,
    callback=lambda context, option, given: be_quiet() if given else None,
    help="Print only results, warnings and errors.",
)
workers = click.option(
    "--workers", type=int, metavar="K", help="Worker threads.  [default: one for each core]"
)
method = click.option(
    "--method",
    type=click.Choice(METHODS),
    default="auto",
    show_default=True,
    help="How to count. auto takes colours for an empty board from n = 17.",
)
base = click.option(
    "--base",
    type=click.IntRange(0, 1),
    default=0,
    show_default=True,
    metavar="0|1",
    help="The number of the first row and column.",
)
double_check = click.option(
    "--double-check", is_flag=True, help="Compute again by another route, and compare."
)
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address.")
