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
from nqueens_batch.verify.verdict import Request

_MOST_NAMED = 5


@dataclass
class Shortfall:
    """`expected` is None where nobody knows it. `is_short` is None where the search could not decide."""

    expected: int | None
    is_short: bool | None
    first_missing: list[list[int]] = field(default_factory=list)


class Completeness:
    """The solver's part in one file's verdict. All sizes of the file share its time for details."""

    def __init__(self, request: Request) -> None:
        self._request, self._patience = request, request.patience
        self._most = _MOST_NAMED if request.complete else 0  # or it only decides whether any solution is missing
        self._spent = 0.0

    def shortfall(self, n: int, ledger: Ledger) -> Shortfall:
        board = self._request.board
        if not board or board.is_empty:
            expected = known.published(n, self._request.fundamental)
            # Past the published counts there are more solutions than any disk holds.
            result = Shortfall(expected, expected is None or ledger.distinct < expected)
            if result.is_short and self._most and n <= MAX_SIZE and self._spent < self._patience.for_details:
                self._search(Board(n), ledger, result)
        elif board.conflict():
            result = Shortfall(0, False)
        else:
            result = Shortfall(None, None)
            self._search(board, ledger, result)
        if result.expected is not None and result.expected < ledger.distinct:
            raise CheckError(f"n = {n}: {ledger.distinct} boards are valid, but {result.expected} were expected")
        return result

    def _search(self, board: Board, ledger: Ledger, result: Shortfall) -> None:
        """Hold the solver's listing against the ledger, and fill in the result, for as long as is allowed."""
        from nqueens_batch.parallel import open_executor
        from nqueens_batch.solve import listing

        listing.warm_up(board.n)
        started, total, most = time.monotonic(), 0, self._most
        wants_total = not board.is_empty and most > 0
        with (
            open_executor() as executor,
            closing(listing.list_solutions(board, executor, fundamental=self._request.fundamental)) as chunks,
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

    def _allowance(self, result: Shortfall, ledger: Ledger) -> float:
        fixed = self._patience.for_details - self._spent if result.is_short else self._patience.for_verdict
        return fixed + self._patience.per_board * ledger.distinct
