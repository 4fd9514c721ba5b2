"""What can be learnt from a board's masks before any search, whichever way up the board is."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import product
from operator import and_
from typing import NamedTuple

from nqueens_batch.board import Board

Masks = tuple[int, ...]
_MOST_ATTACKED = 3  # squares of another row, by one queen


class View(NamedTuple):
    """One of the eight ways to look at a board. Transposing comes first."""

    transposed: bool
    upside_down: bool
    mirrored: bool

    def of(self, masks: Masks) -> Masks:
        rows = (transpose(masks) if self.transposed else masks)[:: -1 if self.upside_down else 1]
        return tuple(int(f"{mask:0{len(rows)}b}"[::-1], 2) for mask in rows) if self.mirrored else rows


VIEWS = [View(*choice) for choice in product((False, True), repeat=3)]


def transpose(masks: Masks) -> Masks:
    digits = [f"{mask:0{len(masks)}b}" for mask in reversed(masks)]
    return tuple(int("".join(column), 2) for column in zip(*digits, strict=True))[::-1]


def has_mirror(masks: Masks) -> bool:
    return View(False, False, True).of(masks) == masks


def board_of(masks: Masks) -> Board:
    squares = product(range(len(masks)), repeat=2)
    return Board(len(masks), blocked=[(row, column) for row, column in squares if not masks[row] >> column & 1])


def members(mask: int) -> list[int]:
    return [bit for bit in range(mask.bit_length()) if mask >> bit & 1]


def open_squares(board: Board) -> Masks:
    """The board's masks, tightened. Stored plans are of the empty board, and take that as it is."""
    return board.masks if board.is_empty else tighten(board.masks)


@lru_cache(maxsize=256)
def tighten(masks: Masks) -> Masks:
    """The same solutions on fewer open squares, and on none if there is plainly no solution.

    A square is closed if a queen there would leave some row or column no square. A queen that is alone in
    its row thus attacks no open square.
    """
    while (tighter := transpose(_spare_rows(transpose(_spare_rows(masks))))) != masks:
        masks = tighter
    n, across = len(masks), transpose(masks)
    diagonals = [[mask << row for row, mask in enumerate(rows)] for rows in (masks, masks[::-1], across, across[::-1])]
    return masks if all(map(_can_match, (masks, *diagonals))) else (0,) * n


def with_queen(masks: Masks, row: int, column: int) -> Masks:
    return tighten((*masks[:row], masks[row] & 1 << column, *masks[row + 1 :]))


def _spare_rows(masks: Masks) -> Masks:
    spared = list(masks)
    for row in range(len(masks)):
        if spared[row].bit_count() <= _MOST_ATTACKED:
            queens = [1 << column for column in members(spared[row])]
            for other in set(range(len(masks))) - {row}:
                far = abs(other - row)
                spared[other] &= ~reduce(and_, (queen | queen << far | queen >> far for queen in queens), -1)
    return tuple(spared)


def _can_match(choices: Sequence[int]) -> bool:
    """Whether each row can have a line of its own, out of its mask of lines. Kuhn's algorithm."""
    owners: dict[int, int] = {}

    def claim(row: int, tried: set[int]) -> bool:
        for line in sorted(members(choices[row]), key=owners.__contains__):
            if line not in tried:
                tried.add(line)
                if line not in owners or claim(owners[line], tried):
                    owners[line] = row
                    return True
        return False

    return all(claim(row, set()) for row in range(len(choices)))
