"""One writer at a time, on one host or several."""

import shutil
import signal
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest
from filelock import FileLock
from support import posix_only

from nqueens_batch import ResourceError, run_batch
from nqueens_batch.run import lock

HOLDER = """
import pathlib, socket, sys
if sys.argv[2] == "elsewhere":
    import os
    socket.gethostname, os.getpid = lambda: "another-host", lambda: 2**22 + 1
from nqueens_batch.run import lock
lock.LEASE_SECONDS = float(sys.argv[3])
held = lock.FolderLock(pathlib.Path(sys.argv[1]))
print(flush=True)
input()
held.require_held()
"""


@contextmanager
def holder(folder, where):
    command = [sys.executable, "-c", HOLDER, folder, where, str(lock.LEASE_SECONDS)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline(), process.stderr.read()
            yield process
        finally:
            process.kill()


@pytest.fixture
def short_lease(monkeypatch):
    monkeypatch.setattr(lock, "LEASE_SECONDS", 2.0)


@pytest.fixture
def waits(caplog):
    caplog.set_level("INFO", "nqueens_batch")
    return lambda: "waiting" in caplog.text


@pytest.mark.parametrize("where", ["here", "elsewhere"])
def test_a_living_writer_is_refused_and_a_killed_one_is_followed(tmp_path, short_lease, waits, where):
    run_batch(4, tmp_path)
    with holder(tmp_path, where), pytest.raises(ResourceError, match="in use by another run; wait for it"):
        run_batch(5, tmp_path)
    assert (tmp_path / lock.LOCK).exists()
    assert run_batch(5, tmp_path)["solutions"].tolist()[-1] == 10
    assert not (tmp_path / lock.LOCK).exists()
    assert waits() == (where == "elsewhere")


def test_a_copy_of_a_busy_folder_is_free(tmp_path, short_lease):
    run_batch(4, tmp_path / "run")
    with closing(lock.FolderLock(tmp_path / "run")):
        copy = shutil.copytree(tmp_path / "run", tmp_path / "copy")
        assert run_batch(5, copy)["solutions"].tolist()[-1] == 10


def test_a_lease_that_a_power_cut_emptied_blocks_nothing(tmp_path, short_lease):
    (tmp_path / lock.LOCK).touch()
    assert run_batch(5, tmp_path)["solutions"].tolist() == [10]


@posix_only
def test_a_suspended_writer_on_this_host_keeps_its_folder(tmp_path, short_lease):
    with holder(tmp_path, "here") as process:
        process.send_signal(signal.SIGSTOP)
        with pytest.raises(ResourceError, match="in use"):
            lock.FolderLock(tmp_path)


@posix_only
def test_a_writer_that_was_taken_over_stops_before_its_next_write(tmp_path, short_lease):
    with holder(tmp_path, "elsewhere") as process:
        process.send_signal(signal.SIGSTOP)
        with closing(lock.FolderLock(tmp_path)) as new:
            process.send_signal(signal.SIGCONT)
            assert b"another run took over" in process.communicate(b"\n")[1]
            new.require_held()


def test_a_run_of_release_1_that_is_still_at_work_is_heeded(tmp_path):
    with FileLock(tmp_path / ".nqueens-batch.lock"), pytest.raises(ResourceError, match="in use"):
        run_batch(5, tmp_path)
    assert run_batch(5, tmp_path)["solutions"].tolist() == [10]
