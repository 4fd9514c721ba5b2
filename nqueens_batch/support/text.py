"""An input that the user names, and its text as people save it: UTF-8, UTF-16 with a mark, or Windows-1252."""

import gzip
import io
import os
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from math import inf
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

from nqueens_batch.errors import InputError, InputFileError, InputTypeError, file_errors

DELIMITERS = ",;\t|"
LONGEST_LINE = 32_000_000  # characters; a million queens take 7 to 20 MB

_TERMINAL_CODE = r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]*+\x07?|[ -/]*+[0-~])"
_INVISIBLE = re.compile(rf"[\ufeff\ufe0e\ufe0f\u200b-\u200f\u2060\x1a]|{_TERMINAL_CODE}")
_UNUSUAL = re.compile("[\u00a0\u2000-\u200a\u202f\u3000\uff01-\uff5e]")  # spaces, wide ASCII
_GROUP_SPACE = re.compile(r"(?<=[0-9])[\u00a0\u2009\u202f](?=[0-9]{3}(?![0-9]))")
_FENCE = re.compile(r"^[ \t]*+```\w*+[ \t]*+$", re.M)
STANDARD_INPUT = "-"
_START = 1 << 16  # bytes that show a stream's encoding


def encoding_of(content: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # The library's scores expect prose, and take a drawn board for noise. These settings switch them off.
    matches = from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=inf,
        language_threshold=inf,
        preemptive_behaviour=False,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
    )
    if not matches or "\0" in str(matches[0]):
        raise InputError(f"{name} is not a text file; save it as CSV or plain text, in UTF-8")
    return matches[0].encoding


def decode(content: bytes, name: str = "the file") -> str:
    """The text of a whole file. Every line ends in `\\n`."""
    return re.sub(r"\r\n?", "\n", content.decode(encoding_of(content, name))).removeprefix("\ufeff")


def tidied(text: str) -> str:
    """The text without what pasting and joining files leave in it. Every line keeps its number."""
    if not text.isascii() or "\x1a" in text or "\x1b" in text:
        text = _GROUP_SPACE.sub("", _INVISIBLE.sub("", text))
        text = _UNUSUAL.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return _FENCE.sub("", text) if "```" in text else text


def path_named(path: Any) -> Path:
    """An argument that must be a path."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"a path must be text or a Path, not {path!r}")
    name = os.fsdecode(path)
    if not name or "\0" in name:
        raise InputError(f"{name!r} is not the name of a file or a folder")
    return Path(name)


def source_name(path: Any) -> str:
    """What messages call the input."""
    path_named(path)
    return "standard input" if path == STANDARD_INPUT else os.fsdecode(path)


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
