"""Counts that are stated in words: `n=8: 92 solutions in 0.09 s`, `Q(8) = 92`, `for 8 we get 92`.

The size is found first and cut out of the sentence. Counts are sought in what is left.
"""

import re
from typing import NamedTuple

from nqueens_batch.formats.spreadsheet import parse_count

SOLUTION = r"solu[tcçz]|l(?:ö|oe)sung|oplossing|решени|解|answers?\b|models?\b|sols\b"
FUNDAMENTAL = r"fundamental|unique|\bclasses|symmetr"
MEASURE = (
    r"time|tiempo|tempo|zeit|sec|(?<![a-z])[mnuµ]s\b|[(\[_]s\b|minute|hour|elapsed|took|speed|rat(?:e|io)\b"
    r"|node|step|iter|call|conflict|attempt|tri[ea]|backtrack|visit|placements|stat(?!e\b)|seed|runs?\b"
    r"|cpu|thread|worker|core|proc|memory|[kmg]i?b\b"
)


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.I)


def last_group(match: re.Match[str]) -> str:
    """What a pattern has caught, where each of its alternatives has a group of its own."""
    return match[match.lastindex or 0]


_N = r"([0-9]{1,7})\b"
_NO_UNIT = rf"(?! ?(?:{MEASURE}|[sh]\b|min|day|%|of\b))"  # as follows in `3 ms`
_GROUPED = r"[1-9][0-9]{0,2}(?:(?:,[0-9]{3}){1,9}|(?:\.[0-9]{3}){1,9}|(?: [0-9]{3}){1,9})"  # `14,200`, `14 200`
_COUNT = rf"(?<![\w.,])({_GROUPED}|[0-9]{{1,30}})(?![.,:]?\d|\w)"
_NOUN = rf"(?:{FUNDAMENTAL})(?:\W?solutions)?|solutions|sols|(?<![a-z])(?<!node.|step.)count|total|answers|models"
_FILLER = r"\W*+(?:found|count|for|of|the|to|an?|on|with|in|board|problem|total)\b"
_IS_A_LABEL = r"\s*+[:=]\s*+[0-9,]++(?!\s++[0-9])"  # as in `threads=4 solutions=92`
_STATED_SIZE = any_of(
    rf"\b(?:n(?: is)?|(?<!cache |chunk |ample )size)\W{{0,3}}?\s*+{_N}(?! ?[kmg]i?b\b)(?: ?[x\u00d7] ?\1\b)?",  # n = 8
    r"\b([0-9]{1,7})(?: ?(?:[x\u00d7]|by) ?\2\b|[- ]queens?\b)",  # 8x8, 8 queens
    rf"\b(?:[qa]|\w{{0,20}}queens?|solve|count)\({_N}\)",  # Q(8)
)
_UNMARKED_SIZE = any_of(
    rf"\b(?:for|n?queens)[ :=]++([0-9]{{1,2}})\b(?![-.,]\w)(?!\s*+(?:{MEASURE}|min|{SOLUTION})\w*+(?![:=]))",  # for 8
    r"\b([0-9]{1,2})(?= has| gives| there|: [0-9,]++ solu)",  # 8 has
)
_STATED_COUNT = any_of(
    rf"{_COUNT}\s++(?:(?:total|distinct|different|valid|possible)\s++)?"
    rf"(?:{FUNDAMENTAL}|{SOLUTION}|ways)\w*+(?!{_IS_A_LABEL})",  # 92 solutions
    rf"(?:{_NOUN})(?:{_FILLER})*\W*?(?:[:=>]|\bis|\bare)\s*+{_COUNT}",  # solutions found: 92
    rf"\b(?:gives|gave|found|yields|get|got|result)\W++{_COUNT}(?! ?[a-z])",  # gives 92
    rf"^(?:\W|for|has)*+{_COUNT}{_NO_UNIT}",  # what is left of `n = 8: 92`
)
_NO_COUNT = any_of(
    r"^\s*+(?:to|-|\.\.+|\u2013)\s*+[0-9]++",  # the end of a range of sizes
    rf"(?:{MEASURE})\w*+\W*+[0-9.,]++|\bin (?:19|20)[0-9]{{2}}\b",  # nodes: 17, or a year
)
_LIKE_A_COUNT = any_of(
    rf"{_COUNT}(?:{_NO_UNIT}| placements)",  # any number without a unit
    r"^\s*+[:,>]\s*+(?:\S++(?<!ing)\s++|\W)?solutions\b",  # what is left of `n=9: ? solutions`
)


class Sentence(NamedTuple):
    size: int | None
    counts: list[tuple[int, bool]]  # each with whether it is fundamental
    rest: str  # the text without its size and counts
    may_hide_count: bool


def clauses(text: str) -> list[str]:
    """A line that speaks of several sizes, cut between them."""
    sizes = set(map(last_group, _STATED_SIZE.finditer(text)))
    return re.split(r"[,;.|]\s++| and ", text) if len(sizes) > 1 else [text]


def sentence(text: str) -> Sentence:
    text = re.sub(r"^(?:[0-9]++[.)]|\[[0-9]++\]) ", "", text)  # the number of a note
    size = _STATED_SIZE.search(text) or _UNMARKED_SIZE.search(text)
    before, after = (text[: size.start()], text[size.end() :]) if size else (text, "")
    rest = f"{before} {after}"
    # Without a size, only the first two kinds count: they say what is counted.
    found = [match for match in _STATED_COUNT.finditer(rest) if size or match[1] or match[2]]
    counts = [(parse_count(last_group(m), hint=","), bool(re.search(FUNDAMENTAL, m[0], re.I))) for m in found]
    if size and re.search(r"\bno solutions?\b", rest, re.I):
        counts.append((0, False))
    if counts:
        may_hide_count = bool(re.search(SOLUTION, text, re.I))
    else:
        may_hide_count = bool(size) and any(_LIKE_A_COUNT.search(_NO_COUNT.sub("", part)) for part in (before, after))
    n = int(last_group(size)) if size else None
    return Sentence(n, counts, _STATED_COUNT.sub(" ", rest) if found else rest, may_hide_count)
