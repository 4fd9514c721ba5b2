"""The notations of a solution. Each reads all of a text or none of it, by its shape and never by the rules."""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import isqrt

from nqueens_batch.formats.notation import fen_rows, file_and_rank, require_square, square_names
from nqueens_batch.verify.readers import words
from nqueens_batch.verify.readers.drawings import drawn_row, flat_grid, queens_in
from nqueens_batch.verify.readers.entries import LEAST_SOLVABLE, Notation, Queens, Reading, Wanted
from nqueens_batch.verify.readers.limits import GLANCE, require_few_values
from nqueens_batch.verify.readers.sentences import last_group, sentence

_INT = r"-?[0-9]{1,7}+"
_PROSE = re.compile(r"(?!true|false|row|col|[qxo]{2})[a-z]{2,}+ (?:[a-z]{2}|\[)", re.I)  # no notation begins `It is`
_ENCLOSED = re.compile(r"\[([^\[\]]*+)\]|\(([^()]*+)\)|\{([^{}]*+)\}|<([^<>]*+)>|\*\*([^*]++)\*\*|\$([^$]++)\$")

_WHOLE = r"[-+]?[0-9](?:\.[0-9]{1,20})?[eE]\+0?[0-6]|[-+]?[0-9]{1,9}+(?:\.0*+(?![0-9]))?"  # `3`, `3.0`, `3.0e+00`
_LISTED_NUMBERS = re.compile(rf"(?:{_WHOLE})(?:(?:\s*+[,;|&]\s*+|\s++)(?:{_WHOLE}))++")  # `1, 3, 0, 2`
_JOINED_NUMBERS = re.compile(r"[0-9]{1,9}+(\s*+(?:->|[^\w\s]|_)\s*+)[0-9]{1,9}+(?:\1[0-9]{1,9}+){2,}+")  # `1-3-0-2`

_BOXED_PAIRS = re.compile(rf"(?:[\[({{<]\s*+{_INT}[\s,;]++{_INT}\s*+[\])}}>][\s,;]*+(?:->\s*+)?)++")  # `(0,1) (1,3)`
# Without brackets there must be one pair, or three and more: `1,3 0,2` is rather four columns.
_NEXT_MARKED_PAIR = rf"(?:\s*+(?!\1)[,;|]|\s)\s*+{_INT} *+\1 *+{_INT}"
_MARKED_PAIRS = re.compile(rf"{_INT} *+([,;|/-]) *+{_INT}(?:(?:{_NEXT_MARKED_PAIR}){{2,}}+)?")  # `0,1 1,3 2,0`
_SPACED_PAIRS = re.compile(rf"{_INT}\s++{_INT}(?:(?:\s*+[,;|]\s*+{_INT}\s++{_INT}){{2,}}+)?")  # `0 1, 1 3, 2 0`
_ANY_PAIRS = re.compile(rf"(?:{_INT}[\s,;]++{_INT}(?:[\s,;]++|$))++")  # `0 1 1 3 2 0`
_ROW = rf"(?:row\W{{0,4}}?|[ry]\s*+[=:]\s*+)({_INT})"  # `row 0`, `y=0`
_COLUMN = rf"(?:col(?:umn)?\W{{0,4}}?|[cx]\s*+[=:]\s*+)({_INT})"
_NAMED_PAIR = re.compile(rf"{_ROW}\W++(?:[a-z]{{2,3}} )?{_COLUMN}|{_COLUMN}\W++(?:[a-z]{{2,3}} )?{_ROW}", re.I)

_ATOM = re.compile(r"([a-zA-Z]\w{0,30}+)\(([^()]*+)\)[\s,;.]*+")  # `queen(1,2).`
_KEYED = rf"[\[(]?({_INT})[\])]?\s*+(?::|=>?|--?>|\u2192)\s*+({_INT})"  # `0: 1`, `[0] = 1`, `0 -> 1`
_DICTIONARY = re.compile(rf"((?:row|queen|col|column) |[a-z_]{{0,10}}+){_KEYED}(?:[\s,;]++\1{_KEYED})*+", re.I)
_LITERALS = re.compile(rf"(?:(?:[vV]\s++)?{_INT}[\s,]*+)++")  # `v -1 2 -3`
_ENDS_IN_A_WORD = re.compile(r"[a-z](?<!\bis)(?<!\bare)\s+$", re.I)  # `Solution `, but not `It is `


def _fit(values: Sequence[int], n: int, wanted: Wanted) -> bool:
    """Whether these look like coordinates on a board of n: few lie off it, and they reach past its middle."""
    is_spread = n < 2 * LEAST_SOLVABLE or 2 * max(values) > n or n in wanted.sizes
    return is_spread and 4 * sum(not 0 <= value <= n for value in values) <= n


def _columns(text: str, wanted: Wanted) -> Queens | None:
    if _LISTED_NUMBERS.fullmatch(text) or (wanted.notation and text in ("0", "1")):
        numbers = list(map(float, re.sub("[,;|&]", " ", text).split()))
    elif joined := _JOINED_NUMBERS.fullmatch(text):
        numbers = list(map(float, text.split(joined[1])))
    else:
        return None
    n, columns = len(numbers), list(map(int, numbers))
    is_evenly_parted = all(text.count(mark) in (0, n - 1) for mark in ",;|&")
    is_drawn = n > LEAST_SOLVABLE and columns.count(0) == n - 1  # a numbered queen among zeros
    is_sure = is_evenly_parted and not is_drawn and _fit(columns, n, wanted)
    return Queens(n, columns, None, is_sure) if columns == numbers else None


def _digits(text: str, wanted: Wanted) -> Queens | None:
    if text not in ("0", "1") and not re.fullmatch("[0-9]{4,10}", text):
        return None
    n = len(text)  # where another size is asked for, the digits may be its count
    return Queens(n, list(map(int, text)), None, int(max(text)) <= n and n in (wanted.sizes or [n]))


def _pairs(text: str, wanted: Wanted) -> list[int] | None:
    if _BOXED_PAIRS.fullmatch(text):
        return _numbers(text)
    if _NAMED_PAIR.search(text, 0, 40) and not re.search(r"[\w\[{]", _NAMED_PAIR.sub("", text)):
        found = _NAMED_PAIR.findall(text)  # either the row comes first, or the column
        return [int(n) for row, column, column_2, row_2 in found for n in (row or row_2, column or column_2)]
    is_parted = _MARKED_PAIRS.fullmatch(text) or _SPACED_PAIRS.fullmatch(text)
    if is_parted or (wanted.notation and _ANY_PAIRS.fullmatch(text)):
        return _numbers(text, r"(?<![0-9])-?[0-9]+")  # in `0-1`, the dash is no minus
    return None


def _atoms(text: str, wanted: Wanted) -> list[int] | None:
    if not _ATOM.match(text) or _ATOM.sub("", text):
        return None
    atoms = _ATOM.findall(text)
    queens = [atom for atom in atoms if re.fullmatch("q|queen.*", atom[0], re.I) and "," in atom[1]] or atoms
    pairs = " ".join(f"({terms})" for _, terms in queens)
    return _numbers(pairs) if len({name for name, _ in queens}) == 1 and _BOXED_PAIRS.fullmatch(pairs) else None


def _dictionary(text: str, wanted: Wanted) -> list[int] | None:
    numbers = _numbers(text) if _DICTIONARY.fullmatch(text) else []
    is_other = len(numbers) == 2 and (numbers[1] >= 1000 or "(" in text)  # `1: 2413` and `Q(8) = 92`
    return None if is_other else numbers


def _sat(text: str, wanted: Wanted) -> Queens | None:
    """Variable 1 + n * row + column is true where a queen stands. An encoding's own variables come after those."""
    if text.count("-") < 8 or not _LITERALS.fullmatch(text):
        return None
    literals = [literal for literal in _numbers(text) if literal]
    if sorted(map(abs, literals)) != list(range(1, len(literals) + 1)):
        return None
    n = isqrt(len(literals))
    has_further = n * n != len(literals) or sum(literal > 0 for literal in literals) > n + 1
    if has_further and len(wanted.sizes) == 1:
        n = min(n, *wanted.sizes)
    squares = [divmod(literal - 1, n) for literal in sorted(literals) if 0 < literal <= n * n]
    is_sure = n in wanted.sizes or (n * n == len(literals) and abs(len(squares) - n) <= 1)
    return Queens(n, [column for _, column in squares], [row for row, _ in squares], is_sure)


def _fen(text: str, wanted: Wanted) -> Queens | None:
    if "/" not in text or not re.search("[^-0-9/]", text) or not (rows := fen_rows(text)):  # `1/3/0/2` is columns
        return None
    require_square([row.width for row in rows])
    return queens_in([row.queens for row in rows])


def _squares(text: str, wanted: Wanted) -> Queens | None:
    names = square_names(text) if text[-1:].isdigit() else []
    n, places = len(names), list(filter(None, map(file_and_rank, names)))
    if not names or len(places) < n:
        return None
    is_sure = _fit([max(column + 1, rank) for column, rank in places], n, wanted)
    return Queens(n, [c for c, _ in places], [n - rank for _, rank in places], is_sure) if is_sure or n > 2 else None


def _numbers(text: str, pattern: str = _INT) -> list[int]:
    return list(map(int, re.findall(pattern, text)))


FEN = Notation("fen", "FEN", "1Q2/3Q/Q3/2Q1", _fen, is_chess=True)
FLAT = Notation("flat", "grids on one line", "0 1 0 0 0 0 0 1 1 0 0 0 0 0 1 0", flat_grid)
GRID = Notation("grid", "grids", ".Q..\n...Q\nQ...\n..Q.", drawn_row)
SAT = Notation("sat", "SAT models", "v -1 2 -3 -4 -5 -6 -7 8 9 -10 -11 -12 -13 -14 15 -16 0", _sat)
DIGITS = Notation("digits", "digit strings", "2413", _digits, has_base=True)
PAIRS = Notation("pairs", "(row, column) pairs", "(0, 1), (1, 3), (2, 0), (3, 2)", _pairs, has_base=True)
COLUMNS = Notation("columns", "column numbers", "1,3,0,2", _columns, has_base=True)
ATOMS = Notation("atoms", "atoms", "queen(1,2) queen(2,4) queen(3,1) queen(4,3)", _atoms, has_base=True)
DICTIONARY = Notation("dictionary", "dictionaries", "{1: 3, 0: 1, 2: 0, 3: 2}", _dictionary, has_base=True)
SQUARES = Notation("squares", "chess squares", "b4 d3 a2 c1", _squares, is_chess=True)
NOTATIONS = (FEN, FLAT, GRID, SAT, DIGITS, PAIRS, COLUMNS, ATOMS, DICTIONARY, SQUARES)  # the first that reads it wins


def read_among_words(text: str, wanted: Wanted, after_digits: bool) -> tuple[str, Notation, Reading] | None:
    """The text's label, its notation and what it says. Raises NotationError for a notation's broken rules."""
    require_few_values(text)
    read, text = (_read_cached, words.without_ornaments(text)) if len(text) < GLANCE else (_read, text)
    if found := read(text, wanted):
        return "", *found
    for label, rest in words.framings(text):
        if (found := read(rest, wanted)) and (reading := _trusted(*found, label, text, after_digits)):
            return label, found[0], reading
    return None


def _trusted(notation: Notation, reading: Reading, label: str, text: str, after_digits: bool) -> Reading | None:
    """Among words, a few marks or numbers are mostly just that. Gives the reading if it is more, and how sure."""
    if isinstance(reading, str):
        return reading if len(reading) >= LEAST_SOLVABLE and len(set(reading)) > 1 else None
    if isinstance(reading, list):
        is_called_a_square = notation is not DICTIONARY and re.search(r"(?i)queen\b|col|row", text)
        return reading if len(reading) > 4 or is_called_a_square else None
    if notation is DIGITS:  # they need a label such as `Solution:` or `3)`, and `12) 14200` may yet be a count
        is_named = after_digits or bool(re.search(r"(?i)(solution|board|answer)\b", label))
        is_numbered = not re.search(r"[^\W\d]", label)
        is_board = reading.n > 1 and reading.is_sure and (is_named or is_numbered) and not sentence(text).counts
        return reading._replace(is_sure=is_named or not re.search("[0-9]{2}", label)) if is_board else None
    first = text.removeprefix(label).lstrip()[0]
    is_board = reading.n >= LEAST_SOLVABLE or bool(label and first == "[")
    runs_on = first.isdigit() and _ENDS_IN_A_WORD.search(label)  # `Solution 1 1 3 0 2`
    return reading._replace(is_sure=reading.is_sure and not runs_on) if is_board else None


def _read(text: str, wanted: Wanted) -> tuple[Notation, Reading] | None:
    if _PROSE.match(text) or words.ELISION.fullmatch(text):
        return None
    bare = _bare(text)
    for notation in NOTATIONS:
        is_allowed = wanted.notation in (None, notation.name)
        if is_allowed and (reading := notation.read(text if notation is GRID else bare, wanted)):
            return notation, reading
    return None


_read_cached = lru_cache(maxsize=1024)(_read)  # the grids of one size have only n different rows


def _bare(text: str) -> str:
    """The text without quotes, a full stop, and the brackets and punctuation around all of it."""
    text = text.replace('"', " ").replace("'", " ").replace("`", " ").strip(" \t,;|")
    text = text[:-1].rstrip() if text.endswith(".") and re.search(r"[0-9\])] ?\.$", text[-3:]) else text
    while enclosed := _ENCLOSED.fullmatch(text):
        text = last_group(enclosed).strip().rstrip(",;")
    return text


def paired(notation: Notation, numbers: list[int], wanted: Wanted) -> Queens:
    """The board that these pairs make. A dictionary's keys only put its values in order."""
    rows, columns, n = numbers[::2], numbers[1::2], len(numbers) // 2
    if notation is DICTIONARY and sorted(rows) in (list(range(n)), list(range(1, n + 1))):
        in_order = [column for _, column in sorted(zip(rows, columns, strict=True))]
        return Queens(n, in_order, None, _fit(columns, n, wanted))
    return Queens(n, columns, rows, _fit(list(map(max, rows, columns)), n, wanted))
