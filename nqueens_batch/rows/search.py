"""The vector search: finish many prefixes at once, with no branch in the inner loop that depends on the data.

state   a partial board as one row sees it: attacked columns and diagonals, and the open squares not yet tried
path    when listing, a 64-bit key in two vectors: the prefix's number, then 5 bits for each queen since.
        The last row's queen is left out, as it takes the one free column. When counting, an empty tuple
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.bits import lowest_bit
from nqueens_batch.simd.compile import inline, kernel
from nqueens_batch.simd.frontier import (
    BATCH,
    CAPACITY,
    FEED,
    MAX_LEVELS,
    aligned_words,
    next_level,
    push,
    read,
    top_batch,
)
from nqueens_batch.simd.lanes import (
    Mask,
    Vector,
    bit_number,
    first_lanes,
    lane_numbers,
    load,
    splat,
    width,
)
from nqueens_batch.simd.pointers import Pointer, local_integers, offset, pointer

Words = NDArray[np.uint32]
_COLUMN_BITS = 5
LISTED_ROWS = 11
"""The most rows that the search can add to a prefix when it lists."""
MAX_PREFIXES = 1 << (64 - _COLUMN_BITS * (LISTED_ROWS - 1))
_LEVEL = 6 * CAPACITY


class States(NamedTuple):
    columns: Vector
    left: Vector
    right: Vector
    open: Vector
    path: Any


class Ahead(NamedTuple):
    """A row's mask, and the masks of the two rows below it with their distances."""

    mask: int
    second_mask: int
    second: int
    third_mask: int
    third: int


def new_levels(rows: int) -> Words:
    return aligned_words(rows * _LEVEL)


@kernel
def count_completions(lanes: Backend, masks: Words, attacks: Words, prefixes: int, levels: Words) -> int:
    """Count the ways to put queens on two or more rows with these masks, below each of the prefixes.

    The count cannot overflow: it grows by at most 16 for each vector, so reaching 2**63 would take decades.
    """
    return _search(lanes, masks, attacks, prefixes, levels, (), None)


@kernel
def list_completions(
    lanes: Backend, masks: Words, attacks: Words, prefixes: int, levels: Words, keys: NDArray[np.uint64]
) -> int:
    """Count likewise, and save the solutions' paths in no order, as far as `keys` has room."""
    return _search(lanes, masks, attacks, prefixes, levels, (splat(lanes, 0), splat(lanes, 0)), keys)


@inline
def _search(lanes: Backend, masks: Words, attacks: Words, prefixes: int, levels: Words, path: Any, keys: Any) -> int:
    sizes = local_integers(MAX_LEVELS)
    zero = splat(lanes, 0)
    dead = States(~zero, zero, zero, zero, path)
    last = len(masks) - 2  # a child of this level whose row is open is a solution
    fed = solutions = 0
    level = FEED
    while True:
        level = next_level(lanes, sizes, level, last + 1, fed < prefixes)
        here = offset(pointer(levels), level * _LEVEL)
        ahead = _rows_ahead(pointer(masks), level + 1, len(masks))
        if level == last:
            solutions = _last_step(lanes, dead, here, offset(sizes, level), ahead.mask, keys, solutions)
        elif level != FEED:
            _step(lanes, dead, here, offset(sizes, level), ahead)
        elif fed < prefixes:
            batch = fed, min(fed + BATCH, prefixes)
            sizes[0] = _feed(lanes, attacks, batch, pointer(levels), sizes[0], ahead, path)
            fed += BATCH
        else:
            return solutions


@inline
def _step(lanes: Backend, dead: States, here: Pointer, sizes: Pointer, ahead: Ahead) -> None:
    size, deeper = sizes[0], sizes[1]
    kept = top_batch(lanes, here, size, dead)
    for index in range(kept, size, width(lanes)):
        parents = read(here, index, dead)
        queen = lowest_bit(parents.open)
        children = _place(parents, queen, ahead.mask)
        deeper = push(offset(here, _LEVEL), deeper, children, _can_go_on(children, ahead))
        kept = push(here, kept, _without(parents, queen), parents.open != queen)
    sizes[0], sizes[1] = kept, deeper


@inline
def _last_step(
    lanes: Backend, dead: States, here: Pointer, sizes: Pointer, mask: int, keys: Any, solutions: int
) -> int:
    size, found = sizes[0], 0
    kept = top_batch(lanes, here, size, dead)
    for index in range(kept, size, width(lanes)):
        parents = read(here, index, dead)
        queen = lowest_bit(parents.open)
        children = _place(parents, queen, mask)
        found = push(offset(here, _LEVEL), found, children.path, children.open != 0)
        kept = push(here, kept, _without(parents, queen), parents.open != queen)
    sizes[0] = kept
    _save_paths(keys, solutions, offset(here, _LEVEL), found)
    return solutions + found


@inline
def _feed(
    lanes: Backend, attacks: Any, batch: tuple[int, int], level: Pointer, size: int, ahead: Ahead, path: Any
) -> int:
    source, stride = pointer(attacks), attacks.shape[1]
    for index in range(batch[0], batch[1], width(lanes)):
        columns = load(lanes, source, index)
        left, right = load(lanes, source, stride + index), load(lanes, source, 2 * stride + index)
        numbered = _number_path(path, lane_numbers(lanes) + index)
        states = States(columns, left, right, ~(columns | left | right) & ahead.mask, numbered)
        size = push(level, size, states, first_lanes(lanes, batch[1] - index) & _can_go_on(states, ahead))
    return size


@inline
def _place(parents: States, queen: Vector, next_mask: int) -> States:
    columns, left, right = parents.columns | queen, (parents.left | queen) >> 1, (parents.right | queen) << 1
    return States(columns, left, right, ~(columns | left | right) & next_mask, _extend_path(parents.path, queen))


@inline
def _without(parents: States, queen: Vector) -> States:
    return States(parents.columns, parents.left, parents.right, parents.open ^ queen, parents.path)


@inline
def _can_go_on(states: States, ahead: Ahead) -> Mask:
    """Whether this row and the next two each have an open square."""
    columns, left, right = states.columns, states.left, states.right
    second = ~(columns | left >> ahead.second | right << ahead.second) & ahead.second_mask
    third = ~(columns | left >> ahead.third | right << ahead.third) & ahead.third_mask
    return (states.open != 0) & (second != 0) & (third != 0)


@inline
def _rows_ahead(masks: Pointer, row: int, rows: int) -> Ahead:
    """Near the bottom of the board, the last row stands in for those that are missing."""
    second, third = min(1, rows - 1 - row), min(2, rows - 1 - row)
    return Ahead(masks[row], masks[row + second], second, masks[row + third], third)


@inline
def _number_path(path: Any, prefix: Vector) -> Any:
    if len(path) == 0:
        return path
    return prefix, path[1]


@inline
def _extend_path(path: Any, queen: Vector) -> Any:
    if len(path) == 0:
        return path
    low, high = path
    return low << _COLUMN_BITS | bit_number(queen), high << _COLUMN_BITS | low >> (32 - _COLUMN_BITS)


@inline
def _save_paths(keys: Any, saved: int, paths: Pointer, found: int) -> None:
    if keys is not None:
        out = offset(pointer(keys), saved)
        for index in range(min(found, len(keys) - saved)):
            out[index] = paths[CAPACITY + index] << 32 | paths[index]


@kernel
def decode_paths(keys: NDArray[np.uint64], prefixes: NDArray[np.uint8], solutions: NDArray[np.uint8]) -> None:
    """Spell each key out as a row of `solutions`."""
    n, depth = solutions.shape[1], prefixes.shape[1]
    for index in range(len(keys)):
        key, out = pointer(keys)[index], offset(pointer(solutions), index * n)
        last_column = n * (n - 1) // 2
        for row in range(n - 2, depth - 1, -1):
            out[row] = key & (1 << _COLUMN_BITS) - 1
            last_column -= out[row]
            key >>= np.uint64(_COLUMN_BITS)
        prefix = offset(pointer(prefixes), np.int64(key) * depth)
        for row in range(depth):
            out[row] = prefix[row]
            last_column -= prefix[row]
        out[n - 1] = last_column
