"""The warnings with which a command ends. Each function says whether it found what makes the command fail."""

from collections import defaultdict

from nqueens_batch import known
from nqueens_batch.run.agenda import Agenda
from nqueens_batch.run.record import Measurement, Record
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.sizes import format_sizes
from nqueens_batch.support.wording import printable, quoted


def warn_of_faults(record: Record) -> bool:
    """In any count of ours that the folder holds. To disagree with an unconfirmed count is no fault."""
    faults = []
    for result in record.results:
        if fault := result.judgement.fault:
            faults.append(f"n = {result.n}: mismatch: {fault}")
        if result.ours and (check := result.double_check) and check.verdict == "failed":
            faults.append(f"n = {result.n}: the double-check failed: {check.detail}")
    disagreements = (known.disagreement(result.n, count) for result in record.results for count in result.counts)
    for warning in filter(None, (*faults, *disagreements)):
        LOG.warning(warning)
    return bool(faults)


def warn_of_programs(agenda: Agenda) -> bool:
    """Only of this command's calls, since a program may have been mended. To run out of time is no fault."""
    failed: dict[str, dict[int, Measurement]] = defaultdict(dict)
    left_out: dict[str, set[int]] = defaultdict(set)
    for series, calls in agenda.measured.items():
        if agenda.is_left_out(series):
            left_out[series.solver].add(series.n)
        for call in calls.values():
            if call.status not in ("ok", "timeout"):
                failed[f"{call.solver}: {call.status}"].setdefault(call.n, call)
    for who, its in failed.items():
        LOG.warning(f"{who} at n = {format_sizes(its)}: {_cause(its[min(its)])}")
    for solver, sizes in left_out.items():
        LOG.warning(f"{solver}: timeout, so it lacks times for n = {format_sizes(sizes)}; raise --timeout")
    return bool(failed)


def _cause(call: Measurement) -> str:
    *before, last_line = (call.output or "").strip().split("\n")
    if call.status == "unreadable":
        return f"no count can be told in {quoted(last_line)}; say where it stands with --answer"
    if call.solutions is None:  # the last line is our own, and says how it ended
        return printable(" ".join([*before[-1:], last_line]))
    return f"for {call.n}, it {known.judge(call.n, [call.solutions]).fault}"
