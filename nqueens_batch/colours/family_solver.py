"""Solve slices of a split by families."""

import math

import numpy as np

from nqueens_batch.colours import family_tables, line_sets
from nqueens_batch.colours.families import Family, FamilySplit
from nqueens_batch.colours.family_tables import Levels, Tables, sum_by_families
from nqueens_batch.colours.line_sets import Integers
from nqueens_batch.colours.sides import Colour, white_and_black
from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.frontier import aligned_words
from nqueens_batch.simd.wide import WIDE, widened


def solve_by_families(lanes: Backend, split: FamilySplit, span: range) -> int | None:
    """The subtotal, or None where a level has too little room."""
    (white, black), symmetry, subtotal = white_and_black(split), split.symmetry, 0
    boards, piles = aligned_words(4 * family_tables.ROOM), aligned_words(2 << split.n // 2)
    levels = Levels(boards, piles, family_tables.MOST_BOARDS)
    for a, b, some_c in split.families_in(span):
        c = np.array(some_c)
        tables = _tables(white, a, b, c), _tables(black, b, a, c)
        sums, a_weights = np.zeros((len(c), len(b.places)), np.int64), symmetry.a_weights[a.places]
        if not sum_by_families(lanes, widened(lanes), *tables, levels, a_weights, sums):
            return None
        c_weights = symmetry.c_weights[c] * (1 + (c < a.places.start))
        subtotal += sum(c_weights @ sums.astype(object))
    return subtotal


def _tables(colour: Colour, c_family: Family, d_family: Family, c_places: Integers) -> Tables:
    c, d, upper_and_lower = colour.c, colour.d, np.zeros((2, WIDE), np.uint32)
    outside_hub = d.row_sets[d_family.places] ^ d_family.hub
    upper_and_lower[:, : len(outside_hub)] = line_sets.lines_of(outside_hub, d.quarter.rows).reshape(-1, 2).T
    d_of_columns = line_sets.places(d.column_sets, d.quarter.columns).astype(np.uint16)
    shape = len(c_family.places), len(d.column_sets), WIDE
    c_side = c.quarter, c.row_sets[c_family.places], c.column_sets[c_places]
    cells = aligned_words(math.prod(shape)).reshape(shape)
    return Tables(*c_side, d.quarter, d_family.hub, upper_and_lower, d_of_columns, cells)
