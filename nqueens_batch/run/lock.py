"""The lock that gives a folder one writer at a time."""

import errno
from contextlib import ExitStack
from pathlib import Path

from filelock import FileLock, SoftFileLease, Timeout

from nqueens_batch.errors import ResourceError, file_errors
from nqueens_batch.support.progress import LOG

LOCK, LEASE = ".nqueens-batch.lock", ".nqueens-batch.lease"
LEASE_SECONDS = 10.0  # all writers must agree on this

_NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)


class FolderLock(ExitStack):
    """The system's lock, which ends with its process, so that the file itself means nothing.

    Some file systems have no such locks. There a writer keeps renewing a lease, and the next one takes over
    a lease that it has watched stand still. That needs no common clock, and works for a job killed on any host.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._lease: SoftFileLease | None = None
        with file_errors("write in", folder), ExitStack() as undo:
            undo.push(self)
            try:
                if not self._take_system_lock() or (folder / LEASE).exists():
                    self._take_lease()
            except Timeout:
                raise in_use(folder) from None
            undo.pop_all()

    def require_held(self) -> None:
        if self._lease and self._lease.compromise:
            raise ResourceError(f"another run took over {self._folder} while this one stood still; wait for that one")

    def _take_system_lock(self) -> bool:
        try:
            self.enter_context(FileLock(self._folder / LOCK, timeout=0, fallback_to_soft=False))
        except OSError as error:
            if error.errno in _NO_LOCKS:
                return False
            raise
        return True

    def _take_lease(self) -> None:
        path = self._folder / LEASE
        if path.exists():
            LOG.info(f"waiting up to {1.5 * LEASE_SECONDS:g} s to see whether the run that holds {path} is alive")
        self._lease = SoftFileLease(path, lease_duration=LEASE_SECONDS, timeout=1.5 * LEASE_SECONDS)
        self.enter_context(self._lease)


def in_use(folder: Path) -> ResourceError:
    return ResourceError(f"{folder} is in use by another run; wait for it, or use another --out")
