"""Remembers the valid boards of one size as short keys, to find repeats and gaps."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.verify.rules import Boards

Keys = NDArray[Any]
Place = tuple[int, int]  # a line, and a number among the file's boards

_LARGEST_RANKED = 20  # 20! is below 2**64
_BATCH = 50_000  # queens


class Places(NamedTuple):
    """Where a batch of boards stands: their lines, and their numbers among the file's boards."""

    lines: Sequence[int] | NDArray[np.int64]
    boards: Sequence[int] | NDArray[np.int64]

    def at(self, index: int) -> Place:
        return int(self.lines[index]), int(self.boards[index])


def keys_of(columns: Boards) -> Keys:
    """A key for each permutation; keys sort as their boards do. Up to n = 20 it is the permutation's rank."""
    count, n = columns.shape
    if n > _LARGEST_RANKED:
        digits = np.ascontiguousarray(columns, columns.dtype.newbyteorder(">"))
        return digits.view(f"S{n * digits.itemsize}").ravel()
    ranks, free = np.zeros(count, np.uint64), np.full(count, (1 << n) - 1, np.uint32)
    for row in range(n - 1):
        queen = np.uint32(1) << columns[:, row].astype(np.uint32)
        ranks *= np.uint64(n - row)
        ranks += np.bitwise_count(free & (queen - np.uint32(1)))
        free ^= queen
    return ranks


def class_keys_of(columns: Boards) -> Keys:
    """The least key among each board's eight turns and mirror images."""
    last = columns.shape[1] - 1
    transposed = np.argsort(columns, axis=1).astype(columns.dtype)
    images = [
        image for board in (columns, transposed) for flip in (board, last - board) for image in (flip, flip[:, ::-1])
    ]
    return reduce(lambda least, keys: np.where(keys < least, keys, least), map(keys_of, images))


class Ledger:
    """Boards are added in the order of the file. Its figures hold once it is closed."""

    def __init__(self, n: int, by_class: bool) -> None:
        self.by_first_column = np.zeros(n, np.int64)
        self.distinct = 0
        self.first_out_of_order: int | None = None  # the line of the first board that is less than the one before it
        self._n, self._by_class = n, by_class
        # One buffer: the system takes it back when it is freed, which it may not do for many small arrays.
        self._keys = bytearray()
        self._places: list[Places] = []
        self._waiting: list[tuple[Sequence[int], int, int]] = []
        self._latest: Keys | None = None
        self._sorted: Keys = np.empty(0)

    def add_one(self, columns: Sequence[int], line: int, number: int) -> None:
        """Single boards wait for more, since numpy is slow with one."""
        self._waiting.append((columns, line, number))
        if len(self._waiting) * self._n >= _BATCH:
            self._add_waiting()

    def add(self, columns: Boards, places: Places) -> None:
        self._add_waiting()
        keys = keys_of(columns)
        if self.first_out_of_order is None:
            before = np.concatenate([keys[:1] if self._latest is None else self._latest, keys[:-1]])
            drops = np.flatnonzero(keys < before)
            self.first_out_of_order = places.at(drops[0])[0] if len(drops) else None
            self._latest = keys[-1:]
        self.by_first_column += np.bincount(columns[:, 0], minlength=self._n)
        self._keys += (class_keys_of(columns) if self._by_class else keys).tobytes()
        self._places.append(places)

    def close(self, most: int) -> tuple[int, list[tuple[Place, Place]]]:
        """Returns how many boards are repeats; and where the first `most` of them stand, and stood before."""
        self._add_waiting()
        if self._latest is None:
            return 0, []
        keys = np.frombuffer(self._keys, self._latest.dtype)
        self._sorted = np.sort(keys)
        is_repeat = self._sorted[1:] == self._sorted[:-1]
        self.distinct = len(keys) - int(np.count_nonzero(is_repeat))
        repeats = []
        if is_repeat.any():
            for index in np.sort(np.argsort(keys, kind="stable")[1:][is_repeat])[:most].tolist():
                repeats.append((self._place(index), self._place(int(np.argmax(keys == keys[index])))))
        self._keys, self._places = bytearray(), []
        return len(keys) - self.distinct, repeats

    def lacks(self, columns: Boards) -> NDArray[np.bool_]:
        """Which of these boards it does not hold. By class, give each class's least."""
        keys = keys_of(columns)
        if not self.distinct:
            return np.ones(len(keys), bool)
        slots = np.searchsorted(self._sorted, keys).clip(max=len(self._sorted) - 1)
        return np.asarray(self._sorted[slots] != keys)

    def _add_waiting(self) -> None:
        if self._waiting:
            boards, lines, numbers = zip(*self._waiting, strict=True)
            self._waiting = []
            self.add(np.array(boards, np.min_scalar_type(self._n)), Places(np.array(lines), np.array(numbers)))

    def _place(self, index: int) -> Place:
        starts = np.cumsum([0, *(len(places.boards) for places in self._places)])
        batch = np.searchsorted(starts, index, side="right") - 1
        return self._places[batch].at(index - starts[batch])
