"""Text files as people save them: UTF-8 with or without a BOM, UTF-16, UTF-32, or a Windows code page."""

import codecs
import io
from typing import BinaryIO

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_STRAY_BYTES = "nqueens_batch.cp1252"


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY_BYTES, _as_cp1252)


def encoding_of(start: bytes) -> str:
    """The codec for a file that begins with these bytes. Unmarked UTF-16 shows by where its zeros fall."""
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    even, odd = start[0:256:2].count(0), start[1:256:2].count(0)
    if max(even, odd) > len(start[:256]) // 4:
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8-sig"


def text_stream(file: BinaryIO, start: bytes) -> io.TextIOWrapper:
    """The text of a file that begins with `start`. Every line ends in `\\n`, and decoding never fails."""
    return io.TextIOWrapper(file, encoding_of(start), errors=_STRAY_BYTES)


def decode(content: bytes) -> str:
    return text_stream(io.BytesIO(content), content).read()
