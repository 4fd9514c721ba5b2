"""A small process that runs one outside program, measures it, and ends all that the program started.

    python -I -S stopwatch.py RESULT TIMEOUT WORD...

It is a process of its own for two reasons. A child starts with its parent's peak memory, and ours is large. And
the end of its standard input stops the program, so nothing is left running however the job dies.
RESULT is a file that gets the wall time, the CPU time, the peak memory in bytes and the exit status.
"""

import ctypes
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

Usage = tuple[float, float, int, int]

_CANNOT_START = 127  # as in a shell


def _stop_when_due(stop: Callable[[], object], timeout: float) -> None:
    def await_end_of_input() -> None:
        os.read(0, 1)
        stop()

    for thread in (threading.Thread(target=await_end_of_input), threading.Timer(timeout, stop)):
        thread.daemon = True
        thread.start()


if sys.platform == "win32":
    import subprocess

    _ACCOUNTING, _LIMITS, _KILL_ON_CLOSE = 1, 9, 0x2000
    _TICK = 1e-7

    def _measure(words: list[str], timeout: float) -> Usage:
        """This process joins a job object. Its descendants are born into that, and die with it."""
        windows = ctypes.windll.kernel32
        job = windows.CreateJobObjectW(None, None)
        times, limits = (ctypes.c_int64 * 6)(), (ctypes.c_int64 * 18)(0, 0, _KILL_ON_CLOSE)
        windows.SetInformationJobObject(job, _LIMITS, limits, ctypes.sizeof(limits))
        windows.AssignProcessToJobObject(job, ctypes.c_void_p(-1))  # -1 is this process
        started = time.perf_counter()
        process = subprocess.Popen(words, stdin=subprocess.DEVNULL)
        _stop_when_due(process.kill, timeout)
        status = process.wait()
        seconds = time.perf_counter() - started
        windows.QueryInformationJobObject(job, _ACCOUNTING, times, ctypes.sizeof(times), None)
        windows.QueryInformationJobObject(job, _LIMITS, limits, ctypes.sizeof(limits), None)
        user_time, kernel_time, peak_of_a_process = times[0], times[1], limits[16]
        return seconds, (user_time + kernel_time) * _TICK, peak_of_a_process, status

else:
    import resource

    _ADOPT_ORPHANS = 36  # Linux's PR_SET_CHILD_SUBREAPER
    _NO_INPUT = (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0)
    _IGNORED = (signal.SIGPIPE, signal.SIGXFSZ)  # by Python, which a program must not inherit

    def _measure(words: list[str], timeout: float) -> Usage:
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_ADOPT_ORPHANS, 1, 0, 0, 0)
        started = time.perf_counter()
        pid = os.posix_spawn(words[0], words, os.environ, file_actions=[_NO_INPUT], setpgroup=0, setsigdef=_IGNORED)
        _stop_when_due(lambda: _kill(pid), timeout)
        _, status = os.waitpid(pid, 0)
        seconds = time.perf_counter() - started
        _kill(-pid)
        _end_orphans()
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return seconds, usage.ru_utime + usage.ru_stime, peak, os.waitstatus_to_exitcode(status)

    def _kill(pid: int) -> None:
        with suppress(OSError):
            os.kill(pid, signal.SIGKILL)

    def _end_orphans() -> None:
        """Also those that left the program's process group. Waiting for them adds their CPU time to ours."""
        with suppress(OSError):
            while True:
                with open(f"/proc/self/task/{os.getpid()}/children") as children:  # noqa: PTH123
                    for pid in children.read().split():
                        _kill(int(pid))
                os.wait()


if __name__ == "__main__":
    result, limit, *command = sys.argv[1:]
    try:
        measured = _measure(command, min(float(limit), threading.TIMEOUT_MAX))
    except OSError as error:
        os.write(2, os.fsencode(f"cannot run {command[0]}: {error.strerror}\n"))
        measured = 0, 0, 0, _CANNOT_START
    with open(result, "w") as file:  # noqa: PTH123  (pathlib would add to the program's peak memory)
        file.write(" ".join(map(str, measured)))
    os._exit(0)  # a thread is still reading
