"""Real Dask processes on 127.0.0.1, and units that make their faults happen on cue."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

TESTS = Path(__file__).parent
LOOPBACK_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "what the test waits for did not happen"
        time.sleep(0.02)
    return value


class Cluster:
    """A scheduler that cannot import the package, which it must not need, and one-thread workers."""

    def __init__(self, folder, **settings):
        self.folder, self.processes = folder, []
        self._settings = {f"DASK_DISTRIBUTED__{name}": str(value) for name, value in settings.items()}

    def __enter__(self):
        self.file = contact = self.folder / "scheduler.json"
        arguments = ["scheduler", "--port", "0", "--scheduler-file", contact]
        self.scheduler = self._start(arguments, package_of_version(self.folder, None))
        try:
            wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        except BaseException:
            self.__exit__()
            raise
        self.address = json.loads(contact.read_text())["address"]
        return self

    def __exit__(self, *error):
        for process in self.processes:
            process.kill()
            process.wait()

    def add_workers(self, count, package=TESTS.parents[1]):
        """Start workers that import the package from that folder, and wait until they have joined."""
        arguments = ["worker", self.address, "--nthreads", "1", "--no-nanny", "--memory-limit", "0"]
        workers = [self._start(arguments, package) for _ in range(count)]
        wait_until(lambda: all("Registered to" in worker.log.read_text() for worker in workers))
        return workers

    def listening_hosts(self):
        sockets = [each for process in self.processes for each in psutil.Process(process.pid).net_connections()]
        return {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN}

    def _start(self, arguments, package):
        log = self.folder / f"{arguments[0]}-{len(self.processes)}.log"
        paths = {"PYTHONPATH": f"{package}{os.pathsep}{TESTS}", "DASK_TEMPORARY_DIRECTORY": str(self.folder)}
        with log.open("w") as file:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *LOOPBACK_ONLY],
                env={**os.environ, **self._settings, **paths},
                cwd=self.folder,
                stdout=file,
                stderr=file,
            )
        process.log = log
        self.processes.append(process)
        return process


def local_cluster(**options):
    """A cluster object with no workers so far, on 127.0.0.1 only."""
    from distributed import LocalCluster

    private = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None, "scheduler_kwargs": private}
    return LocalCluster(n_workers=0, threads_per_worker=1, processes=False, **loopback, **options)


def two_workers(tmp_path_factory):
    """A cluster of two workers that tests share, and leave unharmed."""
    with Cluster(tmp_path_factory.mktemp("pair")) as cluster:
        cluster.add_workers(2)
        yield cluster


def package_of_version(folder, version):
    """A folder to import another release of the package from. With None, importing it fails."""
    package = folder / f"release-{version}" / "nqueens_batch"
    package.mkdir(parents=True, exist_ok=True)
    if version is None:
        (package / "__init__.py").write_text("raise ModuleNotFoundError(\"No module named 'nqueens_batch'\")")
    else:
        lines = [
            f"__path__.append({str(TESTS.parents[1] / 'nqueens_batch')!r})",
            "from nqueens_batch.support import version",
            f"version.VERSION = {version!r}",
        ]
        (package / "__init__.py").write_text("\n".join(lines))
    return package.parent


@dataclass(frozen=True)
class Call:
    """A unit that calls a function of this module, or a built-in one."""

    function: object
    arguments: tuple = ()
    cost: float = 1.0

    def solve(self):
        return self.function(*self.arguments)


def task_number():
    from distributed import get_worker

    return int.from_bytes(get_worker().get_current_task().encode())


def pause_this_worker():
    """Do as Dask does when a worker lacks memory, once the worker has been given its next task."""
    from distributed import Status, get_worker

    worker = get_worker()
    wait_until(lambda: worker.state.ready)
    worker.loop.add_callback(setattr, worker, "status", Status.paused)
    wait_until(lambda: worker.status == Status.paused)
    return 0


def sign_in(folder, name=""):
    with (folder / f"{os.getpid()}{name}").open("a") as file:
        file.write("x")


def hold(folder, number=0):
    """Leave a file named for this process and unit, then wait until the test makes the file `go`."""
    sign_in(folder, f"-{number}")
    wait_until((folder / "go").exists)
    return number
