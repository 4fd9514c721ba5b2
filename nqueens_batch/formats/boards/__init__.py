"""Boards that people bring: a grid, FEN, parameters, facts or JSON, told apart by content."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from nqueens_batch.board import Board
from nqueens_batch.errors import InputError, InputTypeError
from nqueens_batch.formats.boards import documents, facts, parameters, pictures
from nqueens_batch.formats.notation import NotationError
from nqueens_batch.support.sizes import whole_number
from nqueens_batch.support.text import decode, open_source, source_name, tidied
from nqueens_batch.support.wording import byte_size, quoted

MAX_BYTES = 1_000_000


def read_board(path: str | PathLike[str], diagonals: int | None = None) -> Board:
    """The board in a file, or on standard input for `-`. `diagonals` keeps a file's first so many."""
    name = source_name(path)
    if diagonals is not None:
        diagonals = whole_number(diagonals, "diagonals", 0)
    with open_source(path) as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"{name} is larger than {byte_size(MAX_BYTES)}, the limit for a board file")
    return _from_text(decode(content, name), name, diagonals)


def parse_board(source: Any, name: str) -> Board:
    """The board in a text of any of these formats, or in a list of rows."""
    if isinstance(source, bytes | Mapping) or not isinstance(source, Iterable):
        raise InputTypeError(f"{name} must be text or a list of rows, not {quoted(repr(source))}")
    if not isinstance(source, str):
        try:
            return documents.from_rows(list(source)).board(name, None)
        except NotationError as error:
            raise InputError(f"{name}: {error}") from None
    if len(source) > MAX_BYTES:
        raise InputError(f"{name} is larger than {byte_size(MAX_BYTES)}, the limit for a board")
    return _from_text(source.replace("\r\n", "\n").replace("\r", "\n"), name, None)


def _from_text(text: str, name: str, diagonals: int | None) -> Board:
    text = tidied(text)
    found = (
        documents.read(text, name) or facts.read(text, name) or parameters.read(text, name) or pictures.read(text, name)
    )
    return found.board(name, diagonals)
