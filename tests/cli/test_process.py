"""The exit status tells the truth, whatever befalls the process."""

import os
import shlex
import subprocess
import sys

import pytest
from support import COMMAND, cli, heed_ctrl_c, posix_only

# A command of the test's own, in the product's process.
MADE_UP = """
import signal, sys, click
from nqueens_batch.cli.process import Commands, run_and_exit
from nqueens_batch.errors import CheckError

def command():
    {}

run_and_exit(Commands(commands=[click.command("go")(command)]))
"""


def made_up(body):
    return [sys.executable, "-c", MADE_UP.format(body), "go"]


def into_a_closed_pipe(command, errors_too=False, **env):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:  # noqa: PTH123
        stderr = pipe if errors_too else subprocess.PIPE
        done = subprocess.run(command, stdout=pipe, stderr=stderr, env={**os.environ, **env}, timeout=240)
    return done.returncode, done.stderr or b""


@pytest.mark.parametrize("env", [{}, {"PYTHONIOENCODING": "ascii"}, {"PYTHONUNBUFFERED": "1"}])
@pytest.mark.parametrize("write", ["click.echo('x' * 99_999)", "print('x')", "print('x' * 99_999, flush=True)"])
def test_a_closed_pipe_hides_no_failed_check(write, env):
    assert into_a_closed_pipe(made_up(f"{write}; return 1"), **env) == (1, b"")
    assert into_a_closed_pipe(made_up(f"{write}; raise CheckError('wrong')"), errors_too=True, **env) == (1, b"")


def test_verify_goes_on_to_a_later_failure(tmp_path):
    (good := tmp_path / "good.txt").write_text("1 3 0 2\n")
    (bad := tmp_path / "bad.txt").write_text("0 1 2 3\n")
    assert into_a_closed_pipe([*COMMAND, "verify", good, bad])[0] == 1
    assert into_a_closed_pipe([*COMMAND, "verify", good, good]) == (0, b"")


@pytest.mark.parametrize("arguments", [["list", "24", "-q"], ["--help"]])
def test_a_stream_stops_quietly_when_its_reader_has_left(arguments):
    assert into_a_closed_pipe([*COMMAND, *arguments]) == (0, b"")


@pytest.mark.parametrize("error", ["ZeroDivisionError", "EOFError", "ImportError", "RecursionError"])
def test_an_unexpected_error_is_one_line_and_no_failed_check(error):
    done = subprocess.run(made_up(f"raise {error}('first\\nsecond')"), capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (3, 1)
    assert done.stderr.startswith("nqueens-batch: unexpected ")


def test_a_disabled_compiler_is_named():
    done = cli("count", 8, env={"NUMBA_DISABLE_JIT": "1"})
    assert (done.returncode, done.stderr.count("\n"), "NUMBA_DISABLE_JIT" in done.stderr) == (3, 1, True)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's limit on address space")
@pytest.mark.parametrize(("limit", "megabytes"), [("v", 80), ("v", 200), ("v", 300), ("v", 350), ("v", 420), ("d", 98)])
def test_too_little_memory_is_one_line(limit, megabytes):
    script = f"ulimit -{limit} {megabytes * 1024}; exec {shlex.join(COMMAND)} count 17 --workers 2 -q"
    done = subprocess.run(["sh", "-c", script], capture_output=True, text=True, timeout=240)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) in [(3, "", 1), (0, "95815104\n", 0)]


@posix_only
@pytest.mark.parametrize(("ending", "status"), [("SIGINT", "130\n"), ("SIGTERM", "143\n")])
def test_a_shell_sees_the_usual_status_after_a_signal(ending, status):
    script = shlex.join(made_up(f"signal.raise_signal(signal.{ending})")) + "; echo $?"
    done = subprocess.run(
        ["bash", "-c", f"trap : INT; {script}"], capture_output=True, text=True, preexec_fn=heed_ctrl_c
    )
    assert (done.stdout, done.stderr) == (status, "interrupted\n")


@posix_only
def test_ctrl_c_stops_a_shells_loop():
    ctrl_c = made_up("import os, time; os.killpg(0, signal.SIGINT); time.sleep(60)")  # to the shell's own new group
    done = subprocess.run(
        ["bash", "-c", f"for each in 1 2 3; do {shlex.join(ctrl_c)}; done"],
        capture_output=True,
        text=True,
        start_new_session=True,
        preexec_fn=heed_ctrl_c,
    )
    assert done.stderr == "interrupted\n"


@posix_only
def test_a_scripts_background_job_outlasts_ctrl_c():
    script = shlex.join(made_up("signal.raise_signal(signal.SIGINT); print('done')")) + " & wait $!"
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "done\n", "")
