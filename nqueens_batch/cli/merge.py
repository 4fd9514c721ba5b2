"""The `merge` command."""

import click

from nqueens_batch.cli import options
from nqueens_batch.cli.run import typed_command
from nqueens_batch.support.progress import LOG


@click.command("merge")
@click.argument("folders", metavar="DIR...", nargs=-1, required=True)
@options.out("DIR", "The folder that gets the totals.  [default: the first DIR]")
@options.quiet
def command(folders: tuple[str, ...], out: str | None) -> int:
    """Join the shards that `run --shard` left in these folders."""
    from nqueens_batch.cli.summary import show
    from nqueens_batch.run.faults import warn_of_faults
    from nqueens_batch.run.merge import merge_shards
    from nqueens_batch.run.settings import folder_named, out_folder

    sources = [folder_named(folder) for folder in folders]
    target = sources[0] if out is None else out_folder(out)
    record, merged = merge_shards(sources, target, typed_command())
    has_failed = warn_of_faults(record)
    show(record, merged, kept={})
    LOG.info(f"results are in {target}")
    return int(has_failed)
