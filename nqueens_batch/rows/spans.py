"""Solve one span of the `rows` method.

Read a board's columns, top row first, as the digits of a number in base n. Each such number is a slice, so a
span is a part of the ordered list of solutions, and a prefix of any depth is a span.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.rows import search
from nqueens_batch.rows.prefixes import find_prefixes
from nqueens_batch.rows.tree import is_hopeless
from nqueens_batch.simd.backends import Backend

Solutions = NDArray[np.uint8]
_FIRST_KEYS = 1 << 17


class Prefixes(NamedTuple):
    columns: NDArray[np.uint8]
    attacks: NDArray[np.uint32]


def slice_number(prefix: Sequence[int], n: int) -> int:
    """The first slice that starts with these columns."""
    number = 0
    for column in prefix:
        number = number * n + column
    return int(number * n ** (n - len(prefix)))


def prefixes_in(masks: Sequence[int], span: range, depth: int, group: int) -> Iterator[Prefixes]:
    """The prefixes of this depth that reach into the span, in order, `group` at a time."""
    if is_hopeless(masks):
        return
    n, start = len(masks), span.start
    rows, last = np.array(masks, np.uint32), _digits(span.stop - 1, n, depth)
    while start < span.stop:
        # Whole vectors are loaded from `attacks`, which `group`, a multiple of their width, leaves room for.
        columns, attacks = np.empty((group, depth), np.uint8), np.empty((3, group), np.uint32)
        found = find_prefixes(rows, _digits(start, n, depth), last, columns, attacks)
        if found:
            yield Prefixes(columns[:found], attacks)
        if found < group:
            return
        start = slice_number(columns[-1].tolist(), n) + n ** (n - depth)


def count_span(lanes: Backend, masks: Sequence[int], span: range) -> int:
    n, depth = len(masks), _depth_of_ends(span, len(masks))
    if n - depth < 2:
        return count_span_by_scalar_search(masks, span)
    below, levels = np.array(masks[depth:], np.uint32), search.new_levels(n - depth)
    return sum(
        search.count_completions(lanes, below, attacks, len(columns), levels)
        for columns, attacks in prefixes_in(masks, span, depth, search.MAX_PREFIXES)
    )


def count_span_by_scalar_search(masks: Sequence[int], span: range) -> int:
    return sum(len(found.columns) for found in prefixes_in(masks, span, len(masks), search.MAX_PREFIXES))


def list_span(lanes: Backend, masks: Sequence[int], span: range) -> Solutions:
    """The span's solutions, in order."""
    n = len(masks)
    depth = max(_depth_of_ends(span, n), n - search.LISTED_ROWS)
    if n - depth < 2:
        parts = [found.columns for found in prefixes_in(masks, span, n, search.MAX_PREFIXES)]
    else:
        below = np.array(masks[depth:], np.uint32)
        parts = [_finish(lanes, below, found) for found in prefixes_in(masks, span, depth, search.MAX_PREFIXES)]
    return parts[0] if len(parts) == 1 else np.concatenate([np.empty((0, n), np.uint8), *parts])


def _finish(lanes: Backend, below: NDArray[np.uint32], prefixes: Prefixes) -> Solutions:
    columns, attacks = prefixes
    levels, keys = search.new_levels(len(below)), np.empty(_FIRST_KEYS, np.uint64)
    while (found := search.list_completions(lanes, below, attacks, len(columns), levels, keys)) > len(keys):
        keys = np.empty(found, np.uint64)
    keys = keys[:found]
    keys.sort()
    solutions = np.empty((found, columns.shape[1] + len(below)), np.uint8)
    search.decode_paths(keys, columns, solutions)
    return solutions


def _depth_of_ends(span: range, n: int) -> int:
    """The least depth at which both ends of the span fall between prefixes."""
    return next(d for d in range(1, n + 1) if span.start % n ** (n - d) == span.stop % n ** (n - d) == 0)


def _digits(number: int, n: int, depth: int) -> NDArray[np.uint8]:
    return np.array([number // n ** (n - 1 - row) % n for row in range(depth)], np.uint8)
