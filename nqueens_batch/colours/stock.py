"""Keep the shelves that will be read again."""

import threading
import uuid
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary

from nqueens_batch.colours.placements import Shelf


class _Slot:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.shelf: Shelf | None = None


class _Held(threading.local):
    """The split that a thread is at, and its latest slot for each side."""

    def __init__(self) -> None:
        self.split: Hashable = None
        self.slots: dict[Hashable, _Slot] = {}


class Stock:
    """The shelves that one count's units share. Units come in order, so a shelf goes when every thread has moved on.

    A unit that is sent to another process finds that process's stock for the same count, so a repeated
    measurement never gains from an earlier one.
    """

    def __init__(self, name: str | None = None) -> None:
        self._name = name or uuid.uuid4().hex
        self._slots: WeakValueDictionary[Hashable, _Slot] = WeakValueDictionary()
        self._held = _Held()
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return _stock_named, (self._name,)

    def get(self, split: Hashable, side: Hashable, key: Hashable, make: Callable[[], Shelf]) -> Shelf:
        """The side's shelf with this key. One thread makes it, while any other that needs it waits."""
        if self._held.split != split:
            self._held.split, self._held.slots = split, {}
        with self._lock:
            slot = self._held.slots[side] = self._slots.setdefault((side, key), _Slot())
        with slot.lock:
            slot.shelf = slot.shelf or make()
            return slot.shelf


@lru_cache(maxsize=1)
def _stock_named(name: str) -> Stock:
    return Stock(name)
