"""How programs draw their solutions. A board file is stricter: in a puzzle, `*` could be any kind of square."""

import re
from collections import Counter
from collections.abc import Sequence
from math import isqrt

from nqueens_batch.formats.notation import BLOCKED, EMPTY, QUEEN, NotationError, require_square
from nqueens_batch.verify.readers.entries import LEAST_SOLVABLE, Queens, Wanted
from nqueens_batch.verify.readers.limits import LONG_LINE

_KNOWN_MARKS = QUEEN + EMPTY + BLOCKED + "0*"
_SPELLING = str.maketrans(dict.fromkeys("\u2502\u2503\u2551", "|") | {"\u2026": "...", "\ufe0e": "", "\ufe0f": ""})
_SPELT_BIT = re.compile(r"\b(?:(true)|false)\b|(?<![\w.])(?:(1)|-?0)\.0*+(?:e\+00)?(?![\w.])", re.I)  # `True`, `1.0`
_MANY_NUMBERS = re.compile("(?:[^2-9]*+[2-9]){5}")
_BOXED_SQUARES = re.compile(rf"(?:\[[^\[\]]\] ?){{{LEAST_SOLVABLE},}}")  # `[ ][Q][ ][ ]`
_ONE_LIST = re.compile(r"[\[({][^\[\](){}]*+[\])}][,;]?")  # `[0, 1, 0, 0],`
# `4 . Q . . 4`, `a: . Q . .`
_LABELLED_ROW = re.compile(rf"[| ]*+([0-9]{{1,3}}|[a-h])[ :]++(?!.*\1.*\w)(?=.*[{QUEEN}Xx*])(.*?)(?: +\1)?")
_RUN_OF_MARKS = re.compile(r"""[^\s,;|"'`\[\](){}]+""")


def drawn_row(text: str, wanted: Wanted) -> str | None:
    """One mark for each square, if the text is mostly known marks, or all but one of them are alike."""
    cells = _cells(text)
    marks = "".join(cells)
    if marks.isdecimal():
        is_drawing = not marks.strip("01") or len(marks.replace("0", "")) == 1  # or they are columns
        return marks if is_drawing and len(marks) > 2 and len(cells) in (1, len(marks)) else None
    is_list_of_rows = len(cells) > 1 and text[0] == "[" and min(map(len, cells)) >= LEAST_SOLVABLE
    has_numbers = sum(map(str.isdecimal, marks)) > 1 and marks.strip(QUEEN + BLOCKED + "0")
    if not marks or is_list_of_rows or has_numbers:
        return None
    known = sum(mark in _KNOWN_MARKS for mark in marks)
    if len(marks) < LEAST_SOLVABLE:
        return marks if known == len(marks) and set(marks) & set(QUEEN) else None
    are_alike = max(map(marks.count, marks[:2])) >= len(marks) - 1
    return marks if 3 * known > 2 * len(marks) or are_alike else None


def is_drawn(line: str) -> bool:
    return bool(drawn_row(line.strip(), Wanted()))


def flat_grid(text: str, wanted: Wanted) -> Queens | None:
    """All n * n squares on one line. A row of a wider grid has too few queens to be one."""
    cells = _cells(text)
    marks = "".join(cells)
    n = isqrt(len(marks))
    if n < LEAST_SOLVABLE or n * n != len(marks) or set(map(len, cells)) not in ({1}, {n}, {n * n}):
        return None
    has_other_marks = marks.strip("01") and marks.strip(QUEEN + EMPTY)
    if has_other_marks or 2 * sum(map(marks.count, QUEEN + "1")) <= n:
        return None
    return read_grid([marks[start : start + n] for start in range(0, n * n, n)])


def read_grid(rows: Sequence[str]) -> Queens:
    require_square(list(map(len, rows)))
    counts = Counter("".join(rows))
    queens, strays = _queens_and_strays(counts)
    if strays:
        mark = min(sorted(strays), key=counts.__getitem__)
        raise NotationError(f"{mark!r} is not a square of a grid", "".join(rows).index(mark) // len(rows))
    board = queens_in([[column for column, mark in enumerate(row) if mark in queens] for row in rows])
    is_plain = queens <= set(QUEEN + "1") or (queens <= set("Xx*") and len(board.columns) == board.n)
    return board._replace(is_sure=is_plain and len(board.columns) < 2 * board.n)


def _queens_and_strays(counts: Counter[str]) -> tuple[set[str], set[str]]:
    """Without a Q, the queens are whatever differs from the commonest mark: one other mark, or their numbers."""
    queens, others = counts.keys() & set(QUEEN), counts.keys() - set(QUEEN)
    if queens or others <= set("._-\u00b70"):
        is_one_background = len(others - set(BLOCKED)) <= 1
        return queens, set() if is_one_background else others - set(EMPTY + BLOCKED)
    queens = others - {"0" if others <= {"0", "1"} else counts.most_common(1)[0][0]}
    are_numbered = all(mark.isdecimal() and counts[mark] == 1 for mark in queens)
    is_one_mark = len(queens) == 1 and not queens & set("._-0")
    return queens, set() if are_numbered or is_one_mark else queens


def queens_in(rows: Sequence[Sequence[int]]) -> Queens:
    """The board with queens on these columns of each row."""
    columns = [column for row in rows for column in row]
    is_even = all(len(row) == 1 for row in rows)
    return Queens(len(rows), columns, None if is_even else [index for index, row in enumerate(rows) for _ in row])


def _cells(text: str) -> list[str]:
    """Frames and spreadsheets leave an empty square blank, and a shaded one fills its cell: `|###| Q |   |`."""
    if len(text) > LONG_LINE or _MANY_NUMBERS.match(text):
        return []
    text = _SPELT_BIT.sub(lambda match: "1" if match.lastindex else "0", text.translate(_SPELLING))
    if _BOXED_SQUARES.fullmatch(text):
        return [square.strip() or "." for square in re.findall(r"\[(.)\]", text)]
    if "\\" in text or (re.search(r"[\[\](){}]", text) and not _ONE_LIST.fullmatch(text)):
        return []
    if labelled := _LABELLED_ROW.fullmatch(text):
        text = labelled[2]
    if text.count("|") >= 3:
        cells = [cell.strip() or "." for cell in text.removeprefix("|").removesuffix("|").split("|")]
        return [cell if cell.isalnum() else cell.strip("#:*_") or cell[0] for cell in cells]
    cells, parted = _RUN_OF_MARKS.findall(text), re.split("[,;]", text)
    is_one_among_blanks = len("".join(cells)) == 1 and len(parted) >= LEAST_SOLVABLE  # `,Q,,`
    return [cell.strip() or "." for cell in parted] if is_one_among_blanks else cells
