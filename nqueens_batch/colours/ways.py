"""The cost model of method `colours`: which way fills each colour's table, and how long a slice takes.

The constants are fitted to samples of each split from n = 18 to 28 on an AVX-512 core. Results never depend on them.
"""

import math
from functools import lru_cache, partial

from nqueens_batch.colours.sides import Side, Sides, white_and_black
from nqueens_batch.colours.slices import Split
from nqueens_batch.colours.slicing import MAX_SETS, WALKER_QUEENS, layer_vectors
from nqueens_batch.colours.tables import DENSE, SPARSE

_COST_PER_FIELD = 0.143e-9  # of a state in the sparse way
_FIELDS_PER_FINISH = 10
_COST_PER_LOAD = 0.7e-9 / 32  # of a vector in the dense way, for each of its cells
_LOADS_PER_ENTRY = 10
_COST_PER_CELL = 0.41e-9
_COST_PER_PLACEMENT = 15e-9  # to find one, where each table has to


@lru_cache(maxsize=64)
def best_ways(split: Split) -> tuple[int, int]:
    """The way for white and the way for black."""
    white, black = (min(SPARSE, DENSE, key=partial(_row_cost, split, sides)) for sides in white_and_black(split))
    return white, black


def possible(split: Split, *ways: int) -> tuple[int, int]:
    """These ways for white and black, but the sparse one where a colour is beyond the dense."""
    white, black = (
        SPARSE if _row_cost(split, sides, way) == math.inf else way
        for sides, way in zip(white_and_black(split), ways, strict=True)
    )
    return white, black


def slice_cost(split: Split) -> float:
    """The mean cost of a slice, the same on every processor."""
    cost = sum(
        _row_cost(split, sides, way) * len(sides.c.column_sets) * _share_computed(split, sides)
        for sides, way in zip(white_and_black(split), best_ways(split), strict=True)
    )
    return cost / (len(split.rank_starts) - 1)


def row_set_bytes(sides: Sides, side: Side, way: int) -> float:
    """About how much of a shelf each of a side's row sets takes."""
    if way == DENSE and side is sides.c:
        return 2 * len(side.column_sets) * side.layers_deep * layer_vectors(side.squares)
    return (4.6 if way == DENSE else 12) * len(side.column_sets) * side.pile_size


def is_kept(split: Split, sides: Sides, side: Side, way: int) -> bool:
    """Whether a shelf is small enough to be made whole. Up to n = 22, a process stays under 400 MB."""
    row_sets = split.longest_walk if side.is_outer else len(side.row_sets)
    return row_sets * row_set_bytes(sides, side, way) <= (56e6 if split.n <= 22 else 170e6)


def _row_cost(split: Split, sides: Sides, way: int) -> float:
    """Of one row of a table."""
    c, d, d_sets = sides.c, sides.d, len(sides.d.column_sets)
    found = 0.0 if is_kept(split, sides, c, way) else c.pile_size
    if way == DENSE and not is_kept(split, sides, d, way):
        found += 4 * d.pile_size * d_sets / len(c.column_sets)
    cost = _dense_cost(c, d) if way == DENSE else _sparse_cost(c, d)
    return cost + _COST_PER_CELL * d_sets + _COST_PER_PLACEMENT * found


def _sparse_cost(c: Side, d: Side) -> float:
    """Each placement grows a tree, in which a state needs an open square in every row."""
    spared = min(1.0, 1.1 - 2 * c.queens / max(1, c.squares.rows + c.squares.columns)) ** 2  # of the central squares
    boards, fields = 1.0, 3.0 * (1 + d.queens)
    for depth in range(d.queens):
        choices = (d.columns - depth) * spared * d.peaceful(depth + 1) / max(d.peaceful(depth), 1e-99)
        boards *= choices
        fields += boards * (1 - math.exp(-choices)) ** (d.queens - depth - 1) * (d.queens - depth + 2)
    return c.pile_size * (fields + _FIELDS_PER_FINISH * boards) * _COST_PER_FIELD


def _dense_cost(c: Side, d: Side) -> float:
    """Loads bound the speed: a walker's from its lookups and sums, and those to fill the lookups."""
    if not 0 < d.queens <= WALKER_QUEENS or len(d.column_sets) > MAX_SETS:
        return math.inf
    walking = len(d.column_sets) * d.pile_size * (2.5 + 1.3 * c.layers_deep)
    return (walking + _LOADS_PER_ENTRY * c.layers_deep * d.columns**2) * _COST_PER_LOAD


def _share_computed(split: Split, sides: Sides) -> float:
    """With turns, twins spare many rows, though mostly those with few placements."""
    queens = (sides.c.queens + sides.d.queens) / split.n
    return min(1.0, 1.55 * queens * (1 + queens) / 2) if split.symmetry.corners else 1.0
