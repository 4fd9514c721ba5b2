"""Holds counts against the published ones, whether a table, a sentence or a run's summary gives them."""

from collections import defaultdict
from dataclasses import replace

from nqueens_batch import known
from nqueens_batch.board import Board
from nqueens_batch.formats.spreadsheet import is_rounding_of
from nqueens_batch.known import published
from nqueens_batch.support.sizes import format_sizes
from nqueens_batch.support.text import quoted
from nqueens_batch.verify.audit import Audit
from nqueens_batch.verify.readers.entries import Count, Text
from nqueens_batch.verify.readers.sentences import sentence
from nqueens_batch.verify.readers.tables import CountTables
from nqueens_batch.verify.verdict import Finding, Request, SizeSummary, Verdict

_LARGEST_BY_COLUMN = 16  # the solver takes under a second for it


def check_counts(audit: Audit, tables: CountTables | None, verdict: Verdict) -> None:
    """Finish the verdict on a file that holds counts and no boards."""
    request, verdict.kind = audit.request, "counts"
    what = "fundamental counts" if request.fundamental else "counts"
    columns = " and ".join(f"column {quoted(name) if name else 2}" for name in tables.headings) if tables else ""
    verdict.read_as = f"a table of {what}{columns and ', in '}{columns}" if tables else f"{what} in sentences"
    verdict.findings = [replace(finding, board=None) for finding in verdict.findings]  # no line stood for a board
    counts = _totals(sorted(audit.counts, key=lambda count: count.line), request, verdict)
    _report_unread(audit.unread_counts, counts, verdict)
    audit.note_what_was_left_out()
    are_all_fundamental = request.fundamental and not any(count.is_fundamental for count in counts)
    for count in counts:
        n, is_fundamental = count.n, count.is_fundamental or are_all_fundamental
        verdict.sizes.append(SizeSummary(n, count.value, published(n, is_fundamental), is_fundamental))
        if problem := wrong_count(n, count.value, is_fundamental):
            verdict.add(Finding("count", problem, count.line, n=n))
    if request.sizes:
        verdict.check_sizes({count.n: count.line for count in counts if count.n}, set(request.sizes), request.sizes)
    note_unpublished(verdict)
    if verdict.ok and all(size.expected is None for size in verdict.sizes):
        verdict.add(Finding("empty", "the table holds no count that can be checked"))


def check_counts_beside_boards(audit: Audit, has_table: bool, verdict: Verdict) -> None:
    """A sentence among boards may count the whole, the classes, or just the boards that are shown."""
    with_size = [count for count in audit.counts if not count.remark]
    for count in _totals(with_size, audit.request, verdict):
        n, value = count.n, count.value
        is_of_file = not has_table and (0 < value <= audit.boards[n] or value == published(n, fundamental=True))
        if not is_of_file and (problem := wrong_count(n, value, count.is_fundamental)):
            verdict.add(Finding("count", problem, count.line, n=n))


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


def _report_unread(texts: list[Text], counts: list[Count], verdict: Verdict) -> None:
    """Words may speak of a size whose count was read, or repeat a count or the sum. Any others may hide one."""
    values = [count.value for count in counts]
    for line, text, _ in texts:
        said = sentence(text)
        is_repeated = said.counts and all(value in (*values, sum(values)) for value, _ in said.counts)
        if not is_repeated and all(count.n != said.size for count in counts):
            remedy = "write it as `n = 8: 92`, or make it a # comment"
            verdict.add(Finding("malformed", f"cannot tell the count in {quoted(text)}; {remedy}", line))


def _totals(counts: list[Count], request: Request, verdict: Verdict) -> list[Count]:
    """The counts of whole boards. Those by first-row column are checked, and added up where all are there."""
    totals = [count for count in counts if count.first_column is None]
    parts: defaultdict[tuple[int, bool], list[Count]] = defaultdict(list)
    for count in counts:
        if count.first_column is not None:
            parts[count.n, count.is_fundamental].append(count)
    base = request.base
    if base is None and any(count.first_column in (0, count.n) for count in counts):
        base = 0 if any(count.first_column == 0 for count in counts) else 1
    only_sums = []
    for (n, is_fundamental), rows in parts.items():
        by_column = {(row.first_column or 0) - (base or 0): row for row in rows}
        if len(by_column) < len(rows) or not all(0 <= column < n for column in by_column):
            verdict.add(Finding("malformed", f"n = {n} has a column twice, or too many", rows[0].line, n=n))
            continue
        is_comparable = base is not None and not (is_fundamental or request.fundamental)
        if is_comparable:
            _check_columns(n, by_column, verdict)
        is_each_checked = is_comparable and n <= _LARGEST_BY_COLUMN
        if len(rows) < n:
            unchecked = "the sum is not" if is_each_checked else "not"
            verdict.notes.append(f"{unchecked} checked, since only {len(rows)} of its columns are there: n = {n}")
            continue
        totals.append(rows[0]._replace(value=sum(row.value for row in rows)))
        if not is_each_checked:
            only_sums.append(n)
    if only_sums:
        verdict.notes.append(f"only the sum of the columns was checked, not each one: n = {format_sizes(only_sums)}")
    return totals


def _check_columns(n: int, by_column: dict[int, Count], verdict: Verdict) -> None:
    """Nobody publishes these counts for every n, so the solver gives them. Mirror images agree at any n."""
    if n <= _LARGEST_BY_COLUMN:
        from nqueens_batch.solve.answer import count_board

        source, right = "the solver finds", dict(enumerate(count_board(Board(n), by_column=True).by_column))
    else:
        source, right = "its mirror image has", {n - 1 - c: row.value for c, row in by_column.items() if 2 * c < n}
    for column, row in by_column.items():
        if right.get(column, row.value) != row.value:
            problem = f"n = {n}, first column {row.first_column}: {row.value}, but {source} {right[column]}"
            verdict.add(Finding("count", problem, row.line, n=n))
