"""The `info` command."""

import click

from nqueens_batch.cli import options
from nqueens_batch.support import machine


@click.command("info")
@options.quiet
def command() -> None:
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
