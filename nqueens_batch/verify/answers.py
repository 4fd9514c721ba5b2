"""Grades one answer against its own board. It is read and judged as a file would be, but gets one grade."""

import io
import json
import re
from typing import Any, SupportsIndex

from nqueens_batch.board import Board
from nqueens_batch.errors import InputError
from nqueens_batch.support.sizes import check_size
from nqueens_batch.verify.audit import fault_of
from nqueens_batch.verify.completeness import Completeness
from nqueens_batch.verify.ledger import Ledger
from nqueens_batch.verify.readers import read_entries
from nqueens_batch.verify.readers.entries import MAX_QUEENS, Entry, Malformed, Placement, Wanted, require_few
from nqueens_batch.verify.readers.notations import COLUMNS, GRID
from nqueens_batch.verify.readers.phrases import require_few_values
from nqueens_batch.verify.solutions import guess_base
from nqueens_batch.verify.verdict import Grade, Request, SizeSummary

_NAME = "the answer"
_DENIAL = re.compile(
    r"\b(?:no|not (?:have )?an?y?) (?:(?:valid|possible|feasible|legal|such) )?(?:solution|placement|arrangement)s?\b"
    r"|\b(?:unsat(?:isfiable)?|impossible|unsolvable|infeasible|not (?:possible|solvable))\b"
    r"|\bcannot be (?:solved|completed)\b",
    re.I,
)
_AROUND_A_DENIAL = re.compile(  # any other word may turn its sense, as in `not impossible`
    r"\b(?:final|answer|there|it|is|are|was|has|does|exists?|found|possible|for|to|on|with|this|the|an?|given|board)\b"
    r"|\b(?:puzzle|problem|position|configuration|n|queens?|solve|complete|place)\b|[^\w?]",
    re.I,
)
_ADVICE_ON_OPTIONS = re.compile(r"; [^;]* with --(?:notation|base)[^;]*$")
_PROSE = re.compile(r"(?![qxo]++\b)[a-z]{2,}+(?![0-9(])|[$\\]", re.I)
_THINKING = re.compile(r"<think\w*+>.*?(?:</think\w*+>|\Z)", re.I | re.S)
_TAGGED = re.compile(r"<answer>((?:(?!<answer>).)*?)</answer>", re.I | re.S)
_BOXED = re.compile(r"\\boxed\{(?!\})((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}")
_MARKUP = {
    r"\\(?:text|math)\w*+\{([^{}]*+)\}": r"\1",
    r"\\\\|\\(?:begin|end)\{\w++\}(?:\{[clr|]++\})?|\\hline": "\n",
    r"\\(?:left|right|[\[\](),; ]|(?=[{}]))|\$\$": "",
    r"(?<= )&(?= )": "",
    r"\\cdot\b": ".",
    r"\*\*([0-9]++)\*\*": r"\1",
    r"\*\*(\w[^*\n]{3}[^*\n]*+)\*\*": r"\1",  # too long to be squares of a grid
}


def check_answer(answer: Any, board: Board | SupportsIndex | str | list[Any]) -> Grade:
    """Whether the answer solves the board: text in any notation of `verify`, a list of columns, or a grid.

    `board` is a Board, a size, or a puzzle as text or a list of rows. A wrong or unreadable answer raises no error.
    """
    board = Board.parse(board) if isinstance(board, str | list | tuple) else board
    answer = answer.decode("utf-8-sig", "replace") if isinstance(answer, bytes | bytearray) else answer
    result = grade(answer, board if isinstance(board, Board) else check_size(board, MAX_QUEENS))
    return Grade(result.kind, _ADVICE_ON_OPTIONS.sub("", result.message))


def grade(answer: Any, asked: Board | int, base: int | None = None, notation: str | None = None) -> Grade:
    """An answer that shows several boards is right only if each of them is, but for the working in a reply."""
    n, board = (asked.n, asked) if isinstance(asked, Board) else (asked, None)
    answer, has_working = answer_in(answer) if isinstance(answer, str) else (answer, False)
    try:
        shown = [entry for entry in _entries(answer, n, notation) if isinstance(entry, Placement | Malformed)]
        if has_working:
            shown = [entry for entry in shown if not _names_a_few_queens(entry, n)][-1:] or shown[-1:]
        shown[:-1] = [entry for entry in shown[:-1] if not _is_echo(entry, board)]
        base = guess_base(shown, _NAME) if base is None else base
    except InputError as error:
        return Grade("malformed", str(error))
    for entry in shown:
        if isinstance(entry, Malformed):
            return Grade("malformed", entry.problem)
        if entry.n != n:
            return Grade("size", f"the answer has n = {entry.n}, but the board has n = {n}")
        if problem := fault_of(entry.from_zero(base), base, board):
            return Grade("invalid", problem)
    if shown:
        return Grade()
    if not (isinstance(answer, str) and _is_denial(answer, n)):
        return Grade("empty", "the answer holds no board")
    is_solvable = Completeness(Request(board=board)).is_short(SizeSummary(n, 0), Ledger(n, False))
    truth = "the board has one" if is_solvable else "the search for one gave up"
    return Grade() if is_solvable is False else Grade("empty", f"the answer says there is no solution, but {truth}")


def _is_denial(text: str, n: int) -> bool:
    """Whether the text says that this board has no solution, and nothing else."""
    rest, denials = _DENIAL.subn(" ", text)
    return bool(denials) and not _AROUND_A_DENIAL.sub("", re.sub(rf"\b{n}(?: ?[x\u00d7] ?{n})?\b", " ", rest))


def _names_a_few_queens(entry: Placement | Malformed, n: int) -> bool:
    """Whether this is a remark on some of the squares, such as those that were added, and no try at a board."""
    if isinstance(entry, Malformed):
        return entry.values < n - 1
    notation, size, columns, rows, _ = entry
    return size < n and notation is not GRID and (rows is not None or list(columns) == sorted(columns))


def _is_echo(entry: Placement | Malformed, board: Board | None) -> bool:
    """Whether this is the puzzle itself. In a grid without a Q, the blocked squares are read as queens."""
    if isinstance(entry, Malformed) or entry.rows is None:
        return False
    given = set(board.queens or board.blocked) if board else set()
    return set(zip(entry.rows, entry.columns, strict=True)) == given


def _entries(answer: Any, n: int, notation: str | None) -> list[Entry]:
    """Most answers are n columns. For speed, those are spared the readers."""
    answer = answer.tolist() if hasattr(answer, "tolist") else answer
    if isinstance(answer, list | tuple):
        require_few(len(answer))
        if len(answer) == n and set(map(type, answer)) == {int}:
            return [Placement(COLUMNS, n, answer)]
    text = answer if isinstance(answer, str) else _as_text(answer)
    require_few_values(text)
    return list(read_entries(io.StringIO(text, newline=None), _NAME, Wanted(frozenset([n]), notation, True)))


def _as_text(answer: Any) -> str:
    try:
        return "" if answer is None else json.dumps(answer, ensure_ascii=False, default=_as_list)
    except (TypeError, ValueError, RecursionError):
        raise InputError(f"{_NAME} must be text, a list of columns or a grid, not {type(answer).__name__}") from None


def _as_list(value: Any) -> Any:
    return value.grid() if isinstance(value, Board) else value.tolist() if hasattr(value, "tolist") else list(value)


def answer_in(reply: str) -> tuple[str, bool]:
    """The part to grade, without its markup; and whether only its last board counts, since the rest may be working."""
    if not _PROSE.search(reply):
        return reply, False
    said = re.split(r"(?i)</think\w*+>", _THINKING.sub("\n", reply))[-1]  # a prompt may have opened the tag
    marked = [*_TAGGED.finditer(said), *_BOXED.finditer(said)]
    text = max(marked, key=re.Match.end)[1] if marked else re.split("(?i)<answer>", said)[-1]
    for markup, plain in _MARKUP.items():
        text = re.sub(markup, plain, text)
    return text, not marked
