"""The format that a file's name promises. Nothing is written under another format's ending."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from nqueens_batch.errors import InputError, ResourceError
from nqueens_batch.formats.layouts import FORMATS

SOLUTION_FORMATS = (*FORMATS, "npy", "parquet")
_OTHER_FORMATS = (
    "xls xlsx xlsm xlsb ods numbers psv "  # spreadsheets
    "arrow feather ipc pq orc avro h5 hdf hdf5 nc mat npz pkl pickle msgpack rds rdata rda dta sav "  # data frames
    "db sqlite sqlite3 duckdb sql ndjson xml yaml yml toml pgn "  # databases and structured text
    "htm html md markdown tex latex pdf rtf doc docx odt pptx png svg jpg jpeg gif "  # documents and pictures
    "gz gzip bz2 xz lzma zst zstd lz4 br z zip 7z rar tar tgz"  # archives
)


class Format(NamedTuple):
    name: str
    zipped: bool = False


def ending_of(file: str) -> str:
    """The ending that promises a format, in small letters and without its dot. Empty if there is none."""
    ending = Path(file).suffix[1:].lower()
    return ending if ending in (*SOLUTION_FORMATS, *_OTHER_FORMATS.split()) else ""


def choose_format(file: str, offered: Sequence[str], asked: str | None = None, default: str = "csv") -> Format:
    """The format by the file's ending, else the one asked for, else the default."""
    zipped = ending_of(file) == "gz"
    ending = ending_of(file[: -len(".gz")] if zipped else file)
    if ending and ending not in offered:
        choices = ", ".join(f".{name}" for name in offered)
        raise InputError(f"cannot write {file}: .{ending} is not a format of this command; use {choices} or .txt")
    if ending and asked not in (None, ending):
        raise InputError(f"--format {asked} does not go with a .{ending} file; leave it out, or end the name in .txt")
    if zipped and ending and ending not in FORMATS:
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
