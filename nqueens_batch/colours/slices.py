"""The slices of one split, in their stored order. Nothing here may change under the name of a stored plan.

rank   a range of places whose sets tie. By symmetry, only terms in which a ranks highest need be summed
walk   pairs (a, b), each one turn from the last, so that one colour's table carries over. Without turns, one pair
slice  one step of a walk, with the c of one rank, and every d

Slices run through a walk's steps, then the ranks of c, then the inner set, then the outer one. The outer set
belongs to the c side of the colour with more queens, whose long lists are thus needed for a short time only.
"""

from typing import NamedTuple

import numpy as np

from nqueens_batch.colours.line_sets import Integers
from nqueens_batch.simd.compile import inline


class Order(NamedTuple):
    a_is_outer: bool
    outer_sets: int
    inner_sets: int
    outer_starts: Integers
    """The first slice of each outer set, and then the number of slices."""
    walk_starts: Integers
    """The first of the places that each outer set takes along a walk."""
    walk_lengths: Integers
    rank_starts: Integers
    """The first c of each rank, and then the number of c."""
    ranks_before: Integers
    """How many ranks of c go with all the a before each, added up."""
    turns: Integers
    """For each a, how many turns lead to it."""
    b_after_turns: Integers
    """Where a is outer, and for each number of turns, the b that they make of each inner set."""


class Slice(NamedTuple):
    outer: int
    inner: int
    rank: int
    step: int
    ranks: int
    """How many go with these two sets."""
    steps: int


def order_without_turns(ranks: Integers, b_sets: int, c_sets: int, a_is_outer: bool) -> Order:
    """Each c is a rank of its own, and each a goes with so many `ranks`."""
    sizes = ranks * b_sets if a_is_outer else np.full(b_sets, ranks.sum())
    counts = len(sizes), b_sets if a_is_outer else len(ranks)
    walks, no_turns = (np.arange(len(sizes)), np.ones_like(sizes)), (np.zeros_like(ranks), np.arange(b_sets))
    return Order(a_is_outer, *counts, starts_of(sizes), *walks, np.arange(c_sets + 1), starts_of(ranks), *no_turns)


def order_with_turns(rank_starts: Integers, walk_lengths: Integers, turns: Integers, b_after_turns: Integers) -> Order:
    """The outer set is a's rank. It goes with every b and c that ranks no higher."""
    ranks = np.arange(1, len(rank_starts))
    outer_starts = starts_of(rank_starts[1:] * ranks * walk_lengths)
    ranks_before = starts_of(ranks.repeat(np.diff(rank_starts)))
    counts, walks = (len(ranks), len(turns)), (rank_starts[:-1], walk_lengths)
    return Order(True, *counts, outer_starts, *walks, rank_starts, ranks_before, turns, b_after_turns.ravel())


def starts_of(lengths: Integers) -> Integers:
    return np.append(0, np.cumsum(lengths))


@inline
def slice_at(order: Order, number: int) -> Slice:
    outer = range_holding(order.outer_starts, order.outer_sets, number)
    steps = order.walk_lengths[outer]
    walks, step = divmod(number - order.outer_starts[outer], steps)
    a = order.walk_starts[outer] if order.a_is_outer else range_holding(order.ranks_before, order.inner_sets, walks)
    ranks = order.ranks_before[a + 1] - order.ranks_before[a]
    inner, rank = divmod(walks, ranks) if order.a_is_outer else (a, walks - order.ranks_before[a])
    return Slice(outer, inner, rank, step, ranks, steps)


@inline
def pair_at(order: Order, outer: int, inner: int, step: int) -> tuple[int, int]:
    """The places of a and b."""
    if not order.a_is_outer:
        return inner, outer
    a = order.walk_starts[outer] + step
    return a, order.b_after_turns[order.turns[a] * order.inner_sets + inner]


@inline
def range_holding(starts: Integers, ranges: int, position: int) -> int:
    """Which of the ranges with these starts holds a position."""
    low, high = 0, ranges
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if starts[middle] <= position else (low, middle)
    return low
