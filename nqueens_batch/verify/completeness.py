"""How many solutions a file should hold, and which are the first that it lacks.

Only here does `verify` use the solver, and always against a deadline: a few lines can ask about any board.
"""

import time
from contextlib import closing
from dataclasses import dataclass, field

from nqueens_batch import known
from nqueens_batch.board import Board
from nqueens_batch.errors import CheckError
from nqueens_batch.support.sizes import MAX_SIZE
from nqueens_batch.verify.ledger import Ledger
from nqueens_batch.verify.verdict import Patience

MOST_NAMED = 5


@dataclass
class Shortfall:
    """`expected` is None where nobody knows it. `is_short` is None where the search could not decide."""

    expected: int | None
    is_short: bool | None
    first_missing: list[list[int]] = field(default_factory=list)


class Search:
    """The solver's part in one file's verdict. All sizes of the file share its time for details."""

    def __init__(self, fundamental: bool, patience: Patience) -> None:
        self._fundamental, self._patience = fundamental, patience
        self._spent = 0.0

    def shortfall(self, n: int, board: Board | None, ledger: Ledger, most: int) -> Shortfall:
        """With `most` at 0, it only decides whether any solution is missing."""
        if board and not board.is_empty:
            result = (
                Shortfall(0, False) if board.conflict() else self._search(board, ledger, Shortfall(None, None), most)
            )
        else:
            expected = known.published(n, self._fundamental)
            # Past the published counts there are more solutions than any disk holds.
            result = Shortfall(expected, expected is None or ledger.distinct < expected)
            if result.is_short and most and n <= MAX_SIZE and self._spent < self._patience.for_details:
                self._search(Board(n), ledger, result, most)
        if result.expected is not None and result.expected < ledger.distinct:
            raise CheckError(f"n = {n}: {ledger.distinct} boards are valid, but {result.expected} were expected")
        return result

    def _search(self, board: Board, ledger: Ledger, result: Shortfall, most: int) -> Shortfall:
        from nqueens_batch.parallel import open_executor
        from nqueens_batch.solve import listing

        listing.warm_up(board.n)
        started, total = time.monotonic(), 0
        wants_total = not board.is_empty and most > 0
        with (
            open_executor() as executor,
            closing(listing.list_solutions(board, executor, fundamental=self._fundamental)) as chunks,
        ):
            for chunk in chunks:
                total += len(chunk.solutions)
                if len(chunk.solutions) and len(result.first_missing) < max(most, 1):
                    lacking = chunk.solutions[ledger.lacks(chunk.solutions)]
                    result.first_missing += lacking[: most - len(result.first_missing)].tolist()
                    result.is_short = True if len(lacking) else result.is_short
                is_answered = result.is_short and len(result.first_missing) == most and not wants_total
                if is_answered or time.monotonic() - started > self._allowance(result, ledger):
                    break
            else:
                result.expected = total if result.expected is None else result.expected
                result.is_short = bool(result.is_short)
        self._spent += time.monotonic() - started
        return result

    def _allowance(self, result: Shortfall, ledger: Ledger) -> float:
        patience = self._patience
        fixed = patience.for_details - self._spent if result.is_short else patience.for_verdict
        return fixed + patience.per_board * ledger.distinct
