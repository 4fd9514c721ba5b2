"""What the words beside a number, or the heading above it, say that it is."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

# `either`: people call both all solutions and their symmetry classes unique. `expected`: not a program's own result.
Kind = Literal["all", "classes", "either", "expected"]

TIME_UNIT = r"(?:[mnu\u00b5\u03bc]?s|(?:milli|micro|nano|m)?sec(?:ond)?s?|min(?:ute)?s?|hours?)\b"
SOLUTIONS = r"n?solutions|n?sols|solu[cçz]\w+|lösungen|oplossingen|решени\w|models|answers|ways|arrangements"
_UNIT = rf"{TIME_UNIT}|[kmg]i?b|bytes"
MEASURE = (
    rf"{_UNIT}|(?:run)?times?|duration|elapsed|took|cpu|threads?|workers?|cores?|process(?:es|ors)?|wall|real|user|sys"
    r"|speed(?:up)?|rate|ratio|memory|nodes?|calls?|steps?|iter(?:ation)?s?|backtracks?|branches|fail(?:ure)?s|cost"
    r"|swaps?|moves?|conflicts?|attempts?|tries|tried|checked|tested|visited|states|restarts?|generations?|fitness"
    r"|placed|explored|expanded|operations|comparisons|evaluations|checks|depth|seed|runs|repeats?|id|index|year|date|file"
    r"|assignments|permutations|examined|prunes|pairs|recursions|lines|samples|tasks|omitted|skipped"
)
_KINDS: dict[Kind, str] = {
    "classes": r"fundamental|classes|symmetry",
    "either": r"unique|distinct",
    "expected": r"expected|published|known|reference|correct|should|oeis",
    "all": rf"{SOLUTIONS}|counts?|total|got",
}
_FILLERS = (
    r"solution|number|num|no|n|of|the|a|an|all|is|are|was|be|found|for|in|on|with|to|up|and|there|has|we|board|problem"
    r"|queens?|valid|possible|different|final|grand"
)
_SYNONYMS = {
    "solutions": re.compile(r"\b(?:valid|legal) (?:queen )?(?:board|placement|configuration|layout)s\b"),
    "unique": re.compile(r"\b(?:uniq|canonical|inequivalent|non-?isomorphic|essentially different)\b(?! [0-9]++:)"),
    "up to symmetry": re.compile(r"\b(?:up to|without|excluding) (?:rotation|symmetr)\w*+"),
}
_ASIDE = re.compile(r"\(| (?:in|on|to|for|after|with|by|from) ")
_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])|(?<=[a-zA-Z])_")  # totalSolutions, time_ms


class Count(NamedTuple):
    """`value` is None if the number is not a whole one. Where it may be no count at all, it is not `is_sure`."""

    text: str
    value: int | None
    n: int | None = None
    kind: Kind = "all"
    is_sure: bool = True
    first_column: int | None = None  # where only the solutions that begin there are counted


class Name(NamedTuple):
    kind: Kind | Literal["measure"] | None
    is_sure: bool = True


def in_plain_words(text: str) -> str:
    text = re.sub(r"(?<=\d)\*(?=\d)", "x", _JOINT.sub(" ", text))  # 8*8
    text = re.sub(r"""["*`]|(?<!\d)'|'(?!\d)""", "", text).lower()
    for plain, synonyms in _SYNONYMS.items():
        text = synonyms.sub(plain, text)
    return text


@lru_cache(maxsize=1024)
def name_of(label: str) -> Name:
    """The words before any aside decide: `time for all solutions` is a measure, and `solutions in file` a count.

    `total layouts` may be one.
    """
    words, head = (re.findall(r"[^\W\d_]+", text) for text in (label.replace("n(s)", "ns"), _ASIDE.split(label)[0]))
    kinds = [kind for kind, pattern in _KINDS.items() if _any(pattern, words)]
    deciding = head if _any(rf"{SOLUTIONS}|count|{MEASURE}", head) and not _any(_UNIT, words) else words
    is_measure = _any(MEASURE, deciding)
    if is_measure and not _any(SOLUTIONS, deciding[-1:]):
        return Name("measure")
    if not kinds:
        return Name("all", False) if re.search(r"number of .*(?:board|configuration|layout)s", label) else Name(None)
    is_plain = all(re.fullmatch("|".join([_FILLERS, *_KINDS.values()]), word) for word in words)
    return Name(kinds[0], is_plain or (_any(SOLUTIONS, words) and not is_measure))


def _any(pattern: str, words: list[str]) -> bool:
    return any(re.fullmatch(pattern, word) for word in words)
