"""The commands that write a run's folder: `run` and `merge`."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from nqueens_batch.cli import options
from nqueens_batch.cli.terminal import TerminalProgress, say
from nqueens_batch.errors import InputError, ResourceError
from nqueens_batch.plans import METHODS
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.sizes import LIST_UP_TO, format_sizes
from nqueens_batch.support.table import TABLE_FORMATS
from nqueens_batch.support.text import path_named
from nqueens_batch.support.wording import command_line

_DEFAULT_PARENT = Path("results")


def _by_name(flag: str, name: str, form: str, description: str) -> Callable[[Any], Any]:
    """An option that may be repeated, and gives a mapping."""

    def mapping(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
        found: dict[str, str] = {}
        for key, equals, value in (text.partition("=") for text in given):
            if not equals or key in found:
                raise InputError(f"{flag} {key!r} " + ("is given twice" if equals else f"is not of the form {form}"))
            found[key] = value
        return found

    return click.option(flag, name, metavar=form, multiple=True, callback=mapping, help=description)


@click.command("run", cls=options.SizeCommand)
@click.argument("sizes", nargs=-1, required=True)
@options.out("DIR", "The folder to make or update.  [default: results/run-DATE-TIME]")
@click.option("--list-up-to", default=LIST_UP_TO, metavar="N", show_default=True, help="List up to N; count the rest.")
@click.option("--count-only", is_flag=True, help="Write no solutions.")
@click.option("--workers", metavar="K[,K...]", help="Worker threads; a list times each.  [default: one for each core]")
@click.option("--repeat", type=int, default=1, metavar="R", help="Take each measurement R times.")
@click.option(
    "--method",
    default="auto",
    show_default=True,
    metavar="NAME[,NAME...]",
    help=f"How to count: auto, {', '.join(METHODS)}. A list times each.",
)
@click.option("--lanes", metavar="NAME[,NAME...]", help="Vector back ends; a list times each.  [default: the fastest]")
@_by_name("--solver", "solvers", "NAME=COMMAND", "Time an outside program too. {n} and {workers} are filled in.")
@click.option("--timeout", type=float, metavar="SECONDS", help="For one call of an outside program.")
@_by_name("--answer", "answers", "NAME=REGEX", "Where a program's count stands, if the usual rule cannot tell.")
@click.option("--by-column", is_flag=True, help="Fill columns.csv for every size; slower from n = 17.")
@click.option("--fundamental", is_flag=True, help="Add a column with the number of symmetry classes.")
@options.base
@options.double_check
@click.option("--fresh", is_flag=True, help="Do these sizes again, and move their old data aside.")
@options.scheduler
@click.option("--shard", metavar="I/K", help="Do the I-th of K shares of each count; `merge` joins them.")
@click.option("--format", "form", type=click.Choice(TABLE_FORMATS), help="Print the statistics in this format.")
@options.quiet
def run_command(form: str | None, **given: Any) -> int:
    """Write the counts, solutions and timings of some sizes to a folder.

    SIZES is 8, 4-12, 4..12, 4,6,10-12, or several of these. In a folder that is used again, what this build has
    measured on this kind of machine is kept, and so is any long count. An unfinished count goes on.
    """
    from nqueens_batch.cli.summary import show
    from nqueens_batch.run.folder import Folder
    from nqueens_batch.run.job import Job
    from nqueens_batch.run.settings import check_settings

    settings = check_settings(**given)
    folder = Folder(settings.folder or _DEFAULT_PARENT, is_parent=not settings.folder)
    job = Job(settings, folder, _typed_command(), TerminalProgress())
    try:
        has_passed = job.run()
    except (KeyboardInterrupt, ResourceError):
        if job.has_begun:
            out = [] if settings.out else ["--out", str(folder.path)]
            say(f"finished work is kept; to go on, run:\n{_command_to_go_on(out)}")
        raise
    show(job.record, job.agenda.measurements, job.agenda.kept, form)
    if listed := [n for n in settings.sizes if settings.lists(n)]:
        LOG.info(f"listed in solutions/: n = {format_sizes(listed)}")
    if settings.can_list and (counted := set(settings.sizes) - set(listed)):
        LOG.info(f"only counted: n = {format_sizes(counted)} (see `run --list-up-to`)")
    if settings.shard:
        LOG.info(f"this is shard {settings.shard}; `merge` joins the shards and gives the totals")
    LOG.info(f"results are in {folder.path}")
    if settings.contenders > 1:
        LOG.info(f"to compare the contenders, run: {command_line(['report', str(folder.path)])}")
    return 0 if has_passed else 1


def _typed_command() -> str:
    return command_line(sys.argv[1:])


def _command_to_go_on(added: list[str]) -> str:
    """A script that starts a cluster names itself, and has appended a `--scheduler FILE` that ends with it."""
    script = os.environ.get("NQUEENS_BATCH_STARTED_BY")
    name, *words = (word for word in sys.argv[1 : -2 if script else None] if word != "--fresh")
    end = words.index("--") if "--" in words else len(words)
    typed = command_line([name, *words[:end], *added, *words[end:]])
    return typed.replace("nqueens-batch", script, 1) if script else typed


@click.command("merge")
@click.argument("folders", metavar="DIR...", nargs=-1, required=True)
@options.out("DIR", "The folder that gets the totals.  [default: the first DIR]")
@options.quiet
def merge_command(folders: tuple[str, ...], out: str | None) -> int:
    """Join the shards that `run --shard` left in these folders."""
    from nqueens_batch.cli.summary import show
    from nqueens_batch.run.faults import warn_of_faults
    from nqueens_batch.run.merge import merge_shards
    from nqueens_batch.run.settings import out_folder

    sources = list(map(path_named, folders))
    target = sources[0] if out is None else out_folder(out)
    record, merged = merge_shards(sources, target, _typed_command())
    has_failed = warn_of_faults(record)
    show(record, merged, kept={})
    LOG.info(f"results are in {target}")
    return int(has_failed)
