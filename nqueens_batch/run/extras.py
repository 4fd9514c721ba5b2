"""What is worked out once a size has its count, off the clock: an estimate, classes and a double-check."""

from nqueens_batch import known
from nqueens_batch.parallel import Executor
from nqueens_batch.run.record import Measurement, Result
from nqueens_batch.solve.counting import count_classes
from nqueens_batch.solve.double_check import DoubleCheck, check_units, check_whole
from nqueens_batch.solve.subtotals import Subtotals
from nqueens_batch.support.progress import LOG, SILENT, Progress


def lacks_estimate(result: Result) -> bool:
    """Beyond the confirmed counts, a total is held against an estimate."""
    return known.published(result.n) is None and result.estimate is None and bool(result.counts)


def add_estimate(result: Result, executor: Executor, progress: Progress = SILENT) -> None:
    if lacks_estimate(result):
        from nqueens_batch.solve.estimating import estimate_count

        result.estimate = list(estimate_count(result.n, 0, executor, progress))
        estimate = f"{result.estimate[0]:.4g} give or take {result.estimate[1]:.2g}"
        LOG.info(f"n = {result.n}: no count is confirmed; it is held against the estimate {estimate}")


def lacks_classes(result: Result) -> bool:
    """Classes are worked out from the count, so a wrong count has none."""
    return result.fundamental is None and bool(result.counts) and not result.judgement.fault


def add_classes(result: Result, executor: Executor, progress: Progress) -> None:
    if lacks_classes(result):
        result.fundamental = count_classes(result.n, result.counts[0], executor, progress)


def double_check(count: Measurement, subtotals: Subtotals, executor: Executor, progress: Progress) -> None:
    columns = [] if count.solutions is None else subtotals.by_column
    if count.solutions is None:  # a shard
        check = check_units(subtotals, executor, progress)
    elif subtotals.total != count.solutions:
        check = DoubleCheck(
            "failed", 1.0, f"the subtotals give {subtotals.total:,}, not the stored {count.solutions:,}"
        )
    elif count.column_solutions not in ([], columns):
        check = DoubleCheck("failed", 1.0, "the subtotals do not give the stored counts by column")
    else:
        check = check_whole(subtotals, executor, progress, by_column=bool(columns))
    if check.verdict == "sampled":
        LOG.info(f"n = {count.n}: {check.detail}")
    count.double_check = check
