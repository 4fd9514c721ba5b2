"""How people write squares: rows of a grid, FEN and chess names. Boards and solutions share these."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from nqueens_batch.support.text import DELIMITERS
from nqueens_batch.support.wording import quoted

QUEEN = "Qq\u265b\u2655\U0001f451"
EMPTY = "._-\u00b7\u25a1\u25a0\u2b1c\u2b1b"
BLOCKED = "Xx#"
_SPACING = " \t\v,;|\"'[](){}"
# Word processors join three dots.
_SPELLING = str.maketrans(dict.fromkeys(QUEEN, "Q") | dict.fromkeys("\u2502\u2503\u2551", "|") | {"\u2026": "..."})
_UNSPACED = str.maketrans("", "", _SPACING)
_SQUARES = str.maketrans({"1": "Q"} | dict.fromkeys(EMPTY + "0", ".") | dict.fromkeys(BLOCKED, "X"))
# A number beside a row, as in `4 . Q . . 4`. But in a solution, the 1 of `1 . . .` is the queen.
_ROW_LABEL = re.compile(r"[\s|]*+([0-9]{1,3})(?:[\s:]++|(?=\|))((?=.*[Q._Xx*])\D*?)(?:(?<=[ |])\1\W*+)?")
_RULE = re.compile(r"[\s|]*(?:[-=+*~:\u2500-\u257f]{3,}+[\s|]*+)++")
_FEN = re.compile(r"""["']?([^\s/,;"']++(?:/[^\s/,;"']*+)++)(?:\s+[wWbB](?:\s.*)?)?["']?[\s,;]*""")
_FEN_PART = re.compile(r"[0-9]{1,7}|.")
_SQUARE = re.compile(r"(?:Q(?=[a-z])|[\u265b\u2655])?([a-zA-Z]{1,5})([0-9]{1,7})")
_SQUARE_NAME = re.compile(r"""[^\s,;"'\[\](){}]+""")


class NotationError(ValueError):
    """Text that is meant to be in a notation breaks its rules. The reader adds the file and the line."""

    def __init__(self, problem: str, row: int = 0) -> None:
        super().__init__(problem)
        self.row = row


class GridRow(NamedTuple):
    """One row of a picture of a board, with the columns of its queens and blocked squares."""

    width: int
    queens: tuple[int, ...]
    blocked: tuple[int, ...]


def marks_of(line: str, in_puzzle: bool = False) -> str:
    """A mark for each square of a drawn row, with Q for every kind of queen. It does not ask whether this is one."""
    line = line.translate(_SPELLING)
    if (labelled := _ROW_LABEL.fullmatch(line)) and (labelled[1] != "1" or in_puzzle or re.search("[QXx*]", line)):
        line = labelled[2]
    delimiter = max(DELIMITERS, key=line.count)
    if line.count(delimiter) < 3 or any(mark in line for mark in EMPTY + "0"):
        return line.translate(_UNSPACED)
    # Spreadsheets and frames leave an empty square blank: `,Q,,` and `|   | Q |   |   |`.
    cells = line.strip(" \t".replace(delimiter, "")).removeprefix("|").removesuffix("|").split(delimiter)
    return "".join(cell.translate(_UNSPACED) or "." for cell in cells)


def grid_row(line: str) -> GridRow | None:
    """The row of a puzzle that this line draws, if it draws one. Here each mark must be a known one."""
    return (_short_row if len(line) < 200 else _row)(line)


def _row(line: str) -> GridRow | None:
    marks = marks_of(line, in_puzzle=True)
    squares = marks.translate(_SQUARES)
    if not marks or squares.strip("Q.X") or (re.search("[01]", marks) and re.search("[._-]", line)):
        return None
    return GridRow(len(squares), _places("Q", squares), _places("X", squares))


_short_row = lru_cache(maxsize=1024)(_row)  # the puzzles of one size have few different rows


def stray_mark(line: str) -> str | None:
    """The first character that is no square, in a line that mostly draws a row."""
    marks = line.translate(_SPELLING).translate(_UNSPACED).translate(_SQUARES)
    strays = re.sub("[Q.X]", "", marks)
    drawn = len(marks) - len(strays) - line.count("-")
    return strays[0] if strays and drawn > 2 * len(strays) and drawn > 2 * line.count("1") else None


def is_decoration(line: str) -> bool:
    """Whether the line is empty, an empty row of a spreadsheet, or a rule such as `+---+---+`."""
    return not line.strip(_SPACING) or bool(_RULE.fullmatch(line))


def fen_rows(line: str) -> list[GridRow] | None:
    """The rows of a position in FEN, from the top, if the line has that shape."""
    match = _FEN.fullmatch(line.strip())
    if not match:
        return None
    ranks = match[1].split("/")
    with_queen = sum(any(mark in rank for mark in QUEEN) for rank in ranks)
    if not with_queen and str(len(ranks)) not in ranks:
        return None  # a date or a path
    if any(re.search("[a-pr-wyzA-PR-WYZ]{3}", rank) for rank in ranks) and with_queen < len(ranks) / 2:
        return None
    return [_fen_row(rank) for rank in ranks]


def require_square(widths: Sequence[int]) -> None:
    """Refuse rows of these widths unless they make a square."""
    if len(set(widths)) == 1 and widths[0] != len(widths):
        raise NotationError(f"the board is {widths[0]} squares wide, but {len(widths)} high")
    for index, width in enumerate(widths, 1):
        if width != len(widths):
            raise NotationError(f"row {index} of {len(widths)} has {width} squares")


def square_names(text: str) -> list[str]:
    return _SQUARE_NAME.findall(text)


def file_and_rank(name: str) -> tuple[int, int] | None:
    """The column from 0 and the rank from 1 of a square such as `b4` or `Qb4`, if it is one."""
    match = _SQUARE.fullmatch(name)
    if not match:
        return None
    column = 0
    for letter in match[1].lower():
        column = column * 26 + ord(letter) - ord("a") + 1
    return column - 1, int(match[2])


def _places(mark: str, marks: str) -> tuple[int, ...]:
    return tuple(match.start() for match in re.finditer(mark, marks))


def _fen_row(rank: str) -> GridRow:
    width, queens, blocked = 0, [], []
    for part in _FEN_PART.findall(rank):
        if part in QUEEN:
            queens.append(width)
        elif part in BLOCKED:
            blocked.append(width)
        elif part not in EMPTY and part[0] not in "0123456789":
            raise NotationError(f"{part!r} in the rank {quoted(rank)} is neither a queen nor a number")
        width += int(part) if part.isdecimal() else 1
    return GridRow(width, tuple(queens), tuple(blocked))
