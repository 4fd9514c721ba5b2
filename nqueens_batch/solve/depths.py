"""The size of the textbook search's tree: how many ways there are to fill the first d rows, for each d."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nqueens_batch import known
from nqueens_batch.board import Board
from nqueens_batch.errors import CheckError, InputError
from nqueens_batch.parallel import open_executor
from nqueens_batch.plans import check_method
from nqueens_batch.rows.depths import FIELDS, count_nodes
from nqueens_batch.simd import backends
from nqueens_batch.simd.frontier import BATCH, CAPACITY, aligned_words
from nqueens_batch.solve import counting
from nqueens_batch.support.progress import SILENT, Progress

Attacks = NDArray[np.uint32]
"""A column for each prefix: the columns and the two kinds of diagonal that it attacks in the next row."""

_UNIT_ROWS = 13  # the last rows are the kernel's; those above are walked here


@dataclass(frozen=True)
class _Group:
    """Prefixes of one depth. It gives their number, and those of their descendants in each of the rows `below`."""

    depth: int
    attacks: Attacks
    below: tuple[int, ...]
    cost: float

    def solve(self) -> list[int]:
        masks, nodes = np.array([*self.below, 0], np.uint32), np.zeros(len(self.below), np.int64)
        squares = masks[0] & ~np.bitwise_or.reduce(self.attacks)
        states = np.vstack([self.attacks, squares])[:, squares != 0]
        levels = aligned_words(len(masks) * FIELDS * CAPACITY)
        levels.reshape(-1, CAPACITY)[:FIELDS, : states.shape[1]] = states
        count_nodes(backends.chosen(), masks, levels, states.shape[1], nodes)
        return [len(squares), *nodes.tolist()]


def count_by_depth(
    board: Board, method: str, workers: int | None, scheduler: Any, progress: Progress = SILENT
) -> list[int]:
    """The nodes at each depth from 0 to n. The last are the solutions."""
    if check_method(method) not in ("auto", "rows"):
        raise InputError(f"a count by depth is of the search by rows, so it does not go with method {method}")
    backends.chosen()  # a wrong choice of back end is refused before any work
    nodes, groups = [0] * (board.n + 1), _groups(board.masks, 0, np.zeros((3, 1), np.uint32), 1.0)
    with open_executor(workers, scheduler) as executor:
        for group, outcome in counting.solve_units(groups, executor, progress, f"n = {board.n}", 1.0):
            for depth, number in enumerate(outcome.value, group.depth):
                nodes[depth] += number
    if fault := known.judge(board, nodes[-1:]).fault:
        raise CheckError(f"mismatch at n = {board.n}: {fault}")
    return nodes


def _groups(masks: tuple[int, ...], depth: int, attacks: Attacks, share: float) -> Iterator[_Group]:
    """Units for the trees below these prefixes, which are about this share of the whole."""
    if len(masks) - depth <= _UNIT_ROWS:
        yield _Group(depth, attacks, masks[depth:], share)
        return
    children = _children(attacks, masks[depth])
    yield _Group(depth, attacks, (), 0.0 if children.size else share)
    for start in range(0, children.shape[1], BATCH):
        group = children[:, start : start + BATCH]
        yield from _groups(masks, depth + 1, group, share * group.size / children.size)


def _children(attacks: Attacks, mask: int) -> Attacks:
    squares = np.uint32(1) << np.arange(32, dtype=np.uint32)
    parents, choices = np.nonzero((mask & ~np.bitwise_or.reduce(attacks))[:, None] & squares)
    columns, left, right = attacks[:, parents] | squares[choices]
    return np.stack([columns, left >> 1, right << 1])
