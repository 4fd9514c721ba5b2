"""The lock that gives a folder one writer at a time.

It is a lease: a file that names its holder, who keeps renewing it. The system's own locks would not do, since many
clusters' file systems grant them on each node apart. A lease is taken over at once if its holder was a process of
this host that has ended, and otherwise once it has been seen to stand still. That needs no common clock.
"""

import os
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, SoftFileLease, Timeout

from nqueens_batch.errors import ResourceError, file_errors
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.waiting import TICK

LOCK = ".nqueens-batch.lease"
LEASE_SECONDS = 10.0  # all writers must agree on this


class FolderLock:
    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, folder / LOCK
        self._lease = SoftFileLease(self._path, lease_duration=LEASE_SECONDS, thread_local=False)
        with file_errors("write in", folder):
            if _is_held_by_release_1(folder) or not (self._take(TICK) or self._take_over()):
                raise in_use(folder)
            self._held = self._path.stat()

    def require_held(self) -> None:
        """Call this before each write: a writer that was suspended may have lost its lease."""
        with file_errors("write in", self._folder), suppress(FileNotFoundError):
            if os.path.samestat(self._path.stat(), self._held):
                return
        raise ResourceError(f"another run took over {self._folder} while this one stood still; wait for that one")

    def close(self) -> None:
        self._lease.release()

    def _take(self, within: float) -> bool:
        with suppress(Timeout):
            self._lease.acquire(timeout=within)
        return self._lease.is_locked

    def _take_over(self) -> bool:
        if self._is_held_on_this_host():
            return False
        LOG.info(f"waiting up to {1.5 * LEASE_SECONDS:g} s to see whether the run that holds {self._path} is alive")
        if self._take(1.5 * LEASE_SECONDS):
            return True
        if self._lease.owner is None:  # a power cut can leave the file empty, and such a lease never runs out
            self._lease.force_break()
        return self._take(TICK)

    def _is_held_on_this_host(self) -> bool:
        """Whether its holder has this very file open. In a copy of a busy folder, nobody has."""
        import psutil

        with suppress(psutil.Error, OSError):
            return any(self._path.samefile(file.path) for file in psutil.Process(self._lease.pid).open_files())
        return False


def _is_held_by_release_1(folder: Path) -> bool:
    """A long count may outlast an upgrade. Release 1 heeds our lease, but takes the system's lock itself."""
    try:
        if (path := folder / ".nqueens-batch.lock").exists():
            with FileLock(path, timeout=0, fallback_to_soft=False):
                pass
    except OSError as error:
        return isinstance(error, Timeout)
    return False


def in_use(folder: Path) -> ResourceError:
    return ResourceError(f"{folder} is in use by another run; wait for it, or use another --out")
