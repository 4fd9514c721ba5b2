"""Options that several commands take."""

import re
from collections.abc import Callable
from typing import Any, TypeVar, cast

import click

from nqueens_batch.cli.terminal import be_quiet
from nqueens_batch.errors import InputError
from nqueens_batch.formats.layouts import FORMATS
from nqueens_batch.formats.records import TEXT_FORMATS
from nqueens_batch.plans import METHODS
from nqueens_batch.support.sizes import MAX_SIZE, parse_sizes, point_to_sample

Command = TypeVar("Command", bound=Callable[..., Any])


class SizeCommand(click.Command):
    """A command that takes sizes, where `-3` is a wrong size and not an unknown option."""

    most = MAX_SIZE
    for_larger: str | None = None
    """What to use instead, where n is too large for this command."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            if re.match(r"-[0-9]", error.option_name):
                raise InputError(f"n must be from 1 to {self.most}, not negative") from None
            raise


def _sizes(context: click.Context, argument: click.Parameter, texts: tuple[str, ...]) -> list[int]:
    command = cast(SizeCommand, context.command)
    for text in texts:
        if command.for_larger and re.fullmatch("[0-9]{1,7}", text):
            point_to_sample(int(text), command.for_larger)
        if not argument.required and re.search(r"\.[a-z]+$", text):
            raise InputError(f"{text} is not a size; name a board's file with --board, or a file to write with -o")
    return parse_sizes(texts, command.most) if texts else []


def _one_size(context: click.Context, argument: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    n, *more = _sizes(context, argument, (text,))
    if more:
        raise InputError("this command takes one n")
    return n


def out(metavar: str, description: str, **settings: Any) -> Callable[[Command], Command]:
    """The parameter `out`, which every command spells in the same three ways."""
    return click.option("-o", "--out", "--output", "out", metavar=metavar, help=description, **settings)


sizes = click.argument("sizes", nargs=-1, callback=_sizes)
size = click.argument("n", required=False, callback=_one_size)
required_size = click.argument("n", callback=_one_size)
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
    "--workers", type=int, metavar="K", help="Worker threads: -1 is one for each core, -2 one fewer.  [default: -1]"
)
method = click.option(
    "--method",
    type=click.Choice(["auto", *METHODS]),
    default="auto",
    show_default=True,
    help="How to count. auto takes the one that should be quicker.",
)
base = click.option(
    "--base",
    type=click.Choice([0, 1]),
    default=0,
    show_default=True,
    help="The number of the first row and column.",
)
form = click.option(
    "--format", "form", type=click.Choice(FORMATS), help="How to write a solution.  [default: by FILE's ending, or csv]"
)
table_form = click.option("--format", "form", type=click.Choice(TEXT_FORMATS), help="Print a table in this format.")
_ENDINGS = "Write to FILE, in the format of its ending: .csv, .tsv, .json, .jsonl (each also with .gz), .parquet"
out_solutions = out("FILE", f"{_ENDINGS}, .npy.", default="-")
out_records = out("FILE", f"{_ENDINGS}.", default="-")
count = click.option("--count", type=int, default=1, metavar="K", show_default=True, help="How many.")
seed = click.option(
    "--seed", type=int, metavar="S", help="The same seed gives the same output.  [default: a new one, which is shown]"
)
double_check = click.option("--double-check", is_flag=True, help="Compute again by another route, and compare.")
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address, or in this scheduler file."
)
