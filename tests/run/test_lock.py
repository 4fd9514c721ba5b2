"""One writer at a time, also on a file system without locks."""

import errno
import os
import shutil
import subprocess
import sys
import time

import pytest

from nqueens_batch import ResourceError, run_batch
from nqueens_batch.run import lock
from nqueens_batch.run.writer import Writer

fcntl = pytest.importorskip("fcntl", reason="Windows has locks on every file system")

KILLED_ELSEWHERE = """
import errno, fcntl, os, pathlib, platform, socket, sys
def flock(*arguments): raise OSError(errno.ENOSYS, "no locks")
fcntl.flock = flock
socket.gethostname = platform.node = lambda: "another-host"
from nqueens_batch.run import lock
lock.LEASE_SECONDS = 1.0
held = lock.FolderLock(pathlib.Path(sys.argv[1]))
os._exit(0)
"""


@pytest.fixture(params=[errno.ENOSYS, errno.ENOLCK], ids=errno.errorcode.get)
def without_locks(request, monkeypatch):
    def flock(*arguments):
        raise OSError(request.param, os.strerror(request.param))

    monkeypatch.setattr(fcntl, "flock", flock)
    monkeypatch.setattr(lock, "LEASE_SECONDS", 1.0)


def test_a_job_goes_on_after_one_that_was_killed_on_another_host(tmp_path, without_locks):
    run_batch(4, tmp_path)
    subprocess.run([sys.executable, "-c", KILLED_ELSEWHERE, tmp_path], check=True)
    assert "another-host" in (tmp_path / lock.LEASE).read_text()
    assert run_batch(5, tmp_path)["solutions"].tolist() == [2, 10]
    assert not (tmp_path / lock.LEASE).exists()


def test_a_living_writer_is_refused_but_a_copy_of_its_folder_is_not(tmp_path, without_locks):
    run_batch(4, tmp_path / "run")
    (tmp_path / "run" / lock.LOCK).touch()
    with lock.FolderLock(tmp_path / "run"):
        with pytest.raises(ResourceError, match="in use by another run; wait for it"):
            run_batch(5, tmp_path / "run")
        copy = shutil.copytree(tmp_path / "run", tmp_path / "copy")
        assert run_batch(5, copy)["solutions"].tolist() == [2, 10]


def test_a_writer_whose_lease_was_taken_stops(tmp_path, without_locks):
    with Writer(tmp_path) as writer:
        writer.claim()
        (tmp_path / lock.LEASE).unlink()
        with pytest.raises(ResourceError, match="took over"):
            for _ in range(600):
                writer.save()
                time.sleep(0.1)
