"""Make the lists of placements that counting by colour reads, for some of a side's row sets and column sets."""

import math
import mmap
from functools import lru_cache

import numpy as np

from nqueens_batch.colours import slicing
from nqueens_batch.colours.line_sets import Sets
from nqueens_batch.colours.placements import Shelf, Words, find_placements, new_endings
from nqueens_batch.colours.sides import Side
from nqueens_batch.colours.slicing import LAYER_DEPTH, MOST_ENTRIES, MOST_HEADS
from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.frontier import aligned_words

NO_SHELF = Shelf(np.empty(0, np.uint32), np.zeros(1, np.int64), np.zeros(1, np.int64), 0, np.zeros(1, np.int64))
_SPARE = 32  # words past the end, for the widest vector
_PACKED_AT_ONCE = 1 << 17  # placements
_SLICED_AT_ONCE = 1 << 20
_LARGE = 1 << 19  # words


def placements(lanes: Backend, side: Side, rows: Sets, sets: Sets) -> Shelf:
    """A shelf of plain placements, which the sparse way starts from."""
    found, starts = _find(lanes, side, rows, sets)
    return Shelf(found.ravel(), starts, _places(side, rows), len(sets), sets)


def walkers(lanes: Backend, side: Side, rows: Sets, sets: Sets) -> Shelf:
    """A shelf for the dense way's d side. Its plain placements never exist all at once."""
    starts, ends = np.zeros(2 * len(rows) + 1, np.int64), np.empty(MOST_HEADS, np.int64)
    parts = _parts(side, rows, sets, _PACKED_AT_ONCE)
    tails = sum(_find(lanes, side, part, sets)[1][-1] for part in parts)
    heads = math.perm(side.squares.columns, max(0, side.queens - 2))
    words, done = _new_words(tails + 2 * len(rows) * (MOST_ENTRIES + heads + 1)), 0
    for part in parts:
        found, piles = _find(lanes, side, part, sets)
        slicing.pack_walkers(lanes, side.squares, side.row_sets[part], found[2], piles, ends, words, starts[done:])
        done += 2 * len(part)
    return Shelf(words[: starts[-1]], starts, _places(side, rows), 2, sets)


def layers(lanes: Backend, side: Side, rows: Sets, sets: Sets, by_size: bool = False) -> Shelf:
    """A shelf for the dense way's c side. A large one finds its placements twice, so as never to hold them all."""
    sets = sets[side.top_masks[sets] != 0]
    parts = _parts(side, rows, sets, _SLICED_AT_ONCE)
    find = lru_cache(maxsize=1)(lambda number: _find(lanes, side, parts[number], sets))
    groups = [_groups(lanes, find(number)[1], len(part), sets, by_size) for number, part in enumerate(parts)]
    members = np.concatenate(groups)
    starts = np.append(0, np.cumsum(-(-members[..., 1].max(axis=1) // LAYER_DEPTH)))
    words = _new_words(starts[-1] * slicing.layer_vectors(side.squares) * lanes.width)
    room, done = aligned_words(slicing.BLOCK_VECTORS * lanes.width), 0
    for number, some in enumerate(groups):
        slicing.slice_placements(lanes, side.squares, find(number)[0], some, starts[done:], room, words)
        done += len(some)
    return Shelf(words, starts, _places(side, rows), len(members) // len(rows), members[..., 2].flatten())


def even_layers(lanes: Backend, side: Side, rows: Sets, sets: Sets) -> Shelf:
    """Piles of like size need fewer layers. But a table that wants only some of the sets then meets every group."""
    return layers(lanes, side, rows, sets, by_size=True)


def _groups(lanes: Backend, piles: Sets, row_sets: int, sets: Sets, by_size: bool) -> Sets:
    """Each pile's start, size and column set. A row set's piles are padded with -1 to whole groups."""
    members = np.stack([piles[:-1], np.diff(piles), np.tile(sets, row_sets)], axis=1).reshape(row_sets, len(sets), 3)
    if by_size:
        members = np.take_along_axis(members, np.argsort(-members[..., 1:2], axis=1), axis=1)
    group = 2 * lanes.width
    return np.append(members, np.full((row_sets, -len(sets) % group, 3), -1), axis=1).reshape(-1, group, 3)


def _parts(side: Side, rows: Sets, sets: Sets, placements_each: int) -> list[Sets]:
    return np.array_split(rows, min(len(rows), 1 + int(len(rows) * len(sets) * side.pile_size / placements_each)))


def _new_words(length: int) -> Words:
    """Large arrays come straight from the system. The allocator would hoard them, for each thread, once freed.

    Pages that stay unused take no memory.
    """
    if length < _LARGE:
        return aligned_words(length)
    return np.frombuffer(mmap.mmap(-1, 4 * length, access=mmap.ACCESS_COPY), np.uint32)


def _places(side: Side, rows: Sets) -> Sets:
    places = np.zeros(len(side.row_sets), np.int64)
    places[rows] = np.arange(len(rows))
    return places


def _find(lanes: Backend, side: Side, rows: Sets, sets: Sets) -> tuple[Words, Sets]:
    starts = np.zeros(len(rows) * len(sets) + 1, np.int64)
    wanted = side.row_sets[rows], side.column_sets[sets], side.top_masks[sets]
    room = int(1.5 * side.pile_size * len(starts))
    while True:
        found = _new_words(3 * (room + _SPARE)).reshape(3, -1)
        find_placements(lanes, side.squares, side.masks, *wanted, *new_endings(side.squares), found, starts)
        if starts[-1] <= room:
            return found, starts
        room = starts[-1]
