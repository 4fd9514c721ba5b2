"""Where `-o` sends a command's data."""

import errno
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from nqueens_batch.errors import InputFileError, file_errors
from nqueens_batch.support.atomic import atomic_file
from nqueens_batch.support.room import require_space


def file_named(output: str) -> Path | None:
    """None for standard output under any name: replacing the file behind it would lose what that holds."""
    if output.endswith(("/", os.sep)):
        raise InputFileError(f"cannot write {output}: that names a folder")
    with suppress(OSError):
        if os.path.samestat(Path(output).stat(), os.fstat(sys.stdout.fileno())):
            return None
    return None if output == "-" else Path(output)


def goes_to_a_file(output: str) -> bool:
    with suppress(OSError):  # in a notebook, standard output has no descriptor
        return file_named(output) is not None or stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    return False


@contextmanager
def destination(output: str, size: int, what: str, remedy: str) -> Iterator[BinaryIO]:
    if (path := file_named(output)) is None:
        with file_errors("write to", "standard output"):
            yield sys.stdout.buffer
        return
    with file_errors("write", path):
        if path.is_file() and not path.stat().st_mode & 0o222:  # the system would let root replace it
            raise PermissionError(errno.EACCES, "it is write-protected")
        if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
            with path.open("wb") as file:
                yield file
        else:
            require_space(path, size, what, remedy)
            with atomic_file(path.resolve() if path.is_symlink() else path) as file:
                yield file
