import shlex
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import pytest

from nqueens_batch import InputError, InputTypeError
from nqueens_batch.run.programs import check_programs, our_program, run_program

PYTHON = f'"{sys.executable}" -I -S'
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals, or usage that Wine does not keep")
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells what processes share")

# It leaves a child behind, in a session of its own, and notes both ids.
PARENT = """
import os, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(99)"], start_new_session=True)
with open(__file__ + ".new", "w") as file: file.write(f"{os.getpid()} {child.pid}")
os.rename(__file__ + ".new", __file__ + ".pids")
"""


@pytest.fixture
def command(tmp_path):
    def write(source):
        (tmp_path / "my solver.py").write_text(source)
        return f'{PYTHON} "{tmp_path / "my solver.py"}" {{n}} w={{workers}}'

    return write


def call(command, timeout=None, **answers):
    (program,) = check_programs({"it": command}, answers)
    return run_program(program, 8, 2, timeout)


def wait_for(condition):
    for _ in range(1000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("it never came about")


def have_ended(folder):
    return not any(psutil.pid_exists(int(pid)) for pid in (folder / "my solver.py.pids").read_text().split())


@pytest.mark.parametrize(
    ("solvers", "answers", "message"),
    [
        ({"a": "no-such-solver {n}"}, {}, "no such command"),
        ({"a": "'open {n}"}, {}, "no closing quotation"),
        ({"a": " "}, {}, "not a command"),
        ({"a": PYTHON}, {"a": "("}, "not a regular expression"),
        ({"a": PYTHON}, {"b": "x"}, "no solver of that name"),
        *[({name: PYTHON}, {}, "printable name") for name in ("", " a", "a\n", "\ud800")],
        *[({name: PYTHON}, {}, "our own") for name in ("nqueens-batch", "Rows", "colours/avx2", "rows listed")],
    ],
)
def test_what_cannot_run_is_refused(solvers, answers, message):
    with pytest.raises(InputError, match=message):
        check_programs(solvers, answers)


@pytest.mark.parametrize(("solvers", "answers"), [(["a=b"], {}), ({"a": ["b"]}, {}), ({1: "b"}, {}), ({}, "a")])
def test_wrong_types_are_refused(solvers, answers):
    with pytest.raises(InputTypeError):
        check_programs(solvers, answers)


def test_a_program_gets_its_words_but_no_shell_and_no_input(command):
    done = call(command("import sys; print(sys.argv[1:], repr(sys.stdin.read()))") + " ';' $HOME {x}", it=r"w=(\d)")
    assert (done.status, done.solutions, done.output) == ("ok", 2, "['8', 'w=2', ';', '$HOME', '{x}'] ''")


@pytest.mark.parametrize(
    ("source", "status", "count", "end"),
    [
        ("import sys; print(91); print(5, file=sys.stderr)", "ok", 91, "91\n5"),
        ("print('92 solutions'); print('Q...\\n' * 99999)", "ok", 92, "Q..."),
        ("import os; os.write(1, b'\\xff')", "unreadable", None, "\ufffd"),
        *[
            (f"import os; os.write(1, {'Lösungen: 92'.encode(encoding)})", "ok", 92, "sungen: 92")
            for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252", "cp850")
        ],
        ("print(92); 1 / 0", "failed", None, "division by zero\n[exit status 1]"),
        ("while True: print('x' * 9999)", "failed", None, "100 MB of output]"),
        ("import os\nwhile True: os.write(2, b'x' * 9999)", "failed", None, "100 MB of output]"),
        pytest.param("import os; os.kill(0, 9)", "failed", None, "signal 9: Killed]", marks=posix),
    ],
)
def test_each_ending_is_recorded(command, source, status, count, end):
    done = call(command(source))
    assert (done.status, done.solutions, done.output[-len(end) :]) == (status, count, end)
    assert len(done.output) < 700


@posix
def test_a_file_that_is_no_program_fails(tmp_path):
    (tmp_path / "text").write_text("hello")
    (tmp_path / "text").chmod(0o755)
    done = call(shlex.quote(str(tmp_path / "text")))
    assert (done.status, done.output[:10]) == ("failed", "cannot run")


@pytest.mark.skipif(sys.platform == "darwin", reason="a process can leave its group for good there")
@pytest.mark.parametrize(("end", "timeout", "status"), [("print(92)", None, "ok"), ("time.sleep(99)", 2, "timeout")])
def test_no_process_is_left(command, tmp_path, end, timeout, status):
    assert call(command(PARENT + end), timeout).status == status
    wait_for(lambda: have_ended(tmp_path))


@pytest.mark.skipif(sys.platform != "linux", reason="needs signals, and orphans that can be adopted")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_no_process_outlives_the_job(command, tmp_path, name):
    job = "import sys; from nqueens_batch.run.programs import *; run_program(Program('a', sys.argv[1]), 8, 1, None)"
    with subprocess.Popen([sys.executable, "-c", job, command(PARENT + "time.sleep(99)")]) as process:
        wait_for((tmp_path / "my solver.py.pids").exists)
        process.send_signal(signal.Signals[name])
    wait_for(lambda: have_ended(tmp_path))


@linux
def test_usage_includes_the_children_but_not_this_process(command):
    ballast = b"x" * 100_000_000
    assert call("true").peak_mb is None
    assert 40 < call(command("held = b'x' * 40_000_000")).peak_mb < 60 < len(ballast) / 1e6
    child = "import time; held = b'x' * 60_000_000\nwhile time.process_time() < 0.2: pass\ntime.sleep(0.7)"
    start = f"subprocess.Popen([sys.executable, '-S', '-c', {child!r}])"
    done = call(command(f"import subprocess, sys\nfor one in [{start}, {start}]: one.wait()"))
    assert 120 < done.peak_mb < 200
    assert done.cpu_seconds >= 0.4


@linux
def test_pages_that_forks_share_count_once(command):
    source = "import os, time\nheld = b'x' * 200_000_000\nfor _ in range(3): os.fork()\ntime.sleep(1)"
    assert 200 < call(command(source)).peak_mb < 240


@posix
@pytest.mark.parametrize("forks", [0, 1])
def test_the_memory_of_several_processes_is_unknown_on_macos(command, monkeypatch, forks):
    monkeypatch.setattr("nqueens_batch.run.programs.sys", SimpleNamespace(platform="darwin"))
    source = f"import os, time\nheld = b'x' * 50_000_000\nfor _ in range({forks}): os.fork()\ntime.sleep(1)"
    assert (call(command(source)).peak_mb is None) == bool(forks)


def test_a_command_without_n_gets_it_on_standard_input():
    done = call(f"{PYTHON} -c 'print(int(input()) + 84)'")
    assert (done.status, done.solutions) == ("ok", 92)


def test_ours_runs_as_a_program_whatever_is_in_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "click.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    done = run_program(our_program("rows", None), 8, 2, None)
    assert (done.status, done.solutions) == ("ok", 92)
    assert "no such back end" in run_program(our_program("rows", "other"), 8, 2, None).output
