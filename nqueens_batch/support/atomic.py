"""Files that appear whole or not at all, in an order that survives a power cut."""

import errno
import glob
import os
import re
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from nqueens_batch.errors import InputFileError, file_errors

_WAITS_FOR_A_READER = (0.01, 0.04, 0.15, 0.4, 1.4)  # seconds


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """A file that takes its name only once every byte is on the disk. It can also be read."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    with file_errors("write", path):
        if path.is_dir():
            raise InputFileError(f"cannot write {path}: it is a folder")
        # A rename asks only the folder for permission, and the system lets root write anything.
        if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
            raise PermissionError(errno.EACCES, "it is write-protected")
        remove_leftovers(path.parent, glob.escape(path.name))
        try:
            with _file_called(partial) as file:
                yield file
            if path.exists():
                shutil.copymode(path, partial)
            _rename(partial, path)
        finally:
            with suppress(OSError):
                partial.unlink()
        _sync_folder(path.parent)


def remove_leftovers(folder: Path, pattern: str) -> None:
    """Remove what killed processes had written of the files whose names match."""
    for partial in folder.glob(f".{pattern}.*.partial"):
        import psutil

        process = partial.name.split(".")[-2]
        if re.fullmatch("[0-9]{1,9}", process) and (int(process) == os.getpid() or not psutil.pid_exists(int(process))):
            with suppress(OSError):
                partial.unlink()


def nearest_existing(path: Path) -> Path:
    return next(place for place in (path, *path.parents) if place.exists())


def make_folder(path: Path, must_be_new: bool = False) -> None:
    if must_be_new or not path.is_dir():
        if not path.parent.exists():
            make_folder(path.parent)
        path.mkdir(exist_ok=not must_be_new)
        _sync_folder(path.parent)


def copy_file(source: Path, target: Path) -> None:
    with source.open("rb") as original, atomic_file(target) as copy:
        shutil.copyfileobj(original, copy)


def move_file(source: Path, target: Path) -> None:
    try:
        _rename(source, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        copy_file(source, target)
        source.unlink()
    _sync_folder(target.parent)
    _sync_folder(source.parent)


def write_atomically(path: Path, content: bytes) -> None:
    with atomic_file(path) as file:
        file.write(content)


def sync(descriptor: int) -> None:
    """Wait until a file is on the disk. On macOS, fsync alone leaves it in the drive's cache, in any order."""
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # a network's file system may lack this
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _rename(source: Path, target: Path) -> None:
    """Windows refuses while another program has either file open, as a virus scanner has each new one."""
    for seconds in _WAITS_FOR_A_READER:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(seconds)
    source.replace(target)


@contextmanager
def _file_called(partial: Path) -> Iterator[BinaryIO]:
    """Where Linux can, the file gets even this name only at the end, so that a kill leaves nothing."""
    nameless = None
    with suppress(OSError, AttributeError):
        if Path("/proc/self/fd").is_dir():
            nameless = os.open(partial.parent, os.O_TMPFILE | os.O_RDWR, 0o666)
    with partial.open("w+b") if nameless is None else os.fdopen(nameless, "w+b") as file:
        yield file
        file.flush()
        sync(file.fileno())
        if nameless is not None:
            partial.unlink(missing_ok=True)
            os.link(f"/proc/self/fd/{nameless}", partial, src_dir_fd=nameless)  # only so does Python follow the link


def _sync_folder(path: Path) -> None:
    try:
        folder = os.open(path, os.O_RDONLY)
        try:
            sync(folder)
        finally:
            os.close(folder)
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EINVAL):  # Windows and some file systems cannot do it
            raise
