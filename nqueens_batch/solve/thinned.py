"""A search that always fills the line with the fewest open squares, and follows only a share of its nodes.

line     a row (0 to 31) or a column (32 to 63), as a mask of its open squares. A line with a queen has none
node     a board with some queens, as its lines. Depth 0 holds those with one queen, and the last depth the solutions
gate     lets `share` of every PERIOD nodes of one depth pass, evenly spaced. Its `phase` says which
trial    one search from the top, with phases of its own

With a random phase, a node passes with a chance of exactly share / PERIOD, whatever happened above it. So a trial
finds each solution with the same chance: the product of the gates' chances.
"""

from typing import Any

import numpy as np
from numba.core import types
from numpy.typing import NDArray

from nqueens_batch.simd.bits import lowest_bit, trailing_zeros
from nqueens_batch.simd.compile import inline, kernel
from nqueens_batch.simd.pointers import Pointer, intrinsic, local_integers, offset, pointer

Integers = NDArray[np.int64]
PERIOD = 1 << 32
_SIDE = 32
_LINES = 2 * _SIDE


@kernel
def run_trials(
    masks: NDArray[np.uint32],
    shares: Integers,
    phases: Integers,
    nodes: Integers,
    found: Integers,
    solutions: NDArray[np.uint8],
    most_nodes: int,
) -> bool:
    """Run a trial for each row of `phases`. Count the `nodes` that reach each gate, and what each trial has `found`.

    If `solutions` has room, they are saved there, and the search ends once it is full.
    False means that it gave up, because `most_nodes` had passed their gates.
    """
    n, levels = len(masks), _levels_from(masks)
    chosen, untried, columns = local_integers(_SIDE), local_integers(_SIDE), local_integers(_SIDE)
    visited = saved = 0
    for trial in range(len(phases)):
        depth, phase = 0, offset(pointer(phases), trial * n)
        chosen[0], untried[0] = _tightest_line(pointer(levels), n)
        while depth >= 0 and visited < most_nodes:
            if not untried[depth]:
                depth -= 1
                continue
            queen = lowest_bit(untried[depth])
            untried[depth] ^= queen
            pointer(nodes)[depth] += 1
            if not _passes(offset(phase, depth), pointer(shares)[depth]):
                continue
            visited += 1
            row, column = _square(chosen[depth], trailing_zeros(queen))
            columns[row] = column
            if depth < n - 1:
                depth += 1
                child = offset(pointer(levels), depth * _LINES)
                _place(offset(child, -_LINES), child, row, column)
                chosen[depth], untried[depth] = _tightest_line(child, n - depth)
                continue
            found[trial] += 1
            if len(solutions):
                for row in range(n):
                    solutions[saved, row] = columns[row]
                saved += 1
                if saved == len(solutions):
                    return True
    return visited < most_nodes


@inline
def _levels_from(masks: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Room for a node at each depth, and first the board itself."""
    levels = np.zeros(len(masks) * _LINES, np.uint32)
    for row in range(len(masks)):
        levels[row] = masks[row]
        for column in range(len(masks)):
            levels[_SIDE + column] |= (masks[row] >> column & 1) << row
    return levels


@inline
def _passes(phase: Pointer, share: int) -> bool:
    turned = phase[0] + share
    phase[0] = turned & (PERIOD - 1)
    return bool(turned >= PERIOD)


@inline
def _square(line: int, place: int) -> tuple[int, int]:
    return (line, place) if line < _SIDE else (place, line - _SIDE)


@inline
def _place(parent: Pointer, child: Pointer, row: int, column: int) -> None:
    _close_attacked(parent, child, row, column)
    _close_attacked(offset(parent, _SIDE), offset(child, _SIDE), column, row)


@inline
def _close_attacked(before: Pointer, after: Pointer, line: int, place: int) -> None:
    """For the rows, or for the columns. In 32-bit arithmetic the compiler makes this loop a few vector steps."""
    queen = np.uint32(1 << place)
    for other in range(_SIDE):
        distance = np.uint32(abs(other - line) & (_SIDE - 1))
        attacked = queen | np.uint32(queen << distance) | np.uint32(queen >> distance)
        after[other] = before[other] & ~attacked if distance else 0


@inline
def _tightest_line(lines: Pointer, queens_left: int) -> tuple[int, int]:
    """The first line with the fewest open squares, and those squares: none if any line can get no queen."""
    least, open_lines = np.uint32(PERIOD - 1), np.uint32(0)
    for line in range(_LINES):
        least = min(least, np.uint32((_bit_count(lines[line]) - 1) * _LINES + line))  # a closed line wraps to the top
        open_lines = np.uint32(open_lines + (lines[line] != 0))
    tightest = int(least % _LINES)
    return tightest, lines[tightest] * (open_lines == 2 * queens_left)


@intrinsic
def _bit_count(typing: Any, bits: Any) -> Any:
    return types.uint32(types.uint32), lambda context, builder, signature, values: builder.ctpop(values[0])
