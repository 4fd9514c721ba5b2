"""A verdict as people read it."""

from collections import Counter
from collections.abc import Iterator

from nqueens_batch.support.sizes import format_sizes
from nqueens_batch.support.wording import plural
from nqueens_batch.verify.verdict import MOST_SHOWN, Finding, SizeSummary, Verdict


def lines_of(verdict: Verdict) -> Iterator[str]:
    totals = ", ".join(f"{number:,} {kind}" for kind, number in verdict.totals.items())
    yield f"{verdict.path}: " + ("ok" if verdict.ok else f"FAILED ({totals})")
    details = [f"read as {verdict.read_as}", *_cut(_contents(verdict), "size"), *_cut(verdict.notes, "note")]
    boards_on_line = Counter(finding.line for finding in verdict.findings)
    details += [_finding(finding, boards_on_line[finding.line] > 1) for finding in verdict.findings]
    details += [f"... and {number:,} more {kind}" for kind, number in verdict.unshown.items()]
    yield from (f"  {detail}" for detail in details)


def _cut(lines: list[str], noun: str) -> list[str]:
    most = 2 * MOST_SHOWN
    return lines if len(lines) <= most else [*lines[:most], f"... and {plural(len(lines) - most, f'more {noun}')}"]


def _contents(verdict: Verdict) -> list[str]:
    if verdict.kind == "solutions":
        return [_boards(size) for size in verdict.sizes]
    lines = []
    for fundamental, what in ((False, "counts"), (True, "fundamental counts")):
        if right := [s.n for s in verdict.sizes if s.fundamental == fundamental and s.found == s.expected]:
            lines.append(f"{what} equal to the published ones: n = {format_sizes(right)}")
    return lines


def _boards(size: SizeSummary) -> str:
    different = "of different symmetry classes" if size.fundamental else "different"
    text = f"n = {size.n}: {plural(size.boards or 0, 'board')}"
    if size.boards:
        text += f", {size.found:,} valid and {different}"
    if size.found == size.expected:
        text += ", complete"
    return text + (", in order" if size.in_order and size.found > 1 else "")


def _finding(finding: Finding, shares_line: bool) -> str:
    """Where a line holds many boards, as in JSON, a board's number is what finds it."""
    place = [finding.file] if finding.file else []
    if finding.line:
        place.append(f"line {finding.line}")
        if finding.board and (shares_line or finding.board > finding.line) and finding.kind != "duplicate":
            place.append(f"board {finding.board:,}")
    return f"{', '.join(place)}: {finding.kind}: {finding.message}" if place else finding.message
