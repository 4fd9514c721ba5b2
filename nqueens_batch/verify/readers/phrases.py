"""Rule 1: words, times, quotes and brackets cut a line into phrases. So labels and nested lists need no reader."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from nqueens_batch.formats.counts.names import TIME_UNIT
from nqueens_batch.formats.counts.sentences import DATE, GROUPED
from nqueens_batch.formats.notation import QUEEN, NotationError
from nqueens_batch.verify.readers.entries import MAX_QUEENS, Malformed, Notation, Placement, Wanted, require_few, unread
from nqueens_batch.verify.readers.notations import ATOMS, DICTIONARY, GRID, PAIRS, read_board, read_row, without_ordinal

_FLOAT = r"-?[0-9]{1,7}(?:\.0*+|(?:\.[0-9]{1,20})?e\+0[0-6])(?![0-9.e])"
_RUN_OF_FLOATS = rf"(?<![0-9.])(?:{_FLOAT}[\s,;]*+){{3,}}"
# Syntax that looks like words, times or quotes, and its plain spelling.
_SPELLINGS: dict[str, str | Callable[[re.Match[str]], str]] = {
    r'"puzzle": ?\[[^\[\]]*+\]': "",  # what `puzzles` writes beside each solution
    r"(?:(?<=[\[,])|(?<=, ))(?:none|null|nil)(?=[,\]])": ".",  # an empty place in a list
    r"np\.\w++\((\w++)\)": r"\1",  # np.int64(3)
    r"(?:\b(?:true|false)\b[\s,;|]*+){3,}": lambda run: run[0].lower().replace("true", "1").replace("false", "0"),
    _RUN_OF_FLOATS: lambda run: re.sub(r"[^\s,;]+", lambda x: f"{float(x[0]) + 0:.9g}", run[0]),  # 1.0 3.0 0.0 2.0
    r"(?<![0-9.])[0-9]{1,3}+(?:\.[0-9]{1,2}+){3,}+": lambda run: run[0].replace(".", ","),  # 1.3.0.2
    # A quoted square, number or short key: "Q", '3', "q1", "row".
    r"""(?<![^\s,;|\[({:])(["'])((?:queen|[a-z]{0,3})_?[0-9]{1,3}|row|col|column|[^,"'])\1(?![^\s,;|\])}:])""": r"\2",
    r"\\u(26[0-9a-f]{2}|00b7)": lambda escape: chr(int(escape[1], 16)),  # JSON's escapes: a queen or a dot,
    r"\\(?:r\\)?n|\\(/)": lambda escape: escape[1] or "\f",  # a line end or a slash
    r"(?:\[[^\[\]0-9]\] ?){4,}": lambda row: row[0].replace("[ ]", ".").replace("[", "").replace("]", ""),  # [ ][Q]
    r"([0-9]\)?, \(?[a-z]?[0-9]++\)?),? and (?=\(?[a-z]?[0-9])": r"\1, ",  # 1, 3, 0 and 2
}
_SPELT = [(re.compile(pattern, re.I), plain) for pattern, plain in _SPELLINGS.items()]

_INT = r"-?[0-9]{1,7}+"
_PAIR = rf"[\[({{]\s*+{_INT}(?:\ \.\ |[\s,;]++){_INT}\s*+[\])}}]"
_GOES_ON = r"(?![^\w\s]?[0-9]|[\s,;|]++-?[0-9]|\ (?:->|[/:])\ [0-9]++\ [->/:]|\w)"  # no further number follows
_ROW, _COLUMN = rf"(?:row\W{{0,4}}?|[ry]\ ?[=:]\ ?){_INT}", rf"(?:col(?:umn)?\W{{0,4}}?|[cx]\ ?[=:]\ ?){_INT}"
_AND = r"\W++(?:is\ )?(?:[a-z]{2,3}\ )?"
_KEY = r"\b(?:[a-z]_?|(?:queen|row|pos)s?[ _]?|(?:board|cols?)(?=\[))\[?"  # the q of q1=2, or the x[ of x[0] = 1
_ENTRY = rf"[0-9]{{1,7}}\]?\ ?(?:[=:]|->)\ ?(?!0[0-9]){_INT}"
_ONLY_SQUARES = r"[qxo]++(?![^\W\d_]) | (?=[bwe]*+q)[qbwe]{4,}+\b | [a-z]{2,4}+[0-9]++\b"  # oQoo, bQbw, aa12
_WORD = rf"""
    (?<![0-9])(?:{DATE} | {GROUPED} | [0-9]++\.\.[0-9n]++                         # 2025-03-09, 14,200, 1..8
        | (?P<side>[0-9]++)\ ?[x\u00d7]\ ?(?P=side)\b(?!/)                        # 8x8
        | [0-9]++(?:[.,][0-9]++)?\ ?{TIME_UNIT}                                   # 12 ms
        | (?<!\.)[0-9]++(?:(?:\.[0-9]++)++(?:e-?[0-9]++)?|e-[0-9]++))             # 0.25, 3.11.4, 1e-05
    | \b(?:[a-z]\ ?=|n\ ?:)(?:\ ?[0-9]++(?![\s,;]++[0-9]++[\s,;]++[0-9]|[\w/.-]))?  # c =, n: 8
    | \b[qaf]\([0-9]++\) | \b[a-pr-z][:)] | (?<!\S)\#[0-9]++(?![^\s:])            # Q(8), b), #3
    | (?<![^\s\[(])\.\.\.(?=\ [0-9]++\ [a-z])                                     # ... 88 more
    | \b[ai]\ (?=[a-z]{{2}}) | \b(?:is|are)\b | [\u3040-\ud7ff]++                 # words that take no number
    | (?<![^\W\d_])(?!{_ONLY_SQUARES})[^\W\d_]{{2,}}+(?:[^\W_]|[_'\u2019](?=[a-z]))*+
        (?P<label>\.?\ \#?[0-9]++{_GOES_ON})?                                     # any other word: Solution 3
"""
_CUT = re.compile(
    rf"""(?P<pairs>{_PAIR}(?:(?:[\s,;]|->|and)*+{_PAIR})*+ | \b{_ROW}{_AND}{_COLUMN})  # (0, 1); row 0, column 1
    | \b(?P<numbered>queen\ {_INT}{_AND}{_COLUMN})(?!{_AND}{_ROW})                # queen 0: column 1
    | \b(?P<turned>{_COLUMN}{_AND}{_ROW})                                         # column 1, row 0
    | \b(?:q|queen\w*+)(?P<atoms>{_PAIR})                                         # queen(1,2)
    | {_KEY}(?P<dictionary>{_ENTRY}){_GOES_ON}(?!\ ?[._]\ ?[._])                  # q1=2, but not row 0: 1 . . .
    | (?P<word>{_WORD})
    | (?<=\s)(?:\#|//|--|\u2190)(?=\ [a-z]{{3}})                                  # remarks
    | [\[\](){{}}"'`\f] | </? | (?<![-=])>                                        # brackets, quotes, tags
    """,
    re.VERBOSE | re.I,
)
_KINDS = {"pairs": PAIRS, "numbered": PAIRS, "turned": PAIRS, "atoms": ATOMS, "dictionary": DICTIONARY}
_ONLY_NUMBERS = re.compile(r"[\[(]?((?:[0-9]{1,7}+(?:, ?|[;\t ])){3,}+[0-9]{1,7})[\])]?\s*+")  # it needs no cuts
_VALUE = re.compile(rf"(?<![0-9])(?![0-9]{{3,}}+[a-z]\b)[0-9]++|(?<![a-z])[{QUEEN}](?![a-z0-9])", re.I)
_SHORT = 200  # characters of a line that is worth remembering: the grids of one size have only n different rows


class Single(NamedTuple):
    """Queens that are named one by one: a row, a column, a row and so on."""

    notation: Notation
    numbers: list[int]


class Row(NamedTuple):
    marks: str


Part = Placement | Single | Row | Malformed


class Line(NamedTuple):
    """What the phrases of a line are, on whichever line it is. `short` has those with one or two `values`."""

    parts: list[Part]
    short: list[str]
    values: int
    words: int


def read_line(text: str, wanted: Wanted) -> Line:
    return (_remembered if len(text) < _SHORT else _read_line)(text, wanted)


def _read_line(text: str, wanted: Wanted) -> Line:
    only_numbers = _ONLY_NUMBERS.fullmatch(text)
    is_plain = only_numbers and not re.fullmatch(GROUPED, only_numbers[1])
    cuts = [(only_numbers[1], None)] if only_numbers and is_plain else list(_cut(text))
    words = [cut for _, cut in cuts if cut and cut["word"]]
    line = Line([], [], sum(bool(word["label"]) for word in words), len(words))
    values, follows_word = line.values, False
    for phrase, cut in cuts:
        leads_word = bool(cut and cut["word"])
        if part := _read_phrase(phrase, wanted, bool(words), follows_word or leads_word):
            line.parts.append(part)
        elif found := len(_VALUE.findall(phrase)):
            line.short.append(without_ordinal(phrase).replace("->", "").strip(" \t\v:=,;.!*$|") or phrase)
            values += found
        if cut and (kind := next((kind for kind in _KINDS if cut[kind]), None)):
            numbers = list(map(int, re.findall("(?<![0-9])-?[0-9]+", cut[kind])))
            single = Single(_KINDS[kind], numbers[::-1] if kind == "turned" else numbers)
            line.parts.append(single if wanted.allows(single.notation) else unread(0, cut[0], len(numbers) // 2))
        follows_word = leads_word
    return line._replace(values=values)


_remembered = lru_cache(maxsize=1024)(_read_line)


def _cut(text: str) -> Iterator[tuple[str, re.Match[str] | None]]:
    """Each phrase, and what ends it."""
    for pattern, plain in _SPELT:
        text = pattern.sub(plain, text)
    start = 0
    for cut in _CUT.finditer(text):
        yield text[start : cut.start()], cut
        start = cut.end()
    yield text[start:], None


def _read_phrase(phrase: str, wanted: Wanted, is_among_words: bool, touches_word: bool) -> Part | None:
    if len(phrase.strip()) < 2:
        return None
    try:
        if board := read_board(phrase, wanted):
            return board
    except NotationError as error:
        return Malformed(0, str(error))
    marks = read_row(phrase, is_among_words)
    is_labelled_number = touches_word and re.fullmatch(r"\W*+[1-9][0-9]*+\W*+", phrase) and marks and marks.isdecimal()
    if marks and not is_labelled_number:
        return Row(marks) if wanted.allows(GRID) else unread(0, phrase, 1) if len(set(marks)) > 1 else None
    values, largest = len(_VALUE.findall(phrase)), max(wanted.sizes, default=MAX_QUEENS)
    off_board = sum(not 0 <= int(number) <= largest for number in re.findall(r"(?<!\w)-?[0-9]{1,9}\b", phrase))
    return unread(0, phrase.lstrip(":= "), values - off_board) if values >= 3 else None


def require_few_values(text: str) -> None:
    """Refuse a line by counting its values, before any is read. A queen may take two, and a label a few."""
    if len(text) > MAX_QUEENS:
        each = 2 if re.search(rf"[0-9]\W?[:=]|{_PAIR}|^[0-9]+,[0-9]+ ", text[:_SHORT]) else 1
        values = re.subn(r"[0-9][0-9.e+]{0,25}+|[.Q]", "", text, count=each * (MAX_QUEENS + _SHORT))[1]
        require_few(values // each - 20)
