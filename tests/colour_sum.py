"""Counting by colour in plain Python, as docs/algorithms.md states it. It imports nothing from the package."""

from fractions import Fraction
from functools import cache
from itertools import combinations

import numpy as np


def lines_of(mask, parity):
    return tuple(2 * line + parity for line in range(16) if mask >> line & 1)


@cache
def placements(rows, columns):
    """The diagonals, as one mask, of each way to put queens on these rows and columns."""
    partial = [(columns, 0)]
    for row in rows:
        partial = [
            (tuple(other for other in free if other != column), taken | diagonals(row, column))
            for free, taken in partial
            for column in free
            if not taken & diagonals(row, column)
        ]
    return [taken for _, taken in partial]


def diagonals(row, column):
    """Numbered within their colour, so that both directions fit in 64 bits."""
    return 1 << (row + column) // 2 | 1 << 32 + (row - column + 32) // 2


def pairs(one, other):
    others = np.array(placements(*other), np.uint64)
    return sum(int(np.count_nonzero(others & np.uint64(taken) == 0)) for taken in placements(*one))


def white(a, b, c, d):
    return pairs((lines_of(a, 0), lines_of(c, 0)), (lines_of(b, 1), lines_of(d, 1)))


def black(n, a, b, c, d):
    even, odd = 2 ** (n - n // 2) - 1, 2 ** (n // 2) - 1
    return pairs((lines_of(odd ^ b, 1), lines_of(even ^ c, 0)), (lines_of(even ^ a, 0), lines_of(odd ^ d, 1)))


def reverse(mask, lines):
    return int(format(mask, f"0{lines}b")[::-1], 2)


def crowding(mask, lines):
    members = [line for line in range(lines) if mask >> line & 1]
    return sum(lines - (high - low) for low, high in combinations(members, 2))


class Split:
    """The sets of one k in their order, each with its rank, and the weight of a term."""

    def __init__(self, n, k):
        self.n, self.k, self.lines = n, k, n - n // 2
        self.paired = n % 2 == 0 and 2 * k == n // 2
        even = [x for x in range(2**self.lines) if x.bit_count() == k + n % 2]
        even = [x for x in even if n % 2 == 0 or x <= reverse(x, self.lines)]
        self.even = sorted(even, key=lambda x: (self.rank(x), x))
        if n % 2:
            odd = [x for x in range(2 ** (n // 2)) if x.bit_count() == k]
            self.odd = sorted(odd, key=lambda x: (crowding(x, n // 2), x))
        else:
            self.odd = [reverse(x, self.lines) for x in self.even]

    def rank(self, x):
        if not self.paired:
            return crowding(x, self.lines), x
        other = 2**self.lines - 1 - x
        return crowding(x, self.lines) + crowding(other, self.lines), min(x, other)

    def weight(self, a, b, c, d):
        if self.n % 2:
            palindromes = sum(x == reverse(x, self.lines) for x in (a, c))
            return (self.rank(c) <= self.rank(a)) * 2 ** (3 - palindromes - (a == c))
        ranks = [self.rank(x) for x in (a, reverse(b, self.lines), c, reverse(d, self.lines))]
        return Fraction(12, ranks.count(ranks[0])) if ranks[0] == max(ranks) else 0

    def slices(self):
        triples = [
            (a, b, c) for a in self.even for b in self.odd for c in self.even if self.is_slice(a, b, c)
        ]
        if 2 * (2 * self.k + self.n % 2) < self.n:
            triples.sort(key=lambda triple: self.odd.index(triple[1]))
        return triples

    def is_slice(self, a, b, c):
        if self.paired and a > 2**self.lines - 1 - a:
            return False
        return self.weight(a, b, c, self.odd[0]) > 0

    def subtotal(self, a, b, c):
        weighted = ((d, self.weight(a, b, c, d)) for d in self.odd)
        halves = ((d, weight * white(a, b, c, d)) for d, weight in weighted if weight)
        return sum(half * black(self.n, a, b, c, d) for d, half in halves if half)
