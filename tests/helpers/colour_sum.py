"""Counting by colour in plain Python, as docs/internals/algorithms.md has it. It imports nothing from the package."""

from functools import cache
from itertools import combinations, groupby, product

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


def turned(even, odd, n, turns):
    """An odd turn reflects all the board's lines but the first, and an even one all but the last."""
    lines = {*lines_of(even, 0), *lines_of(odd, 1)}
    for turn in range(1, turns + 1):
        lines = {(n - line if turn % 2 else n - 2 - line) % n for line in lines}
    return tuple(sum(1 << line // 2 for line in lines if line % 2 == parity) for parity in (0, 1))


def sets_of(lines, members):
    return [x for x in range(2**lines) if x.bit_count() == members]


class OddSplit:
    """A slice is a list of triples (a, b, c); here it has one."""

    def __init__(self, n, k):
        self.n, self.k, self.lines = n, k, n // 2 + 1
        even = [x for x in sets_of(self.lines, k + 1) if x <= reverse(x, self.lines)]
        self.even = sorted(even, key=lambda x: crowding(x, self.lines))
        self.odd = sorted(sets_of(n // 2, k), key=lambda x: crowding(x, n // 2))

    def slices(self):
        a_first = 2 * (2 * self.k + 1) > self.n
        for outer, inner in product(self.even, self.odd) if a_first else product(self.odd, self.even):
            a, b = (outer, inner) if a_first else (inner, outer)
            yield from ([(a, b, c)] for c in self.even[: self.even.index(a) + 1])

    def weight(self, a, b, c, d):
        return 2 ** (3 - sum(x == reverse(x, self.lines) for x in (a, c)) - (a == c))


class EvenSplit:
    def __init__(self, n, k):
        self.n, self.lines = n, n // 2
        self.along = {}  # each set's bracelet, named by its least member, and the turns from that to the set
        for least in sets_of(self.lines, k):
            for turns in range(n * (least not in self.along)):
                self.along.setdefault(turned(least, 0, n, turns)[0], (least, turns))
        partner = {x: 2**self.lines - 1 - x if 2 * k == self.lines else x for x in self.along}
        self.rank = {x: -min(self.along[x][0], self.along[partner[x]][0]) for x in self.along}
        self.is_a = {x: self.along[x] <= self.along[partner[x]] for x in self.along}
        self.even = sorted(self.along, key=lambda x: (self.rank[x], not self.is_a[x], self.along[x]))
        self.odd = [reverse(x, self.lines) for x in self.even]

    def slices(self):
        ranks = [list(members) for _, members in groupby(self.even, self.rank.get)]
        for outer, members in enumerate(ranks):
            inner = [reverse(x, self.lines) for rank in ranks[: outer + 1] for x in rank]
            for b, rank, a in product(inner, ranks[: outer + 1], filter(self.is_a.get, members)):
                yield [(a, turned(0, b, self.n, self.along[a][1])[1], c) for c in rank]

    def weight(self, a, b, c, d):
        ranks = [self.rank[x] for x in (a, reverse(b, self.lines), c, reverse(d, self.lines))]
        return 12 // ranks.count(ranks[0]) if ranks[0] == max(ranks) else 0


def split(n, k):
    return OddSplit(n, k) if n % 2 else EvenSplit(n, k)


def subtotal(split, triples):
    terms = ((*triple, d) for triple in triples for d in split.odd if split.weight(*triple, d))
    halves = ((term, split.weight(*term) * white(*term)) for term in terms)
    return sum(half * black(split.n, *term) for term, half in halves if half)
