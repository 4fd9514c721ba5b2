"""What tells this code from any other, also between two releases."""

import hashlib
from functools import cache
from pathlib import Path

from nqueens_batch.support.version import VERSION

_PACKAGE = Path(__file__).parents[1]


@cache
def this_build() -> str:
    """The version and a hash of the package's source, as in `2.0.0+1a2b3c4d`."""
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(_PACKAGE).as_posix() for path in _PACKAGE.rglob("[!.]*.py")):
        digest.update(name.encode() + b"\0" + (_PACKAGE / name).read_bytes())
    return f"{VERSION}+{digest.hexdigest()[:8]}"
