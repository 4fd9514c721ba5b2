"""The slices of a split by families, in their stored order. Nothing here may change under the name `colours/2`.

family  up to 16 row sets, each of which is the family's hub and two more rows. Black's even rows ~a are shared out
        among families, and so are white's odd rows b
slice   one family of a, one of b and one c, with every d. Slices run through c fastest, then b's families, then a's
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from nqueens_batch.board import Board
from nqueens_batch.colours import line_sets
from nqueens_batch.colours.line_sets import Sets
from nqueens_batch.colours.products import Pairs, Symmetry
from nqueens_batch.colours.slices import Box, Split, lines_in_play

_MEMBERS = 16


class Family(NamedTuple):
    hub: int
    places: range
    """Of its members, in the split's order."""


class FamilySplit(Split):
    """For odd n. The sets of a family tie, and c goes by the same order as a. The ways can solve its boxes too."""

    longest_walk = _MEMBERS

    def __init__(self, n: int, k: int) -> None:
        lines = n // 2 + 1
        self.a_families, black_rows = _share_out(lines, lines - 1 - k, mirrored=True)
        self.b_families, odd = _share_out(lines - 1, k, mirrored=False)
        even = black_rows ^ (1 << lines) - 1
        starts, stops = np.array([(places.start, places.stop) for _, places in self.a_families]).T
        below, up_to = np.repeat([starts, stops], stops - starts, axis=1)
        mirrors = 1 + (even != line_sets.reverse(even, lines))
        symmetry = Symmetry(False, below, up_to, mirrors, mirrors, np.zeros_like(even))
        sets = even, odd, even, line_sets.all_sets(lines - 1, k)
        super().__init__(lines_in_play(Board(n).masks), k, sets, symmetry, a_is_outer=True)

    def outer_sets(self, outer: int) -> Sets:
        return np.array(self.a_families[outer].places)

    def rank_count(self, outer: int, inner: int) -> int:
        return self.a_families[outer].places.stop

    def pairs(self, box: Box) -> Pairs:
        a, b = np.meshgrid(self.outer_sets(box.outer), self.b_families[box.inner.start].places)
        new = np.ones(a.size, np.bool_)
        return Pairs(a.ravel(), b.ravel(), new, new)

    def cut(self, span: range, slices: int) -> Iterator[range]:
        return (span[start : start + slices] for start in range(0, len(span), slices))

    def _outer_sizes(self) -> Sets:
        return np.array([places.stop * len(self.b_families) for _, places in self.a_families])

    def _boxes_of(self, outer: int, span: range) -> Iterator[Box]:
        while span:
            inner, c = self._inner_and_rank(outer, span.start)
            ranks = range(c, self.rank_count(outer, inner))[: len(span)]
            yield Box(outer, range(inner, inner + 1), ranks, range(1))
            span = span[len(ranks) :]


def _share_out(lines: int, members: int, mirrored: bool) -> tuple[list[Family], Sets]:
    """Families, and their sets in order: all with so many members, or if `mirrored` one of each set and its reverse.

    Each family takes the hub with the most sets left for its price. Central rows leave few boards, and are cheap.
    The last to be found are the smallest, so they come first, where few c go with them.
    """
    hubs, reverses = line_sets.all_sets(lines, members - 2), line_sets.reverse(np.arange(1 << lines), lines)
    from_centre = 2 * np.arange(lines) - (lines - 1)
    prices = 2 * lines**2 + (hubs[:, None] >> np.arange(lines) & 1) @ from_centre**2
    outer_first = np.argsort(-abs(from_centre), kind="stable")
    extras = np.array([1 << one | 1 << other for one, other in combinations(outer_first, 2)])
    reached, is_left = hubs[:, None] | extras, np.bitwise_count(np.arange(1 << lines)) == members
    found: list[tuple[int, list[int]]] = []
    while is_left.any():
        best = np.argmax(np.minimum(is_left[reached].sum(axis=1), _MEMBERS) * 2**32 // prices)
        taken: list[int] = []
        for one in reached[best]:
            if is_left[one] and len(taken) < _MEMBERS:
                taken.append(one)
                is_left[one] = is_left[reverses[one] if mirrored else one] = False
        found.insert(0, (int(hubs[best]), taken))
    families, sets = [], list[int]()
    for hub, taken in found:
        families.append(Family(hub, range(len(sets), len(sets) + len(taken))))
        sets += taken
    return families, np.array(sets)
