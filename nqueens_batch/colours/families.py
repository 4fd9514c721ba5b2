"""The slices of a split by families, in their stored order. Nothing here may change under the name `colours/2`.

family  up to 16 row sets, each of which is the family's hub and two more rows. Black's even rows ~a are shared out
        among families, and so are white's odd rows b
slice   one family of a, one of b and one c, with every d. Slices run through c fastest, then b's families, then a's
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from nqueens_batch.board import Board
from nqueens_batch.colours import line_sets
from nqueens_batch.colours.line_sets import Integers, Sets
from nqueens_batch.colours.slices import order_without_turns, range_holding, starts_of
from nqueens_batch.colours.splits import Lines, Split, Symmetry, splits
from nqueens_batch.plan import moved

_MEMBERS = 16


class Family(NamedTuple):
    hub: int
    places: range
    """Of its members, in the split's order."""


@dataclass(frozen=True, eq=False, kw_only=True)
class FamilySplit(Split):
    """For odd n. The sets of a family tie, and c goes by the same order as a. Its `order` serves only the two ways."""

    a_families: list[Family]
    b_families: list[Family]

    @property
    def size(self) -> int:
        return int(self._starts[-1])

    def unit_length(self, start: int, slices: int, most: int) -> int:
        return min(slices, self.size - start)

    def families_in(self, span: range) -> Iterator[tuple[Family, Family, range]]:
        """The families of a and of b in a span, each two with their c."""
        while span:
            outer = range_holding(self._starts, len(self.a_families), span.start)
            a = self.a_families[outer]
            inner, first_c = divmod(span.start - int(self._starts[outer]), a.places.stop)
            some_c = range(first_c, a.places.stop)[: len(span)]
            yield a, self.b_families[inner], some_c
            span = span[len(some_c) :]

    def spans_in_order(self, span: range) -> list[range]:
        return [
            moved(some_c, int(self.order.outer_starts[a]) + b * a_family.places.stop)
            for a_family, b_family, some_c in self.families_in(span)
            for a, b in product(a_family.places, b_family.places)
        ]

    @cached_property
    def _starts(self) -> Integers:
        return starts_of(np.array([places.stop for _, places in self.a_families]) * len(self.b_families))


@lru_cache(maxsize=4)
def with_families(board: Board) -> list[Split]:
    """A split goes by families if neither colour has more than 3/5 of the queens, and each hub has a row."""

    def goes_by_families(n: int, k: int) -> bool:
        return 5 * max(2 * k + 1, n - 2 * k - 1) <= 3 * n and 2 < k < n // 2 - 2

    return [_family_split(one.lines, one.k) if goes_by_families(one.n, one.k) else one for one in splits(board, False)]


def _family_split(lines: Lines, k: int) -> FamilySplit:
    count = lines.a.bit_count()
    a_families, black_rows = _share_out(count, count - 1 - k, mirrored=True)
    b_families, odd = _share_out(count - 1, k, mirrored=False)
    even = black_rows ^ lines.a
    starts, stops = np.array([(places.start, places.stop) for _, places in a_families]).T
    below, up_to = np.repeat([starts, stops], stops - starts, axis=1)
    mirrors = 1 + (even != line_sets.reverse(even, count))
    symmetry = Symmetry(False, below, up_to, mirrors, mirrors, np.zeros_like(even))
    sets = even, odd, even, line_sets.all_sets(count - 1, k)
    order = order_without_turns(up_to, len(odd), len(even), a_is_outer=True)
    return FamilySplit(lines, k, sets, symmetry, order, a_families=a_families, b_families=b_families)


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
