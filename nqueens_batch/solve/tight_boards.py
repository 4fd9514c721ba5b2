"""Counting by the search that fills the tightest line first.

Its steps are a hundred times dearer than those of the search by rows. But on a board whose dead ends that search meets
only in its last rows, it takes seconds where both methods would take days.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.masks import Masks
from nqueens_batch.parallel import Executor
from nqueens_batch.solve.counting import solve_units
from nqueens_batch.solve.trials import Part, TooUnevenError, parts_of, survey
from nqueens_batch.support.progress import Progress

_NODES_PER_COST = 8e6
_WORTH_A_SURVEY = 1.0  # a cost
_MARGIN = 4  # for the errors of both forecasts
_LARGEST_SEARCH = 1e11  # nodes. Beyond, the parts would spend most of their time on the top that they all repeat


@dataclass(frozen=True)
class _Tally:
    """A part's solutions by the column of their queen in one row."""

    part: Part
    row: int
    most_nodes: float
    cost = 1.0

    def solve(self) -> NDArray[Any]:
        room = 2**16
        while len(solutions := replace(self.part, room=room).solve(self.most_nodes).solutions) == room:
            room *= 8
        return np.bincount(solutions[:, self.row], minlength=len(self.part.masks))


def count_if_quicker(masks: Masks, row: int, cost: float, executor: Executor, progress: Progress) -> list[int] | None:
    """The count for each column of a row, or None if this search does not beat a plan of that cost."""
    most_nodes = cost * _NODES_PER_COST
    with suppress(TooUnevenError):  # the survey misled, and at most the plan's own time is lost
        if cost > _WORTH_A_SURVEY and sum(survey(masks).sizes) < min(most_nodes / _MARGIN, _LARGEST_SEARCH):
            parts = parts_of(masks)
            units = (_Tally(part, row, most_nodes / len(parts)) for part in parts)
            solved = solve_units(units, executor, progress, f"n = {len(masks)}", len(parts))
            return list(map(int, np.sum([outcome.value for _, outcome in solved], axis=0)))
    return None
