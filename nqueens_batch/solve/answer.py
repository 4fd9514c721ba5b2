"""One board's count, from the question to the judged answer, for `count` in Python and on the command line."""

from typing import Any, NamedTuple

from nqueens_batch import known
from nqueens_batch.board import Board
from nqueens_batch.errors import CheckError
from nqueens_batch.masks import open_squares
from nqueens_batch.parallel import Executor, open_executor
from nqueens_batch.plan import Plan
from nqueens_batch.plans import choose_plan
from nqueens_batch.rows.symmetry import require_empty
from nqueens_batch.solve import counting
from nqueens_batch.solve.double_check import check_whole
from nqueens_batch.solve.subtotals import Subtotals
from nqueens_batch.solve.tight_boards import count_if_quicker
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
        answer = _count_tight_board(plan, executor, progress, double_check)
        answer = answer or _follow(plan, executor, progress, by_column, double_check)
        classes = counting.count_classes(board.n, answer.number, executor, progress) if fundamental else None
    if fault := known.judge(board, [answer.number], classes).fault:
        raise CheckError(f"mismatch at n = {board.n}: {fault}")
    if board.is_empty and (disagreement := known.disagreement(board.n, answer.number)):
        LOG.warning(disagreement)
    return answer if classes is None else answer._replace(number=classes)


def _count_tight_board(plan: Plan, executor: Executor, progress: Progress, double_check: bool) -> Answer | None:
    """None unless the board is one that the plan would be far too slow for."""
    masks, cost = open_squares(plan.board), plan.cost(plan.whole)
    if plan.board.is_empty or not (columns := count_if_quicker(masks, 0, cost, executor, progress)):
        return None
    if double_check:
        if not (again := count_if_quicker(masks[::-1], -1, cost, executor, progress)):
            return None
        if again != columns:
            raise CheckError(f"the columns have {columns} solutions, but {again} on the board upside down")
        LOG.info("the board gives the same upside down")
    return Answer(sum(columns), columns)


def _follow(plan: Plan, executor: Executor, progress: Progress, by_column: bool, double_check: bool) -> Answer:
    if (seconds := counting.forecast(plan.cost(plan.whole), executor.workers)) > _WORTH_A_FORECAST:
        command = f"nqueens-batch run {plan.board.n}{' --by-column' if by_column else ''} --out DIR"
        resumable = f"; `{command}` could be stopped and resumed" if plan.board.is_empty else ""
        LOG.info(f"this will take about {duration(seconds)}{resumable}")
    subtotals = counting.count(Subtotals(plan), executor, progress)
    if double_check:
        check = check_whole(subtotals, executor, progress, by_column)
        if check.verdict == "failed":
            raise CheckError(check.detail)
        LOG.info(check.detail)
    return Answer(subtotals.total, subtotals.by_column)
