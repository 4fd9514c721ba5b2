"""The verdict on a file of solutions: its base and board first, and at the end its sizes, repeats and gaps."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from nqueens_batch import known
from nqueens_batch.board import square_name
from nqueens_batch.errors import InputError
from nqueens_batch.support.sizes import MAX_SIZE
from nqueens_batch.support.text import quoted
from nqueens_batch.verify.audit import Audit
from nqueens_batch.verify.completeness import Completeness, Shortfall
from nqueens_batch.verify.readers.entries import Block, Entry, Header, Placement, Queens
from nqueens_batch.verify.readers.notations import SQUARES
from nqueens_batch.verify.verdict import MOST_SHOWN, Finding, Request, SizeSummary, Verdict

_SAMPLE = 1000  # entries that settle the base
_SAMPLE_QUEENS = 1_000_000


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
    _describe(audit, verdict)
    if request.sizes is not None:
        needed = [] if request.board else [n for n in request.sizes if known.SOLUTIONS.get(n) != 0]
        verdict.check_sizes(audit.first_lines, set(request.sizes), needed)
    elif not audit.boards:
        remedy = "if none is the right answer, say for which n with --sizes"
        verdict.add(Finding("empty", f"the file holds no solutions; {remedy}"))
    asked = [n for n in request.sizes or () if n <= MAX_SIZE]
    verdict.sizes = [_summary(n, audit, verdict) for n in sorted({*audit.boards, *audit.stated_sizes, *asked})]
    completeness = Completeness(request)
    for size in _meant(verdict.sizes, audit):
        if request.complete or (request.board and not size.boards):
            _report_shortfall(size, completeness.shortfall(size.n, audit.ledger(size.n)), audit, verdict)


def guess_base(entries: Sequence[Entry], name: str) -> int:
    """Whether a file that begins with these entries counts from 0 or from 1.

    It is one base for the whole file: guessing line by line would hide a board that is off by one.
    """
    boards = [entry for entry in entries if isinstance(entry, Placement) and entry.notation.has_base]
    zero, one = ([board.line for board in boards if _takes_each_column(board.queens, base)] for base in (0, 1))
    if len(zero) != len(one):
        return int(len(one) > len(zero))
    headers = Counter(entry.base for entry in entries if isinstance(entry, Header))
    if headers[0] != headers[1]:
        return int(headers[1] > headers[0])
    if zero:
        remedy = "say which is right with --base 0 or --base 1"
        raise InputError(f"{name}: line {zero[0]} counts from 0, but line {one[0]} from 1; {remedy}")
    wrong = [board.queens for board in boards]
    return int(sum(queens.n in queens.columns for queens in wrong) > sum(0 in queens.columns for queens in wrong))


def _takes_each_column(queens: Queens, base: int) -> bool:
    return set(queens.columns) == set(range(base, queens.n + base))


def _sample(entries: Iterator[Entry]) -> list[Entry]:
    """The entries up to a fair number of boards. Boards of a million queens make it a small one."""
    sample, queens = [], 0
    for entry in islice(entries, _SAMPLE):
        sample.append(entry)
        queens += entry.queens.n if isinstance(entry, Placement) else 0
        if queens >= _SAMPLE_QUEENS or isinstance(entry, Block):
            break
    return sample


def _with_board(request: Request, sample: Sequence[Entry]) -> Request:
    sizes = Counter(entry.queens.n for entry in sample if isinstance(entry, Placement))
    sizes.update(entry.n for entry in sample if isinstance(entry, Header) and entry.n)
    board = request.board
    if request.board_of_size:
        if not sizes:
            raise InputError("the file does not show the size of the board; give it with --sizes")
        board = request.board_of_size(sizes.most_common(1)[0][0])
    return replace(request, board=board, sizes=[board.n] if board else request.sizes)


def _describe(audit: Audit, verdict: Verdict) -> None:
    for count in audit.counts:
        if count.remark:
            audit.take(count.remark)
    ways = [f"{way.title} from {audit.base}" if way.has_base else way.title for way in audit.notations]
    verdict.read_as = " and ".join(ways) or "text without boards"
    if audit.first_header:
        verdict.read_as += f", under the header {quoted(audit.first_header.text)}"
    audit.note_what_was_left_out()


def _summary(n: int, audit: Audit, verdict: Verdict) -> SizeSummary:
    """Close the ledger of one size, and report its repeats and its order."""
    ledger, fundamental = audit.ledger(n), audit.request.fundamental
    repeated, repeats = ledger.close(MOST_SHOWN)
    same = "the same up to symmetry as" if fundamental else "the same as"
    for (line, board), (first_line, first_board) in repeats:
        message = f"board {board:,} is {same} board {first_board:,}, on line {first_line}"
        verdict.add(Finding("duplicate", message, line, board, n))
    verdict.count_unshown("duplicate", repeated - len(repeats))
    in_order = ledger.first_out_of_order is None
    if not in_order:
        verdict.notes.append(f"n = {n} is not in ascending order, from line {ledger.first_out_of_order} on")
    return SizeSummary(n, ledger.distinct, fundamental=fundamental, boards=audit.boards[n], in_order=in_order)


def _meant(sizes: list[SizeSummary], audit: Audit) -> list[SizeSummary]:
    """Beside right boards, a size that only wrong ones have is an accident, and its solutions are not missed."""
    if audit.request.sizes:
        return [size for size in sizes if size.n in audit.request.sizes]
    has_right = any(size.found for size in sizes)
    return [size for size in sizes if size.found or size.n in audit.stated_sizes or not has_right]


def _report_shortfall(size: SizeSummary, shortfall: Shortfall, audit: Audit, verdict: Verdict) -> None:
    n, size.expected = size.n, shortfall.expected
    size.first_missing = [[column + audit.base for column in board] for board in shortfall.first_missing]
    if shortfall.is_short is None:
        message = f"n = {n}: the search gave up before it could tell whether any solution is missing"
        verdict.add(Finding("undecided", message, n=n))
    elif shortfall.is_short and not audit.request.complete:
        verdict.add(Finding("empty", "the file holds no solution of the board, which has some", n=n))
    elif shortfall.is_short:
        if list(audit.notations) == [SQUARES]:
            named = [" ".join(square_name(queen, n) for queen in enumerate(board)) for board in shortfall.first_missing]
        else:
            named = [" ".join(map(str, board)) for board in size.first_missing]
        verdict.add(Finding("missing", _missing(size, named), n=n))


def _missing(size: SizeSummary, named: list[str]) -> str:
    what = "symmetry classes" if size.fundamental else "solutions"
    if size.expected is None:
        text = f"n = {size.n}: there are more {what} than these {size.found:,}"
    else:
        text = f"n = {size.n}: {size.found:,} of {size.expected:,} {what}, {size.expected - size.found:,} missing"
    lead = ": " if size.found + len(named) == size.expected else "; the first: "
    return text + lead + ", ".join(named) if named else text
