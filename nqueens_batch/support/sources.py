"""The source that this process runs. An upgrade or an edit may have changed the files since they were imported."""

import hashlib
import re
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(r"^from nqueens_batch([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def _stamp(file: Path) -> tuple[int, ...]:
    status = file.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


_STAMPS_AT_IMPORT = {file: _stamp(file) for file in _PACKAGE.rglob("[!.]*.py")}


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
