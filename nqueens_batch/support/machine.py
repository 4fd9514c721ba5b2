"""This machine and this process: what they are, and what they have room for. Libraries are imported late."""

import mmap
import os
import platform
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from nqueens_batch.errors import ResourceError, TooLargeError, file_errors
from nqueens_batch.support.atomic import nearest_existing
from nqueens_batch.support.version import VERSION
from nqueens_batch.support.wording import byte_size

_LIBRARIES = ("numba", "llvmlite", "numpy", "pandas", "joblib", "distributed")
# A cgroup's files for its limit and its use, and the figures in memory.stat for the cache that it can give up.
_CGROUP_V1 = "memory.limit_in_bytes", "memory.usage_in_bytes", ("total_active_file", "total_inactive_file")
_CGROUP_V2 = "memory.max", "memory.current", ("active_file", "inactive_file")
_ENVIRONMENT_AT_START: dict[str, str] = {}


def usable_cores() -> int:
    """The cores that this process may use, with affinity, cgroup limits and SLURM's allotment honoured."""
    import joblib

    allotted = os.environ.get("SLURM_CPUS_PER_TASK", "")
    cores = int(joblib.cpu_count())
    return min(cores, int(allotted) or cores) if allotted.isdecimal() else cores


def workers_for(n_jobs: int) -> int:
    """As in joblib, -1 is one for each core, -2 is one fewer, and so on down to 1."""
    return n_jobs if n_jobs >= 0 else max(1, usable_cores() + 1 + n_jobs)


def default_workers() -> int:
    """What `joblib.parallel_config` asks for; else one in another pool's worker, and elsewhere one for each core."""
    from joblib.parallel import get_active_backend

    backend, n_jobs = get_active_backend(prefer=None, require=None)  # a hint for threads would set n_jobs to 1
    if backend.nesting_level or _in_a_pool():
        return max(1, int(n_jobs or 1))  # joblib's Dask back end itself sets -1 here, meaning the cluster
    return workers_for(int(n_jobs or -1))


def _in_a_pool() -> bool:
    """Whether multiprocessing started this process, or Dask runs this thread. Their pools fill the cores already."""
    import multiprocessing

    task = getattr(sys.modules.get("distributed.worker"), "thread_state", None)
    return multiprocessing.parent_process() is not None or hasattr(task, "execution_state")


def available_memory() -> int:
    """Bytes that this process can still take, within the limits of its container or its job."""
    import psutil

    return min([int(psutil.virtual_memory().available), *room_in_cgroups()])


def require_address_space(megabytes: int) -> None:
    """Ask ahead for code that cannot report a lack of memory: LLVM aborts, OpenBLAS exits, a new thread hangs."""
    try:
        mmap.mmap(-1, megabytes << 20, access=mmap.ACCESS_COPY).close()  # private, as the heap is; no page is touched
    except OSError as error:
        raise ResourceError("out of memory; raise the limit (ulimit -v or -d), or ask for fewer workers") from error


def room_in_cgroups(root: Path = Path("/")) -> Iterator[int]:
    """The bytes left in the process's own cgroup and in those above it, each of which binds it."""
    with suppress(OSError):
        for line in os.fsdecode((root / "proc/self/cgroup").read_bytes()).splitlines():
            _, controllers, own = line.split(":", 2)
            if not controllers or "memory" in controllers.split(","):  # version 2 names no controller
                for group in (Path(own), *Path(own).parents):
                    folder = root / "sys/fs/cgroup" / controllers / group.relative_to("/")
                    with suppress(OSError, ValueError):  # a container sees only some groups; "max" is no limit
                        yield _room_in(folder, *(_CGROUP_V1 if controllers else _CGROUP_V2))


def _room_in(group: Path, limit: str, used: str, caches: tuple[str, ...]) -> int:
    room = int((group / limit).read_text())
    with suppress(OSError):  # some sandboxes show only the limit
        room -= int((group / used).read_text())
        figures = map(str.split, (group / "memory.stat").read_text().splitlines())
        room += sum(int(size) for name, size in figures if name in caches)
    return max(room, 0)


def processor() -> str:
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


def describe() -> dict[str, str | int]:
    return {
        "host": platform.node(),
        "system": f"{platform.system()} {platform.machine()}",
        "processor": processor(),
        "cores": usable_cores(),
    }


def versions() -> dict[str, str]:
    from importlib import metadata

    found = {"nqueens-batch": VERSION, "python": platform.python_version()}
    for library in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            found[library] = metadata.version(library)
    return found


def require_memory(needed: int, what: str, remedy: str, available: int | None = None) -> None:
    available = available_memory() if available is None else available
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


def remember_environment() -> None:
    """A command calls this first, since it and its libraries go on to set variables for their own use."""
    _ENVIRONMENT_AT_START.update(os.environ)


def users_environment() -> dict[str, str]:
    """For the programs that we start. Inside someone's Python program, it is that program's as it stands."""
    return dict(_ENVIRONMENT_AT_START or os.environ)
