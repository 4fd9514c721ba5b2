"""The format that a file's name promises. Nothing is written under another format's ending."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from nqueens_batch.errors import InputError, ResourceError

BINARY_FORMATS = ("npy", "parquet")
_PLAIN = ("txt", "text", "out", "dat", "log", "tmp")
_ENDING = re.compile(r"\.((?![0-9]+$)[a-z0-9]{1,9})$")  # neither the number in n8.1, nor the ten letters from mktemp


class Format(NamedTuple):
    name: str
    zipped: bool = False


def ending_of(file: str) -> str:
    """The ending that promises a format, in small letters and without its dot. Empty if there is none."""
    match = _ENDING.search(Path(file).name.lower())
    return match[1] if match and match[1] not in _PLAIN else ""


def choose_format(file: str, offered: Sequence[str], asked: str | None = None, default: str = "csv") -> Format:
    """The format by the file's ending, else the one asked for, else the default."""
    zipped = ending_of(file) == "gz"
    ending = ending_of(file[: -len(".gz")] if zipped else file)
    if ending and ending not in offered:
        choices = ", ".join(f".{name}" for name in offered)
        raise InputError(f"cannot write {file}: .{ending} is not a format of this command; use {choices} or .txt")
    if ending and asked not in (None, ending):
        raise InputError(f"--format {asked} does not go with a .{ending} file; leave it out, or end the name in .txt")
    if zipped and ending in BINARY_FORMATS:
        raise InputError(f"cannot write {file}: .gz goes only after a text format; leave it out")
    if ending == "parquet":
        load_pyarrow()
    return Format(ending or asked or default, zipped)


def load_pyarrow() -> Any:
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise ResourceError(
            f"Parquet needs pyarrow ({error}); install the extra `parquet`, or: pip install pyarrow"
        ) from error
    return pyarrow
