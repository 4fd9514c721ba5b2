"""Commands called in this process, which is quicker than starting one."""

from click.testing import CliRunner

from nqueens_batch.cli import commands


def output(line, *more):
    """What the command prints. Its errors are raised."""
    return CliRunner().invoke(commands, [*line.split(), *map(str, more)], catch_exceptions=False).stdout
