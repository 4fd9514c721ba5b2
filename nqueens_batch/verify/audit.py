"""Judges the boards of a file as they stream by, and keeps what else the file holds for its verdict."""

from collections import Counter

import numpy as np

from nqueens_batch.board import Board
from nqueens_batch.errors import InputError
from nqueens_batch.support.wording import plural, quoted
from nqueens_batch.verify.ledger import Ledger, Places
from nqueens_batch.verify.readers.entries import Block, Claim, Entry, Heading, Malformed, Notation, Placement, Text
from nqueens_batch.verify.readers.notations import COLUMNS
from nqueens_batch.verify.rules import Names, are_solutions, fault
from nqueens_batch.verify.verdict import MOST_SHOWN, Finding, Request, Verdict

_MOST_COUNTS = 10_000


def fault_of(placement: Placement, base: int, board: Board | None) -> str | None:
    """Why a placement that counts from 0 is no solution, in the words of a file that counts from `base`."""
    notation, n, columns, rows, _ = placement
    squares = list(enumerate(columns) if rows is None else zip(rows, columns, strict=True))
    return fault(squares, Names(n, None if notation.is_chess else base), board)


class Audit:
    """Takes a file's entries in order. Wrong boards go to the verdict at once, and right ones to a ledger."""

    def __init__(self, request: Request, base: int, verdict: Verdict) -> None:
        self.request, self.base, self._verdict = request, base, verdict
        self.notations: Counter[Notation] = Counter()
        self.boards: Counter[int] = Counter()  # by size, right or wrong
        self.first_lines: dict[int, int] = {}  # by size
        self.heading: Heading | None = None  # the first
        self.claims: list[Claim] = []  # each with the size that it is of, if there is one, as `last_named`
        self.settled = 0  # so many further claims were plainly the number of the boards above them
        self._unplaced = 0  # the claims from this one on stand below the latest board
        self._latest_size: int | None = None
        self._unchecked: dict[str, None] = {}  # headings
        self._board_of = {request.board.n: request.board} if request.board else {}  # other sizes have no conditions
        self._ledgers: dict[int, Ledger] = {}
        self._first_text: Text | None = None
        self._previous: Placement | None = None
        self._texts = 0
        self._number = 0  # of the latest board; one that cannot be read has a number too

    def take(self, entry: Entry) -> None:
        if isinstance(entry, Placement):
            self._take_placement(entry.from_zero(self.base))
        elif isinstance(entry, Block):
            self._take_block(entry)
        elif isinstance(entry, Malformed):
            self._number += 1
            self._verdict.add(Finding("malformed", entry.problem, entry.line, self._number))
        elif isinstance(entry, Claim):
            self._take_claim(entry)
        elif isinstance(entry, Heading):
            self.heading = self.heading or entry
            self._unchecked |= dict.fromkeys(entry.unchecked[: MOST_SHOWN - len(self._unchecked)])
        else:
            self._texts += 1
            self._first_text = min(self._first_text or entry, entry)

    def ledger(self, n: int) -> Ledger:
        if n not in self._ledgers:
            self._ledgers[n] = Ledger(n, self.request.fundamental)
        return self._ledgers[n]

    def note_what_was_left_out(self) -> None:
        if first := self._first_text:
            lines, which = plural(self._texts, "line"), "line" if self._texts == 1 else "the first is line"
            self._verdict.notes.append(f"not checked: {lines} of text; {which} {first.line}: {quoted(first.text)}")
        if self._unchecked:
            self._verdict.notes.append(f"columns not checked: {', '.join(map(quoted, self._unchecked))}")

    def _take_claim(self, claim: Claim) -> None:
        """Its size is the one on its line, else the last named, else that of the boards."""
        n, value = claim.last_named or self._latest_size or self.request.only_size, claim.stated.value
        is_of_no_size = claim.stated.n is None and claim.stated.kind == "all" and claim.source != "table"
        if is_of_no_size and n and value and value == self.boards.get(n):
            self.settled += 1
        elif not (claim.source == "lone" and value == n and not self.boards):
            self.claims.append(claim._replace(last_named=n))
        if len(self.claims) > _MOST_COUNTS:
            raise InputError(f"{self._verdict.path} has more than {_MOST_COUNTS:,} counts, which is the limit")

    def _take_placement(self, placement: Placement) -> None:
        """A board that is shown again at once in another notation, as a list and then its picture, counts once."""
        notation, n, columns, rows, line = placement
        above, self._previous = self._previous, placement
        if above and above.notation is not notation and (list(above.columns), above.rows) == (list(columns), rows):
            self._previous = None
            return
        problem = fault_of(placement, self.base, self._board_of.get(n))
        number = self._register(line, notation, n, 1)
        if number == 1 and notation is COLUMNS and n > 2 and list(columns) == list(range(n)):
            self._verdict.notes.append(f"line {line} is judged as a board; if it only numbers the columns, remove it")
        if not problem:
            self.ledger(n).add_one(columns, line, number)
        else:
            self._verdict.add(Finding("invalid", problem, line, number, n))

    def _take_block(self, block: Block) -> None:
        """All are tested at once. Only the wrong boards that will be shown are explained."""
        self._previous = None
        line, step, notation, columns = block
        count, n = columns.shape
        first = self._register(line, notation, n, count)
        lines = range(line, line + count * step, step) if step else np.broadcast_to(line, count)
        places = Places(lines, range(first, first + count))
        columns = columns - np.uint8(self.base if notation.has_base else 0)
        is_right = are_solutions(columns, self._board_of.get(n))
        wrong = np.flatnonzero(~is_right)
        for index in wrong[:MOST_SHOWN].tolist():
            board = Placement(notation, n, columns[index].view(np.int8).tolist())  # a 0 in a file from 1 is now -1
            problem = fault_of(board, self.base, self._board_of.get(n))
            self._verdict.add(Finding("invalid", problem or "", *places.at(index), n))
        if len(wrong):
            self._verdict.totals["invalid"] += len(wrong[MOST_SHOWN:])
            columns, places = columns[is_right], Places(*(np.asarray(part)[is_right] for part in places))
        if len(columns):
            self.ledger(n).add(columns, places)

    def _register(self, line: int, notation: Notation, n: int, count: int) -> int:
        """Count boards, and give the number of the first. A number alone above it may be its own, or its size."""
        if self._unplaced < len(self.claims):
            titles = (n, self._number, self._number + 1, self.boards[n], self.boards[n] + 1)
            above = [
                one for one in self.claims[self._unplaced :] if one.source != "lone" or one.stated.value not in titles
            ]
            self.claims[self._unplaced :] = [claim._replace(last_named=claim.last_named or n) for claim in above]
        self._unplaced, self._latest_size = len(self.claims), n
        self.notations[notation] += count
        self.boards[n] += count
        self.first_lines.setdefault(n, line)
        self._number += count
        return self._number - count + 1
