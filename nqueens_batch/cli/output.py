"""Where a command's data goes: to the file that `-o` names, or to standard output.

The reader of standard output may leave early, as `head` does. Text is then dropped, so that a command goes on to its
verdict and its status. Bytes, which may stream without end and carry no verdict, raise BrokenPipeError.
"""

import errno
import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, cast

import click

from nqueens_batch.errors import InputFileError, file_errors
from nqueens_batch.support.atomic import atomic_file
from nqueens_batch.support.machine import require_space


def _file_named(out: str) -> Path | None:
    """None for standard output under any name: replacing the file behind it would lose what that holds."""
    if out.endswith(("/", os.sep)):
        raise InputFileError(f"cannot write {out}: that names a folder")
    with suppress(OSError):
        if os.path.samestat(Path(out).stat(), os.fstat(sys.stdout.fileno())):
            return None
    return None if out == "-" else Path(out)


def goes_to_a_file(out: str) -> bool:
    with suppress(OSError):  # in a notebook, standard output has no descriptor
        return _file_named(out) is not None or stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    return False


@contextmanager
def destination(out: str, size: int, what: str, remedy: str) -> Iterator[BinaryIO]:
    if (path := _file_named(out)) is None:
        with file_errors("write to", "standard output"):
            yield sys.stdout.buffer
        return
    with file_errors("write", path):
        if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
            with path.open("wb") as file:
                yield file
        else:
            require_space(path, size, what, remedy)
            with atomic_file(path.resolve() if path.is_symlink() else path) as file:
                yield file


class _Pipe(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if os.name == "nt" and error.errno == errno.EINVAL:  # what Windows calls a closed pipe
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
            raise


class _Text(io.TextIOWrapper):
    def write(self, text: str) -> int:
        with suppress(BrokenPipeError):
            super().write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(BrokenPipeError):
            super().flush()


def outlast_the_reader() -> None:
    """What the output's encoding lacks is spelt out, too."""
    text = cast(io.TextIOWrapper, sys.stdout)
    encoding = text.encoding
    if not text.isatty():
        sys.stdout = text = _Text(io.BufferedWriter(_Pipe(text.fileno(), "w", closefd=False)), "utf-8")
        click.echo(nl=False)  # click keeps the stream that it first sees, but would go round one that is ASCII
    text.reconfigure(encoding=encoding, errors="backslashreplace")


def finish_output() -> None:
    """Write what can be written, and keep Python from failing on the rest as it exits."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
            stream.buffer.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
