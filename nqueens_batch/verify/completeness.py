"""How many solutions a file should hold, and which are the first that it lacks.

Only here does `verify` use the solver, and always against a deadline: a few lines can ask about any board.
"""

import time
from contextlib import closing

from nqueens_batch import known
from nqueens_batch.board import Board
from nqueens_batch.errors import CheckError
from nqueens_batch.support.sizes import MAX_SIZE
from nqueens_batch.verify.ledger import Ledger
from nqueens_batch.verify.verdict import Request, SizeSummary

_MOST_NAMED = 5
SECONDS_FOR_VERDICT = 60.0
SECONDS_FOR_DETAILS = 2.0  # once the file is known to fail
_SECONDS_PER_BOARD = 1e-5  # the search must get past those of the file


class Completeness:
    """The solver's part in one file's verdict. All sizes of the file share its time for details."""

    def __init__(self, request: Request) -> None:
        self._request, self._spent = request, 0.0

    def is_short(self, size: SizeSummary, ledger: Ledger) -> bool | None:
        """Whether solutions are missing, or None if the search gave up. Fills in the size, with boards from 0."""
        n, board = size.n, self._request.board
        if board and not board.is_empty:
            size.expected = 0 if board.conflict() else self._search(board, ledger, size.first_missing)
            is_short = None if size.expected is None and not size.first_missing else bool(size.first_missing)
        else:
            size.expected = known.published(n, self._request.fundamental)
            is_short = size.expected is None or size.found < size.expected  # past those counts, no disk holds all
            if is_short and self._request.complete and n <= MAX_SIZE and self._spent < SECONDS_FOR_DETAILS:
                self._search(Board(n), ledger, size.first_missing)
        if size.expected is not None and size.expected < size.found:
            raise CheckError(f"n = {n}: {size.found} boards are valid, but {size.expected} were expected")
        return is_short

    def _search(self, board: Board, ledger: Ledger, missing: list[list[int]]) -> int | None:
        """Add the first solutions that the ledger lacks to `missing`. Returns how many there are, if all were seen."""
        from nqueens_batch.parallel import open_executor
        from nqueens_batch.solve import listing

        listing.warm_up(board.n)
        request, started, total, is_stopped = self._request, time.monotonic(), 0, False
        wanted = _MOST_NAMED if request.complete else 1
        wants_total = request.complete and not board.is_empty
        with (
            open_executor() as executor,
            closing(listing.list_solutions(board, executor, fundamental=request.fundamental)) as chunks,
        ):
            for chunk in chunks:
                total += len(chunk.solutions)
                if len(chunk.solutions) and len(missing) < wanted:
                    missing += chunk.solutions[ledger.lacks(chunk.solutions)][: wanted - len(missing)].tolist()
                is_known_short = missing or board.is_empty
                fixed = SECONDS_FOR_DETAILS - self._spent if is_known_short else SECONDS_FOR_VERDICT
                is_late = time.monotonic() - started > fixed + _SECONDS_PER_BOARD * ledger.distinct
                is_stopped = is_late or (len(missing) == wanted and not wants_total)
                if is_stopped:
                    break
        self._spent += time.monotonic() - started
        return None if is_stopped else total
