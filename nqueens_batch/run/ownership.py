"""The files that we write in a run's folder. One that differs from what we wrote is moved to old/, never overwritten.

checksums.json tells what we wrote. It names a checksum before the file appears, and keeps the one before it, so
a crash leaves no file that would be taken for edited. `report` adds to it while a run may be going on: if their
writes cross, a checksum is lost, and a file of ours ends up in old/.
"""

import hashlib
import io
import json
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO, cast

import msgspec

from nqueens_batch.errors import file_errors
from nqueens_batch.support import atomic
from nqueens_batch.support.progress import LOG

CHECKSUMS = "checksums.json"
PAGE = "report.html"

_COMPARISON = "comparison.csv"
_OLD_SEAL = b"written by nqueens-batch report"  # in the plots of releases 1.0 and 1.1


class OwnFiles:
    """Files are named by their paths within the folder."""

    def __init__(self, folder: Path, inherited: Mapping[str, list[str]] | None = None) -> None:
        """`inherited` holds the checksums that an earlier release kept elsewhere."""
        self.folder, self._inherited = folder, inherited or {}
        self.old: Path | None = None
        """Where files have been set aside."""

    def noted(self) -> dict[str, list[str]]:
        """The checksums of each file, with the latest last."""
        return {**self._inherited, **(self._stored() or {})}

    def is_current(self, name: str) -> bool:
        """Whether the file is there, just as we last wrote it."""
        return [file_checksum(self.folder / name)] == self.noted().get(name, [])[-1:]

    def announce(self, coming: Mapping[str, str]) -> list[str]:
        """Note the checksums of files that are to be written, and give the names of those that are not so yet."""
        noted, found = self.noted(), {name: file_checksum(self.folder / name) for name in coming}
        stale = [name for name in coming if found[name] != coming[name]]
        if news := [name for name in coming if noted.get(name, [])[-1:] != [coming[name]]]:
            for name in news:
                noted[name] = [*(one for one in noted.get(name, []) if one == found[name]), coming[name]]
            if self._stored() is None:
                self.make_way(CHECKSUMS)
            atomic.write_atomically(self.folder / CHECKSUMS, f"{json.dumps(noted, indent=1)}\n".encode())
        return stale

    def is_foreign(self, name: str) -> bool:
        """Whether the file is there, and is none that we wrote."""
        return file_checksum(self.folder / name) not in (None, *self.noted().get(name, []))

    def make_way(self, name: str, move: bool = True) -> None:
        if self.is_foreign(name):
            kept = self.set_aside(name, move)
            LOG.warning(f"{self.folder / name} was edited, or not written by this release; it is kept as {kept}")

    def set_aside(self, name: str, move: bool = True) -> Path:
        if self.old is None or (self.old / name).exists():
            self.old = new_folder(self.folder / "old")
        target = self.old / name
        with file_errors("set aside", self.folder / name):
            atomic.make_folder(target.parent)
            (atomic.move_file if move else atomic.copy_file)(self.folder / name, target)
        return target

    def remove_report(self, but: Collection[str] = ()) -> bool:
        """Say whether there was one. What a user has put in plots/ stays."""
        noted = self.noted()
        with file_errors("read", self.folder):
            plots = {f"plots/{path.name}": path for path in self.folder.glob("plots/*") if path.is_file()}
            names = [name for name, path in plots.items() if name in noted or _OLD_SEAL in path.read_bytes()]
            if (self.folder / PAGE).exists():
                names.append(PAGE)
            if (self.folder / _COMPARISON).exists() and (names or _COMPARISON in noted):
                names.append(_COMPARISON)
        foreign = [name for name in names if name not in but and self.is_foreign(name)]
        for name in foreign:
            self.set_aside(name)
        if foreign:
            LOG.warning(f"the report's files that were edited, or not written by this release, are kept in {self.old}")
        for name in set(names) - set(but):
            with file_errors("remove", self.folder / name):
                (self.folder / name).unlink(missing_ok=True)
        return bool(names)

    def _stored(self) -> dict[str, list[str]] | None:
        """None if the file is absent, damaged or someone else's."""
        with file_errors("read", self.folder / CHECKSUMS), suppress(FileNotFoundError, msgspec.DecodeError):
            return msgspec.json.decode((self.folder / CHECKSUMS).read_bytes(), type=dict[str, list[str]])
        return None


def save_report_files(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Write a report's files in place of the last report's."""
    files = OwnFiles(folder)
    for name in files.announce({name: checksum(content) for name, content in contents.items()}):
        files.make_way(name)
        with file_errors("write", folder / name):
            atomic.make_folder((folder / name).parent)
        atomic.write_atomically(folder / name, contents[name])
    files.remove_report(but=contents)


def new_folder(parent: Path) -> Path:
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


def checksum(content: bytes | BinaryIO) -> str:
    if isinstance(content, bytes):
        return hashlib.sha256(content).hexdigest()
    content.seek(0)
    return hashlib.file_digest(cast(io.BufferedIOBase, content), "sha256").hexdigest()


def file_checksum(path: Path) -> str | None:
    with file_errors("read", path):
        if not path.exists():
            return None
        with path.open("rb") as file:
            return checksum(file)
