"""Numbers, commands and pieces of files, as people read them in messages."""

import re
import shlex
import sys
from collections.abc import Iterable

_TIME_UNITS = (("years", 365.25 * 86400), ("days", 86400), ("h", 3600), ("min", 60))
_BYTE_UNITS = ("bytes", "kB", "MB", "GB", "TB", "PB", "EB")


def duration(seconds: float) -> str:
    """Three digits and a fitting unit: `12.3 ms`, `45 s`, `2.5 h`."""
    for unit, length in _TIME_UNITS:
        if seconds >= 2 * length:
            return f"{_three_digits(seconds / length)} {unit}"
    return f"{_three_digits(seconds)} s" if seconds >= 1 else f"{_three_digits(seconds * 1000)} ms"


def byte_size(size: float) -> str:
    power = 0
    while size >= 1000 and power < len(_BYTE_UNITS) - 1:
        size, power = size / 1000, power + 1
    return f"{_three_digits(size)} {_BYTE_UNITS[power]}"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def command_line(arguments: Iterable[str]) -> str:
    """The command with these arguments, as it is typed in this system's shell."""
    return " ".join(["nqueens-batch", *map(_for_windows if sys.platform == "win32" else shlex.quote, arguments)])


def _for_windows(word: str) -> str:
    if re.fullmatch(r"[\w./:\\+-]+", word):
        return word
    return '"' + re.sub(r'(\\*)("|\Z)', lambda match: 2 * match[1] + 2 * match[2], word) + '"'


def _three_digits(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def quoted(text: str) -> str:
    """The start of a piece of a file, safe to show on one line."""
    text = text.strip()
    return repr(text if len(text) <= 48 else text[:45] + "...")


def printable(value: object) -> str:
    """Text from a folder, with what could steer a terminal or break an encoder spelled out."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in str(value))


def digits(count: int | None) -> str | None:
    return None if count is None else f"{count:,}"
