"""The `merge` command."""

import click

from nqueens_batch.cli import options
from nqueens_batch.cli.run import typed_command


@click.command("merge")
@click.argument("folders", metavar="DIR...", nargs=-1, required=True)
@click.option("--out", metavar="DIR", help="The folder that gets the totals.  [default: the first DIR]")
@options.quiet
def command(folders: tuple[str, ...], out: str | None) -> int:
    """Join the shards that `run --shard` left in these folders."""
    from nqueens_batch.cli.summary import show_summary
    from nqueens_batch.run.merge import merge_shards
    from nqueens_batch.run.settings import folder_named

    sources = [folder_named(folder) for folder in folders]
    return show_summary(merge_shards(sources, sources[0] if out is None else folder_named(out), typed_command()))
