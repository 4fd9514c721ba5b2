"""Solve slices of one split by two ways: fetch the lists that they need, and call the kernel."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from nqueens_batch.colours import costs
from nqueens_batch.colours.line_sets import Integers
from nqueens_batch.colours.lists import LAYERS, LAYERS_BY_DEPTH, PLAIN, PROBES
from nqueens_batch.colours.sharing import Part, SharedLists, Store
from nqueens_batch.colours.sides import Side, white_and_black
from nqueens_batch.colours.splits import Split
from nqueens_batch.colours.tables import DENSE, new_filler
from nqueens_batch.colours.terms import Terms, sum_slices
from nqueens_batch.plan import overlap
from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.packing import Packed

_TABLE_CELLS = 1 << 20
_BATCH_BYTES = 2e6
_PART_PLACEMENTS = 80_000  # about a millisecond: well above the cost of a call, and short to wait for


class Solver:
    """Threads share the lists of all the inner sets, and those of the outer sets a batch at a time.

    The kernel makes any other list for each table anew: one that is too large, or all if `shares` is off.
    """

    def __init__(self, lanes: Backend, split: Split, ways: tuple[int, int], shares: bool) -> None:
        self._lanes, self._split, self._ways = lanes, split, ways
        order, (white, black) = split.order, map(new_filler, white_and_black(split), ways)
        self._most_c = min(len(split.sets[2]), _TABLE_CELLS // (white.stride * white.colour.c.per_c))
        self._terms = Packed(Terms(order, split.symmetry, (white, black), self._most_c))
        self._shared = [one for one in self._lists_read() if shares and costs.is_kept(split, *one[1:])]
        size = sum(costs.list_bytes(side, form) for _, side, form in self._shared if side.by_a == order.a_is_outer)
        self._batch_length = max(1, int(_BATCH_BYTES / (1 + size * split.longest_walk)))
        self._batch_starts = [*order.outer_starts[: -1 : self._batch_length].tolist(), int(order.outer_starts[-1])]

    def solve(self, spans: Iterable[range], store: Store) -> list[int] | None:
        """The weighted sum of the terms in each of the split's bins, or None if a cell may have overflowed."""
        totals, starts = np.zeros((self._split.n, 2), np.int64), self._batch_starts
        for span in spans:
            for batch in range(bisect_right(starts, span.start) - 1, bisect_left(starts, span.stop)):
                if not self._add(store, batch, overlap(span, range(starts[batch], starts[batch + 1])), totals):
                    return None
        return [(high << 32) + low for high, low in totals.tolist()]

    def _add(self, store: Store, batch: int, span: range, totals: Integers) -> bool:
        inner, outer = store.fetch({(self, None): self._inner, (self, batch): partial(self._outer, batch)})
        by_a, by_b = (outer, inner) if self._split.order.a_is_outer else (inner, outer)
        return sum_slices(self._lanes, self._terms, by_a.addresses, by_b.addresses, span.start, span.stop, totals)

    def _lists_read(self) -> Iterator[tuple[int, Side, int]]:
        """Each with its colour and form. Layers go by depth only if every table wants all the sets in them."""
        split, c_sets = self._split, len(self._split.sets[2])
        has_whole_tables = self._most_c == c_sets and costs.has_short_inner_sets(split)
        for number, (colour, way) in enumerate(zip(white_and_black(split), self._ways, strict=True)):
            if way == DENSE:
                all_are_wanted = has_whole_tables and (colour.c.by_a or split.symmetry.up_to[0] == c_sets)
                yield number, colour.c, LAYERS_BY_DEPTH if all_are_wanted else LAYERS
                yield number, colour.d, PROBES
            else:
                yield number, colour.c, PLAIN

    def _inner(self) -> SharedLists:
        return self._lists_for(not self._split.order.a_is_outer, range(self._split.order.inner_sets))

    def _outer(self, batch: int) -> SharedLists:
        order, outers = self._split.order, slice(batch * self._batch_length, (batch + 1) * self._batch_length)
        starts, lengths = order.walk_starts[outers], order.walk_lengths[outers]
        return self._lists_for(order.a_is_outer, range(starts[0], starts[-1] + lengths[-1]))

    def _lists_for(self, by_a: bool, places: range) -> SharedLists:
        parts = list[Part]()
        for colour, side, form in self._shared:
            if side.by_a == by_a:
                packed, each = Packed(side), 1 + int(_PART_PLACEMENTS / side.wanted[places[-1]] / (1 + side.pile_size))
                parts += (Part(colour, packed, form, places[at : at + each]) for at in range(0, len(places), each))
        return SharedLists(self._lanes, len(self._split.sets[0 if by_a else 1]), parts)
