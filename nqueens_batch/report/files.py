"""A report's files. Each is sealed with its own checksum, which tells it from a user's file or edit.

comparison.csv has no room for a seal, so the page holds its checksum.
"""

import re
import struct
import zlib
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from nqueens_batch.errors import InputFileError, file_errors
from nqueens_batch.support.atomic import write_atomically
from nqueens_batch.support.ownership import Owner, checksum, owner
from nqueens_batch.support.progress import LOG

PAGE = "report.html"
PLOTS = "plots"
COMPARISON = "comparison.csv"

_LABEL = b"written by nqueens-batch report, sha256 "
_SEAL = re.compile(_LABEL + rb"([0-9a-f]{64})")
_LISTING = re.compile(rb"<!-- plots: ([a-z0-9. -]*) -->")
_NOTED = re.compile(rb"<!-- comparison.csv: ([0-9a-f]{64}) -->")
# A user's file may have had one of these names before a report needed it.
_OPTIONAL = re.compile(r"comparison\.csv|(ratios|comparison-.+)\.(svg|png)")
_PNG_END = 12  # bytes in the chunk that must come last


def save(folder: Path, page: bytes, plots: Mapping[str, bytes], comparison: bytes) -> Path:
    """Write them, and give the page's path. If a foreign file is in the way of a needed one, write none."""
    page += b"<!-- plots: %s -->\n" % " ".join(plots).encode()
    contents = {folder / PLOTS / name: plot for name, plot in plots.items()}
    contents |= {folder / COMPARISON: comparison, folder / PAGE: page}
    with file_errors("write", folder / PAGE):
        if (folder / PLOTS).is_symlink() or (folder / PLOTS).is_file():
            raise _in_the_way(folder / PLOTS)
        old_page = (folder / PAGE).read_bytes() if (folder / PAGE).is_file() else b""
        owners = {path: _owner(path, content, old_page) for path, content in contents.items()}
        foreign = [path for path in contents if owners[path] is Owner.FOREIGN]
        if needed := [path for path in foreign if not _OPTIONAL.fullmatch(path.name)]:
            raise _in_the_way(needed[0])
        for path in foreign:
            LOG.warning("%s is left as it is, since `report` did not make it; move it to get the report's", path)
            del contents[path]
        if folder / COMPARISON in contents:
            contents[folder / PAGE] += b"<!-- comparison.csv: %s -->\n" % checksum(comparison).encode()
        # A user's copy of a plot is sealed too, but is not listed.
        listed = {folder / PLOTS / name for name in b" ".join(_LISTING.findall(old_page)).decode().split()}
        for path, content in contents.items():
            if owners[path] is Owner.EDITED:
                _keep_edited(path)
            path.parent.mkdir(exist_ok=True)
            write_atomically(path, content if path.name == COMPARISON else _sealed(content, path.suffix))
        for path in listed - set(contents):
            if _owner(path, b"", old_page) is Owner.US:
                path.unlink()
    return folder / PAGE


def _owner(path: Path, new: bytes, old_page: bytes) -> Owner:
    if path.is_symlink() or path.is_dir():
        return Owner.FOREIGN
    if not path.exists():
        return Owner.NOBODY
    found = path.read_bytes()
    if path.name == COMPARISON:
        noted = [digest.decode() for digest in _NOTED.findall(old_page)]
        is_known = noted or found.splitlines()[:1] == new.splitlines()[:1]  # by its header, where the page is lost
        return owner(checksum(found), [*noted, checksum(new)] if is_known else [])
    noted = [digest.decode() for digest in _SEAL.findall(found)[-1:]]
    return owner(checksum(found.replace(_seal("".join(noted), path.suffix), b"")), noted)


def _in_the_way(path: Path) -> InputFileError:
    return InputFileError(f"cannot write {path}: `report` did not make what is there; move or rename it")


def _seal(digest: str, suffix: str) -> bytes:
    if suffix != ".png":
        return b"<!-- " + _LABEL + digest.encode() + b" -->\n"
    chunk = b"tEXtComment\0" + _LABEL + digest.encode()
    return struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))


def _sealed(content: bytes, suffix: str) -> bytes:
    end = len(content) - (_PNG_END if suffix == ".png" else 0)
    return content[:end] + _seal(checksum(content), suffix) + content[end:]


def _keep_edited(path: Path) -> None:
    copies = (path.with_stem(f"{path.stem}.edited-{number}") for number in count(1))
    copy = next(copy for copy in copies if not copy.exists())
    path.rename(copy)
    LOG.warning("%s was edited; that version is kept as %s", path, copy.name)
