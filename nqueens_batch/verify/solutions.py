"""The verdict on a file of solutions: its base and board first, and at the end its sizes, repeats and gaps."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from nqueens_batch import known
from nqueens_batch.board import square_name
from nqueens_batch.errors import InputError
from nqueens_batch.support.sizes import MAX_SIZE
from nqueens_batch.support.wording import quoted
from nqueens_batch.verify.audit import Audit
from nqueens_batch.verify.completeness import Completeness
from nqueens_batch.verify.readers.entries import Block, Entry, Heading, Placement, Text
from nqueens_batch.verify.readers.notations import SQUARES
from nqueens_batch.verify.verdict import MOST_SHOWN, Finding, Request, SizeSummary, Verdict

_SAMPLE = 1_000_000  # queens that settle the base


def audit_of(entries: Iterator[Entry], request: Request, verdict: Verdict) -> Audit:
    """Judge each board of a file, and keep what else it holds."""
    sample = _sample(entries)
    base = guess_base(sample, verdict.path) if request.base is None else request.base
    audit = Audit(_with_board(request, sample), base, verdict)
    for entry in chain(sample, entries):
        audit.take(entry)
    return audit


def check_solutions(audit: Audit, verdict: Verdict) -> None:
    """Finish the verdict on a file whose boards have been judged one by one."""
    request, verdict.kind, verdict.base = audit.request, "solutions", audit.base
    ways = [f"{way.title} from {audit.base}" if way.has_base else way.title for way in audit.notations]
    under = f", under the header {quoted(audit.heading.text)}" if audit.heading and audit.heading.text else ""
    verdict.read_as = (" and ".join(ways) or "text without boards") + under
    if request.sizes is not None:
        needed = [] if request.board else [n for n in request.sizes if known.SOLUTIONS.get(n) != 0]
        verdict.check_sizes(audit.first_lines, set(request.sizes), needed)
    elif not audit.boards:
        remedy = "if none is the right answer, say for which n with --sizes"
        verdict.add(Finding("empty", f"the file holds no solutions; {remedy}"))
    _check_each_size(audit, verdict)


def _check_each_size(audit: Audit, verdict: Verdict) -> None:
    """Beside right boards, a size that only wrong ones have is an accident, and its solutions are not missed."""
    request, completeness = audit.request, Completeness(audit.request)
    stated = {audit.heading.n} if audit.heading and audit.heading.n and not audit.boards else set()
    asked = [n for n in request.sizes or () if n <= MAX_SIZE]
    verdict.sizes = [_summary(n, audit, verdict) for n in sorted({*audit.boards, *stated, *asked})]
    right = {size.n for size in verdict.sizes if size.found}
    meant = set(request.sizes or stated.union(right or audit.boards))
    for size in verdict.sizes:
        if size.n in meant and (request.complete or (request.board and not size.boards)):
            _report_missing(size, completeness.is_short(size, audit.ledger(size.n)), audit, verdict)


def guess_base(entries: Sequence[Entry], name: str) -> int:
    """Whether a file that begins with these entries counts from 0 or from 1.

    It is one base for the whole file: guessing line by line would hide a board that is off by one.
    """
    boards = [entry for entry in entries if isinstance(entry, Placement) and entry.notation.has_base]
    zero = [board.line for board in boards if set(board.columns) == set(range(board.n))]
    one = [board.line for board in boards if set(board.columns) == set(range(1, board.n + 1))]
    headers = Counter(entry.base for entry in entries if isinstance(entry, Heading))
    lead = (len(one) - len(zero)) or (headers[1] - headers[0])
    if not lead and zero:
        remedy = "say which is right with --base 0 or --base 1"
        raise InputError(f"{name}: line {zero[0]} counts from 0, but line {one[0]} from 1; {remedy}")
    if not lead:  # all are wrong, but may reach an edge that only one base has
        lead = sum((board.n in board.columns) - (0 in board.columns) for board in boards)
    return 1 if lead > 0 else 0


def _sample(entries: Iterator[Entry]) -> list[Entry]:
    """The entries up to a thousand boards, or fewer large ones. A long log may stand above the first."""
    sample, weight = [], 0
    for entry in entries:
        sample.append(entry)
        weight += 1 if isinstance(entry, Text) else max(1000, entry.n if isinstance(entry, Placement) else 0)
        if weight >= _SAMPLE or isinstance(entry, Block):
            break
    return sample


def _with_board(request: Request, sample: Sequence[Entry]) -> Request:
    """Squares such as `--queens b4` make a board only once the file has shown its size."""
    if request.board_of_size:
        sizes = Counter(entry.n for entry in sample if isinstance(entry, Placement))
        sizes.update(entry.n for entry in sample if isinstance(entry, Heading) and entry.n)
        if not sizes:
            raise InputError("the file does not show the size of the board; give it with --sizes")
        request = replace(request, board=request.board_of_size(sizes.most_common(1)[0][0]))
    return replace(request, sizes=[request.board.n]) if request.board else request


def _summary(n: int, audit: Audit, verdict: Verdict) -> SizeSummary:
    """Close the ledger of one size, and report its repeats and its order."""
    ledger, fundamental = audit.ledger(n), audit.request.fundamental
    repeated, repeats = ledger.close(MOST_SHOWN)
    same = "the same up to symmetry as" if fundamental else "the same as"
    for (line, board), (first_line, first_board) in repeats:
        message = f"board {board:,} is {same} board {first_board:,}, on line {first_line}"
        verdict.add(Finding("duplicate", message, line, board, n))
    if repeated:
        verdict.totals["duplicate"] += repeated - len(repeats)
    in_order = ledger.first_out_of_order is None
    if not in_order:
        verdict.notes.append(f"n = {n} is not in ascending order, from line {ledger.first_out_of_order} on")
    return SizeSummary(n, ledger.distinct, fundamental=fundamental, boards=audit.boards[n], in_order=in_order)


def _report_missing(size: SizeSummary, is_short: bool | None, audit: Audit, verdict: Verdict) -> None:
    n, boards = size.n, size.first_missing if audit.request.complete else []
    size.first_missing = [[column + audit.base for column in board] for board in boards]
    if is_short is None:
        message = f"n = {n}: the search gave up before it could tell whether any solution is missing"
        verdict.add(Finding("undecided", message, n=n))
    elif is_short and not audit.request.complete:
        verdict.add(Finding("empty", "the file holds no solution of the board, which has some", n=n))
    elif is_short:
        named = [" ".join(map(str, board)) for board in size.first_missing]
        if list(audit.notations) == [SQUARES]:
            named = [" ".join(square_name(queen, n) for queen in enumerate(board)) for board in boards]
        what, found, expected = "symmetry classes" if size.fundamental else "solutions", size.found, size.expected
        if expected is None:
            message = f"n = {n}: there are more {what} than these {found:,}"
        else:
            message = f"n = {n}: {found:,} of {expected:,} {what}, {expected - found:,} missing"
        if named:
            message += (": " if found + len(named) == expected else "; the first: ") + ", ".join(named)
        verdict.add(Finding("missing", message, n=n))
