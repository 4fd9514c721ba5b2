"""Boards as facts of answer set programming, which count from 1: `board(6). block(1,2). queen(3,3).`"""

import re

from nqueens_batch.errors import InputError
from nqueens_batch.formats.boards.instance import Instance, Pair
from nqueens_batch.support.wording import quoted

_COMMENT = re.compile(r"%\*.*?\*%|%[^\n]*+|#show[^\n]*+", re.S)
_START = re.compile(r"^\s*+(?:[a-z]\w*+\s*+\([^()]*+\)\s*+\.|#const\b)", re.I | re.M)
_FACT = re.compile(r"\s*+(?:#const\s++n\s*+=\s*+([0-9]{1,9})|(\w++)\s*+\(([^()]*+)\))\s*+\.", re.I)
_SIZE = re.compile(r"\s*+(?:1\s*+\.\.\s*+)?([0-9]{1,9}|n)\s*+", re.I)
_PAIR = re.compile(r"\s*+(-?[0-9]{1,9})\s*+,\s*+(-?[0-9]{1,9})\s*+")
_LISTS = {"block": "blocks", "blocked": "blocks", "queen": "queens", "q": "queens"}
_SIZES = ("board", "size", "n", "dim")
_RANGES = ("num", "row", "col", "column", "d")  # these may list each number up to n


def read(text: str, name: str) -> Instance | None:
    """The instance in a file of facts, or None if the text is not one."""
    code = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text).rstrip()
    if not (start := _START.search(code)):
        return None
    position = 0 if "(" in code[: start.start()] else start.start()  # words above the facts are a title
    sizes: dict[str, int] = {}
    lists: dict[str, list[Pair]] = {"blocks": [], "queens": []}
    while position < len(code):
        fact = _FACT.match(code, position)
        if not fact or not _take(fact, sizes, lists):
            rest = code[position:].lstrip()
            line = code.count("\n", 0, len(code) - len(rest)) + 1
            remedy = "a board has facts such as board(8). block(1,2). queen(3,4)."
            raise InputError(f"{name}, line {line}: cannot read {quoted(rest.splitlines()[0])}; {remedy}")
        position = fact.end()
    if len(set(sizes.values())) != 1:
        raise InputError(f"{name} must give one size, with a fact such as `board(8).`")
    return Instance(max(sizes.values()), lists, from_one=tuple(lists))


def _take(fact: re.Match[str], sizes: dict[str, int], lists: dict[str, list[Pair]]) -> bool:
    """Whether the fact is understood. `block(1,2; 3,3).` states two."""
    predicate = (fact[2] or "n").lower()
    for terms in (fact[1] or fact[3]).split(";"):
        if predicate in _LISTS and (pair := _PAIR.fullmatch(terms)):
            lists[_LISTS[predicate]].append((int(pair[1]), int(pair[2])))
        elif predicate not in _SIZES + _RANGES or not (size := _SIZE.fullmatch(terms)):
            return False
        elif size[1].isdecimal():
            key = predicate if predicate in _RANGES else size[1]
            sizes[key] = max(sizes.get(key, 0), int(size[1]))
    return True
