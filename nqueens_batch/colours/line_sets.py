"""Sets of rows or columns of one parity, as masks, and the order in which method `colours` takes them."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Sets = Integers


def all_sets(lines: int, members: int) -> Sets:
    sets = np.arange(1 << lines, dtype=np.int64)
    return np.extract(np.bitwise_count(sets) == members, sets)


def places(sets: Sets, lines: int) -> Integers:
    """For every mask, its place among these sets. Any other gets the place after the last."""
    found = np.full(1 << lines, len(sets))
    found[sets] = np.arange(len(sets))
    return found


def reverse(sets: Sets, lines: int) -> Sets:
    return _reverses(lines).take(sets & (1 << lines) - 1)


@cache
def _reverses(lines: int) -> Sets:
    """Those of the sets without the last line, and then with it."""
    return np.append(2 * _reverses(lines - 1), 2 * _reverses(lines - 1) + 1) if lines else np.zeros(1, np.int64)


def reverse_after_first(sets: Sets, lines: int) -> Sets:
    return sets & 1 | reverse(sets >> 1, lines - 1) << 1


def reverse_before_last(sets: Sets, lines: int) -> Sets:
    return sets & 1 << (lines - 1) | reverse(sets, lines - 1)


def lines_of(sets: Sets, lines: int) -> Sets:
    """The members of one set after another."""
    return np.nonzero(sets[:, None] >> np.arange(lines) & 1)[1].copy()


def spread_first(free: int, members: int, lines: int) -> Sets:
    """The sets of free lines, by crowding: so neighbours have about equally many placements, and vectors fill evenly.

    Crowding adds up, over every two members, how many pairs of lines lie as far apart as they do.
    """
    sets = all_sets(lines, members)
    sets = np.extract(sets & ~free == 0, sets)
    crowding = np.zeros_like(sets)
    for distance in range(1, lines):
        crowding += (lines - distance) * np.bitwise_count(sets & sets >> distance).astype(np.int64)
    return sets.take(np.argsort(crowding, kind="stable"))


def walk(even: Sets, odd: Sets, lines: int) -> tuple[Sets, Sets]:
    """Sets of even and of odd lines after 0, 1, 2 and more turns: a row of each for every line of the board.

    An odd turn reverses all the board's lines but the first, and an even one all but the last.
    """
    evens, odds = [even], [odd]
    for turn in range(1, 2 * lines):
        evens.append((reverse_after_first if turn % 2 else reverse)(evens[-1], lines))
        odds.append((reverse if turn % 2 else reverse_before_last)(odds[-1], lines))
    return np.array(evens), np.array(odds)
