"""The splits of a board, with their sets in the stored order of `colours/1` and `colours/columns-1`.

On a constrained board, given queens and their lines stay out of all four sets: the masks already say what they
attack. Of the board's symmetries only a mirror is used.

By column, the colour of the first row's queen plays white, so that c is a set of the columns of either parity.
White's table then has a row for each c and each column in it, and black's table serves them all.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from nqueens_batch.board import Board, Square
from nqueens_batch.colours import line_sets
from nqueens_batch.colours.line_sets import Integers, Sets
from nqueens_batch.colours.slices import Order, order_with_turns, order_without_turns, slice_at
from nqueens_batch.masks import VIEWS, Masks, has_mirror, open_squares


class Lines(NamedTuple):
    """A board, and the lines that each of the four sets is drawn from."""

    masks: Masks
    c_parity: int
    a: int
    b: int
    c: int
    d: int


class Symmetry(NamedTuple):
    """Which terms are summed, and what each stands for."""

    corners: bool
    """Whether all four sets are ranked against a, as for even n on the empty board. Otherwise only c is."""
    below: Integers
    """For each a, how many sets rank below it."""
    up_to: Integers
    """And how many rank no higher."""
    a_weights: Integers
    c_weights: Integers
    bins: Integers
    """For each row of white's table, the total that it adds to."""


@dataclass(frozen=True, eq=False)
class Split:
    lines: Lines
    k: int
    sets: tuple[Sets, Sets, Sets, Sets]
    symmetry: Symmetry
    order: Order
    by_column: bool = False

    @property
    def n(self) -> int:
        return len(self.lines.masks)

    @property
    def size(self) -> int:
        """The number of slices."""
        return int(self.order.outer_starts[-1])

    @cached_property
    def longest_walk(self) -> int:
        return int(self.order.walk_lengths.max())

    def unit_length(self, start: int, slices: int, most: int) -> int:
        """About so many slices, up to the end of an inner set or a walk where that keeps within `most`."""
        if start + slices >= self.size:
            return self.size - start
        last = slice_at(self.order, start + slices - 1)
        to_end_of_walk = slices + last.steps - 1 - last.step
        to_end_of_inner = to_end_of_walk + (last.ranks - 1 - last.rank) * last.steps
        to_start_of_inner = to_end_of_inner - last.ranks * last.steps
        return int(next(one for one in (to_end_of_inner, to_start_of_inner, to_end_of_walk, slices) if 0 < one <= most))

    def spans_in_order(self, span: range) -> list[range]:
        """The slices of `order` that make up these slices of the plan."""
        return [span]


@lru_cache(maxsize=8)
def splits(board: Board, by_column: bool) -> list[Split]:
    """Those that can hold a solution, by ascending k."""
    if by_column:
        return _board_splits(open_squares(board), by_column)
    if board.is_empty:
        return _empty_splits(lines_in_play(board.masks))
    views = (view.of(open_squares(board)) for view in VIEWS)  # all get the splits of one, with a mirror if any has
    return _board_splits(min(views, key=lambda masks: (not has_mirror(masks), masks)), by_column)


def lines_in_play(masks: Masks, c_parity: int = 0, given: Sequence[Square] = ()) -> Lines:
    def free(axis: int, parity: int) -> int:
        taken = {queen[axis] for queen in given}
        return sum(1 << line // 2 for line in range(parity, len(masks), 2) if line not in taken)

    return Lines(masks, c_parity, free(0, 0), free(0, 1), free(1, c_parity), free(1, 1 - c_parity))


def _empty_splits(lines: Lines) -> list[Split]:
    """For even n, white has at least half the queens. n = 2 has no possible split, but a plan is never empty."""
    n = len(lines.masks)
    least = 0 if n % 2 else -(-n // 4)
    possible = [k for k in range(least, n // 2 + 1) if _may_be_white(n, 2 * k + n % 2)]
    return [_odd_split(lines, k) if n % 2 else _even_split(lines, k) for k in possible or [least]]


def _odd_split(lines: Lines, k: int) -> Split:
    """A reflection reverses a set, so a and c are only the lesser of the two. Transposing swaps them."""
    n, count = len(lines.masks), lines.a.bit_count()
    even, odd = line_sets.spread_first(lines.a, k + 1, count), line_sets.spread_first(lines.b, k, count - 1)
    even = even[even <= line_sets.reverse(even, count)]
    below, mirrors = np.arange(len(even)), 1 + (even != line_sets.reverse(even, count))
    symmetry = Symmetry(False, below, below + 1, mirrors, mirrors, np.zeros_like(even))
    order = order_without_turns(symmetry.up_to, len(odd), len(even), a_is_outer=2 * (2 * k + 1) > n)
    return Split(lines, k, (even, odd, even, odd), symmetry, order)


def _even_split(lines: Lines, k: int) -> Split:
    """A rank is a bracelet: the sets that turns make of one another.

    A reflection swaps the colours. Where they have equally many queens, a rank also holds the complements of
    its sets, and only the earlier of each two serves as a.
    """
    count = lines.a.bit_count()
    sets = line_sets.all_sets(count, k)
    images, odd_images = line_sets.walk(sets, line_sets.reverse(sets, count), count)
    bracelet = images.min(axis=0)
    turns = np.argmax(images[:, sets.searchsorted(bracelet)] == sets, axis=0)
    partner = sets.searchsorted(lines.a ^ sets) if 2 * k == count else np.arange(len(sets))
    rank, along = np.minimum(bracelet, bracelet[partner]), bracelet * 2 * count + turns
    serves_as_a = along <= along[partner]
    ranked = np.lexsort((along, ~serves_as_a, -rank))
    even, odd = sets[ranked], line_sets.reverse(sets[ranked], count)

    rank_starts = np.flatnonzero(np.diff(rank[ranked], prepend=-1, append=-1))
    below, up_to = np.repeat([rank_starts[:-1], rank_starts[1:]], np.diff(rank_starts), axis=1)
    symmetry = Symmetry(True, below, up_to, np.ones_like(sets), np.ones_like(sets), np.zeros_like(sets))
    walk_lengths = np.add.reduceat(serves_as_a[ranked], rank_starts[:-1], dtype=np.int64)
    b_after_turns = line_sets.places(odd, count)[odd_images.take(ranked, axis=1)]
    order = order_with_turns(rank_starts, walk_lengths, turns[ranked], b_after_turns)
    return Split(lines, k, (even, odd, even, odd), symmetry, order)


def _board_splits(masks: Masks, by_column: bool) -> list[Split]:
    """On an even board a mirror swaps the colours, so the first row's queen need only be on an even column."""
    n, found = len(masks), list[Split]()
    given = [(row, mask.bit_length() - 1) for row, mask in enumerate(masks) if mask.bit_count() == 1 and row]
    for parity in range(1 + (by_column and (n % 2 or not has_mirror(masks))) if all(masks) else 0):
        lines = lines_in_play(masks, parity, given)
        least = int(_first_queen_is_white(lines, by_column))
        for k in range(min(lines.b.bit_count(), lines.d.bit_count()) + 1):
            queens = _c_queens(lines, k)
            white = queens + k + sum((row + column) % 2 == parity for row, column in given)
            fit = _may_be_white(n, white) or n == 2  # a stored plan is never empty
            if fit and least <= queens <= min(lines.a.bit_count(), lines.c.bit_count()):
                found.append(_board_split(lines, k, by_column))
    return found


def _board_split(lines: Lines, k: int, by_column: bool) -> Split:
    n, queens, mirror = len(lines.masks), _c_queens(lines, k), has_mirror(lines.masks)
    c_lines = (n + 1 - lines.c_parity) // 2
    a, b = line_sets.spread_first(lines.a, queens, n - n // 2), line_sets.spread_first(lines.b, k, n // 2)
    c, d = line_sets.spread_first(lines.c, queens, c_lines), line_sets.spread_first(lines.d, k, n - c_lines)
    a = a[a & 1 == 1] if _first_queen_is_white(lines, by_column) else a
    c = c[c <= line_sets.reverse(c, c_lines)] if mirror and n % 2 else c
    weights = 1 + mirror * ((c != line_sets.reverse(c, c_lines)) | (n % 2 == 0))
    bins = 2 * line_sets.lines_of(c, c_lines) + lines.c_parity if by_column else np.zeros_like(c)
    symmetry = Symmetry(False, np.zeros_like(a), np.full_like(a, len(c)), np.ones_like(a), weights, bins)
    white_is_heavier = 2 * (queens + k) >= lines.a.bit_count() + lines.b.bit_count()
    order = order_without_turns(symmetry.up_to, len(b), len(c), a_is_outer=white_is_heavier and not by_column)
    return Split(lines, k, (a, b, c, d), symmetry, order, by_column)


def _c_queens(lines: Lines, k: int) -> int:
    """Black's queens on odd rows take the columns that these leave."""
    return lines.c.bit_count() - (lines.b.bit_count() - k)


def _first_queen_is_white(lines: Lines, by_column: bool) -> bool:
    return by_column or (len(lines.masks) % 2 == 0 and has_mirror(lines.masks))


def _may_be_white(n: int, white: int) -> bool:
    """False if so many white queens would be too many for one colour, or leave too many for the other.

    Measure x and y from the centre. Over the queens, (x + y)**2 + (x - y)**2 adds up to twice x**2 + y**2.
    One colour's diagonals are 2 apart, which bounds the first sum from below; the edges bound the second.
    """
    queens = max(white, n - white)
    outermost = sorted((2 * line - (n - 1)) ** 2 for line in range(n))[n - queens :]
    return 3 * sum(outermost) >= 2 * queens * (queens**2 - 1)
