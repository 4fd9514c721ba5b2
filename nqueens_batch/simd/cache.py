"""Compiled kernels on disk. Damaged machine code can count wrongly, so none is loaded without its checksum."""

import hashlib
import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core import caching, serialize
from numba.core.runtime import rtsys

from nqueens_batch.support.atomic import write_atomically

_CHECKSUM_BYTES = hashlib.sha256().digest_size


class CheckedCache(caching.NullCache):  # type: ignore[misc]
    """Stands in for numba's cache, in the same folder, for a function whose name means one variant only.

    One file holds the checksum and then the code. A file that fails is compiled anew and replaced.
    """

    def __init__(self, function: Any) -> None:
        self._numba = caching.CompileResultCacheImpl(function)
        self._path = Path(self._numba.locator.get_cache_path(), f"{self._numba.filename_base}.nbc")

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Cached code calls only numba's runtime. Readying the whole compiler would add a quarter to a short command.
        rtsys.initialize(context)
        try:
            stored = self._path.read_bytes()
        except OSError:
            return None
        checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        return self._numba.rebuild(context, pickle.loads(code)) if checksum == self._checksum(code) else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self._numba.check_cachable(compiled):
            code = serialize.dumps(self._numba.reduce(compiled))
            with suppress(OSError):  # a full disk only costs the next process a compilation
                write_atomically(self._path, self._checksum(code) + code)

    def _checksum(self, code: bytes) -> bytes:
        """It covers the name too, since another kernel's sound file would be just as wrong."""
        return hashlib.sha256(self._path.name.encode() + code).digest()
