"""A small process that runs one program, measures it, and ends all that the program started.

    python -I -S stopwatch.py INPUT RESULT TIMEOUT WORD...

It is a process of its own for two reasons. A child starts with its parent's peak memory, and ours is large. And
the end of its standard input stops the program, so nothing is left running however the job dies.
The file INPUT is the program's standard input. The file RESULT gets the wall time, the CPU time, the peak memory in
bytes, the peak that even the smallest program would show, and the exit status.
"""

import ctypes
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

Usage = tuple[float, float, int, int, int]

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
    _PEAK_OF_THE_JOB = 17
    _TICK = 1e-7

    def _measure(words: list[str], given: int, timeout: float) -> Usage:
        """This process joins a job object. Its descendants are born into that, and die with it."""
        windows = ctypes.windll.kernel32
        job = windows.CreateJobObjectW(None, None)
        times, limits = (ctypes.c_int64 * 6)(), (ctypes.c_int64 * 18)(0, 0, _KILL_ON_CLOSE)
        windows.SetInformationJobObject(job, _LIMITS, limits, ctypes.sizeof(limits))
        windows.AssignProcessToJobObject(job, ctypes.c_void_p(-1))  # -1 is this process
        windows.QueryInformationJobObject(job, _LIMITS, limits, ctypes.sizeof(limits), None)
        own = limits[_PEAK_OF_THE_JOB]
        started = time.perf_counter()
        process = subprocess.Popen(words, stdin=given)
        _stop_when_due(process.kill, timeout)
        status = process.wait()
        seconds = time.perf_counter() - started
        windows.QueryInformationJobObject(job, _ACCOUNTING, times, ctypes.sizeof(times), None)
        windows.QueryInformationJobObject(job, _LIMITS, limits, ctypes.sizeof(limits), None)
        user_time, kernel_time = times[0], times[1]
        return seconds, (user_time + kernel_time) * _TICK, limits[_PEAK_OF_THE_JOB] - own, own, status

else:
    import resource

    _ADOPT_ORPHANS = 36  # Linux's PR_SET_CHILD_SUBREAPER
    _ROUGHLY = 1_000_000  # bytes; the kernel keeps its counts of pages only about right
    _IGNORED = (signal.SIGPIPE, signal.SIGXFSZ)  # by Python, which a program must not inherit

    def _measure(words: list[str], given: int, timeout: float) -> Usage:
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_ADOPT_ORPHANS, 1, 0, 0, 0)
        as_input = (os.POSIX_SPAWN_DUP2, given, 0)
        started = time.perf_counter()
        pid = os.posix_spawn(words[0], words, os.environ, file_actions=[as_input], setpgroup=0, setsigdef=_IGNORED)
        _stop_when_due(lambda: _kill(pid), timeout)
        _, status = os.waitpid(pid, 0)
        seconds = time.perf_counter() - started
        _kill(-pid)
        _end_orphans()
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return seconds, usage.ru_utime + usage.ru_stime, peak, _own_peak(), os.waitstatus_to_exitcode(status)

    def _own_peak() -> int:
        """Linux starts a child's peak from this. `getrusage` would give the peak that this process inherited."""
        if sys.platform != "linux":
            return 0
        with open("/proc/self/status", "rb") as status:  # noqa: PTH123
            return 1024 * int(status.read().partition(b"VmHWM:")[2].split()[0]) + _ROUGHLY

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
    source, result, limit, *command = sys.argv[1:]
    try:
        measured = _measure(command, os.open(source, os.O_RDONLY), min(float(limit), threading.TIMEOUT_MAX))
    except OSError as error:
        os.write(2, os.fsencode(f"cannot run {command[0]}: {error.strerror}\n"))
        measured = 0, 0, 0, 0, _CANNOT_START
    with open(result, "w") as file:  # noqa: PTH123  (pathlib would add to the program's peak memory)
        file.write(" ".join(map(str, measured)))
    os._exit(0)  # a thread is still reading
