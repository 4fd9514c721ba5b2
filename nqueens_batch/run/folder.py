"""A run's folder, as its one writer sees it. A crash at any point leaves a folder that can go on."""

import tempfile
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Self

from nqueens_batch import known
from nqueens_batch.errors import InputError, InputFileError, ResourceError, file_errors
from nqueens_batch.formats.layouts import Layout
from nqueens_batch.plan import WHOLE, Shard
from nqueens_batch.run import run_json
from nqueens_batch.run.journal import Journal, journal_name, plan_to_follow
from nqueens_batch.run.lock import FolderLock, in_use
from nqueens_batch.run.ownership import CHECKSUMS, OwnFiles, checksum, new_folder
from nqueens_batch.run.record import LONG, Record, Task, solutions_name
from nqueens_batch.run.run_json import RUN_JSON
from nqueens_batch.run.tables import TABLES, run_of, write_csv_with_pandas
from nqueens_batch.solve.subtotals import Subtotals
from nqueens_batch.support import atomic
from nqueens_batch.support.machine import require_space
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.wording import command_line, plural

_AT_RISK = 1.0  # seconds of measurements that a kill may lose
_TABLE_FILES = [f"{name}.csv" for name in TABLES]


class Folder(ExitStack):
    """Use it in a `with` block. Nothing is made or changed before `claim`, so a refusal leaves no trace."""

    def __init__(self, path: Path, is_parent: bool = False) -> None:
        """With `is_parent`, the run gets a new folder inside `path` when it is claimed."""
        super().__init__()
        self.path, self._is_parent = path, is_parent
        self.record, self._files = Record(), OwnFiles(path)
        self._lock: FolderLock | None = None
        self._saved: bytes | None = None  # the record, when it was last read or saved
        self._sizes_at_first: set[int] = set()
        self._refusals: set[str] = set()  # those that were warned of
        self._refused_lists: list[str] = []
        self._save_by = 0.0

    def __enter__(self) -> Self:
        with ExitStack() as undo, file_errors("read", self.path):
            undo.push(self)
            if not (nearest := atomic.nearest_existing(self.path / "journal")).is_dir():
                raise InputFileError(f"cannot make a run in {self.path}: {nearest} is a file")
            if self._holds(RUN_JSON):
                self._take_lock()
                self.record, _, inherited = run_json.read_sound(self.path)
                self._files, self._saved = OwnFiles(self.path, inherited), run_json.to_bytes(self.record)
                self._sizes_at_first = {result.n for result in self.record.results}
            self._refuse_strangers(_TABLE_FILES)
            undo.pop_all()
        return self

    def has_listing(self, n: int) -> bool:
        """Whether the file of solutions is there, just as it was written."""
        return any(one.mode == "listed" for one in self.record.result(n).ours) and self._files.is_current(
            solutions_name(n)
        )

    def require_room(self, kept: Collection[int], timed: Iterable[int]) -> None:
        """For the files of solutions that are to be kept, and a scratch file for the largest other listing."""
        self._refuse_strangers(map(solutions_name, kept))
        sizes = (*kept, *sorted(timed)[-1:])
        size = sum(Layout("csv", n, self.record.base).size(known.expected_solutions(n)) for n in sizes)
        require_space(self.path, size, "the solutions", "lower --list-up-to, or use --count-only")

    def claim(self, fresh: Collection[int] = ()) -> None:
        """Become the one writer, and move the files of the `fresh` sizes aside. Every write comes after this."""
        if self._is_parent:
            self.path, self._is_parent = new_folder(self.path), False
            self._files = OwnFiles(self.path)
        if self._lock is None:
            with file_errors("make the folder", self.path):
                atomic.make_folder(self.path)
            self._take_lock()
            if self._holds(RUN_JSON):  # another run has made it since we looked
                raise in_use(self.path)
        with file_errors("write in", self.path):
            for pattern in map(Path, (RUN_JSON, CHECKSUMS, *_TABLE_FILES, "solutions/n??.csv", "journal/n??-*.log")):
                atomic.remove_leftovers(self.path / pattern.parent, pattern.name)
        if self._sizes_at_first.intersection(fresh):
            for name in filter(self._holds, (RUN_JSON, *_TABLE_FILES)):
                self._files.set_aside(name, move=False)
        elif self._files.is_foreign(RUN_JSON) and self._holds("timings.csv"):  # it may be restored from an older copy
            self._files.set_aside("timings.csv", move=False)
        for n in fresh:
            self.move_aside(solutions_name(n), f"journal/n{n:02}-*.log")
        if self._files.old:
            LOG.info(f"the old data is kept in {self._files.old}")

    def move_aside(self, *patterns: str) -> None:
        for path in sorted(path for pattern in patterns for path in self.path.glob(pattern)):
            self._files.set_aside(path.relative_to(self.path).as_posix())

    def save(self, is_last: bool = True) -> None:
        """Remove an outgrown report, then write run.json, then the tables. But for the last time, a table may wait."""
        run, record = run_of(self.record, self.path), run_json.to_bytes(self.record)
        contents = {RUN_JSON: record, **{f"{name}.csv": write_csv_with_pandas(getattr(run, name)) for name in TABLES}}
        self._require_lock()
        refusals = self._refused_lists.copy()
        with _unless_refused(refusals):
            if record != self._saved and self._files.remove_report():
                LOG.info(f"removed the outdated report; for a new one, run: {command_line(['report', str(self.path)])}")
            self._saved = record
        stale = self._files.announce({name: checksum(content) for name, content in contents.items()})
        if RUN_JSON in stale:
            self._files.make_way(RUN_JSON, move=False)
            atomic.write_atomically(self.path / RUN_JSON, record)
        for name in (name for name in stale if name != RUN_JSON):
            with _unless_refused(refusals):
                self._files.make_way(name)
                atomic.write_atomically(self.path / name, contents[name])
        if refusals and is_last:
            raise ResourceError(refusals[0])
        for refusal in set(refusals) - self._refusals:
            LOG.warning(f"{refusal}. The run goes on")
        self._refusals.update(refusals)

    def save_in_time(self, ahead: float) -> None:
        """Save, unless that can wait for `ahead` more seconds. A save writes all anew, so many would be quadratic."""
        started = time.monotonic()
        if started + ahead >= self._save_by:
            self.save(is_last=False)
            self._save_by = time.monotonic() + max(_AT_RISK, 4 * (time.monotonic() - started))

    @contextmanager
    def listing(self, n: int, keep: bool) -> Iterator[BinaryIO]:
        """A file for the solutions. One that is not to be kept costs as much to write."""
        name = solutions_name(n)
        path = self.path / name
        with file_errors("write", path), ExitStack() as opened:
            atomic.make_folder(path.parent)
            if keep:
                file = opened.enter_context(atomic.atomic_file(path))
            else:
                file = opened.enter_context(tempfile.TemporaryFile(dir=path.parent))
            yield file
            if keep:
                self._require_lock()
                self._files.announce({name: checksum(file)})
                with _unless_refused(self._refused_lists), opened.pop_all():
                    self._files.make_way(name)

    def journal(self, task: Task, serial: int, shard: Shard | None) -> Journal:
        path, shard = self.path / journal_name(task, serial), shard or WHOLE
        return Journal(plan_to_follow(task.plan(), path, shard), path, shard, self._require_lock)

    @contextmanager
    def journalling(self, journal: Subtotals) -> Iterator[None]:
        """Around a count: take damaged lines out of its journal before, and save or remove it after."""
        if not isinstance(journal, Journal):
            yield
            return
        if journal.damaged:
            copy = self._files.set_aside(journal.path.relative_to(self.path).as_posix(), move=False)
            lines = plural(journal.damaged, "damaged line")
            LOG.warning(f"{journal.path} has {lines}; that work is done again, and a copy is kept as {copy}")
            journal.save()
        is_new = bool(journal.missing())
        yield
        if not journal.path.stem.endswith("-1") and journal.cpu_seconds <= LONG:
            with suppress(OSError):  # a double-check can afford a quick repeat again, and a leftover does no harm
                journal.path.unlink()
        elif is_new:
            journal.save()

    def _take_lock(self) -> None:
        self._lock = FolderLock(self.path)
        self.callback(self._lock.close)

    def _require_lock(self) -> None:
        if self._lock:
            self._lock.require_held()

    def _refuse_strangers(self, names: Iterable[str]) -> None:
        """Without run.json, the folder is not a run's, and its files may be all that is left of one."""
        if self._saved is None and (name := next(filter(self._holds, names), None)):
            problem = f"{self.path / name} is in the way, and there is no {RUN_JSON} beside it"
            raise InputError(f"{problem}; move the folder's files away, or use another --out")

    def _holds(self, name: str) -> bool:
        with file_errors("read", self.path / name):
            return not self._is_parent and (self.path / name).exists()


@contextmanager
def _unless_refused(refusals: list[str]) -> Iterator[None]:
    """Note why, if a file may not be replaced. On Windows none may that a spreadsheet has open."""
    try:
        yield
    except ResourceError as error:
        if not isinstance(error.__cause__, PermissionError):
            raise
        refusals.append(f"{error}; if a spreadsheet has it open, close that")
