"""The `draw` command."""

from typing import Any

import click

from nqueens_batch.cli import options
from nqueens_batch.cli.board_options import board_options, chosen_board
from nqueens_batch.cli.output import destination
from nqueens_batch.errors import InputError
from nqueens_batch.formats.endings import ending_of


@click.command("draw", cls=options.SizeCommand)
@options.size
@options.out("FILE", "A name that ends in .svg or .png.", required=True)
@board_options
@options.quiet
def command(n: int | None, out: str, **board_parts: Any) -> None:
    """Draw a board, with any queens that attack each other marked."""
    from nqueens_batch.formats import picture

    kind = ending_of(out)
    if kind not in picture.KINDS:
        raise InputError(f"cannot tell what kind of picture {out} is; end its name in .svg or .png")
    drawing = picture.render(chosen_board(n, **board_parts), kind)
    with destination(out, len(drawing), "the picture", "make room") as file:
        file.write(drawing)
