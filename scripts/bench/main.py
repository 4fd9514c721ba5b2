"""The benchmark's command line."""

import os
import tempfile
from pathlib import Path
from typing import Any

import click
from modes import MODES
from timing import Bench, build_yardstick

from nqueens_batch import NQueensError
from nqueens_batch.cli import options
from nqueens_batch.simd import backends
from nqueens_batch.support import machine
from nqueens_batch.support.sizes import parse_sizes

_DEFAULT_SIZES = {
    "count": "17-20",
    "against": "14-24",
    "boards": "19-20",
    "sample": "23-28",
    "commands": "16",
    "scaling": "18",
    "cores": "19-20",
}


@click.command()
@click.argument("sizes", nargs=-1)
@click.option("--mode", type=click.Choice(list(MODES)), default="count", show_default=True)
@click.option("--peer", "peers", multiple=True, metavar="NAME='COMMAND {n}'", help="Another solver to time.")
@options.method
@click.option("--workers", type=click.IntRange(1), default=1, show_default=True)
@click.option("--lanes", default="", metavar="NAME[,NAME...]", help="Back ends.  [default: the fastest]")
@click.option("--repeat", type=click.IntRange(1), default=3, show_default=True)
@click.option("--samples", type=click.IntRange(2), default=100, show_default=True, help="Units for each estimate.")
@click.option("--by-column", is_flag=True, help="Count by first-row column, for sample and cores.")
@click.option(
    "--checkout", type=click.Path(exists=True, file_okay=False, path_type=Path), help="The other, for against."
)
@click.option("--seconds", type=click.FloatRange(1), default=60, show_default=True, help="For each n, for against.")
def main(sizes: tuple[str, ...], mode: str, peers: tuple[str, ...], lanes: str, **more: Any) -> None:
    """Time nqueens-batch beside the yardstick, whose time at n = 16 is the unit Y. Every count is checked.

    \b
    count     whole counts, by each back end and each peer
    against   the same slices by this checkout and another
    boards    blocked squares and counts by column, beside rows
    sample    estimates for large n, from a fixed sample of each split
    commands  whole processes: start-up, listing, verifying
    scaling   two workers against one, with a journal, and on a local cluster
    cores     a forecast for 16 and 64 cores, or --workers, by replaying one
    """
    if not all("{n}" in peer.partition("=")[2] for peer in peers):
        raise click.BadParameter("write NAME='COMMAND {n}'", param_hint="--peer")
    if (mode == "against") != (more["checkout"] is not None):
        raise click.UsageError("--mode against and --checkout go together")
    named = dict(peer.split("=", 1) for peer in peers)
    try:
        chosen = parse_sizes(sizes or _DEFAULT_SIZES[mode])
        names = lanes.split(",") if lanes else [backends.chosen().name]
        for name in reversed(names):
            os.environ[backends.VARIABLE] = name
            backends.chosen()
    except NQueensError as error:
        raise click.UsageError(str(error)) from error
    click.echo(f"{machine.processor()}, {machine.default_workers()} cores, {names[0]}")
    with tempfile.TemporaryDirectory() as folder:
        yardstick = build_yardstick(Path(folder))
        MODES[mode](Bench(chosen, lanes=names, peers=named, yardstick=yardstick, folder=Path(folder), **more))


if __name__ == "__main__":
    main(prog_name="scripts/benchmark")
