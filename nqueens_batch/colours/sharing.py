"""The lists that one count's threads share. Those who need them make them together, a part each.

Kernels know lists only by address, so a thread must hold their `SharedLists` until its kernel returns. A part that
fails leaves its addresses at 0, and kernels then make those lists themselves: no sum depends on what is shared.
"""

import threading
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from nqueens_batch.colours.lists import make_lists
from nqueens_batch.colours.placements import Words
from nqueens_batch.colours.sides import Side
from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.packing import Packed


class Part(NamedTuple):
    """The lists that one call makes."""

    colour: int
    side: Packed[Side]
    form: int
    row_sets: range


class SharedLists:
    """Both colours' lists for some of the a, or for some of the b."""

    def __init__(self, lanes: Backend, places: int, parts: Sequence[Part]) -> None:
        self.addresses = np.zeros((2, places), np.int64)
        """By colour and place. A list that is not here has 0."""
        self._lanes, self._untaken, self._parts = lanes, iter(parts), len(parts)
        self._made: list[list[Words]] = []
        self._is_done = threading.Event()

    def complete(self) -> None:
        """Make parts until none is left to take, and then wait for those that other threads have in hand."""
        for colour, side, form, row_sets in self._untaken:
            lists = []
            try:
                addresses = np.zeros(len(row_sets), np.int64)  # apart, as a kernel that fails frees what it has made
                lists = make_lists(self._lanes, side, form, row_sets.start, addresses)
                self.addresses[colour, row_sets.start : row_sets.stop] = addresses
            finally:  # a part that failed must keep nobody waiting
                self._made.append(lists)
                if len(self._made) >= self._parts:
                    self._is_done.set()
        if len(self._made) < self._parts:
            self._is_done.wait()


class _Held(threading.local):
    lists: Sequence[SharedLists] = ()


class Store:
    """Each thread holds on to the lists of its latest unit. Units come in order, so lists go when all have moved on."""

    def __init__(self) -> None:
        self._by_key: WeakValueDictionary[Hashable, SharedLists] = WeakValueDictionary()
        self._held, self._lock = _Held(), threading.Lock()

    def fetch(self, wanted: Mapping[Hashable, Callable[[], SharedLists]]) -> list[SharedLists]:
        """The complete lists for each key. Its function begins them, unless some thread holds them already."""
        with self._lock:
            found = [self._by_key.get(key) or self._by_key.setdefault(key, begin()) for key, begin in wanted.items()]
        self._held.lists = found
        for lists in found:
            lists.complete()
        return found
