"""The journal of a count: checksummed subtotals, a line each, from which the count can go on."""

import re
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from nqueens_batch.errors import InputError, ResourceError, file_errors
from nqueens_batch.plan import WHOLE, Plan, Shard, Subtotal
from nqueens_batch.plans import earlier_plans
from nqueens_batch.run.record import SHARD_FOLDERS, Task
from nqueens_batch.solve.subtotals import Subtotals
from nqueens_batch.support.atomic import make_folder, sync, write_atomically

_MAGIC = b"nqueens-batch-journal"
_VERSION = 1
_COUNT = re.compile(rb" n=(\d+) plan=(\S+) slices=\d+ share=([1-9]\d*)/([1-9]\d*)")
_SYNC_SECONDS = 0.25  # a shorter count touches the disk only after its clock has stopped
_COMPACT_AFTER = 20_000  # records


def journal_name(task: Task, serial: int = 1) -> str:
    """The journal of a folder's `serial`-th count that does this task's work."""
    label = f"{task.method}-by-column" if task.mode == "by-column" else task.method
    return f"journal/n{task.n:02}-{label}-{serial}.log"


def plan_to_follow(usual: Plan, path: Path, shard: Shard = WHOLE) -> Plan:
    """An earlier release may have begun this count, or its other shards, by another plan."""
    if earlier := earlier_plans(usual):
        journals = {path: shard}
        for other in [] if shard == WHOLE else path.parents[2].glob(f"{SHARD_FOLDERS}/journal/{path.name}"):
            if named := re.fullmatch(rf"shard-([0-9]+)-of-{shard.of}", other.parents[1].name):
                journals[other] = Shard(int(named[1]), shard.of)
        for journal, its_shard in journals.items():
            lines = _lines_of(journal)
            for plan in (usual, *earlier):
                header = _header_of(plan, its_shard)  # if it is lost, the records' checksums still tell it
                if any(_unsealed(line) == header or _unsealed(line, zlib.crc32(header)) for line in lines):
                    return plan
    return usual


def count_in(header: bytes) -> tuple[int, str, Shard]:
    """The n, the plan's name and the shard that a journal's first line names. A ValueError if it names none."""
    ((n, plan, *shard),) = _COUNT.findall(header)
    return int(n), plan.decode(), Shard(*map(int, shard))


class Journal(Subtotals):
    """Subtotals that are kept in a file."""

    def __init__(self, plan: Plan, path: Path, shard: Shard = WHOLE, guard: Callable[[], None] = lambda: None) -> None:
        """`guard` is called before each write."""
        super().__init__(plan, shard)
        lines = _lines_of(path)
        header = _unsealed(lines[0]) if lines else None
        self.path, self._guard = path, guard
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
        self._guard()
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
            self._guard()
            with file_errors("write", self.path), self.path.open("ab") as file:
                file.write(self._lines(self._unwritten))
                file.flush()
                sync(file.fileno())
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


def _lines_of(path: Path) -> list[bytes]:
    with file_errors("read", path):
        return path.read_bytes().splitlines() if path.exists() else []


def _header_of(plan: Plan, shard: Shard) -> bytes:
    return _MAGIC + f" {_VERSION} n={plan.board.n} plan={plan.name} slices={plan.size} share={shard}".encode()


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
