"""An input that the user names: a file, a pipe, or `-` for standard input."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

from nqueens_batch.errors import InputError, InputFileError, InputTypeError, file_errors
from nqueens_batch.support.text import encoding_of

STANDARD_INPUT = "-"
_START = 1 << 16  # bytes that show a stream's encoding


def source_name(path: Any) -> str:
    """What messages call the input."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"a path must be text or a Path, not {path!r}")
    name = os.fsdecode(path)
    if not name or "\0" in name:
        raise InputError(f"{name!r} is not the name of a file")
    return "standard input" if path == STANDARD_INPUT else name


@contextmanager
def open_source(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    with file_errors("read", source_name(path)):
        if path == STANDARD_INPUT and sys.stdin is None:
            raise InputFileError("cannot read standard input: it is closed")
        with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else Path(path).open("rb") as file:
            try:
                yield file
            except (EOFError, gzip.BadGzipFile, zlib.error):
                raise InputError(f"{source_name(path)} is compressed, but is damaged or cut short") from None


def peek(file: BinaryIO) -> tuple[bytes, BinaryIO]:
    """A stream's start, which ends in a whole character, and the stream from its beginning."""
    start = file.read(_START)
    while not start[-1:].isascii() and len(start) < 2 * _START and (more := file.read(4)):
        start += more
    return start, io.BufferedReader(_Rewound(start, file))


def as_text(file: BinaryIO, name: str) -> TextIO:
    """The text of a stream, which gzip may have compressed."""
    start, file = peek(file)
    if start.startswith(b"\x1f\x8b"):
        start, file = peek(cast(BinaryIO, gzip.GzipFile(fileobj=file)))
    return io.TextIOWrapper(file, encoding_of(start, name), "replace")


class _Rewound(io.RawIOBase):
    """A stream whose `start` has been read already, from its beginning. Pipes cannot seek."""

    def __init__(self, start: bytes, rest: BinaryIO) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._start.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
