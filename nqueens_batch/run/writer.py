"""A run's folder: its one writer, and the order of writes that survives a crash at any point.

run.json is written first, and names the checksum of a file before that file appears.
"""

import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO, Self

from nqueens_batch.errors import InputError, InputFileError, ResourceError, file_errors
from nqueens_batch.run import run_json
from nqueens_batch.run.journal import Journal, journal_name
from nqueens_batch.run.lock import LOCK, FolderLock, in_use
from nqueens_batch.run.record import Measurement, Record, solutions_name
from nqueens_batch.run.run_json import RUN_JSON
from nqueens_batch.run.tables import SCHEMAS, tables_of, write_csv_with_pandas
from nqueens_batch.support import atomic
from nqueens_batch.support.ownership import Owner, checksum, file_checksum, owner
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.wording import plural

_AT_RISK = 1.0  # seconds of measurements that a kill may lose
_TABLE_FILES = [f"{name}.csv" for name in SCHEMAS]


class Writer:
    """Use it in a `with` block. Nothing is made or changed before `claim`, so a refusal leaves no trace."""

    def __init__(self, path: Path, is_parent: bool = False) -> None:
        """With `is_parent`, the run gets a new folder inside `path` when it is claimed."""
        self.path = path / "run" if is_parent else path
        self.record = Record()
        self._is_named = not is_parent
        self._lock: FolderLock | None = None
        self._refusals: set[str] = set()
        self._aside: Path | None = None
        self._on_disk: bytes | None = None  # run.json, as we last read or wrote it
        self._saved: bytes | None = None  # the record at that moment, as we would write it
        self._has_more = False
        self._save_by = 0.0
        self._rows_at_first: list[list[Measurement]] | None = None

    def __enter__(self) -> Self:
        with ExitStack() as undo, file_errors("read", self.path):
            undo.push(self)
            if not (nearest := atomic.nearest_existing(self.path)).is_dir():
                raise InputFileError(f"cannot make the folder {self.path}: {nearest} is a file")
            if self.holds("journal") and not (self.path / "journal").is_dir():
                raise InputFileError(f"{self.path / 'journal'} is a file, where a folder is needed; move it")
            if self.holds(LOCK):
                self._lock = FolderLock(self.path)
            if self.holds(RUN_JSON):
                self.record, self._on_disk, _, self._has_more = run_json.read_sound(self.path)
                self._saved, self._rows_at_first = run_json.to_bytes(self.record), self._rows()
            self.refuse_foreign(_TABLE_FILES)
            undo.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        if self._lock is not None:
            self._lock.close()

    def claim(self) -> None:
        """Become the one writer. Every method that writes comes after this one."""
        if not self._is_named:
            self.path, self._is_named = _new_folder(self.path.parent), True
        if self._lock is None:
            with file_errors("make the folder", self.path):
                atomic.make_folder(self.path)
            self._lock = FolderLock(self.path)
            if self._on_disk != self._read_run_json():
                raise in_use(self.path)
        with file_errors("write in", self.path):
            tempfile.TemporaryFile(dir=self.path).close()  # a read-only folder shows now, not after the work
            for name in map(Path, (RUN_JSON, *_TABLE_FILES, "solutions/n??.csv", "journal/n??-*.log")):
                atomic.remove_leftovers(self.path / name.parent, name.name)

    def save(self, is_last: bool = True) -> None:
        """Bring run.json and the tables up to date with the record. Until the last time, a table may stay behind."""
        tables = tables_of(self.record, self.listed())
        if self._rows_at_first == self._rows() and self._is_current("timings.csv"):
            del tables["timings"]  # it gains this release's columns only once it gains a row
        contents = {f"{name}.csv": write_csv_with_pandas(table) for name, table in tables.items()}
        stale = [name for name, content in contents.items() if self._make_way(name, checksum(content))]
        self._write_run_json()
        refusals = [refusal for name in stale if (refusal := self._write_table(name, contents[name]))]
        if not is_last:
            for refusal in set(refusals) - self._refusals:
                LOG.warning(f"{refusal}. The run goes on")
            self._refusals.update(refusals)
            return
        if refusals:
            raise ResourceError(refusals[0])
        for name in stale:  # with the new tables in place, run.json can drop the checksums of the old ones
            self.record.add_file(name, self.record.files[name][-1:])
        self._write_run_json()

    def save_in_time(self, ahead: float) -> None:
        """Save, unless that can wait for `ahead` more seconds. A save writes all anew, so many would be quadratic."""
        started = time.monotonic()
        if started + ahead >= self._save_by:
            self.save(is_last=False)
            self._save_by = time.monotonic() + max(_AT_RISK, 4 * (time.monotonic() - started))

    def listed(self) -> list[int]:
        """The sizes whose file of solutions is still there, edited or not."""
        names = {result.n: solutions_name(result.n) for result in self.record.results}
        return [n for n, name in names.items() if name in self.record.files and self.holds(name)]

    def has_listing(self, n: int) -> bool:
        """Whether the file of solutions is there, just as it was written."""
        return n in self.listed() and self._is_current(solutions_name(n))

    def refuse_foreign(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.record.files and self.holds(name):
                raise InputError(
                    f"{self.path / name} is in the way, and no run.json says that this program wrote it; "
                    "move it, or use another --out"
                )

    @contextmanager
    def listing(self, n: int, keep: bool) -> Iterator[BinaryIO]:
        """A file for the solutions. One that is not to be kept costs as much to write."""
        path = self.path / solutions_name(n)
        with file_errors("write", path):
            atomic.make_folder(path.parent)
            with atomic.atomic_file(path) if keep else tempfile.TemporaryFile(dir=path.parent) as file:
                yield file
                if keep:
                    self._make_way(solutions_name(n), checksum(file))
                    self._write_run_json()

    def mend(self, journal: Journal) -> None:
        """Report a journal's damaged lines, and take them out."""
        if journal.damaged:
            copy = self._set_aside(journal.path.relative_to(self.path), move=False)
            lines = plural(journal.damaged, "damaged line")
            LOG.warning(f"{journal.path} has {lines}; that work is done again, and a copy is kept as {copy}")
            journal.save()

    def drop_journals(self, pattern: str) -> None:
        """Move aside the journals whose names match."""
        for path in sorted(self.path.glob(pattern)):
            self._set_aside(path.relative_to(self.path), move=True)

    def set_sizes_aside(self, sizes: Iterable[int]) -> None:
        """Move these sizes' files out of the way, with a copy of the tables if those have rows for them."""
        if any(self.record.result(n).measurements for n in sizes):
            self.copy_tables_aside()
        for n in sizes:
            self.drop_journals(journal_name(n, None, "*"))
            if solutions_name(n) in self.record.files and self.holds(solutions_name(n)):
                self._set_aside(solutions_name(n), move=True)
        if self._aside:
            LOG.info(f"the old data is kept in {self._aside}")

    def copy_tables_aside(self) -> None:
        for name in filter(self.holds, (RUN_JSON, *_TABLE_FILES)):
            self._set_aside(name, move=False)

    def _rows(self) -> list[list[Measurement]]:
        return [list(result.measurements) for result in self.record.results]

    def _is_current(self, name: str) -> bool:
        return [file_checksum(self.path / name)] == self.record.files.get(name, [])[-1:]

    def _make_way(self, name: str, new: str) -> bool:
        """Note the checksum of a file that is to come, and say whether it needs writing."""
        if self._lock is not None:
            self._lock.require_held()
        self.refuse_foreign([name])
        found = file_checksum(self.path / name)
        if owner(found, [*self.record.files.get(name, []), new]) is Owner.EDITED:
            self._keep_edited(name)
            found = None
        self.record.add_file(name, [found or new, new])
        return found != new

    def _write_table(self, name: str, content: bytes) -> str | None:
        """Say why, if the file may not be replaced. On Windows none may that a spreadsheet has open."""
        try:
            atomic.write_atomically(self.path / name, content)
        except ResourceError as error:
            if not isinstance(error.__cause__, PermissionError):
                raise
            return f"{error}; if a spreadsheet has it open, close that"
        return None

    def _write_run_json(self) -> None:
        content, found = run_json.to_bytes(self.record), self._read_run_json()
        if found == self._on_disk and content == self._saved:
            return
        if found not in (None, content) and (found != self._on_disk or self._has_more):
            self._keep_edited(RUN_JSON)
        atomic.write_atomically(self.path / RUN_JSON, content)
        self._on_disk, self._saved, self._has_more = content, content, False

    def _read_run_json(self) -> bytes | None:
        with file_errors("read", self.path / RUN_JSON):
            return (self.path / RUN_JSON).read_bytes() if self.holds(RUN_JSON) else None

    def _keep_edited(self, name: str) -> None:
        copy = self._set_aside(name, move=name != RUN_JSON)
        LOG.warning(f"{self.path / name} was edited; it is written anew, and the edited one is kept as {copy}")

    def _set_aside(self, name: str | Path, move: bool) -> Path:
        if self._aside is None or (self._aside / name).exists():
            self._aside = _new_folder(self.path / "old")
        target = self._aside / name
        with file_errors("write", target):
            atomic.make_folder(target.parent)
            (atomic.move_file if move else atomic.copy_file)(self.path / name, target)
        return target

    def holds(self, name: str) -> bool:
        with file_errors("read", self.path / name):
            return self._is_named and (self.path / name).exists()


def _new_folder(parent: Path) -> Path:
    """Make a folder named for this moment. Runs that start in the same second get one each."""
    stem = time.strftime("run-%Y%m%d-%H%M%S")
    with file_errors("make a folder in", parent):
        atomic.make_folder(parent)
        for attempt in count(1):
            path = parent / (stem if attempt == 1 else f"{stem}-{attempt}")
            with suppress(FileExistsError):
                atomic.make_folder(path, must_be_new=True)
                break
    return path
