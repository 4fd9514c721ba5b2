"""What the dense way reads: a colour's c side as layers of bits, and its d side as walkers.

group    as many column sets as a vector has 16-bit halves. Lane i holds sets i (low half) and i + width (high)
layer    up to 16 placements of each set in a group, one to a bit. It is a vector of ones, then a plane for each
         rising and each falling diagonal: the bits of the placements that leave it free
entry    up to two queens, as the positions of their four planes in a layer. The ones stand in for a missing queen
walker   a placement of up to six queens: three entries. The first is its tail, and the others are its head

A shelf of layers has a pile for each group. One of walkers has a pile of entries and a pile of heads, in which
a word is two 16-bit numbers. A head is the number of its tails and a mark, then the positions of its two lookups.
Its tails follow by ascending d, each as the positions of its lookup and of its sums. A head with none ends the pile.
"""

from nqueens_batch.colours.placements import (
    MAX_LINES,
    PATH_BITS,
    Integers,
    SquareClass,
    Words,
    first_diagonals,
    list_lines,
)
from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.compile import inline, kernel
from nqueens_batch.simd.lanes import load, splat, store, width
from nqueens_batch.simd.pointers import Pointer, as_halves, local_halves, local_integers, offset, pointer

LAYER_DEPTH = 16
WALKER_QUEENS = 6
_PAIR_BITS = 2 * PATH_BITS
_PAIRS = 1 << _PAIR_BITS
MOST_ENTRIES = 3 * _PAIRS
MOST_HEADS = _PAIRS**2
MAX_SETS = 4095  # of walkers, so that the position of their sums is less than a mark
_MARK = 0xFFFF << 16
BLOCK_VECTORS = 64  # for a layer in the making: the free rising diagonals of each bit's placement, then the falling


@inline
def layer_vectors(squares: SquareClass) -> int:
    return 1 + 2 * squares.diagonals


@kernel
def slice_placements(
    lanes: Backend,
    squares: SquareClass,
    placements: Words,
    members: Integers,
    starts: Integers,
    room: Words,
    layers: Words,
) -> None:
    """Fill the piles of layers. For each group, `members` has where each set's placements start, and how many."""
    size, block = layer_vectors(squares) * width(lanes), pointer(room)
    rising, falling = pointer(placements), offset(pointer(placements), placements.shape[1])
    for group in range(len(members)):
        for layer in range(starts[group], starts[group + 1]):
            for index in range(0, BLOCK_VECTORS * width(lanes), width(lanes)):
                store(block, index, splat(lanes, 0))
            for member in range(2 * width(lanes)):
                done = (layer - starts[group]) * LAYER_DEPTH
                first, left = members[group, member, 0] + done, members[group, member, 1] - done
                bits = offset(block, member // width(lanes) * LAYER_DEPTH * width(lanes) + member % width(lanes))
                for depth in range(min(LAYER_DEPTH, left)):
                    bits[depth * width(lanes)] = ~rising[first + depth]
                    bits[(32 + depth) * width(lanes)] = ~falling[first + depth]
            _slice(lanes, squares.diagonals, block, offset(pointer(layers), layer * size))


@inline
def _slice(lanes: Backend, diagonals: int, block: Pointer, layer: Pointer) -> None:
    store(layer, 0, ~splat(lanes, 0))
    for direction in range(2):
        square = offset(block, 32 * direction * width(lanes))
        planes = offset(layer, (1 + direction * diagonals) * width(lanes))
        _transpose(lanes, square)
        for index in range(0, diagonals * width(lanes), width(lanes)):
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


@kernel
def pack_walkers(
    lanes: Backend,
    squares: SquareClass,
    row_sets: Integers,
    paths: Words,
    piles: Integers,
    ends: Integers,
    words: Words,
    starts: Integers,
) -> None:
    """Fill piles from `starts[0]` on, from each row set's pile of paths for each d. `ends` is room to sort heads."""
    rows, positions, sets = local_integers(MAX_LINES), local_halves(MOST_ENTRIES), (len(piles) - 1) // len(row_sets)
    path, end, out = pointer(paths), pointer(ends), pointer(words)
    for row_set in range(len(row_sets)):
        queens, own = list_lines(row_sets[row_set], rows), offset(pointer(piles), row_set * sets)
        heads, pile = 1 << PATH_BITS * max(0, queens - 2), offset(pointer(starts), 2 * row_set)
        ends[:heads] = 0
        for pair in range(MOST_ENTRIES):
            positions[pair] = 0
        for index in range(own[0], own[sets]):
            end[path[index] >> _PAIR_BITS] += 1
            for lookup in range(3):
                positions[lookup * _PAIRS + (path[index] >> lookup * _PAIR_BITS) % _PAIRS] = 1
        pile[1] = pile[0] + 2 * _list_entries(lanes, squares, rows, queens, positions, as_halves(offset(out, pile[0])))
        pile[2] = _list_heads(heads, end, positions, out, pile[1])
        for d in range(sets):
            for index in range(own[d], own[d + 1]):
                head, tail = divmod(path[index], _PAIRS)
                out[end[head]] = positions[tail] | d * width(lanes) << 16
                end[head] += 1


@inline
def _list_heads(heads: int, ends: Pointer, positions: Pointer, words: Pointer, at: int) -> int:
    """Write each head that has tails, and turn their number into where they start. Say where the pile ends."""
    for head in range(heads):
        if ends[head]:
            words[at] = _MARK | ends[head]
            words[at + 1] = positions[_PAIRS + head % _PAIRS] | positions[2 * _PAIRS + head // _PAIRS] << 16
            ends[head], at = at + 2, at + 2 + ends[head]
    words[at] = _MARK
    return at + 1


@inline
def _list_entries(
    lanes: Backend, squares: SquareClass, rows: Pointer, queens: int, positions: Pointer, entries: Pointer
) -> int:
    """Write an entry for each pair of columns that is marked, and note its position. Say how many there are."""
    count = 0
    for pair in range(MOST_ENTRIES):
        if positions[pair]:
            for lower in range(2):
                queen, column = pair // _PAIRS * 2 + lower, pair >> PATH_BITS * lower & MAX_LINES - 1
                rising, falling = first_diagonals(squares, rows[queen])
                planes, step = offset(entries, 4 * count + 2 * lower), width(lanes) * (queen < queens)
                planes[0], planes[1] = (1 + rising + column) * step, (1 + squares.diagonals + falling + column) * step
            positions[pair] = count * width(lanes)
            count += 1
    return count
