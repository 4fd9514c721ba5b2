"""Method `rows` on a constrained board, whose count must not depend on which way up it is.

The search runs from the top row down, and is quickest where the tightest rows come first. So a board is cut into
pieces, one for each square of its tightest rows and columns, and each piece is searched in its cheapest view.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from nqueens_batch.board import Board
from nqueens_batch.masks import (
    VIEWS,
    Masks,
    View,
    board_of,
    has_mirror,
    members,
    tighten,
    transpose,
    with_queen,
)
from nqueens_batch.plan import Plan, Subtotal, moved, overlap
from nqueens_batch.rows.plan import RowsPlan, RowsUnit, search_cost

_WORTH_VIEWING = 0.02  # costs; weighing a piece's views takes about so long
_WORTH_CUTTING = 1.0
_MOST_PIECES = 128


class Piece(NamedTuple):
    cost: float
    masks: Masks
    view: View

    def plan(self) -> RowsPlan:
        return RowsPlan(board_of(self.view.of(self.masks)))


@lru_cache(maxsize=64)
def cut_into_pieces(masks: Masks, most: int = _MOST_PIECES) -> list[Piece]:
    """Pieces that share out the solutions of tightened masks. The dearest is cut first."""
    whole = _piece(masks)
    pieces, final = [whole], list[Piece]()
    while pieces and len(pieces) + len(final) < most and (dearest := max(pieces)).cost > _WORTH_CUTTING:
        pieces.remove(dearest)
        if squares := _tightest_line(dearest.masks):
            pieces += map(_piece, filter(all, (with_queen(dearest.masks, *square) for square in squares)))
        else:
            final.append(dearest)
    return min([whole], pieces + final, key=lambda some: sum(piece.cost for piece in some))


def _piece(masks: Masks) -> Piece:
    views = [view for view in VIEWS if not view.mirrored] if search_cost(masks) > _WORTH_VIEWING else VIEWS[:1]
    return min(Piece(search_cost(seen := view.of(masks)) / (1 + has_mirror(seen)), masks, view) for view in views)


def _tightest_line(masks: Masks) -> list[tuple[int, int]]:
    """The open squares of the row or column that has the fewest but one, if those are at most a third."""
    rows = [[(row, column) for column in members(mask)] for row, mask in enumerate(masks)]
    columns = [[(row, column) for row in members(mask)] for column, mask in enumerate(transpose(masks))]
    return min((line for line in rows + columns if 1 < len(line) <= len(masks) / 3), key=len, default=[])


class PiecesPlan(Plan):
    """The pieces' slices, one after another. Nothing stores its subtotals."""

    method = "rows"
    name = "rows/board"

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        cut = self._cut(tighten(board.masks))
        self._plans, self._columns = [piece.plan() for piece, _ in cut], [columns for _, columns in cut]
        self._starts = list(accumulate((plan.size for plan in self._plans), initial=0))
        self.size, self.grain = self._starts[-1], RowsPlan(board).grain

    @property
    def sections(self) -> list[range]:
        return [moved(section, first) for plan, first, _ in self._parts(self.whole) for section in plan.sections]

    def cost(self, span: range) -> float:
        return sum(plan.cost(part) for plan, _, part in self._parts(span))

    def first_unit(self, span: range, cost: float) -> RowsUnit:
        plan, first, part = next(self._parts(span))
        unit = plan.first_unit(part, cost)
        return replace(unit, span=moved(unit.span, first), first=first)

    def total(self, subtotals: Sequence[Subtotal]) -> int:
        return sum(self._credited(subtotals))

    def warm_up(self) -> None:
        RowsPlan(self.board).warm_up()

    def _cut(self, masks: Masks) -> list[tuple[Piece, set[int]]]:
        """Each piece, with the columns that its count is credited to. Every view of a board is cut alike."""
        return [(piece, {0}) for piece in cut_into_pieces(min(view.of(masks) for view in VIEWS))]

    def _credited(self, subtotals: Sequence[Subtotal]) -> list[int]:
        found: list[list[Subtotal]] = [[] for _ in self._plans]
        for subtotal in subtotals:
            piece = bisect_right(self._starts, subtotal.span.start) - 1
            found[piece].append(replace(subtotal, span=moved(subtotal.span, -self._starts[piece])))
        counts = [0] * self.board.n
        for plan, own, credited in zip(self._plans, found, self._columns, strict=True):
            for column in credited:
                counts[column] += plan.total(own)
        return counts

    def _parts(self, span: range) -> Iterator[tuple[RowsPlan, int, range]]:
        for piece in range(bisect_right(self._starts, span.start) - 1, bisect_left(self._starts, span.stop)):
            plan, first = self._plans[piece], self._starts[piece]
            if part := overlap(span, moved(plan.whole, first)):
                yield plan, first, moved(part, -first)


class ColumnPiecesPlan(PiecesPlan):
    """The first row is cut first."""

    name = "rows/board-columns"

    def by_column(self, subtotals: Sequence[Subtotal]) -> list[int]:
        return self._credited(subtotals)

    def _cut(self, masks: Masks) -> list[tuple[Piece, set[int]]]:
        last, mirror, most = len(masks) - 1, has_mirror(masks), 4 * _MOST_PIECES // len(masks)
        return [
            (piece, {column, last - column} if mirror else {column})
            for column in members(masks[0])
            if not mirror or column <= last - column
            for piece in cut_into_pieces(with_queen(masks, 0, column), most)
        ]
