"""The units of a listing. Each gives some consecutive solutions, and their text."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nqueens_batch.formats.export import Piece
from nqueens_batch.formats.layouts import Layout
from nqueens_batch.masks import Masks, board_of, members, with_queen
from nqueens_batch.rows import spans, symmetry
from nqueens_batch.rows.plan import RowsPlan, search_cost
from nqueens_batch.rows.search import LISTED_ROWS
from nqueens_batch.rows.spans import Solutions
from nqueens_batch.rows.tree import level_sizes
from nqueens_batch.simd import backends
from nqueens_batch.solve.trials import all_solutions

_UNIT_COST = 0.003  # at most some 50,000 solutions, so that a window of units is a few megabytes a worker
_SCALAR_COST = 7e-9  # of a prefix
_SHORT_SEARCH = 0.3  # a cost
_NODES_PER_COST = 1e6  # so a try takes at most about a twentieth of the time that it may save
_LEAST_ROOM, _MOST_ROOM = 32, 50_000


@dataclass(frozen=True)
class Chunk(Piece):
    """Consecutive solutions with one first column, perhaps none, and the time that a worker spent on them."""

    first_column: int
    search_seconds: float
    encode_seconds: float
    cpu_seconds: float = 0.0


@dataclass(frozen=True)
class Form:
    """What a listing wants of its units: text in a layout, if any, and whether only the least of each class."""

    layout: Layout | None
    fundamental: bool = False


@dataclass(frozen=True)
class ListUnit(ABC):
    first_column: int
    cost: float
    form: Form

    @abstractmethod
    def find(self) -> Solutions: ...

    def solve(self) -> Chunk:
        started = time.perf_counter()
        solutions = symmetry.least_of_their_classes(self.find()) if self.form.fundamental else self.find()
        found = time.perf_counter()
        layout = self.form.layout
        text = layout.stored(layout.encode(solutions).data) if layout else None
        return Chunk(solutions, self.first_column, found - started, time.perf_counter() - found, text=text)


@dataclass(frozen=True)
class SearchUnit(ListUnit):
    masks: Masks
    span: range

    def find(self) -> Solutions:
        return spans.list_span(backends.chosen(), self.masks, self.span)


@dataclass(frozen=True)
class FoundUnit(ListUnit):
    solutions: Solutions

    def find(self) -> Solutions:
        return self.solutions


@dataclass(frozen=True)
class MirrorUnit(FoundUnit):
    def find(self) -> Solutions:
        """Mirroring turns the order round."""
        n = self.solutions.shape[1]
        backwards = self.solutions.view(f"V{n}")[::-1].copy().view(np.uint8)
        np.subtract(n - 1, backwards, out=backwards)
        return backwards


class Searches:
    """Cuts the search of a board into units, in the order of their solutions.

    The search by rows looks only a few rows ahead, and could take years over a part that has few solutions or none.
    So in a long one, the search that fills the tightest line first gets a short try at each part. If that does not
    finish it, a short part is searched by rows. In a long part one more queen is fixed, which gives smaller parts.
    """

    def __init__(self, plan: RowsPlan, form: Form) -> None:
        self._plan, self._form = plan, form
        self._room = _LEAST_ROOM  # for a try's solutions. It grows as tries succeed, so the first solution comes soon

    def in_column(self, column: int) -> Iterator[ListUnit]:
        masks = self._plan.masks
        if _cost_by_rows(masks) <= _SHORT_SEARCH * max(1, masks[0].bit_count()):
            return self._by_rows(self._plan, column)
        return self._below(with_queen(masks, 0, column), 1, column)

    def _below(self, masks: Masks, fixed_rows: int, first_column: int) -> Iterator[ListUnit]:
        cost = _cost_by_rows(masks)
        if (solutions := all_solutions(masks, self._room, cost * _NODES_PER_COST)) is not None:
            self._room = min(self._room + len(solutions), _MOST_ROOM)
            yield FoundUnit(first_column, cost, self._form, solutions)
        elif cost <= _SHORT_SEARCH:
            yield from self._by_rows(RowsPlan(board_of(masks)), first_column)
        else:
            for column in members(masks[fixed_rows]):
                yield from self._below(with_queen(masks, fixed_rows, column), fixed_rows + 1, first_column)

    def _by_rows(self, plan: RowsPlan, column: int) -> Iterator[ListUnit]:
        for span in plan.cut(plan.columns[column], _UNIT_COST):
            yield SearchUnit(column, plan.cost(span), self._form, plan.masks, span)


def _cost_by_rows(masks: Masks) -> float:
    """The vector search lists only the last rows, and leaves those above to the scalar one."""
    return search_cost(masks) + _SCALAR_COST * sum(level_sizes(masks)[:-LISTED_ROWS])
