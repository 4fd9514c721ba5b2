"""Holds counts against the published ones, whether a table, a sentence or a run's summary gives them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from nqueens_batch import known
from nqueens_batch.board import Board
from nqueens_batch.errors import InputError
from nqueens_batch.formats.counts import Count
from nqueens_batch.formats.spreadsheet import is_rounding_of, parse_count
from nqueens_batch.known import published
from nqueens_batch.support.sizes import format_sizes
from nqueens_batch.support.wording import plural, quoted
from nqueens_batch.verify.audit import Audit
from nqueens_batch.verify.verdict import Finding, FindingKind, Request, SizeSummary, Verdict

_LARGEST_BY_COLUMN = 16  # the solver takes under a second for it


class _Total(NamedTuple):
    """A count that could be read, and whose size is known."""

    line: int
    n: int
    value: int
    stated: Count
    is_in_table: bool


def check_counts(audit: Audit, verdict: Verdict) -> None:
    """Each count must be the published one, or the number of the file's boards of its size."""
    totals = list(_added_up(list(_readable(audit, verdict)), audit.request, verdict))
    has_better = bool(audit.boards) or any(total.stated.is_sure for total in totals)
    for total, is_classes in zip(totals, _are_classes(totals, audit), strict=True):
        line, n, value, count, _ = total
        kind, problem = _fault(total, is_classes, audit, verdict)
        if problem and has_better and not count.is_sure:
            kind, problem = "malformed", f"if this is a count, it is wrong: {problem}; if not, cut it out"
        elif verdict.kind == "counts":
            verdict.sizes.append(SizeSummary(n, value, published(n, is_classes), is_classes))
        if problem:
            verdict.add(Finding(kind, problem, line, n=n))
    if verdict.kind == "counts":
        _finish_counts(totals, audit, verdict)
    elif checked := len(totals) + audit.settled:
        verdict.notes.append(f"checked beside the boards: {plural(checked, 'count')}")


def _fault(total: _Total, is_classes: bool, audit: Audit, verdict: Verdict) -> tuple[FindingKind, str | None]:
    """A constrained board and a large size have no published count, but `--complete` may have found the first's."""
    _, n, value, count, is_in_table = total
    has_board, shown = audit.request.has_board, audit.boards[n]
    may_count_the_shown = not is_in_table and (shown or has_board) and count.kind != "expected"
    if may_count_the_shown and value == shown and not (is_classes and value == published(n) and n > 1):
        return "count", None
    if not has_board and (published(n, is_classes) is not None or not audit.boards):
        return "count", wrong_count(n, value, is_classes)
    expected = next((size.expected for size in verdict.sizes if size.n == n), None)
    if expected is None:
        return "undecided", f"n = {n}: {value} is not the number of boards shown, and no count is published"
    return "count", None if value == expected else f"n = {n}: {value}, but the board has {expected}"


def _are_classes(totals: list[_Total], audit: Audit) -> Iterator[bool]:
    """Beside a count of all solutions, `unique` ones are the classes. Alone, they may be either."""
    of_all, fundamental = {total.n for total in totals if total.stated.kind == "all"}, audit.request.fundamental
    are_all_classes = fundamental and {total.stated.kind for total in totals} <= {"all", "expected"}
    for _, n, value, count, _ in totals:
        if count.kind == "either":
            yield n in of_all or fundamental or value != published(n)
        else:
            yield count.kind == "classes" or (are_all_classes and not (audit.boards and value == published(n)))


def _readable(audit: Audit, verdict: Verdict) -> Iterator[_Total]:
    """Those that cannot be read are reported. The last count may be the sum of all others, or of all boards."""
    told = {claim.stated.n or claim.last_named for claim in audit.claims if claim.source != "guess"}
    claims = [one for one in audit.claims if one.source != "guess" or not (audit.boards or one.stated.n in told)]
    if claims and claims[-1].stated.n is None and claims[-1].source != "table":
        others = [claim.stated.value or 0 for claim in claims[:-1] if claim.stated.kind == claims[-1].stated.kind]
        parts = list(audit.boards.values()) if audit.boards else others
        claims = claims[:-1] if len(parts) > 1 and claims[-1].stated.value == sum(parts) else claims
    rows = sum(claim.stated.first_column is not None for claim in claims)
    for claim in claims:
        text, value, n, _, _, first_column = claim.stated
        n = n if n is not None else claim.last_named or (None if first_column is None else rows)
        if value is None:
            problem = _why_no_count(text)
        elif claim.source == "row" and audit.boards:
            problem = "these numbers are too few for a board; if they are a size and its count, give them a header"
        elif n is None:
            problem = f"cannot tell of which size {quoted(text)} is the count; name it, or give --sizes"
        else:
            yield _Total(claim.line, n, value, claim.stated, claim.source == "table")
            continue
        verdict.add(Finding("malformed", problem, claim.line))


def _why_no_count(text: str) -> str:
    try:
        parse_count(text)
    except InputError as error:
        if "whole number" not in str(error):
            return str(error)
    return f"cannot tell the count in {quoted(text)}; write a size and a whole number, quoted if it has commas"


def _finish_counts(totals: list[_Total], audit: Audit, verdict: Verdict) -> None:
    """Finish the verdict on a file that holds counts and no boards."""
    request, what = audit.request, "fundamental counts" if audit.request.fundamental else "counts"
    verdict.read_as = f"{what}, under the header {quoted(audit.heading.text)}" if audit.heading else what
    verdict.findings = [replace(finding, board=None) for finding in verdict.findings]  # no line stood for a board
    if request.sizes:
        verdict.check_sizes({total.n: total.line for total in totals if total.n}, set(request.sizes), request.sizes)
    note_unpublished(verdict)
    if verdict.ok and all(size.expected is None for size in verdict.sizes):
        verdict.add(Finding("empty", "the file holds no count that can be checked"))


def wrong_count(n: int, count: int, fundamental: bool, estimate: list[float] | None = None) -> str | None:
    fault = (known.judge(n, [], count) if fundamental else known.judge(n, [count], estimate=estimate)).fault
    right = published(n, fundamental)
    if not fault or right is None:
        return fault and f"n = {n}: {fault}"
    what = "fundamental count" if fundamental else "count"
    return f"n = {n}: {count}, but the published {what} is {right} ({_likely_cause(n, count, right, fundamental)})"


def note_unpublished(verdict: Verdict) -> None:
    """A count that differs from an unconfirmed one is neither right nor wrong."""
    for size in verdict.sizes:
        if size.n in known.UNCONFIRMED and not size.fundamental:
            size.expected = known.UNCONFIRMED[size.n]
            if disagreement := known.disagreement(size.n, size.found):
                verdict.add(Finding("undecided", disagreement, n=size.n))
            else:
                verdict.notes.append(f"the published count of n = {size.n} was computed only once")
    if sizes := [size.n for size in verdict.sizes if size.expected is None]:
        verdict.notes.append(f"not checked, since no count is published: n = {format_sizes(sizes)}")


def _likely_cause(n: int, count: int, right: int, fundamental: bool) -> str:
    gap = abs(count - right)
    side = "too many" if count > right else "too few"
    if count == published(n, not fundamental):
        return "that is the count of all solutions" if fundamental else "that is the count for --fundamental"
    if gap % 2**32 == 0:
        return f"{gap // 2**32} * 2^32 {side}, as when a 32-bit counter overflows"
    if is_rounding_of(count, right):
        return "rounded, as by a spreadsheet or a floating-point number"
    return f"{gap:,} {side}"


def _added_up(counts: list[_Total], request: Request, verdict: Verdict) -> Iterator[_Total]:
    """The counts of whole boards. Those by first-row column are checked, and added up where all are there."""
    parts: defaultdict[tuple[int, str], list[_Total]] = defaultdict(list)
    for total in counts:
        if total.stated.first_column is None:
            yield total
        else:
            parts[total.n, total.stated.kind].append(total)
    firsts = [(total.stated.first_column, total.n) for total in counts]
    shown = 0 if any(first == 0 for first, _ in firsts) else 1 if any(first == n for first, n in firsts) else None
    base = shown if request.base is None else request.base
    for (n, kind), rows in parts.items():
        by_column = {(row.stated.first_column or 0) - (base or 0): row for row in rows}
        if len(by_column) < len(rows) or not all(0 <= column < n for column in by_column):
            verdict.add(Finding("malformed", f"n = {n} has a column twice, or too many", rows[0].line, n=n))
            continue
        if is_comparable := base is not None and kind == "all" and not request.fundamental:
            _check_columns(n, by_column, verdict)
        if len(rows) < n:
            verdict.notes.append(f"the sum is not checked, since only {len(rows)} columns are there: n = {n}")
            continue
        if not is_comparable or n > _LARGEST_BY_COLUMN:
            verdict.notes.append(f"only the sum of the columns was checked, not each one: n = {n}")
        yield rows[0]._replace(value=sum(row.value for row in rows))


def _check_columns(n: int, by_column: dict[int, _Total], verdict: Verdict) -> None:
    """Nobody publishes these counts for every n, so the solver gives them. Mirror images agree at any n."""
    if n <= _LARGEST_BY_COLUMN:
        from nqueens_batch.solve.answer import count_board

        source, right = "the solver finds", dict(enumerate(count_board(Board(n), by_column=True).by_column))
    else:
        source, right = "its mirror image has", {n - 1 - c: row.value for c, row in by_column.items() if 2 * c < n}
    for column, row in by_column.items():
        if right.get(column, row.value) != row.value:
            problem = f"n = {n}, first column {row.stated.first_column}: {row.value}, but {source} {right[column]}"
            verdict.add(Finding("count", problem, row.line, n=n))
