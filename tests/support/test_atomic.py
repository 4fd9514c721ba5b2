"""Files appear whole, in order, and leave nothing behind."""

import os
import stat
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest
from support import COMMAND, as_a_user, posix_only

from nqueens_batch import run_batch
from nqueens_batch.support.atomic import move_file, write_atomically


@posix_only
def test_every_rename_and_new_folder_is_synced_before_the_next(tmp_path, monkeypatch):
    events, fsync = [], os.fsync

    def note_sync(descriptor):
        if stat.S_ISDIR((found := os.fstat(descriptor)).st_mode):
            events.append(("sync", found.st_ino))
        fsync(descriptor)

    def noting(method):
        def call(path, *arguments, **options):
            method(path, *arguments, **options)
            events.append(("change", (arguments[0] if arguments else path).parent.stat().st_ino))

        return call

    run_batch(4, tmp_path / "other")  # filelock and numba make their own folders only once
    monkeypatch.setattr(os, "fsync", note_sync)
    for name in ("replace", "rename", "mkdir"):
        monkeypatch.setattr(Path, name, noting(getattr(Path, name)))
    for _ in range(2):
        run_batch("5-6", tmp_path / "new/run", list_up_to=5, fresh=True)
    changes = [at for at, event in enumerate(events) if event[0] == "change"]
    assert len(changes) > 20
    run = (tmp_path / "new").stat().st_ino  # filelock asks for the run's folder again, which is no change
    assert all(events[at + 1] == ("sync", events[at][1]) for at in changes if events[at][1] != run)


def test_a_program_that_has_a_file_open_for_a_moment_is_waited_for(tmp_path, monkeypatch):
    path, moved, replace = tmp_path / "run.json", tmp_path / "moved", Path.replace
    path.write_bytes(b"old")

    def as_on_windows(source, target):
        if not scanner.closed:
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    if os.name != "nt":
        monkeypatch.setattr(Path, "replace", as_on_windows)
    for change in (lambda: write_atomically(path, b"new"), lambda: move_file(path, moved)):
        scanner = path.open()
        threading.Timer(0.1, scanner.close).start()
        change()
    assert (list(tmp_path.iterdir()), moved.read_bytes()) == ([moved], b"new")


@posix_only
def test_on_macos_a_file_and_its_folder_are_flushed_from_the_drives_cache(tmp_path, monkeypatch):
    import fcntl

    flushed = []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda file, request: flushed.append((os.fstat(file).st_ino, request)))
    write_atomically(tmp_path / "run.json", b"new")
    assert flushed == [((tmp_path / "run.json").stat().st_ino, 51), (tmp_path.stat().st_ino, 51)]


def test_a_killed_listing_leaves_nothing_for_long(tmp_path):
    script = (
        "import os, pathlib; from nqueens_batch.support.atomic import atomic_file\n"
        "with atomic_file(pathlib.Path('n[1].csv')) as file: file.write(b'half'); file.flush(); os._exit(9)"
    )
    for without_nameless_files in ("", "import os; vars(os).pop('O_TMPFILE', 0)\n"):
        assert subprocess.run([sys.executable, "-c", without_nameless_files + script], cwd=tmp_path).returncode == 9
        assert len(list(tmp_path.iterdir())) == int(bool(without_nameless_files)) or sys.platform != "linux"
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as another_writer:
        living = tmp_path / f".n[1].csv.{another_writer.pid}.partial"
        living.touch()
        write_atomically(tmp_path / "n[1].csv", b"whole")
    assert set(tmp_path.iterdir()) == {living, tmp_path / "n[1].csv"}


def test_a_write_protected_file_is_not_replaced(tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text("mine")
    path.chmod(0o444)
    done = subprocess.run([*as_a_user(), *COMMAND, "list", "4", "-q", "-o", path], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (3, f"nqueens-batch: cannot write {path}: it is write-protected\n")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "mine")


def test_a_table_that_cannot_be_replaced_stops_no_work(tmp_path):
    run_batch(4, tmp_path)
    (tmp_path / "summary.csv").chmod(0o444)
    done = subprocess.run([*as_a_user(), *COMMAND, "run", "5-7", "--out", tmp_path], capture_output=True, text=True)
    assert done.returncode == 3
    assert "if a spreadsheet has it open" in done.stderr.splitlines()[-1]
    timings = (tmp_path / "timings.csv").read_text()
    (tmp_path / "summary.csv").chmod(0o644)
    assert run_batch("5-7", tmp_path)["solutions"].tolist() == [2, 10, 4, 40]
    assert (tmp_path / "timings.csv").read_text() == timings
    assert not (tmp_path / "old").exists()


@posix_only
def test_fresh_moves_solutions_from_another_disk(tmp_path):
    if not Path("/dev/shm").is_dir() or Path("/dev/shm").stat().st_dev == tmp_path.stat().st_dev:
        pytest.skip("there is no second file system")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as elsewhere:
        (tmp_path / "solutions").symlink_to(elsewhere)
        run_batch(6, tmp_path)
        before = (tmp_path / "solutions/n06.csv").read_bytes()
        run_batch(6, tmp_path, base=1, fresh=True)
        assert [path.read_bytes() for path in tmp_path.glob("old/*/solutions/n06.csv")] == [before]
        assert Path(elsewhere, "n06.csv").read_text().startswith("row1,")
