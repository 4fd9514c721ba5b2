"""Takes nested lists apart as they stream by: JSON, and what Python, numpy, MiniZinc and Essence print.

Each innermost list becomes what would be a line in a plain file. A JSON parser would need the whole file in
memory, and would stop at the first broken board.
"""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from nqueens_batch.errors import InputError
from nqueens_batch.formats.notation import MAX_NESTING
from nqueens_batch.support.text import quoted
from nqueens_batch.verify.readers.entries import Malformed, Text
from nqueens_batch.verify.readers.gathering import Gatherer
from nqueens_batch.verify.readers.limits import LONGEST_LINE
from nqueens_batch.verify.readers.words import names_other, unread

# What a label or a key says of its list: that it is a board, that it may be, or that it is none.
Role = Literal["board", "aside", "other"]

START = re.compile(
    r"[\[({](?=\s*+(?:$|[\[({|]|//|[-0-9]++\.?[\s,;:][-0-9\s,;:>]*+(?:[\])}]|$)))"  # lists or numbers follow
    r"""|[\[{](?=\s*+(?:["']|\w++\s*+(?::\D|=\s*+[0-9]++,$)))"""  # strings or keys follow
)
_PAIR = r"[\[(]\s*+[0-9]++,\s*+[0-9]++\s*+[\])]"
_UNBRACKETED = r"""(?:[^\[\](){}"]++|"(?:[^"\\]++|\\.)*+(?:"|\\?$))*+"""  # in a string, a bracket does not count
_UP_TO_A_BRACKET = re.compile(rf"({_UNBRACKETED})({_PAIR}(?:,\s*+{_PAIR})*+|.|$)")  # a run of pairs is one step
# The `1..4,` of `array1d(1..4,`; `np.int64(3)`; `dtype=uint8`; `; int(1..4)`
_WRAPPERS = re.compile(r"(array[12]d ?\()[^\[]{1,80}|np\.\w++\(([0-9]+)\)|dtype=\w+|(?:;\s*+|^)int\([-\w. ]*+\)")
_STRING = re.compile(r""""(?:[^"\\]++|\\.)*+"|'[^']*+'""")
_MEMBER = re.compile(rf"({_STRING.pattern}|\b\w++)\s*+:\s*+({_STRING.pattern}|[^\s,]*+)")  # `"id": 7`, `by: 'me'`
_QUEEN_MEMBER = re.compile(r"""(?i)["']?(?:\D{0,10}[0-9]+\]?|row|col|column|[rcxy])["']?: ["']?\w{1,3}["']?""")  # q0: 1
_NUMBER_FOR_A_BOARD = re.compile(r"""\b(?:solution|answer)["']?\s*+:\s*+["']?[1-9]""")  # `"solution": 123`
_BOARD_KEY = re.compile(
    r"((all|best|final).?)?(solution|board|queen|col|column|row|position|answer|result|perm|permutation|placement"
    r"|grid|data|item|fen|q|output|json|value|model|assignment)s?"
)
_PUNCTUATION = " \t\n,;"


def unwrapped(text: str) -> str:
    """The lists alone, without the index sets of MiniZinc and Essence, or numpy's types."""
    is_wrapped = "array" in text or "np." in text or "int(" in text or "dtype" in text  # quicker than the pattern
    return _WRAPPERS.sub(r"\1\2", text) if is_wrapped else text


class _OpenList(NamedTuple):
    line: int
    bracket: str
    role: Role


class Lists:
    def __init__(self, read_item: Callable[[int, str, bool], None], found: Gatherer) -> None:
        self._read_item, self._found = read_item, found
        self._levels: list[_OpenList] = []
        self._content: list[str] = []  # the text since the last bracket
        self._line = self._length = 0  # of that bracket, and of that text
        self._is_innermost = False

    @property
    def is_open(self) -> bool:
        return bool(self._levels)

    @property
    def is_between_boards(self) -> bool:
        is_at_a_bracket = not self._is_innermost and not any(self._content)
        return not self._levels or (self._levels[-1].role == "board" and is_at_a_bracket)

    def feed(self, line: int, text: str, is_aside: bool = False) -> str:
        """Take text that opens a list or lies in one. Returns what follows the outermost list."""
        if text.startswith("//"):
            return ""
        role: Role = "aside" if is_aside else "board"
        for step in _UP_TO_A_BRACKET.finditer(text):
            before, mark = step.groups()
            self._content.append(before)
            self._length += len(before) + 1
            if self._length > LONGEST_LINE:
                raise InputError("a list is too long to be a board; is a closing bracket missing?")
            if not mark:
                break
            content, self._content, self._length = " ".join(self._content), [], 0
            if mark[0] in "[({":
                self._open(line, mark[0], content, self._levels[-1].role if self._levels else role)
            if mark[-1] in "])}":
                self._close(mark if len(mark) > 1 else content)  # a run of pairs is its own content
            self._line = line
            if not self._levels:
                return text[step.end() :].strip()
        return ""

    def end(self) -> None:
        self._found.end()
        if self._levels:
            self._found.add(Malformed(self._levels[-1].line, "a bracket is never closed; is the file cut short?"))

    def _open(self, line: int, bracket: str, before: str, role: Role) -> None:
        """In an object, the last key gives the new list its role. Elsewhere only a name such as `array` may lead it."""
        if self._levels and self._levels[-1].bracket == "{" and (members := _MEMBER.findall(before)):
            self._read_object(before, members, role, has_lists=True)
            key = members[-1][0]
            role = _role_under(key, role)
            if role != "board":
                self._found.add(Text(line, f"{key}: [...]"))
        elif role == "board" and (stray := re.sub(r"\b[a-zA-Z][\w.]*+$", "", before).strip(_PUNCTUATION + ".")):
            problem = "a list that is never closed" if self._is_innermost else "not a board"
            self._found.add(Malformed(self._line, f"{quoted(stray)} is {problem}"))
            if self._is_innermost:
                self._levels.pop()
        self._levels.append(_OpenList(line, bracket, role))
        self._is_innermost = True
        if len(self._levels) > MAX_NESTING:
            raise InputError(f"lists nested deeper than {MAX_NESTING} levels, which is the limit")

    def _close(self, content: str) -> None:
        line, bracket, role = self._levels.pop()
        has_lists, self._is_innermost = not self._is_innermost, False
        if bracket == "{" and (members := _MEMBER.findall(content)):
            self._read_object(content, members, role, has_lists)
        else:
            self._read(line, [content.strip(_PUNCTUATION)] if has_lists else _lines_of(content), role)
        if has_lists:
            self._found.end()

    def _read_object(self, content: str, members: list[tuple[str, str]], role: Role, has_lists: bool) -> None:
        """Read the members of an object that are not lists. A string may be a board, and numbered keys may make one."""
        queens = [member for member in map(": ".join, members) if _QUEEN_MEMBER.fullmatch(member)]
        items = [([", ".join(queens)], role)] if len(queens) > 1 else []
        items += [(_lines_of(value), _role_under(key, role)) for key, value in members if _may_be_board(key, value)]
        for lines, item_role in items:
            self._read(self._line, lines, item_role)
        has_board = has_lists or any(item_role == "board" for _, item_role in items)
        are_lettered = sum(bool(re.fullmatch(r"\W?[a-h]\W?", key, re.I)) for key, _ in members) > 3
        if are_lettered or re.search(r"\w", _MEMBER.sub("", content)):
            self._found.add(Malformed(self._line, f"cannot read {quoted(content)} as the members of an object"))
        elif re.search(r"(solutions|count|total)\W+\w", content):
            self._found.add(Text(self._line, content))  # it may state a count
        elif role == "board" and not has_board and _NUMBER_FOR_A_BOARD.search(content):
            self._found.add(unread(self._line, content))

    def _read(self, line: int, lines: list[str], role: Role) -> None:
        if role != "other":
            for text in filter(None, map(str.strip, lines)):
                self._read_item(line, text, role == "aside")
        if len(lines) > 1:
            self._found.end()


def _may_be_board(key: str, value: str) -> bool:
    """A string of four characters or more, or as many digits under a board's name."""
    is_digits = value.isdecimal() and len(value) > 3 and key.strip("\"'") in ("solution", "board", "answer")
    return is_digits or (len(value) > 5 and value[0] in "\"'")


def _role_under(key: str, outer: Role) -> Role:
    key = key.strip("\"' ").lower()
    if re.fullmatch(r"(n|solution)?.?[0-9]+", key):  # it only numbers the boards or their sizes
        return outer
    if _BOARD_KEY.fullmatch(key):
        return "board"
    return "other" if names_other(key) else "aside"


def _lines_of(content: str) -> list[str]:
    """An innermost list as lines: one, or those of its strings, or the rows of MiniZinc's matrix."""
    strings = [string[1:-1] for string in _STRING.findall(content)]
    if not strings or _STRING.sub("", content).strip(_PUNCTUATION):
        return content.split("|") if content.startswith("|") else [content]
    if all(re.fullmatch(".?|[0-9]{1,3}|[a-zA-Z]+[0-9]+", string) for string in strings):  # a square to each
        return [" ".join(string.strip() or "." for string in strings)]
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda match: chr(int(match[1], 16)), "\\n".join(strings))
    return text.replace("\\/", "/").replace("\\r", "").split("\\n")
