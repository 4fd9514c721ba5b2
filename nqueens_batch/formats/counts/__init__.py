"""The one reader of counts that people and programs state: in `sentences`, and in `tables`.

Both go by what a number is called, which `names` tells. Neither knows the right count.
"""

import re
from itertools import pairwise

from nqueens_batch.formats.counts.names import Count
from nqueens_batch.formats.counts.sentences import ALONE, read_sentence, whole
from nqueens_batch.formats.counts.tables import CountTable, bare_row, count_table
from nqueens_batch.support.text import tidied

__all__ = ["Count", "read_count"]


def read_count(output: str, n: int, answer: re.Pattern[str] | None = None) -> int | None:
    """The count of size n in a program's output, or None if the output does not tell it.

    It is the last match of `answer`. Without one, it is what is called the count, or else the last number that has
    no name; one alone on its line beats later ones among words. Counts that differ tell nothing, unless they add up
    to the last or grow to it step by step.
    """
    text = tidied(output)
    if answer:
        matches = list(answer.finditer(text))
        return whole(next(filter(None, matches[-1].groups()), matches[-1][0])) if matches else None
    counts, last = _counts_and_last_number(text, n)
    if values := [count.value for count in counts if count.kind == "all" and count.is_sure]:
        *earlier, total = values
        known = [value for value in values if value is not None]
        grows = len(values) > 2 and known == sorted(set(known))
        is_told = known == values and (set(earlier) <= {total} or sum(known[:-1]) == total or grows)
        return total if is_told else None
    vague = {count.value for count in counts if count.kind in ("all", "either")}
    return last[0] if last else vague.pop() if len(vague) == 1 else None


def _counts_and_last_number(text: str, n: int) -> tuple[list[Count], list[int | None]]:
    """The counts of size n; and the count on the last line that has numbers without a name, if there is such a line."""
    counts: list[Count] = []
    last: list[int | None] = []
    table: CountTable | None = None
    size, is_settled = n, False
    for line, below in pairwise([*filter(re.compile(r"\w").search, text.split("\n")), ""]):
        if table and (cells := table.cells(line)):
            counts += table.counts(cells)
        elif not (table := count_table(line, below)):
            said = read_sentence(line)
            counts += [count._replace(n=count.n or size) for count in said.counts]
            size = said.sizes[-1] if said.sizes else size
            if (row := bare_row(line)) and row.n == n and not said.counts:
                last = [row.value]
            elif said.unnamed and (ALONE.fullmatch(line) or not is_settled or said.sizes):
                last = [whole(said.unnamed[0]) if len(said.unnamed) == 1 else None]
                is_settled = bool(ALONE.fullmatch(line)) and last != [n]
    return [count for count in counts if count.n in (n, None) and count.first_column is None], last
