"""The slices of one split, in their stored order. Nothing here may change under the name of a stored plan.

split   all boards with k white queens on odd rows; k + n mod 2 more then stand on even rows
a to d  the four sets of colours/products.py, each named by its place in the split's order
rank    a range of places whose sets tie. By symmetry, only terms in which a ranks highest need be summed
walk    pairs (a, b), each one turn from the last, so that one colour's table carries over. Without turns, one pair
slice   one pair of a walk, with the c of one rank, and every d

Slices run through a walk's pairs, then the ranks of c, then the inner set, then the outer one. The outer set
belongs to the c side of the colour with more queens, whose long list of placements is thus made only once.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from nqueens_batch.board import Board, Square
from nqueens_batch.colours import line_sets
from nqueens_batch.colours.line_sets import Sets
from nqueens_batch.colours.products import Pairs, Symmetry
from nqueens_batch.masks import Masks

_Locate = Callable[[int], tuple[int, int]]


class Box(NamedTuple):
    """Slices with one outer set. Each inner set takes as many of the ranks as it has."""

    outer: int
    inner: range
    ranks: range
    pairs: range


class Lines(NamedTuple):
    """A board, and the lines that each of the four sets is drawn from."""

    masks: Masks
    c_parity: int
    a: int
    b: int
    c: int
    d: int


def lines_in_play(masks: Masks, c_parity: int = 0, given: Sequence[Square] = ()) -> Lines:
    def free(axis: int, parity: int) -> int:
        taken = {queen[axis] for queen in given}
        return sum(1 << line // 2 for line in range(parity, len(masks), 2) if line not in taken)

    return Lines(masks, c_parity, free(0, 0), free(0, 1), free(1, c_parity), free(1, 1 - c_parity))


class Split:
    """Unless a subclass has turns, a walk is one pair and each c is a rank of its own."""

    longest_walk = 1

    def __init__(
        self,
        lines: Lines,
        k: int,
        sets: tuple[Sets, ...],
        symmetry: Symmetry,
        a_is_outer: bool,
        by_column: bool = False,
    ) -> None:
        self.lines, self.n, self.k, self.sets, self.symmetry = lines, len(lines.masks), k, sets, symmetry
        self.a_is_outer, self.by_column = a_is_outer, by_column
        self._outer_starts = _starts(self._outer_sizes())
        self.size = int(self._outer_starts[-1])

    @cached_property
    def rank_starts(self) -> Sets:
        return np.arange(len(self.sets[2]) + 1)

    @cached_property
    def twins(self) -> Sets:
        """For each c, the one whose table row is the same in one colour once d is reversed; or c itself."""
        return self.rank_starts[:-1]

    def outer_sets(self, outer: int) -> Sets:
        """The places that the outer set takes along a walk."""
        return np.array([outer])

    def pairs(self, box: Box) -> Pairs:
        inner = np.arange(box.inner.start, box.inner.stop)
        outer, new = np.full_like(inner, box.outer), np.ones(len(inner), np.bool_)
        return Pairs(outer, inner, new, new) if self.a_is_outer else Pairs(inner, outer, new, new)

    def rank_count(self, outer: int, inner: int) -> int:
        """How many ranks of c go with these sets."""
        return int(self.symmetry.up_to[outer if self.a_is_outer else inner])

    def boxes(self, span: range) -> Iterator[Box]:
        """Tile a span of this split's slices, numbered from 0."""
        while span:
            outer, at = _locate(self._outer_starts, span.start)
            taken = min(len(span), int(self._outer_starts[outer + 1]) - span.start)
            yield from self._boxes_of(outer, range(at, at + taken))
            span = span[taken:]

    def cut(self, span: range, slices: int) -> Iterator[range]:
        """Tile a span with parts of at most so many slices. Where it can, a part ends with an inner set or a walk."""
        while len(span) > slices:
            outer, at = _locate(self._outer_starts, span[slices])
            pairs = len(self.outer_sets(outer))
            in_walk = at % pairs
            in_inner = in_walk + self._inner_and_rank(outer, at // pairs)[1] * pairs
            length = next(slices - extra for extra in (in_inner, in_walk, 0) if 2 * extra <= slices)
            yield span[:length]
            span = span[length:]
        yield span

    def _boxes_of(self, outer: int, span: range) -> Iterator[Box]:
        pairs = len(self.outer_sets(outer))
        for cells, some_pairs in _rectangles(span, lambda at: divmod(at, pairs), lambda _: pairs):
            locate, length = partial(self._inner_and_rank, outer), partial(self.rank_count, outer)
            for inner, ranks in _rectangles(cells, locate, length):
                yield Box(outer, inner, ranks, some_pairs)

    def _outer_sizes(self) -> Sets:
        ranks, b = self.symmetry.up_to, self.sets[1]
        return ranks * len(b) if self.a_is_outer else np.full_like(b, ranks.sum())

    def _inner_and_rank(self, outer: int, cell: int) -> tuple[int, int]:
        if self.a_is_outer:
            return divmod(cell, self.rank_count(outer, 0))
        return _locate(_starts(self.symmetry.up_to), cell)


class EvenSplit(Split):
    """A rank is a bracelet: the sets that turns make of one another. The outer set is a's rank.

    A reflection swaps the colours. Where they have equally many queens, a rank also holds the complements of
    its sets, and only the earlier of each two serves as a.
    """

    def __init__(self, n: int, k: int) -> None:
        self._lines = lines = n // 2
        everything, sets = (1 << lines) - 1, line_sets.all_sets(lines, k)
        images, odd_images = line_sets.walk(sets, line_sets.reverse(sets, lines), lines)
        bracelet = images.min(axis=0)
        turn = np.argmax(images[:, sets.searchsorted(bracelet)] == sets, axis=0)
        partner = sets.searchsorted(everything ^ sets) if 2 * k == lines else np.arange(len(sets))
        rank, along = np.minimum(bracelet, bracelet[partner]), bracelet * n + turn
        serves_as_a = along <= along[partner]
        order = np.lexsort((along, ~serves_as_a, -rank))
        even, self._turns = sets[order], turn[order]
        odd = line_sets.reverse(even, lines)
        self.rank_starts = np.flatnonzero(np.diff(rank[order], prepend=-1, append=-1))
        below, up_to = (
            np.repeat(ends, np.diff(self.rank_starts)) for ends in (self.rank_starts[:-1], self.rank_starts[1:])
        )
        symmetry = Symmetry(True, below, up_to, np.ones_like(sets), np.ones_like(sets), np.zeros_like(sets))
        place = np.zeros(everything + 1, np.int64)
        place[even] = np.arange(len(sets))
        self.twins = place[line_sets.reverse_after_first(even, lines)]
        self._b_after_turns = place[line_sets.reverse(odd_images[:, order], lines)]
        self._walk_lengths = np.add.reduceat(serves_as_a[order], self.rank_starts[:-1], dtype=np.int64)
        self.longest_walk = int(self._walk_lengths.max())
        super().__init__(lines_in_play(Board(n).masks), k, (even, odd, even, odd), symmetry, a_is_outer=True)

    def outer_sets(self, outer: int) -> Sets:
        return np.arange(self.rank_starts[outer], self.rank_starts[outer] + self._walk_lengths[outer], dtype=np.int64)

    def pairs(self, box: Box) -> Pairs:
        a = self.outer_sets(box.outer)[box.pairs.start : box.pairs.stop]
        turns = self._turns[a]
        b = self._b_after_turns[turns, box.inner.start : box.inner.stop].T
        # A turn leaves one row where it is, and reflects the rest. The colour without that row keeps its table.
        is_white = np.where(turns % 2, self.sets[0][a] & 1, self.sets[1][b] >> (self._lines - 1)) == 1
        unrelated = np.diff(turns, prepend=-2) != 1
        return Pairs(np.tile(a, len(b)), b.ravel(), (is_white | unrelated).ravel(), (~is_white | unrelated).ravel())

    def rank_count(self, outer: int, inner: int) -> int:
        return outer + 1

    def _outer_sizes(self) -> Sets:
        sizes: Sets = self.rank_starts[1:] * np.arange(1, len(self.rank_starts)) * self._walk_lengths
        return sizes


def _rectangles(span: range, locate: _Locate, length: Callable[[int], int]) -> Iterator[tuple[range, range]]:
    """Tile a span of cells that fill rows of growing length: the end of a row, whole rows, the start of one."""
    (row, column), (last, stop) = locate(span.start), locate(span.stop)
    if column and row < last:
        yield range(row, row + 1), range(column, length(row))
        row, column = row + 1, 0
    if row < last:
        yield range(row, last), range(length(last - 1))
    if column < stop:
        yield range(last, last + 1), range(column, stop)


def _starts(lengths: Sets) -> Sets:
    return np.concatenate([[0], np.cumsum(lengths)])


def _locate(starts: Sets, position: int) -> tuple[int, int]:
    """Which of the ranges with these starts holds a position, and how far into it that is."""
    number = int(starts.searchsorted(position, "right")) - 1
    return number, position - int(starts[number])
