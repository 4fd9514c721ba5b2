"""The command line: the only part of the package that prints."""

from typing import NoReturn

import click

from nqueens_batch.cli import options
from nqueens_batch.cli.boards import draw_command
from nqueens_batch.cli.count import count_command
from nqueens_batch.cli.listing import list_command
from nqueens_batch.cli.process import PROGRAM, Commands, run_and_exit
from nqueens_batch.cli.report import report_command
from nqueens_batch.cli.run import merge_command, run_command
from nqueens_batch.cli.samples import estimate_command, puzzles_command, sample_command
from nqueens_batch.cli.verify import verify_command
from nqueens_batch.support import machine
from nqueens_batch.support.version import VERSION

_BATCH_JOB = run_command, merge_command, report_command, count_command, list_command
_OTHERS = sample_command, puzzles_command, estimate_command, draw_command, verify_command


@click.group(
    cls=Commands,
    commands=[*_BATCH_JOB, *_OTHERS],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(VERSION, prog_name=PROGRAM)
def commands() -> None:
    """Count, list, sample and check N-Queens solutions, for n from 1 to 32."""


@commands.command()
@options.quiet
def info() -> None:
    """Show versions, the processor and the vector back end."""
    from nqueens_batch.simd import backends

    facts = machine.describe()
    lines = {
        **machine.versions(),
        "system": facts["system"],
        "processor": facts["processor"],
        "vector back end": backends.chosen().name,
        "usable back ends": ", ".join(backend.name for backend in backends.usable()),
        "workers": machine.default_workers(),
    }
    for name, value in lines.items():
        click.echo(f"{name:<18}{value}")


def main() -> NoReturn:
    run_and_exit(commands)
