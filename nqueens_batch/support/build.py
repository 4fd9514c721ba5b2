"""Hashes of the source that this process runs. An upgrade or an edit may have changed the files since its import."""

import hashlib
import re
from pathlib import Path

from nqueens_batch.support.version import VERSION

_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(r"^from nqueens_batch([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def _stamp(file: Path) -> tuple[int, ...]:
    try:
        status = file.stat()
    except FileNotFoundError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


_STAMPS_AT_IMPORT = {file: _stamp(file) for file in _PACKAGE.rglob("[!.]*.py")}


def this_build() -> str:
    """The version and a hash of the package's source, as in `2.0.0+1a2b3c4d`.

    Of a file that has changed since the import, the process may run either version. So it is a build of its own.
    """
    digest = hashlib.sha256()
    for name, file in sorted((file.relative_to(_PACKAGE).as_posix(), file) for file in _STAMPS_AT_IMPORT):
        then, now = _STAMPS_AT_IMPORT[file], _stamp(file)
        digest.update(name.encode() + b"\0" + (file.read_bytes() if now == then else repr((then, now)).encode()))
    return f"{VERSION}+{digest.hexdigest()[:8]}"


def hash_with_imports(file: Path) -> str | None:
    """Of a module and all that it imports from the package, however indirectly. None if any of that has changed."""
    contents, waiting = dict[Path, bytes](), [file]
    while waiting:
        if (file := waiting.pop()) not in contents:
            contents[file] = file.read_bytes()
            if file.is_relative_to(_PACKAGE) and _stamp(file) != _STAMPS_AT_IMPORT.get(file):
                return None
            for module, names in _IMPORT.findall(contents[file].decode()):
                path = _PACKAGE.joinpath(*module.split("."))
                meant = (
                    path.with_suffix(".py"),
                    *(path / f"{name}.py" for name in ("__init__", *re.findall(r"\w+", names))),
                )
                waiting += filter(_STAMPS_AT_IMPORT.__contains__, meant)
    return hashlib.sha256(b"\0".join(contents.values())).hexdigest()
