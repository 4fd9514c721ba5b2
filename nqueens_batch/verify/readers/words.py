"""The words around boards: which are harmless, and which may hide a board."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, islice

from nqueens_batch.support.text import SPREADSHEET_ERROR, quoted
from nqueens_batch.verify.readers.entries import LEAST_SOLVABLE, Malformed
from nqueens_batch.verify.readers.limits import GLANCE, LONGEST_WORDS
from nqueens_batch.verify.readers.sentences import SOLUTION, any_of, sentence

_LONGEST_LABEL = 300
_VALUE = r"\b[a-z]?[0-9]{1,3}\b"  # `3`, `b4`
_VALUE_OR_BLOT = rf"(?:{_VALUE}|\b[a-z]\b|\?)"
_FRAME = r"\u2500-\u257f"  # the characters that draw boxes

RULE = any_of(
    rf"(?=[-+=|:\s{_FRAME}]++$)(?!\s*+(?:\+-+|-+\+)\s*$).*?(?:--|==|-\+|[{_FRAME}]).*+",  # `+--+--+`; `+---` is a row
    r"[\s|+]*+([*#~_:<>/\\^!%@\u2022])\1{2,}+[\s|+]*+|\s*+\|(?:-\|){2,}+\s*+",  # `*****`, `|-|-|`
    r"\s*+(?:\+{3,}+|\* \* \*|([-*<][=~>]|[=~][-* ])\2++[-*=~<]?)\s*+|[\s,;|]*+",  # `-=-=-`, or an empty line
)
_WORDLESS = re.compile(r"\s*+[#%$]\s*+|\s*+[-=|][-=| ]*+")  # `  #`, `-=--`
ELISION = re.compile(r"[\[(]?(?:\.{1,3}|\. \. \.|[:\u2026\u22ee])(?:\s++\.{2,3})*+[\])]?,?")  # `...`, `[...]`, `:`
_HASH = rf"(?!{SPREADSHEET_ERROR.pattern})#(?![,;0-9]| [0-9]++\W++[0-9])"  # but not `#N/A`, `#2` or `# 2: 1 3 0 2`
COMMENT = re.compile(rf"\s*+(?:{_HASH}|[%$]|//|-- |\?- ?[a-z]|c (?![0-9]))")  # `?-` is Prolog's, `c` a SAT solver's
# What programs print among their solutions.
REMARK = any_of(
    rf"{SOLUTION}|queen|board|size|total|count|found|time|elapsed|seconds|[0-9] ?m?s\b|statistics|rows x",
    r"finished|done|solving|sat\b|satisfiable|\bend\b|press any key|^(real|user|sys|language|letting)\s",
    r"omitted|skipped|truncated|snip|\bmore\b|\betc\b|so on|^\.\.\.",
    r"^(true|false|yes|no|ok|(good)?bye)\W*$|^[\W0-9x]*$|^\W*[^\W\d][^:=]{0,40}[:=,;\t]\s*[0-9]",  # Nodes: 17
)
_OTHER_NAME = any_of(r"\bn\b|size|shape|count|total|time|seconds|stat(?!e)|nodes|steps|threads|puzzle|given|blocked")
_LABEL_END = any_of(
    r"^(?:#?\s*+[0-9]++[.):]|\[[0-9]++\]:?|[-*\u2022])\s++|^[0-9]++\s++(?=\[)",  # an enumerator or a bullet
    r"(?:[^\W\d] |#)[0-9]++:|(?<![0-9]):|:(?![0-9])|[=>\u2192]|\s-\s|[)\]]\s",  # punctuation
    r"[0-9]:[0-9]{2}[.,0-9]*+\s|(?<=[=:])\s?[0-9]++\.[0-9]++s?\s|(?<=[^\W\d]{2})\s(?![0-9]++:)",  # a time or a word
)
_TRAILING_REMARK = re.compile(  # ` (valid)`, ` # fine`, ` found in 17 steps`, ` 3 ms`
    r"(?<=[0-9\])}Q._])[\s,;|-]++(?!(?i:nan|none|null)\b|#[A-Z0-9])"  # a broken last cell is none
    r"(?:\(|#|%|//|\W{0,4}[^\W\d]{2}|[0-9.]++ ?m?s\b|[\u2705\u2713]).*"
)
_HARMLESS_NUMBER = any_of(
    r"\b[0-9]{4}[-/.][0-9]+[-/.][0-9]+|\b[0-9]+[-/.][0-9]+[-/.][0-9]{4}\b",  # a date
    r"\b[0-9]+:[0-9]{2}(?::[0-9]{2})?(?:\.[0-9]+)?\b",  # a time
    r"(?<![0-9.])[0-9]++(?:\.[0-9]++){1,2}(?!\.[0-9])|\b[0-9]{1,3}(?:,[0-9]{3})++\b",  # 0.25, 1.2.3, 14,200
    r"\b([0-9]++) ?[x\u00d7] ?\1\b|\b[a-z] ?= ?[0-9]++(?!\W++[0-9]++\W++[0-9])|^[a-z] ?=$",  # 8x8, n = 8
    r"^#?[0-9]++[.):]?$|^\([0-9]++\)(?= )|^([-=*#]{2,}+) *+[0-9]++ *+\2$",  # the number of a title or a note
)
_PIECE_OF_A_BOARD = any_of(
    rf"(?:{_VALUE_OR_BLOT}[^\w()]++(?:and )?){{3}}{_VALUE_OR_BLOT}",  # a run of values
    r"\((?:[0-9]+, ?\w{1,2}|\w, ?[0-9]+)\)|\brow\W{0,4}[0-9]+\W+col|\band [a-z][0-9]{1,2}\b",  # one queen's square
    r"(?:[._*#-] ?){2}Q\b|\bQ(?: ?[._*#-]){2}|[0-9]Q[0-9]?/|^(?=\w{0,9}q)[qbwoxe]{4,}$|\\queen",  # a drawing, or FEN
    r"(?<!\S)(?!(\S) \1 \1 \1)(?:(?:[^\w\s]|[qxo_])(?: |$)){4}",  # a row of any marks: `X . . .`
)
# `b4`, `0: 1`, `(0,`, `row 0`
_LIKE_A_SQUARE = any_of(r"\b[a-z][0-9]{1,2}\b|[0-9]\W?\s?[=:]\s?[0-9]|\([0-9]+,|\b(?:row|col|column)\W{0,3}[0-9]")
_MARK = rf"[-=*~_+.:!<>/|@^\u2013\u2014\u2022\u2605{_FRAME}]"
_MARKS = rf"((?:{_MARK}(?: ?{_MARK})*+)?+)"
_BANNER = re.compile(rf"{_MARKS}( *+)((?:[\w(\[]|#[0-9]).*?(?::(?!:))?)( *+){_MARKS}")
_BOXED = re.compile(r"(\||#{2,}+) ++(n ?= ?[0-9]++|no\. ?[0-9]++) ++\1", re.I)  # too short to pass for words
_ORNAMENT = re.compile(r"[<>]?(?:(.)\1++|((.).)\2++\3?)?[<>]?")  # `===`, `-=-=-`, `-->`; but `--*-` is a row
_TITLE_NUMBER = re.compile(r"[#(\[]?[0-9]{1,3}[)\]]?")
_TITLE_WORD = any_of(r"(?![qxo]{3})[^\W\d_]{3}|\b(?:no\.|n ?=) ?[0-9]|\b([0-9]++) ?[x\u00d7] ?\1\b")
# Neither end could be a queen whose row the ornament completes, as in `Row 2: .Q..` or `Row 0: 1...`.
_WORDS_AT_BOTH_ENDS = any_of(
    r"(?![qxo]+\b|.*\b(?:row|rank))(?=\w\w|[0-9][- ](?:queen|solu)|n[-= ]|[#(\[])"
    r".*(?:[^\W\d]{2}\.?|[=/]| #|[0-9]x)(?<![qxo]{2})(?: ?[0-9]++|(?<=\w))[:)\]]?"
)


@lru_cache(maxsize=1024)  # the rows of grids repeat
def without_ornaments(text: str) -> str:
    """The title in a banner such as `--- Solution 1 ---`, or else all of the text. `-- 1 --` gives `#1`."""
    if boxed := _BOXED.fullmatch(text):
        return boxed[2]
    is_framed = text[:1] == text[-1:] in ("+", "|", "/")
    banner = _BANNER.fullmatch(text[1:-1] if is_framed else text)
    if not banner or not (banner[1] or banner[5]):
        return text
    left, left_gap, title, right_gap, right = banner.groups()
    may_be_squares = (left and not left_gap) or (right and not right_gap) or " " in left + right
    if _TITLE_NUMBER.fullmatch(title):  # `--1--` is a row, but `==1==` and `--#1--` are none
        is_title = not (may_be_squares and title.isdecimal()) or (left == right and left[0] not in "-._*+")
        title = "#" + title.strip("#()[]")
    else:
        is_apart = not (may_be_squares or len(right) == 1) or _WORDS_AT_BOTH_ENDS.fullmatch(title)
        is_title = bool(is_apart and _TITLE_WORD.search(title)) and not may_hold_board(title)
    are_ornaments = left == right[::-1] or (_ORNAMENT.fullmatch(left) and _ORNAMENT.fullmatch(right))
    return title if is_title and are_ornaments else text


def unread(line: int, text: str) -> Malformed:
    return Malformed(line, f"cannot read {quoted(text)} as a board; use a known notation, or make it a # comment")


def unknown_drawings(lines: list[str]) -> Iterator[int]:
    """Where runs begin of lines that each pass for a rule or an empty comment, but differ as a board's rows do."""
    for is_wordless, run in groupby(range(len(lines)), lambda index: bool(_WORDLESS.fullmatch(lines[index]))):
        indices = list(run)
        if is_wordless and len({lines[index].rstrip() for index in indices}) >= LEAST_SOLVABLE:
            yield indices[0]


def are_plain(text: str) -> bool:
    """Whether the text is words that hide no board, or only such numbers as a date, a time or `4x4`."""
    if len(text) < GLANCE and without_ornaments(text) != text:
        return True
    if len(text) > LONGEST_WORDS or may_hold_board(sentence(text).rest.strip()):
        return False
    rest = _HARMLESS_NUMBER.sub("", text)
    has_words = re.search(r"[^\W\d_]{2}|[\u3040-\ud7ff]", rest) or sentence(text).counts  # in Chinese, one sign will do
    return bool(has_words or (rest != text and not rest.strip("-:;=[]()#,s \t")))


@lru_cache(maxsize=16)
def names_other(label: str) -> bool:
    """`sizes:` names something else, but `time 0.1:` and `best time:` may lead up to a board."""
    return bool(_OTHER_NAME.search(label) and not re.search(rf"(?i)[0-9]|{SOLUTION}|queen|best|result|final", label))


@lru_cache(maxsize=16)  # labels repeat
def may_hold_board(text: str) -> bool:
    """Whether it has more values than words, is mostly one word (`queen empty empty`), or has a piece of a board."""
    if len(text) > LONGEST_WORDS:
        return True
    text = _HARMLESS_NUMBER.sub(" ", text)
    values, words = len(re.findall(_VALUE, text, re.I)), re.findall(r"[^\W\d_]{2,}", text)
    is_repetitive = 2 * max(Counter(words).values(), default=0) > max(len(words), 4)
    is_numeric = values > max(2, len(words) + 1) or len(_LIKE_A_SQUARE.findall(text)) > 2
    return is_numeric or is_repetitive or bool(_PIECE_OF_A_BOARD.search(text))


def framings(text: str) -> Iterator[tuple[str, str]]:
    """Each way to cut harmless words off the text's ends, as the label and what is left."""
    if COMMENT.match(text):
        return
    tries = 40 if len(text) < LONGEST_WORDS else 3  # each reads all the text again
    label_ends = [match.end() for match in islice(_LABEL_END.finditer(text, 0, _LONGEST_LABEL), tries)]
    for start in (0, *label_ends):
        label, rest = text[:start], text[start:].strip()
        if may_hold_board(label) or re.search(r"""[\[{]\s*+[\[{"']""", label):  # nested lists have begun
            return
        if label:
            yield label, rest
        remark = _TRAILING_REMARK.search(rest, max(0, len(rest) - LONGEST_WORDS))
        if remark and not may_hold_board(remark[0]):
            yield label, rest[: remark.start()]
