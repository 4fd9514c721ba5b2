"""One board's count, from the question to the judged answer, for `count` in Python and on the command line."""

from typing import Any, NamedTuple

from nqueens_batch import known
from nqueens_batch.board import Board
from nqueens_batch.errors import CheckError
from nqueens_batch.parallel import open_executor
from nqueens_batch.plans import choose_plan
from nqueens_batch.rows.symmetry import require_empty
from nqueens_batch.solve import counting
from nqueens_batch.solve.double_check import check_whole
from nqueens_batch.solve.subtotals import Subtotals
from nqueens_batch.support.progress import LOG, SILENT, Progress
from nqueens_batch.support.wording import duration

_WORTH_A_FORECAST = 120  # seconds


class Answer(NamedTuple):
    number: int
    """Of solutions, or of their classes."""
    by_column: list[int]


def count_board(
    board: Board,
    method: str = "auto",
    workers: int | None = None,
    scheduler: Any = None,
    *,
    fundamental: bool = False,
    by_column: bool = False,
    double_check: bool = False,
    progress: Progress = SILENT,
) -> Answer:
    """An answer that fails a check raises an error."""
    if fundamental:
        require_empty(board)
    plan = choose_plan(board, method, by_column)
    with open_executor(workers, scheduler) as executor:
        if (seconds := counting.forecast(plan.cost(plan.whole), executor.workers)) > _WORTH_A_FORECAST:
            command = f"nqueens-batch run {board.n}{' --by-column' if by_column else ''} --out DIR"
            resumable = f"; `{command}` could be stopped and resumed" if board.is_empty else ""
            LOG.info(f"this will take about {duration(seconds)}{resumable}")
        subtotals = counting.count(Subtotals(plan), executor, progress)
        if double_check:
            check = check_whole(subtotals, executor, progress, by_column)
            if check.verdict == "failed":
                raise CheckError(check.detail)
            LOG.info(check.detail)
        total = subtotals.total
        classes = counting.count_classes(board.n, total, executor, progress) if fundamental else None
    number = total if classes is None else classes
    if fault := known.judge(board, [total], classes).fault:
        if board.is_empty and (published := known.published(board.n, fundamental)) not in (None, number):
            fault = f"computed {number}, but {published} is published"
        raise CheckError(f"mismatch at n = {board.n}: {fault}")
    if board.is_empty and (disagreement := known.disagreement(board.n, total)):
        LOG.warning(disagreement)
    return Answer(number, [one.solutions for one in plan.by_column(list(subtotals))])
