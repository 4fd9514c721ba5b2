"""What is worked out once a size has its count, off the clock: classes, a double-check and an estimate."""

from collections.abc import Callable

from nqueens_batch import known
from nqueens_batch.parallel import Executor
from nqueens_batch.run.record import Record, Result
from nqueens_batch.run.settings import Settings
from nqueens_batch.solve.counting import count_classes
from nqueens_batch.solve.double_check import DoubleCheck, check_units, check_whole
from nqueens_batch.solve.subtotals import Subtotals
from nqueens_batch.support.progress import LOG, SILENT, Progress


def are_due(result: Result, settings: Settings) -> bool:
    return _lacks_classes(result, settings) or _lacks_double_check(result, settings) or lacks_estimate(result)


def add(
    record: Record,
    n: int,
    settings: Settings,
    executor: Executor,
    progress: Progress,
    recount: Callable[[], Subtotals],
) -> None:
    """`recount` gives the subtotals of the size's count, and computes those that no journal holds."""
    result = record.result(n)
    if lacks_estimate(result):
        add_estimate(record, n, executor, progress)
    if _lacks_classes(result, settings):
        record.add_classes(n, count_classes(n, result.counts[0], executor, progress))
    if _lacks_double_check(result, settings):
        check = _double_check(result, recount(), executor, progress)
        record.add_double_check(n, check)
        if check.verdict == "sampled":
            LOG.info(f"n = {n}: {check.detail}")


def lacks_estimate(result: Result) -> bool:
    """Beyond the confirmed counts, a total is held against an estimate."""
    return bool(result.counts) and known.published(result.n) is None and result.estimate is None


def add_estimate(record: Record, n: int, executor: Executor, progress: Progress = SILENT) -> None:
    from nqueens_batch.solve.estimating import estimate_count

    estimate, error = estimate_count(n, 0, executor, progress)
    record.add_estimate(n, estimate, error)
    LOG.info(f"n = {n}: no count is confirmed; it is held against the estimate {estimate:.4g} give or take {error:.2g}")


def _lacks_classes(result: Result, settings: Settings) -> bool:
    # Classes are worked out from the count, so a wrong count has none.
    return settings.fundamental and result.fundamental is None and not result.judgement.fault


def _lacks_double_check(result: Result, settings: Settings) -> bool:
    return settings.double_check and result.double_check is None


def _double_check(result: Result, subtotals: Subtotals, executor: Executor, progress: Progress) -> DoubleCheck:
    if not result.counts:  # a shard
        return check_units(subtotals, executor, progress)
    if others := set(result.counts) - {subtotals.total}:
        return DoubleCheck("failed", 1.0, f"the subtotals give {subtotals.total:,}, not the stored {min(others):,}")
    columns = [column.solutions for column in subtotals.plan.by_column(list(subtotals))]
    if columns and result.column_solutions not in ([], columns):
        return DoubleCheck("failed", 1.0, "the subtotals do not give the stored counts by column")
    return check_whole(subtotals, executor, progress, by_column=bool(columns))
