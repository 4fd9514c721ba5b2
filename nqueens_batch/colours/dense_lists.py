"""The lists that the dense way reads: a colour's c side as layers of bits, and its d side as probes.

group  as many column sets as a vector has 16-bit halves. Lane i holds sets i (low half) and i + width (high)
layer  up to 16 placements of each set in a group, one to a bit. It is a vector of ones, then a plane for each
       rising and each falling diagonal: the bits of the placements that leave it free
entry  up to two queens, as the positions of their four planes in a layer. The ones stand in for a missing queen
probe  a placement of up to six queens: three entries. The first is its tail, and the others are its head

A list of layers opens with integers: the number of groups, the word at which each group's layers start and the last
one's end, and each group's column sets, padded with -1.

A list of probes has the number of entries, the entries, and the heads. Each word is two 16-bit numbers. A head is the
number of its tails and a mark, then the positions of its two lookups. Its tails follow by ascending d, each as the
positions of its lookup and of its sums. A head with none ends the list.
"""

import numpy as np

from nqueens_batch.colours.line_sets import Integers
from nqueens_batch.colours.placements import PATH_BITS, SPARE, Piles, Words, field, list_lines
from nqueens_batch.colours.sides import MAX_LINES, Quarter, Side, first_diagonals
from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.compile import inline, routine
from nqueens_batch.simd.frontier import words_to_line
from nqueens_batch.simd.lanes import load, splat, store, width
from nqueens_batch.simd.pointers import (
    Pointer,
    as_halves,
    as_integers,
    local_halves,
    local_integers,
    local_words,
    offset,
    pointer,
)

LAYER_DEPTH = 16
PROBE_QUEENS = 6
_PAIR_BITS = 2 * PATH_BITS
_PAIRS = 1 << _PAIR_BITS
MOST_ENTRIES = 3 * _PAIRS
MAX_SETS = 4095  # of probes, so that the position of their sums is less than a mark
_MARK = 0xFFFF << 16
_BLOCK_WORDS = 64 * 16  # for a layer in the making: the free rising diagonals of each bit's placement, then the falling


@inline
def layer_vectors(quarter: Quarter) -> int:
    return 1 + 2 * quarter.diagonals


@routine
def as_layers(lanes: Backend, side: Side, piles: Piles, first: int, by_depth: bool) -> Words:
    """Piles of like depth need fewer layers. But a table that wants only some of the sets then meets every group."""
    group_size, layer_size = 2 * width(lanes), layer_vectors(side.quarter) * width(lanes)
    members = np.empty(len(piles.starts) + group_size, np.int64)
    groups = -(-_choose_members(side, piles, first, by_depth, members) // group_size)
    layers = 0
    for group in range(groups):
        layers += _layers_of(piles, offset(pointer(members), group * group_size), group_size)
    header = 2 * (2 + groups + groups * group_size)
    words = np.empty(header + SPARE + layers * layer_size, np.uint32)
    numbers = as_integers(pointer(words))
    numbers[0], numbers[1] = groups, header + words_to_line(words.ctypes.data + 4 * header)
    for group in range(groups):
        own = offset(pointer(members), group * group_size)
        depth = _layers_of(piles, own, group_size)
        for layer in range(depth):
            out = offset(pointer(words), numbers[1 + group] + layer * layer_size)
            _fill_layer(lanes, side.quarter, piles, own, layer * LAYER_DEPTH, out)
        numbers[2 + group] = numbers[1 + group] + depth * layer_size
    for member in range(groups * group_size):
        numbers[2 + groups + member] = first + members[member] if members[member] >= 0 else -1
    return words


@inline
def _choose_members(side: Side, piles: Piles, first: int, by_depth: bool, members: Integers) -> int:
    """List the piles whose table rows are computed, the deepest first if asked, and then -1. Say how many there are."""
    count = deepest = 0
    for pile in range(len(members)):
        members[pile] = -1
    for pile in range(len(piles.starts) - 1):
        deepest = max(deepest, by_depth * _depth(piles, pile))
    for depth in range(deepest, -1, -1):
        for pile in range(len(piles.starts) - 1):
            if side.top_masks[first + pile] and by_depth * _depth(piles, pile) == depth:
                members[count] = pile
                count += 1
    return count


@inline
def _depth(piles: Piles, pile: int) -> int:
    """How many layers a pile reaches into."""
    return 0 if pile < 0 else (piles.starts[pile + 1] - piles.starts[pile] + LAYER_DEPTH - 1) // LAYER_DEPTH


@inline
def _layers_of(piles: Piles, members: Pointer, count: int) -> int:
    layers = 0
    for member in range(count):
        layers = max(layers, _depth(piles, members[member]))
    return layers


@inline
def _fill_layer(lanes: Backend, quarter: Quarter, piles: Piles, members: Pointer, done: int, layer: Pointer) -> None:
    block, rising, falling = local_words(_BLOCK_WORDS), field(piles, 0), field(piles, 1)
    for index in range(0, 64 * width(lanes), width(lanes)):
        store(block, index, splat(lanes, 0))
    for member in range(2 * width(lanes)):
        pile = members[member]
        if pile >= 0:
            first = piles.starts[pile] + done
            bits = offset(block, member // width(lanes) * LAYER_DEPTH * width(lanes) + member % width(lanes))
            for depth in range(min(LAYER_DEPTH, piles.starts[pile + 1] - first)):
                bits[depth * width(lanes)] = ~rising[first + depth]
                bits[(32 + depth) * width(lanes)] = ~falling[first + depth]
    store(layer, 0, ~splat(lanes, 0))
    for direction in range(2):
        square = offset(block, 32 * direction * width(lanes))
        planes = offset(layer, (1 + direction * quarter.diagonals) * width(lanes))
        _transpose(lanes, square)
        for index in range(0, quarter.diagonals * width(lanes), width(lanes)):
            store(planes, index, load(lanes, square, index))


@inline
def _transpose(lanes: Backend, square: Pointer) -> None:
    """Transpose 32 by 32 bits in every lane, by swapping ever smaller blocks."""
    for size, mask in ((16, 0xFFFF), (8, 0x00FF00FF), (4, 0x0F0F0F0F), (2, 0x33333333), (1, 0x55555555)):
        for pair in range(16):
            upper = (pair + (pair & -size)) * width(lanes)
            lower = upper + size * width(lanes)
            swapped = (load(lanes, square, upper) >> size ^ load(lanes, square, lower)) & mask
            store(square, upper, load(lanes, square, upper) ^ swapped << size)
            store(square, lower, load(lanes, square, lower) ^ swapped)


@routine
def as_probes(lanes: Backend, side: Side, row_set: int, piles: Piles) -> Words:
    rows, positions, path = local_integers(MAX_LINES), local_halves(MOST_ENTRIES), field(piles, 2)
    queens, tails = list_lines(side.row_sets[row_set], rows), piles.starts[-1]
    ends, heads = np.empty(1 << PATH_BITS * max(0, queens - 2), np.uint32), 0
    for head in range(len(ends)):
        ends[head] = 0
    for pair in range(MOST_ENTRIES):
        positions[pair] = 0
    for index in range(tails):
        heads += ends[path[index] >> _PAIR_BITS] == 0
        ends[path[index] >> _PAIR_BITS] += 1
        for lookup in range(3):
            positions[lookup * _PAIRS + (path[index] >> lookup * _PAIR_BITS) % _PAIRS] = 1
    words = np.empty(2 + 6 * side.quarter.columns**2 + 2 * heads + tails, np.uint32)
    words[0] = _list_entries(lanes, side.quarter, rows, queens, positions, as_halves(offset(pointer(words), 1)))
    _list_heads(len(ends), pointer(ends), positions, pointer(words), 1 + 2 * words[0])
    for d in range(len(piles.starts) - 1):
        for index in range(piles.starts[d], piles.starts[d + 1]):
            head, tail = divmod(field(piles, 2)[index], _PAIRS)
            words[ends[head]] = positions[tail] | d * width(lanes) << 16
            ends[head] += 1
    return words


@inline
def _list_heads(heads: int, ends: Pointer, positions: Pointer, words: Pointer, at: int) -> None:
    """Write each head that has tails, and turn their number into where they start."""
    for head in range(heads):
        if ends[head]:
            words[at] = _MARK | ends[head]
            words[at + 1] = positions[_PAIRS + head % _PAIRS] | positions[2 * _PAIRS + head // _PAIRS] << 16
            ends[head], at = at + 2, at + 2 + ends[head]
    words[at] = _MARK


@inline
def _list_entries(
    lanes: Backend, quarter: Quarter, rows: Pointer, queens: int, positions: Pointer, entries: Pointer
) -> int:
    """Write an entry for each pair of columns that is marked, and note its position. Say how many there are."""
    count = 0
    for pair in range(MOST_ENTRIES):
        if positions[pair]:
            for lower in range(2):
                queen, column = pair // _PAIRS * 2 + lower, pair >> PATH_BITS * lower & MAX_LINES - 1
                rising, falling = first_diagonals(quarter, rows[queen])
                planes, step = offset(entries, 4 * count + 2 * lower), width(lanes) * (queen < queens)
                planes[0], planes[1] = (1 + rising + column) * step, (1 + quarter.diagonals + falling + column) * step
            positions[pair] = count * width(lanes)
            count += 1
    return count
