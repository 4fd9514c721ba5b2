"""The splits of a board, with their sets in the stored order of `colours/1` and `colours/columns-1`.

On a constrained board, given queens and their lines stay out of all four sets: the masks already say what they
attack. Of the board's symmetries only a mirror is used.

By column, the colour of the first row's queen plays white, so that c is a set of the columns of either parity.
White's table then has a row for each c and each column in it, and black's table serves them all.
"""

from functools import lru_cache

import numpy as np

from nqueens_batch.board import Board
from nqueens_batch.colours import line_sets
from nqueens_batch.colours.products import Symmetry
from nqueens_batch.colours.slices import EvenSplit, Lines, Split, lines_in_play
from nqueens_batch.masks import VIEWS, Masks, has_mirror, open_squares


@lru_cache(maxsize=8)
def splits(board: Board, by_column: bool) -> list[Split]:
    """Those that can hold a solution, by ascending k."""
    if by_column:
        return _board_splits(open_squares(board), by_column)
    if board.is_empty:
        return _empty_splits(board.n)
    views = (view.of(open_squares(board)) for view in VIEWS)  # all get the splits of one, with a mirror if any has
    return _board_splits(min(views, key=lambda masks: (not has_mirror(masks), masks)), by_column)


def _empty_splits(n: int) -> list[Split]:
    """For even n, white has at least half the queens. n = 2 has no possible split, but a plan is never empty."""
    least = 0 if n % 2 else -(-n // 4)
    possible = [k for k in range(least, n // 2 + 1) if _may_be_white(n, 2 * k + n % 2)]
    return [_odd_split(n, k) if n % 2 else EvenSplit(n, k) for k in possible or [least]]


def _odd_split(n: int, k: int) -> Split:
    """A reflection reverses a set, so a and c are only the lesser of the two. Transposing swaps them."""
    lines, count = lines_in_play(Board(n).masks), n // 2 + 1
    even, odd = line_sets.spread_first(lines.a, k + 1, count), line_sets.spread_first(lines.b, k, count - 1)
    even = even[even <= line_sets.reverse(even, count)]
    below, mirrors = np.arange(len(even)), 1 + (even != line_sets.reverse(even, count))
    symmetry = Symmetry(False, below, below + 1, mirrors, mirrors, np.zeros_like(even))
    return Split(lines, k, (even, odd, even, odd), symmetry, a_is_outer=2 * (2 * k + 1) > n)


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
    return Split(lines, k, (a, b, c, d), symmetry, white_is_heavier and not by_column, by_column)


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
