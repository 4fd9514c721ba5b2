"""The slices of method `colours`, in their stored order. Nothing here may change under the name `colours/1`.

split   all boards with k white queens on odd rows; k + n mod 2 more then stand on even rows
slice   one choice of the sets a, b and c (see kernels/products.py), with every d. Each set is named by its
        place in the split's order, which puts sets with spread-out lines, and so many placements, first
outer   slices run through c, then the inner row set, then the outer one. The outer one belongs to the c side
        of the colour with more queens, whose long list of placements is thus made only once
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Sets = NDArray[np.int64]


class Stretch(NamedTuple):
    """Slices with one outer set: a range of inner sets, each with as much of a range of c as it has."""

    outer: int
    inner: range
    c: range


class Split:
    def __init__(self, n: int, k: int) -> None:
        self.n, self.k = n, k
        self.odd = n % 2 == 1
        self.white_queens = 2 * k + n % 2
        self.a_is_outer = 2 * self.white_queens >= n
        even_lines, odd_lines = n - n // 2, n // 2
        self.even_sets = _ordered_sets(even_lines, k + n % 2)
        places = np.arange(len(self.even_sets))
        if self.odd:
            # A reflection reverses a set, so only the lesser of the two is kept, and counts twice.
            reverses = _reversed(self.even_sets, even_lines)
            self.mirrors = 1 + (self.even_sets != reverses)[self.even_sets <= reverses]
            self.even_sets = self.even_sets[self.even_sets <= reverses]
            self.odd_sets = _ordered_sets(odd_lines, k)
            self.below = np.arange(len(self.even_sets))
            self.up_to = self.below + 1
            b_counts = np.full_like(self.up_to, len(self.odd_sets))
        else:
            # A reflection swaps the colours. Where they have equally many queens, a set ties with its
            # complement, which follows it in the order, and only the first of the two serves as a.
            tied = 2 if 2 * k == odd_lines else 1
            if tied == 2:
                self.even_sets = _with_complements(self.even_sets, even_lines)
            self.mirrors = np.ones_like(places)
            self.odd_sets = _reversed(self.even_sets, even_lines)
            self.below = places - places % tied
            self.up_to = self.below + tied
            b_counts = np.where(places % tied == 0, self.up_to, 0)
        rows = b_counts * self.up_to if self.a_is_outer else np.full(len(self.odd_sets), self.up_to.sum())
        self._outer_starts = _starts(rows)
        self.size = int(self._outer_starts[-1])

    def stretches(self, span: range) -> Iterator[Stretch]:
        """Tile a span of this split's slices, numbered from 0."""
        position = span.start
        while position < span.stop:
            outer, at = _locate(self._outer_starts, position)
            stop = min(span.stop, int(self._outer_starts[outer + 1]))
            (inner, c), (last, c_stop) = self._within(outer, at), self._within(outer, at + stop - position)
            if c and inner < last:
                yield Stretch(outer, range(inner, inner + 1), range(c, self._c_count(outer, inner)))
                inner, c = inner + 1, 0
            if inner < last:
                yield Stretch(outer, range(inner, last), range(self._c_count(outer, last - 1)))
            if c < c_stop:
                yield Stretch(outer, range(last, last + 1), range(c, c_stop))
            position = stop

    def _c_count(self, outer: int, inner: int) -> int:
        return int(self.up_to[outer if self.a_is_outer else inner])

    def _within(self, outer: int, position: int) -> tuple[int, int]:
        """The inner set and the c of a slice, counted from its outer set's first."""
        return (
            divmod(position, int(self.up_to[outer])) if self.a_is_outer else _locate(self._a_starts, position)
        )

    @cached_property
    def _a_starts(self) -> Sets:
        return _starts(self.up_to)


@lru_cache(maxsize=8)
def splits(n: int) -> dict[int, Split]:
    """The splits that can hold a solution, by ascending k. For even n, white has at least half the queens."""
    least = 0 if n % 2 else -(-n // 4)
    possible = [
        k for k in range(least, n // 2 + 1) if _fit_on_one_colour(n, max(2 * k + n % 2, n - 2 * k - n % 2))
    ]
    return {k: Split(n, k) for k in possible or [least]}  # n = 2 has none, but a plan is never empty


def _fit_on_one_colour(n: int, queens: int) -> bool:
    """False if so many queens cannot stand on one colour.

    Measure x and y from the centre. Over the queens, (x + y)**2 + (x - y)**2 adds up to twice x**2 + y**2. One
    colour's diagonals are 2 apart, which bounds the first sum from below; the board bounds the second from above.
    """
    outermost = sorted((2 * line - (n - 1)) ** 2 for line in range(n))[n - queens :]
    return 3 * sum(outermost) >= 2 * queens * (queens**2 - 1)


def _ordered_sets(lines: int, members: int) -> Sets:
    sets = np.arange(1 << lines, dtype=np.int64)
    sets = sets[np.bitwise_count(sets) == members]
    return sets[np.argsort(_crowding(sets, lines), kind="stable")]


def _with_complements(sets: Sets, lines: int) -> Sets:
    """Sets of half the lines, each followed by its complement."""
    everything = (1 << lines) - 1
    lesser = np.sort(sets[sets < everything ^ sets])
    lesser = lesser[
        np.argsort(_crowding(lesser, lines) + _crowding(everything ^ lesser, lines), kind="stable")
    ]
    return np.column_stack([lesser, everything ^ lesser]).ravel()


def _crowding(sets: Sets, lines: int) -> Sets:
    """Over all two members of a set, how many pairs of lines lie as far apart as they do."""
    crowding = np.zeros_like(sets)
    for distance in range(1, lines):
        crowding += (lines - distance) * np.bitwise_count(sets & sets >> distance).astype(np.int64)
    return crowding


def _reversed(sets: Sets, lines: int) -> Sets:
    reverses = np.zeros_like(sets)
    for line in range(lines):
        reverses |= (sets >> line & 1) << (lines - 1 - line)
    return reverses


def _starts(lengths: Sets) -> Sets:
    return np.concatenate([[0], np.cumsum(lengths)])


def _locate(starts: Sets, position: int) -> tuple[int, int]:
    """Which of the runs with these starts holds a position, and how far into it that is."""
    run = int(starts.searchsorted(position, "right")) - 1
    return run, position - int(starts[run])
