"""Refusing results that would not fit in memory or on the disk."""

import shutil
from pathlib import Path

from nqueens_batch.errors import ResourceError, TooLargeError, file_errors
from nqueens_batch.support import machine
from nqueens_batch.support.atomic import nearest_existing
from nqueens_batch.support.wording import byte_size


def require_memory(needed: int, what: str, remedy: str, available: int | None = None) -> None:
    available = machine.available_memory() if available is None else available
    if needed > available:
        raise TooLargeError(
            f"{what} would take about {byte_size(needed)} of memory, but {byte_size(available)} are available; {remedy}"
        )


def require_space(path: Path, size: int, what: str, remedy: str) -> None:
    """Refuse to start on `size` bytes that the disk under `path`, which need not exist yet, cannot hold."""
    with file_errors("write", path):
        free = shutil.disk_usage(nearest_existing(path.absolute())).free
    if size > free:
        raise ResourceError(f"{what} would take {byte_size(size)}, but {byte_size(free)} are free; {remedy}")
