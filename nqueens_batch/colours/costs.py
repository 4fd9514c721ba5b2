"""The cost model of method `colours`: which way fills each colour's table, and how long a slice takes.

The constants are fitted to samples of each split from n = 18 to 28 on AMD Zen 3 and Zen 4. No result depends on them.
"""

import math
from functools import lru_cache, partial

from nqueens_batch.colours.dense_lists import LAYER_DEPTH, MAX_SETS, PROBE_QUEENS, layer_vectors
from nqueens_batch.colours.families import FamilySplit
from nqueens_batch.colours.lists import LAYERS, PLAIN, PROBES
from nqueens_batch.colours.sides import Colour, Side, white_and_black
from nqueens_batch.colours.splits import Split
from nqueens_batch.colours.tables import DENSE, SPARSE

LONGEST_UNIT = 1.0
"""The cost up to which a unit may grow so as to end with whole tables."""
_COST_PER_FIELD = 0.143e-9  # of a state in the sparse way
_FIELDS_PER_FINISH = 10
_COST_PER_LOAD = 0.7e-9 / 32  # of a vector in the dense way, for each of its cells
_LOADS_PER_ENTRY = 10
_COST_PER_CELL = 0.41e-9
_COST_PER_PLACEMENT = 15e-9  # to find one, where each table has to
_COST_PER_FAMILY_CELL = 1.3e-9  # at n = 25, over the root of the piles' sizes
_BY_COLUMN, _ODD, _FROM_25 = 1.5, 1.3, 1.35  # how many times longer than the rest of the model says such counts take


@lru_cache(maxsize=64)
def best_ways(split: Split) -> tuple[int, int]:
    """The way for white and the way for black."""
    white, black = (min(SPARSE, DENSE, key=partial(_row_cost, split, colour)) for colour in white_and_black(split))
    return white, black


@lru_cache(maxsize=64)
def slice_cost(split: Split) -> float:
    """The mean cost of a slice, the same on every processor."""
    cost = _cost_by_families(split) if isinstance(split, FamilySplit) else _cost_by_ways(split)
    cost *= _BY_COLUMN if split.by_column else _ODD if split.n % 2 else 1
    return cost * (_FROM_25 if split.n >= 25 else 1)


def has_short_inner_sets(split: Split) -> bool:
    """Whether a unit has the time for all the slices of any one inner set."""
    return slice_cost(split) * (len(split.order.rank_starts) - 1) * split.longest_walk <= LONGEST_UNIT


def list_bytes(side: Side, form: int) -> float:
    """About how large the list of a row set is, with all the column sets."""
    if form in (PLAIN, PROBES):
        return (8 if form == PLAIN else 4.6) * len(side.column_sets) * side.pile_size
    return 2 * len(side.column_sets) * _layers(side) * layer_vectors(side.quarter)


def is_kept(split: Split, side: Side, form: int) -> bool:
    """Whether a side's lists are small enough to be shared. Up to n = 22, a process stays under 400 MB."""
    row_sets = split.longest_walk if side.by_a == split.order.a_is_outer else len(side.row_sets)
    return row_sets * list_bytes(side, form) <= (56e6 if split.n <= 22 else 170e6)


def _cost_by_ways(split: Split) -> float:
    cost = sum(
        _row_cost(split, colour, way) * len(colour.c.column_sets) * _share_computed(split, colour)
        for colour, way in zip(white_and_black(split), best_ways(split), strict=True)
    )
    return cost / (len(split.order.rank_starts) - 1)


def _row_cost(split: Split, colour: Colour, way: int) -> float:
    """Of one row of a table."""
    c, d, d_sets = colour.c, colour.d, len(colour.d.column_sets)
    found = 0.0 if is_kept(split, c, LAYERS if way == DENSE else PLAIN) else c.pile_size
    if way == DENSE and not is_kept(split, d, PROBES):
        found += 4 * d.pile_size * d_sets / len(c.column_sets)
    cost = _dense_cost(c, d) if way == DENSE else _sparse_cost(c, d)
    return cost + _COST_PER_CELL * d_sets + _COST_PER_PLACEMENT * found


def _sparse_cost(c: Side, d: Side) -> float:
    """Each placement grows a tree, in which a state needs an open square in every row."""
    spared = min(1.0, 1.1 - 2 * c.queens / max(1, c.quarter.rows + c.quarter.columns)) ** 2  # of the central squares
    boards, fields = 1.0, 3.0 * (1 + d.queens)
    for depth in range(d.queens):
        choices = (d.free_columns - depth) * spared * d.peaceful(depth + 1) / max(d.peaceful(depth), 1e-99)
        boards *= choices
        fields += boards * (1 - math.exp(-choices)) ** (d.queens - depth - 1) * (d.queens - depth + 2)
    return c.pile_size * (fields + _FIELDS_PER_FINISH * boards) * _COST_PER_FIELD


def _dense_cost(c: Side, d: Side) -> float:
    """Loads bound the speed: a probe's from its lookups and sums, and those to fill the lookups."""
    if not 0 < d.queens <= PROBE_QUEENS or len(d.column_sets) > MAX_SETS:
        return math.inf
    probing = len(d.column_sets) * d.pile_size * (2.5 + 1.3 * _layers(c))
    return (probing + _LOADS_PER_ENTRY * _layers(c) * d.free_columns**2) * _COST_PER_LOAD


def _layers(side: Side) -> float:
    """About how many a group of column sets has. Its longest pile decides."""
    return max(1.0, 1.25 * side.pile_size / LAYER_DEPTH + 0.5)


def _cost_by_families(split: FamilySplit) -> float:
    cells = int(split.symmetry.up_to.sum()) * len(split.sets[1]) * len(split.sets[3])
    placements = sum(colour.c.pile_size for colour in white_and_black(split))
    return _COST_PER_FAMILY_CELL * math.sqrt(placements) * math.pow(split.n / 25, 4.5) * cells / split.size


def _share_computed(split: Split, colour: Colour) -> float:
    """With turns, twins spare many rows, though mostly those with few placements."""
    queens = (colour.c.queens + colour.d.queens) / split.n
    return min(1.0, 1.55 * queens * (1 + queens) / 2) if split.symmetry.corners else 1.0
