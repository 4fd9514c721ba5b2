"""Rule 2: a phrase is a board in one of the notations, or a row of one. Its shape decides, never the rules of chess."""

import re
from collections import Counter
from collections.abc import Sequence
from math import isqrt

from nqueens_batch.formats.notation import (
    EMPTY,
    NotationError,
    fen_rows,
    file_and_rank,
    marks_of,
    require_square,
    square_names,
)
from nqueens_batch.verify.readers.entries import LEAST_SOLVABLE, Notation, Placement, Wanted

FEN = Notation("fen", "FEN", is_chess=True)
FLAT = Notation("flat", "grids on one line")
GRID = Notation("grid", "grids")
SAT = Notation("sat", "SAT models")
DIGITS = Notation("digits", "digit strings", has_base=True)
PAIRS = Notation("pairs", "(row, column) pairs", has_base=True)
COLUMNS = Notation("columns", "column numbers", has_base=True)
ATOMS = Notation("atoms", "atoms", has_base=True)
DICTIONARY = Notation("dictionary", "dictionaries", has_base=True)
SQUARES = Notation("squares", "chess squares", is_chess=True)
NOTATIONS = (FEN, FLAT, GRID, SAT, DIGITS, PAIRS, COLUMNS, ATOMS, DICTIONARY, SQUARES)

_NUMBER = re.compile(r"((?<![0-9-])-[0-9]{1,9}|[0-9]{1,9})")  # in `1-3`, the dash is no minus
_SEPARATOR = re.compile(r"[^\w?]*+")
_KEY_MARKS = (":", "=", "->", "-->", "=>", "\u2192")
_BARE = re.compile(r"-?\w(?:.*\w)?", re.S)  # without the punctuation at both ends
_ORDINAL = re.compile(r"\W*+[a-z]{0,4}[0-9]{1,9}+(?:/[0-9]++)?( ?[:=,;\t]|\. | - )(?!.*\1)", re.I)  # `3:`, `3.`, `1/2:`


def read_board(phrase: str, wanted: Wanted) -> Placement | None:
    """The whole board in a phrase, which a number may lead. Raises NotationError for a notation's broken rules."""
    for text in (phrase, without_ordinal(phrase))[: 1 + bool(_ORDINAL.match(phrase))]:
        for read in (_fen, _flat, _numbers, _squares):
            if (found := read(text, wanted)) and wanted.allows(found.notation):
                return found
    return None


def without_ordinal(phrase: str) -> str:
    return phrase[ordinal.end() :] if (ordinal := _ORDINAL.match(phrase)) else phrase


def read_row(phrase: str, is_among_words: bool) -> str | None:
    """A mark for each square, if the phrase draws a row: it has a queen, one odd mark, or mostly empty squares.

    Among words, dashes and stars are mostly ornaments, so a row needs a queen or empty squares.
    """
    marks = marks_of(without_ordinal(phrase.lstrip(":= ")))
    counts, n = Counter(marks), len(marks)
    if marks.isdecimal():
        is_parted_evenly = not re.search("[0-9]{2}", phrase) or marks in phrase
        return marks if n >= LEAST_SOLVABLE and is_parted_evenly and _is_drawn(list(map(int, marks))) else None
    if n < LEAST_SOLVABLE or len(re.findall("[0-9]", marks.replace("0", ""))) > 1:
        return marks if not is_among_words and "Q" in marks and 1 < n < LEAST_SOLVABLE else None
    empty = sum(counts[mark] for mark in EMPTY.replace("-", ""))
    if len(counts) == 1 and marks[0] != "Q":
        is_rule = marks[0] not in phrase or "___" in phrase
        return marks if empty and not is_rule and not is_among_words else None
    has_odd_mark = max(counts.values()) == n - 1 and (not is_among_words or re.search(r"[\w*] - |- [\w*] -", phrase))
    return marks if ("Q" in marks and len(counts) < n) or has_odd_mark or 2 * empty >= n else None


def read_grid(rows: Sequence[str], notation: Notation = GRID) -> Placement:
    """Without a Q, the queens are the 1s among 0s, or the one mark that differs from the commonest."""
    require_square(list(map(len, rows)))
    counts, n = Counter("".join(rows)), len(rows)
    background = "0" if counts.keys() <= {"0", "1"} else counts.most_common(1)[0][0]
    queen = "Q" if "Q" in counts else max(counts.keys() - {background} or "Q", key=lambda mark: (counts[mark], mark))
    strays = counts.keys() - {queen, background} - set(EMPTY + "Xx#" if queen == "Q" else "")
    remedy = "draw one square grid at a time, with Q for a queen and . for an empty square"
    if strays:
        stray = min(sorted(strays), key=counts.__getitem__)
        raise NotationError(f"{stray!r} is not a square of a grid; {remedy}", "".join(rows).index(stray) // n)
    if counts[queen] >= 2 * n or queen in "._-0":
        raise NotationError(f"cannot tell the queens of this grid; {remedy}")
    return _queens_in(notation, [[column for column, mark in enumerate(row) if mark == queen] for row in rows])


def paired(notation: Notation, numbers: Sequence[int], wanted: Wanted) -> Placement | None:
    """The board that a row, a column, a row and so on make. A dictionary's keys only put its values in order."""
    rows, columns, n = numbers[::2], numbers[1::2], len(numbers) // 2
    if n < LEAST_SOLVABLE or not _fit(list(map(max, rows, columns)), wanted):
        return None
    if notation is DICTIONARY and is_permutation(rows):
        return Placement(notation, n, [column for _, column in sorted(zip(rows, columns, strict=True))])
    return Placement(notation, n, columns, rows)


def is_permutation(numbers: Sequence[int]) -> bool:
    n = len(numbers)
    return n >= LEAST_SOLVABLE and sorted(numbers) in (list(range(n)), list(range(1, n + 1)))


def _is_drawn(numbers: list[int]) -> bool:
    """Whether these are rather squares than columns: 0s and 1s, or one number among 0s."""
    return numbers.count(0) + max(1, numbers.count(1)) >= len(numbers)


def _fit(values: Sequence[int], wanted: Wanted) -> bool:
    """Whether these look like a board's coordinates: few lie off it, and they reach past its middle."""
    n = len(values)
    is_spread = n < 2 * LEAST_SOLVABLE or 2 * max(values) > n or n in wanted.sizes
    is_on_board = max(values) <= n and min(values) >= 0
    return bool(wanted.notation) or (is_spread and (is_on_board or 4 * sum(not 0 <= x <= n for x in values) <= n))


def _fen(text: str, wanted: Wanted) -> Placement | None:
    bare = _BARE.search(text) if text.count("/") > 1 and "Q" in marks_of(text) else None
    if not bare or not (rows := fen_rows(text.strip(":= ")) or fen_rows(bare[0])):
        return None
    require_square([row.width for row in rows])
    return _queens_in(FEN, [row.queens for row in rows])


def _flat(text: str, wanted: Wanted) -> Placement | None:
    """All n * n squares in one phrase. A row of a wider grid has too few queens to be one."""
    marks = "" if re.search("[2-9]", text) else marks_of(text.lstrip(":= "))
    n = isqrt(len(marks))
    if n < LEAST_SOLVABLE or n * n != len(marks) or 2 * (marks.count("Q") or marks.count("1")) <= n:
        return None
    if set(map(len, re.findall(r"[^\s,;|:=]+", text))) not in ({1}, {n}, {n * n}):
        return None
    return read_grid([marks[start : start + n] for start in range(0, n * n, n)], FLAT)


def _numbers(text: str, wanted: Wanted) -> Placement | None:
    """One separator throughout makes columns, and two in turns make pairs."""
    text = re.sub(r"(?i)^\W*+[a-pr-wyz]\b", "", text)  # a letter is a label too, unless it may be a queen
    bare = _BARE.search(re.sub(r"(?i)(?<!\S)v\s", "", text) if "-" in text else text)
    parts = _NUMBER.split(bare[0] if bare else "")
    numbers, gaps = list(map(int, parts[1::2])), parts[2:-1:2]
    if len(numbers) < 3 or parts[0] or parts[-1] or not all(gap and _SEPARATOR.fullmatch(gap) for gap in set(gaps)):
        return None
    inner, outer = ({gap.strip() for gap in set(gaps[start::2])} for start in (0, 1))
    if len(inner) > 1 or len(outer) > 1:
        return None
    if inner != outer or wanted.notation == PAIRS.name:
        notation = DICTIONARY if inner.pop() in _KEY_MARKS else PAIRS
        return None if len(numbers) % 2 else paired(notation, numbers, wanted)
    if 2 * text.count("-") > len(numbers) >= LEAST_SOLVABLE**2 and min(numbers) < 0:
        return _sat([literal for literal in numbers if literal], wanted)
    is_long_enough = len(numbers) >= LEAST_SOLVABLE or len(numbers) in wanted.sizes
    is_board = is_long_enough and not (wanted.allows(GRID) and _is_drawn(numbers)) and _fit(numbers, wanted)
    return Placement(COLUMNS, len(numbers), numbers) if is_board else None


def _sat(literals: list[int], wanted: Wanted) -> Placement | None:
    """Variable 1 + n * row + column is true where a queen stands. An encoding's own variables come after those."""
    n = isqrt(len(literals))
    has_further = n * n != len(literals) or sum(literal > 0 for literal in literals) > n + 1
    if not is_permutation(list(map(abs, literals))) or (has_further and len(wanted.sizes) != 1):
        return None
    n = min(n, *wanted.sizes) if has_further else n
    squares = [divmod(literal - 1, n) for literal in sorted(literals) if 0 < literal <= n * n]
    return Placement(SAT, n, [column for _, column in squares], [row for row, _ in squares])


def _squares(text: str, wanted: Wanted) -> Placement | None:
    names = square_names(bare[0]) if (bare := _BARE.search(text)) and not bare[0][0].isdigit() else []
    n, places = len(names), list(filter(None, map(file_and_rank, names)))
    if n < LEAST_SOLVABLE or len(places) < n or not _fit([max(file + 1, rank) for file, rank in places], wanted):
        return None
    return Placement(SQUARES, n, [file for file, _ in places], [n - rank for _, rank in places])


def _queens_in(notation: Notation, rows: Sequence[Sequence[int]]) -> Placement:
    """The board with queens on these columns of each row."""
    columns = [column for row in rows for column in row]
    numbers = [index for index, row in enumerate(rows) for _ in row]
    return Placement(notation, len(rows), columns, None if numbers == list(range(len(rows))) else numbers)
