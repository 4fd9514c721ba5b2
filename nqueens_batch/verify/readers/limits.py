"""How large an input may be. What is past a limit is refused before it is read."""

import re
from itertools import islice

from nqueens_batch.errors import InputError

MAX_QUEENS = 1_000_000
LONGEST_LINE = 32_000_000  # characters of a line or a list; a million queens take 7 to 20 MB
LONG_LINE = 100_000  # a longer one can only be a huge board, so no header, drawing or tag is sought in it
LONGEST_WORDS = 10_000  # a longer text is not taken for harmless words
GLANCE = 200  # so many characters show what kind of line it is

_IN_A_LABEL = 20  # values, at most
_TWO_FOR_A_QUEEN = re.compile(r"[0-9]\W?[:=]|[\[(][0-9]+, ?[0-9]+[\])]|^[0-9]+,[0-9]+ ")  # `0: 1`, `(0, 1)`, `0,1 `
_NUMBER_OR_SQUARE = re.compile(r"[0-9][0-9.e+]{0,25}+|[.Q]")


def require_few(queens: int) -> None:
    if queens > MAX_QUEENS:
        raise InputError(f"a board of too many queens; the limit is {MAX_QUEENS:,}")


def require_few_values(text: str) -> None:
    """Refuse the text of one board by counting its values, before any is read."""
    if len(text) > MAX_QUEENS:
        each = 2 if _TWO_FOR_A_QUEEN.search(text, 0, GLANCE) else 1
        values = islice(_NUMBER_OR_SQUARE.finditer(text), each * (MAX_QUEENS + _IN_A_LABEL + 1))
        require_few(sum(1 for _ in values) // each - _IN_A_LABEL)
