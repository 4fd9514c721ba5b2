"""The options that describe a board, and the `draw` command, which shows it."""

from collections.abc import Callable
from typing import Any

import click

from nqueens_batch.board import Board, Square, square_name
from nqueens_batch.cli import options
from nqueens_batch.cli.options import Command
from nqueens_batch.cli.output import destination
from nqueens_batch.errors import InputError
from nqueens_batch.formats.endings import ending_of
from nqueens_batch.support.progress import LOG


def _squares_option(flag: str, description: str) -> Callable[[Command], Command]:
    """An option whose squares add up when it is repeated."""
    return click.option(
        flag,
        metavar="SQUARES",
        multiple=True,
        callback=lambda context, option, given: ",".join(given) if given else None,
        help=description,
    )


def board_options(command: Command) -> Command:
    """Add the parameters `board_file`, `queens`, `blocked` and `diagonals`, which `chosen_board` takes."""
    options = (
        click.option(
            "--board",
            "board_file",
            metavar="FILE",
            help="A board as a grid, FEN, CSPLib .param, ASP facts, MiniZinc .dzn or JSON; - is standard input.",
        ),
        _squares_option("--queens", "Given queens, such as b4,d5. a1 is at the bottom left."),
        _squares_option("--blocked", "Squares where no queen may stand, such as a1,c3."),
        click.option(
            "--diagonals", type=int, metavar="M", help="Use the first M excluded diagonals of the board file."
        ),
    )
    for option in reversed(options):
        command = option(command)
    return command


def chosen_boards(sizes: list[int], **parts: Any) -> list[Board]:
    if len(sizes) > 1 and parts["board_file"] is not None:
        raise InputError("a board's file has one size; leave the sizes out, or --board")
    return [chosen_board(n, **parts) for n in sizes] or [chosen_board(None, **parts)]


def chosen_board(n: int | None, *parts: Any, **named_parts: Any) -> Board:
    """The described board, with a warning if its given queens rule out every solution."""
    board = described_board(n, *parts, **named_parts)
    if conflict := board.conflict():
        LOG.warning("%s, so there is no solution", conflict)
    return board


def described_board(
    n: int | None, board_file: str | None, queens: str | None, blocked: str | None, diagonals: int | None
) -> Board:
    """The board that the size and the options describe together."""
    start = _starting_board(n, board_file, diagonals)
    return Board(
        start.n,
        [*start.queens, *_named_squares(queens, "--queens", start.n)],
        [*start.blocked, *_named_squares(blocked, "--blocked", start.n)],
    )


def _starting_board(n: int | None, board_file: str | None, diagonals: int | None) -> Board:
    if board_file is None:
        if diagonals is not None:
            raise InputError("--diagonals needs a file of excluded diagonals; name it with --board")
        if n is None:
            raise InputError("no board given; name its size, such as 8, or a file with --board")
        return Board(n)
    from nqueens_batch.formats.boards import read_board

    board = read_board(board_file, diagonals)
    if n not in (None, board.n):
        raise InputError(f"the size given is {n}, but --board has n = {board.n}; leave the size out")
    return board


def _named_squares(text: str | None, flag: str, n: int) -> list[Square]:
    if text is None:
        return []
    from nqueens_batch.formats.notation import file_and_rank, square_names
    from nqueens_batch.support.wording import quoted

    squares = []
    for name in square_names(text):
        place = file_and_rank(name)
        if place is None:
            raise InputError(f"{flag}: {quoted(name)} is not a square; write chess names, such as b4,d5")
        column, rank = place
        if column >= n or not 1 <= rank <= n:
            last = square_name((0, n - 1), n)
            raise InputError(f"{flag}: {name} is off the board, which runs from a1 to {last}")
        squares.append((n - rank, column))
    return squares


@click.command("draw", cls=options.SizeCommand)
@options.size
@options.out("FILE", "A name that ends in .svg or .png.", required=True)
@board_options
@options.quiet
def draw_command(n: int | None, out: str, **board_parts: Any) -> None:
    """Draw a board, with any queens that attack each other marked."""
    from nqueens_batch.formats import picture

    kind = ending_of(out)
    if kind not in picture.KINDS:
        raise InputError(f"cannot tell what kind of picture {out} is; end its name in .svg or .png")
    drawing = picture.render(chosen_board(n, **board_parts), kind)
    with destination(out, len(drawing), "the picture", "make room") as file:
        file.write(drawing)
