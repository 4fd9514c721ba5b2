"""What a job has to say at its end of all that the folder holds."""

from collections.abc import Iterator

from nqueens_batch import known
from nqueens_batch.run.record import Measurement, Record
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.sizes import format_sizes
from nqueens_batch.support.table import printable
from nqueens_batch.support.text import quoted


def warn_of_faults(record: Record) -> None:
    """A disagreement with an unconfirmed count is no fault, but is worth a warning too."""
    disagreements = (known.disagreement(result.n, count) for result in record.results for count in result.counts)
    for warning in filter(None, (*faults(record), *disagreements)):
        LOG.warning(warning)


def faults(record: Record) -> Iterator[str]:
    """A sentence for each failed check of ours, and for each outside program and way in which it failed."""
    failed_calls: dict[str, dict[int, Measurement]] = {}
    for result in record.results:
        if fault := result.judgement.fault:
            yield f"n = {result.n}: mismatch: {fault}"
        if result.double_check and result.double_check.verdict == "failed":
            yield f"n = {result.n}: the double-check failed: {result.double_check.detail}"
        for one in result.measurements:
            if one.status not in (None, "ok", "timeout"):
                failed_calls.setdefault(f"{one.solver}: {one.status}", {}).setdefault(result.n, one)
    for who, calls in failed_calls.items():
        yield f"{who} at n = {format_sizes(calls)}: {_cause(min(calls), calls[min(calls)])}"


def _cause(n: int, call: Measurement) -> str:
    *before, last_line = (call.output or "").strip().split("\n")
    if call.status == "unreadable":
        return f"no count can be told in {quoted(last_line)}; say where it stands with --answer"
    if call.solutions is None:  # the last line is our own, and says how it ended
        cause = printable(" ".join([*before[-1:], last_line]))
    else:
        cause = f"for {n}, it {known.judge(n, [call.solutions]).fault}"
    return (
        f"{cause}; once it is mended, time it under another name. --fresh keeps the name, but sets aside "
        "every contender's times for those sizes, so give every --solver again"
    )
