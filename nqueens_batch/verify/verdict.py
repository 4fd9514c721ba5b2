"""What was asked of a file, and what checking it found."""

from bisect import insort
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from nqueens_batch.board import Board
from nqueens_batch.errors import InputError
from nqueens_batch.support.sizes import format_sizes
from nqueens_batch.verify.readers.entries import COUNTS, Wanted
from nqueens_batch.verify.readers.notations import NOTATIONS

MOST_SHOWN = 20  # findings of each kind

FindingKind = Literal[
    "invalid", "duplicate", "malformed", "missing", "undecided", "size", "empty", "count", "inconsistent"
]


@dataclass(frozen=True)
class Request:
    complete: bool = False
    sizes: Sequence[int] | None = None
    fundamental: bool = False
    base: int | None = None
    board: Board | None = None
    board_of_size: Callable[[int], Board] | None = None  # in place of `board`, where only the file can tell its size
    notation: str | None = None

    def __post_init__(self) -> None:
        names = sorted([COUNTS, *(notation.name for notation in NOTATIONS)])
        if self.notation not in (None, *names):
            raise InputError(f"--notation must be one of {', '.join(names)}, not {self.notation!r}")

    @property
    def wanted(self) -> Wanted:
        return Wanted(frozenset([self.board.n] if self.board else self.sizes or ()), self.notation)

    @property
    def only_size(self) -> int | None:
        return self.sizes[0] if self.sizes and len(self.sizes) == 1 else None

    @property
    def has_board(self) -> bool:
        return bool(self.board_of_size or (self.board and not self.board.is_empty))

    def refuse_board(self, because: str) -> None:
        if self.has_board:
            raise InputError(f"{because}, and the board options apply only to solutions")


@dataclass(frozen=True)
class Finding:
    """A fault. `board` is the place of a board among those of its file, from 1; `file` is one in a folder."""

    kind: FindingKind
    message: str
    line: int | None = None
    board: int | None = None
    n: int | None = None
    file: str | None = None


@dataclass(frozen=True)
class Grade:
    """What one board or answer is worth. `kind` is that of a finding of `verify`, or None for a right one."""

    kind: FindingKind | None = None
    message: str = ""

    @property
    def ok(self) -> bool:
        return self.kind is None

    def __bool__(self) -> bool:
        return self.ok


@dataclass
class SizeSummary:
    """What a file holds of one n. `found` counts the different valid boards, or is a table's count."""

    n: int
    found: int
    expected: int | None = None
    fundamental: bool = False
    boards: int | None = None
    in_order: bool | None = None
    first_missing: list[list[int]] = field(default_factory=list)


@dataclass
class Verdict:
    path: str
    kind: Literal["solutions", "counts", "run"] | None = None
    read_as: str = ""
    base: int | None = None
    sizes: list[SizeSummary] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)  # the first few of each kind, in the order of the file
    totals: Counter[FindingKind] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    error: str | None = None  # why the file could not be checked

    @property
    def ok(self) -> bool:
        return not self.totals and self.error is None

    def add(self, finding: Finding) -> None:
        self.totals[finding.kind] += 1
        insort(self.findings, finding, key=_place)
        alike = [index for index, other in enumerate(self.findings) if other.kind == finding.kind]
        if len(alike) > MOST_SHOWN:
            del self.findings[alike[-1]]

    @property
    def unshown(self) -> Counter[FindingKind]:
        return self.totals - Counter(finding.kind for finding in self.findings)

    def absorb(self, inner: "Verdict") -> None:
        """Take over the findings and notes about a file in this folder."""
        for finding in inner.findings:
            self.add(replace(finding, file=inner.path))
        self.totals += inner.unshown
        self.notes += [f"{inner.path}: {note}" for note in inner.notes]

    def check_sizes(self, lines: Mapping[int, int | None], asked: set[int], needed: Collection[int]) -> None:
        """`lines` tells where each size of the file begins. All must be asked for, and the needed there."""
        for n, line in lines.items():
            if n not in asked:
                self.add(Finding("size", f"n = {n}, but n = {format_sizes(asked)} was asked for", line, n=n))
        if absent := [n for n in needed if n not in lines]:
            self.add(Finding("size", f"n = {format_sizes(absent)} was asked for, but is not there"))

    def to_json(self) -> dict[str, Any]:
        sizes, findings = list(map(asdict, self.sizes)), list(map(asdict, self.findings))
        return {"path": self.path, "ok": self.ok, **vars(self), "sizes": sizes, "findings": findings}


def _place(finding: Finding) -> tuple[str, bool, int, int]:
    return finding.file or "", finding.line is None, finding.line or 0, finding.board or 0
