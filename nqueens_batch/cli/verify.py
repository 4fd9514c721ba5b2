"""The `verify` command."""

import sys
from collections import Counter
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import click

from nqueens_batch.cli import options
from nqueens_batch.cli.boards import board_options, chosen_board
from nqueens_batch.cli.terminal import say
from nqueens_batch.errors import InputError, NQueensError
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.sizes import parse_sizes
from nqueens_batch.support.wording import plural

if TYPE_CHECKING:
    from nqueens_batch.verify import Request


@click.command("verify")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--each", is_flag=True, help="Grade each record of a JSON Lines or CSV file against its own puzzle.")
@click.option("--complete", is_flag=True, help="Require every solution of each size.")
@click.option("--sizes", metavar="SIZES", multiple=True, help="Require these sizes and no others, such as 4-8.")
@click.option("--fundamental", is_flag=True, help="Expect one solution of each symmetry class.")
@click.option(
    "--base",
    type=click.Choice([0, 1]),
    help="The number of the first row and column.  [default: as the file shows]",
)
@click.option("--notation", metavar="NAME", help="Read only this notation, such as columns, pairs, grid or counts.")
@click.option("--json", "as_json", is_flag=True, help="Print each verdict as one line of JSON.")
@board_options
@options.quiet
def verify_command(
    paths: tuple[str, ...],
    each: bool,
    complete: bool,
    sizes: tuple[str, ...],
    fundamental: bool,
    base: int | None,
    notation: str | None,
    as_json: bool,
    **board_parts: Any,
) -> int:
    """Check solutions, a table of counts, or a run's folder.

    Each PATH gets a verdict; - is standard input. The status is 1 if any of them fails.
    """
    from nqueens_batch.verify import MAX_QUEENS, Request

    if [*paths, board_parts["board_file"]].count("-") > 1:
        raise InputError("- is named twice, but standard input can be read only once")
    notation = notation and notation.lower()
    given = {name for name, value in board_parts.items() if value is not None}
    asked = parse_sizes(sizes, MAX_QUEENS) if sizes else None
    if each:
        if len(paths) > 1 or any((complete, fundamental, as_json, given)):
            allowed = "it allows only --sizes, --base and --notation"
            raise InputError(f"--each takes one file, whose records give the boards; {allowed}")
        return _grade(paths[0], Request(sizes=asked, base=base, notation=notation))
    board, board_of_size = None, None
    if given and asked and len(asked) > 1:
        raise InputError("a board has one size, but --sizes names several")
    if given & {"board_file", "diagonals"} or (given and asked):
        board = chosen_board(asked[0] if asked else None, **board_parts)
    elif given:
        board_of_size = partial(chosen_board, **board_parts)
    if fundamental and (board_of_size or (board and not board.is_empty)):
        raise InputError("--fundamental needs the empty board: given queens and blocked squares break its symmetry")
    request = Request(complete, asked, fundamental, base, board, board_of_size, notation)
    return max(_check(path, request, as_json) for path in paths)


def _check(path: str, request: "Request", as_json: bool) -> int:
    """Print one verdict and give its status. An input that cannot be checked does not stop the others."""
    import json

    from nqueens_batch.verify import Verdict, text, verify_path

    try:
        verdict = verify_path(path, request)
        status, lines = int(not verdict.ok), list(text.lines_of(verdict))
    except NQueensError as error:
        say(f"nqueens-batch: {error}")
        verdict, status, lines = Verdict(path, error=str(error)), error.exit_status, []
    for line in [json.dumps(verdict.to_json())] if as_json else lines:
        click.echo(line)
    return status


def _grade(path: str, request: "Request") -> int:
    """Print a row for each record. What it quotes from the record is kept from starting a formula."""
    import csv

    from nqueens_batch.support.table import as_text_cell
    from nqueens_batch.verify.records import grade_each

    writer, oks = csv.writer(sys.stdout, lineterminator="\n"), Counter[bool]()
    records = grade_each(path, request)
    first = list(islice(records, 100))  # they tell whether there is an id or a name
    columns = ["line", "ok", "kind", "message", *[one.label[0] for one in first if one.label][:1]]
    writer.writerow(columns)
    for line, grade, label in chain(first, records):
        texts = [as_text_cell(text) for text in (grade.message, label[1] if label else "")]
        writer.writerow([line, grade.ok, grade.kind, *texts][: len(columns)])
        oks[grade.ok] += 1
    sys.stdout.flush()
    LOG.info("%s of %s right", f"{oks[True]:,}", plural(oks.total(), "answer"))
    return int(False in oks)
