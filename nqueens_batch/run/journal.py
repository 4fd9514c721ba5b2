"""The journal of a count: checksummed subtotals, a line each, from which the count can go on."""

import os
import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from nqueens_batch.errors import InputError, ResourceError, file_errors
from nqueens_batch.plan import WHOLE, Plan, Shard, Subtotal
from nqueens_batch.plans import earlier_plans
from nqueens_batch.run.record import SHARD_FOLDERS, Kind
from nqueens_batch.solve.subtotals import Subtotals
from nqueens_batch.support.atomic import make_folder, write_atomically

_MAGIC = b"nqueens-batch-journal"
_VERSION = 1
_COUNT = re.compile(rb" n=(\d+) plan=(\S+) slices=\d+ share=([1-9]\d*)/([1-9]\d*)")
_SYNC_SECONDS = 0.25  # a shorter count touches the disk only after its clock has stopped
_COMPACT_AFTER = 20_000  # records


def journal_name(n: int, kind: Kind | None, serial: int | str = 1) -> str:
    """The journal of a folder's `serial`-th count of n of this kind. With no kind, a pattern for all kinds."""
    label = "*" if kind is None else kind.method if kind.mode == "counted" else f"{kind.method}-{kind.mode}"
    return f"journal/n{n:02}-{label}-{serial}.log"


def count_in(header: bytes) -> tuple[int, str, Shard]:
    """The n, the plan's name and the shard that a journal's first line names. A ValueError if it names none."""
    ((n, plan, *shard),) = _COUNT.findall(header)
    return int(n), plan.decode(), Shard(*map(int, shard))


class Journal(Subtotals):
    """Subtotals that are kept in a file. Its header, or else a sibling's, picks among the plans of `plan`'s method."""

    def __init__(self, plan: Plan, path: Path, shard: Shard = WHOLE) -> None:
        with file_errors("read", path):
            lines = path.read_bytes().splitlines() if path.exists() else []
        header = _unsealed(lines[0]) if lines else None
        super().__init__(_plan_of(lines, plan, shard) or _plan_of_siblings(path, plan, shard) or plan, shard)
        self.path = path
        self.damaged = 0
        """How many lines of the file could not be trusted."""
        self._header = _header_of(self.plan, shard)
        if header not in (None, self._header):
            raise InputError(_foreign(path, header or b"", self._header))
        self._seed = zlib.crc32(self._header)  # ties each record to this count, even if the header is lost
        self._unwritten: list[Subtotal] = []
        self._room = 0  # how many records may be appended before the file is written anew
        self._load(lines[header is not None :])
        self._synced = self.seconds

    def record(self, subtotals: Iterable[Subtotal]) -> None:
        """Call `save` after the last."""
        try:
            super().record(subtotals)
        except BaseException:
            if self._unwritten:
                with suppress(ResourceError):
                    self.save()  # not an append: the last one may have been torn
            raise

    def save(self) -> None:
        """Write the file anew, in its shortest form."""
        subtotals = list(self)
        with file_errors("write", self.path):
            make_folder(self.path.parent)
        write_atomically(self.path, _sealed(self._header) + self._lines(subtotals))
        self._unwritten, self._room = [], max(_COMPACT_AFTER, len(subtotals))

    def _add(self, subtotal: Subtotal) -> None:
        super()._add(subtotal)
        self._unwritten.append(subtotal)
        if self.seconds - self._synced >= _SYNC_SECONDS:
            self._sync()

    def _sync(self) -> None:
        self._room -= len(self._unwritten)
        if self._room < 0:
            self.save()
        else:
            with file_errors("write", self.path), self.path.open("ab") as file:
                file.write(self._lines(self._unwritten))
                file.flush()
                os.fsync(file.fileno())
        self._unwritten, self._synced = [], self.seconds

    def _lines(self, subtotals: list[Subtotal]) -> bytes:
        texts = (
            f"{s.span.start} {s.span.stop} {s.value} {s.seconds:.9f} {s.cpu_seconds:.9f} {self.seconds:.9f}"
            for s in subtotals
        )
        return b"".join(_sealed(text.encode(), self._seed) for text in texts)

    def _load(self, lines: list[bytes]) -> None:
        found: dict[tuple[int, int, int], Subtotal] = {}
        for line in lines:
            try:
                subtotal, seconds = self._parse(line)
            except ValueError:
                self.damaged += 1
            else:
                found[subtotal.span.start, subtotal.span.stop, subtotal.value] = subtotal
                self.seconds = max(self.seconds, seconds)
        self._found = _without_overlaps([found[key] for key in sorted(found)])
        self.damaged += len(found) - len(self._found)

    def _parse(self, line: bytes) -> tuple[Subtotal, float]:
        start, stop, value, seconds, cpu_seconds, elapsed = (_unsealed(line, self._seed) or b"").split()
        span, (part, _) = range(int(start), int(stop)), self._place(int(start))
        if not span or not part or span.stop > self.parts[part - 1].stop:
            raise ValueError("not a span of this count")
        return Subtotal(span, int(value), float(seconds), float(cpu_seconds)), float(elapsed)


def _header_of(plan: Plan, shard: Shard) -> bytes:
    return _MAGIC + f" {_VERSION} n={plan.board.n} plan={plan.name} slices={plan.size} share={shard}".encode()


def _plan_of(lines: list[bytes], usual: Plan, shard: Shard) -> Plan | None:
    """Which of the plans for `usual`'s count wrote these lines. If the header is lost, the records' checksums tell."""
    for plan in [usual, *earlier_plans(usual)] if lines else []:
        header = _header_of(plan, shard)
        if any(_unsealed(line) == header or _unsealed(line, zlib.crc32(header)) for line in lines):
            return plan
    return None


def _plan_of_siblings(path: Path, usual: Plan, shard: Shard) -> Plan | None:
    """Shards can be merged only if they share a plan, and an earlier release may have begun the others."""
    for sibling in [] if shard == WHOLE else path.parent.parent.parent.glob(f"{SHARD_FOLDERS}/journal/{path.name}"):
        with suppress(OSError, ValueError):
            number, of = map(int, re.findall(r"[0-9]+", sibling.parent.parent.name))
            if of == shard.of and (plan := _plan_of(sibling.read_bytes().splitlines(), usual, Shard(number, of))):
                return plan
    return None


def _without_overlaps(ordered: list[Subtotal]) -> list[Subtotal]:
    """Of two subtotals that claim the same slice, neither is trusted."""
    kept, reach = [], 0
    for index, subtotal in enumerate(ordered, 1):
        is_last = index == len(ordered)
        if reach <= subtotal.span.start and (is_last or subtotal.span.stop <= ordered[index].span.start):
            kept.append(subtotal)
        reach = max(reach, subtotal.span.stop)
    return kept


def _sealed(text: bytes, seed: int = 0) -> bytes:
    return b"%s %08x\n" % (text, zlib.crc32(text, seed))


def _unsealed(line: bytes, seed: int = 0) -> bytes | None:
    text = line.rpartition(b" ")[0]
    return text if _sealed(text, seed) == line + b"\n" else None


def _foreign(path: Path, header: bytes, expected: bytes) -> str:
    if not header.startswith(b"%s %d " % (_MAGIC, _VERSION)):
        return f"{path} is not a journal of format version {_VERSION}; upgrade nqueens-batch, or use --fresh"
    found, wanted = (text.split(b" ", 2)[2].decode(errors="replace") for text in (header, expected))
    return f"{path} belongs to another count ({found}, not {wanted}); move it away, or use --fresh"
