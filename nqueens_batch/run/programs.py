"""Solvers that are timed as whole processes: other people's programs, and ours beside them."""

import math
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, Literal

from nqueens_batch.errors import InputError, InputTypeError, file_errors
from nqueens_batch.formats.counts import read_count
from nqueens_batch.plans import METHODS
from nqueens_batch.run.record import OURS
from nqueens_batch.simd import backends
from nqueens_batch.support.machine import users_environment
from nqueens_batch.support.wording import byte_size

MOST_OUTPUT = 100_000_000  # bytes, after which a program is taken to print for ever

_STOPWATCH = [sys.executable, "-I", "-S", str(Path(__file__).with_name("stopwatch.py"))]
_READ = 32_768  # bytes at each end of the output, in which the count is sought
_SHOWN = 300  # characters
_FIRST_LOOK, _LONGEST_PAUSE = 0.05, 0.25  # seconds between looks at the memory in use
_PAUSE_PER_LOOK = 20  # a look at much memory takes long, and holds the program up


@dataclass(frozen=True)
class Program:
    name: str
    command: str
    answer: re.Pattern[str] | None = None
    variables: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Added to the user's environment."""

    def words(self, n: int, workers: int) -> list[str]:
        words = [word.replace("{n}", str(n)).replace("{workers}", str(workers)) for word in _split(self.command)]
        return [_find(words[0]) or words[0], *words[1:]]

    def pitfalls(self, workers: int) -> Iterator[str]:
        """What may make its times mean something else than the user expects."""
        if workers > 1 and "{workers}" not in self.command:
            yield f"{self.name} is not told {{workers}}, and we use {workers}; for one against one, give --workers 1"
        if signs := {"|", "<", ">", "&&", ";"}.intersection(_split(self.command)):
            yield f"{self.name} gets no shell, so {min(signs)} is only an argument; if need be, write sh -c '...'"


@dataclass(frozen=True)
class Call:
    """One call of a program. `ok` says only that a count was read."""

    seconds: float
    cpu_seconds: float
    peak_mb: float | None
    """None if it cannot be told from the stopwatch's own memory, or the system cannot add it up."""
    solutions: int | None
    status: Literal["ok", "unreadable", "failed", "timeout"]
    output: str
    """The end of what it printed, and then why it failed, if it did."""


def check_programs(solvers: Any, answers: Any) -> tuple[Program, ...]:
    solvers, answers = ({} if given is None else given for given in (solvers, answers))
    for what, value, given in (("solvers", "command", solvers), ("answers", "regular expression", answers)):
        if not isinstance(given, Mapping) or not all(isinstance(text, str) for pair in given.items() for text in pair):
            raise InputTypeError(f"{what} must map each name to a {value}, both as text, not {given!r}")
    if unmatched := [name for name in answers if name not in solvers]:
        raise InputError(f"there is an answer for {unmatched[0]!r}, but no solver of that name")
    for name, command in solvers.items():
        _check_name(name)
        _check_command(name, command)
    return tuple(Program(name, command, _pattern(name, answers.get(name))) for name, command in solvers.items())


def our_program(method: str, backend: str | None, scheduler: str | None = None) -> Program:
    """Our `count` command, from the very code that is running."""
    words = [sys.executable, "-P", "-m", "nqueens_batch", "count", "{n}", "--quiet", "--method", method]
    words += ["--scheduler", scheduler] if scheduler else ["--workers", "{workers}"]
    variables = {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), backends.VARIABLE: backend or ""}
    return Program(OURS, shlex.join(words), variables=variables)


def run_program(program: Program, n: int, workers: int, timeout: float | None) -> Call:
    """However this returns or raises, the program and all that it started have ended."""
    limit = timeout or math.inf
    with file_errors("run", program.name), tempfile.TemporaryDirectory() as folder:
        given, result = Path(folder, "input"), Path(folder, "result")
        given.write_text("" if "{n}" in program.command else f"{n}\n")
        command = [*_STOPWATCH, str(given), str(result), str(limit), *program.words(n, workers)]
        printed, errors, together = _watch(command, {**users_environment(), **program.variables})
        measured = result.read_text().split() if result.exists() else []
    seconds, cpu_seconds, largest, stopwatchs_own, status = map(float, measured or (0, 0, 0, 0, 1))
    peak = max(largest, together)
    usage = seconds, cpu_seconds, round(peak / 1e6, 1) if stopwatchs_own < peak < math.inf else None
    output = "\n".join(filter(None, (stream.text.strip()[-_SHOWN:] for stream in (printed, errors))))
    if printed.is_endless or errors.is_endless:
        return Call(*usage, None, "failed", f"{output}\n[stopped after {byte_size(MOST_OUTPUT)} of output]")
    if seconds >= limit:
        return Call(*usage, None, "timeout", output)
    if status:
        return Call(*usage, None, "failed", f"{output}\n[{_ending(int(status))}]".lstrip())
    count = read_count(printed.text, n, program.answer)
    return Call(*usage, count, "unreadable" if count is None else "ok", output)


class _Stream(threading.Thread):
    """Drains a pipe, and keeps both ends of what came."""

    def __init__(self, pipe: IO[bytes] | None) -> None:
        super().__init__(daemon=True)
        self._pipe, self._start, self._end, self._size = pipe, b"", b"", 0
        self.start()

    def run(self) -> None:
        with suppress(OSError, ValueError):  # the pipe was closed under a writer that could not be ended
            while self._pipe and not self.is_endless and (block := self._pipe.read(2 * _READ)):
                self._start, self._end = (self._start + block)[:_READ], (self._end + block)[-2 * _READ :]
                self._size += len(block)

    @property
    def is_endless(self) -> bool:
        return self._size > MOST_OUTPUT

    @property
    def text(self) -> str:
        """Without its zero bytes, the ASCII in any encoding is UTF-8, and a count needs no more."""
        # The dots spoil the two numbers that the cut may have shortened.
        kept = self._end if self._size == len(self._end) else self._start + b".0\n0." + self._end[-_READ:]
        return re.sub(r"\r\n?", "\n", kept.replace(b"\0", b"").decode("utf-8-sig", "replace"))


def _watch(command: list[str], environment: dict[str, str]) -> tuple[_Stream, _Stream, float]:
    """Run the stopwatch. Give the output, the errors, and the most memory seen in its descendants together."""
    pipe = subprocess.PIPE
    stopwatch = subprocess.Popen(
        command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, start_new_session=True
    )
    with stopwatch:
        printed, errors = _Stream(stopwatch.stdout), _Stream(stopwatch.stderr)
        try:
            peak, pause = 0.0, _FIRST_LOOK
            printed.join(pause)  # the output ends with the stopwatch, so no quick polling disturbs the program
            while printed.is_alive() and not errors.is_endless and stopwatch.poll() is None:
                started = time.thread_time()
                peak, pause = max(peak, _memory_below(stopwatch.pid)), min(1.5 * pause, _LONGEST_PAUSE)
                printed.join(max(pause, _PAUSE_PER_LOOK * (time.thread_time() - started)))
        finally:
            if stopwatch.stdin:
                stopwatch.stdin.close()
            stopwatch.wait()
            for stream in (printed, errors):
                stream.join(1)
    return printed, errors, peak


def _memory_below(pid: int) -> float:
    """What its descendants hold together, or infinity. Only Linux divides a shared page among those who share it."""
    import psutil

    def alive() -> list[psutil.Process]:
        return [process for process in psutil.Process(pid).children(recursive=True) if process.memory_info().rss]

    try:
        if os.name == "nt" or len(processes := alive()) < 2:  # the stopwatch knows the peak of one, or of a Windows job
            return 0
        if sys.platform != "linux":
            return math.inf
        together = sum(int(process.memory_full_info().pss) for process in processes)
        return together if set(processes) <= set(alive()) else 0  # the share of one that ended may have counted twice
    except psutil.Error:  # one has just ended
        return 0


def _ending(status: int) -> str:
    return f"exit status {status}" if status > 0 else f"ended by signal {-status}: {signal.strsignal(-status)}"


def _split(command: str) -> list[str]:
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    lexer.escape = "" if os.name == "nt" else "\\"  # there, a backslash belongs to a path
    return list(lexer)


def _find(word: str) -> str | None:
    return shutil.which(os.path.expanduser(word))  # noqa: PTH111  (a Path would drop the ./ of ./queens)


def _check_name(name: str) -> None:
    if not name or name != name.strip() or not name.isprintable():
        raise InputError(f"a solver needs a printable name with no space at either end, not {name!r}")
    if re.fullmatch(
        rf"nqueens-batch|({'|'.join(METHODS)})(/\w+)?( listed| by-column| without start-up)?", name, re.IGNORECASE
    ):
        raise InputError(f"the solver name {name!r} would be taken for one of our own contenders; choose another")


def _check_command(name: str, command: str) -> None:
    try:
        words = _split(command)
    except ValueError as error:
        raise InputError(f"solver {name}: cannot split {command!r} into words: {str(error).lower()}") from None
    if not words or "\0" in command:
        raise InputError(f"solver {name}: {command!r} is not a command; give one such as './queens {{n}}'")
    if not _find(words[0]) and not re.search(r"\{(n|workers)\}", words[0]):
        problem = "there is no such command"
        if os.path.isfile(words[0]):  # noqa: PTH113  (it never raises)
            runs = os.access(words[0], os.X_OK) and os.name != "nt"
            problem = f"write ./{words[0]}" if runs else "it is not executable; name its interpreter before it"
        raise InputError(f"solver {name}: cannot run {words[0]!r}: {problem}")


def _pattern(name: str, answer: str | None) -> re.Pattern[str] | None:
    try:
        return None if answer is None else re.compile(answer, re.MULTILINE)
    except (re.error, OverflowError) as error:
        raise InputError(f"the answer for {name}, {answer!r}, is not a regular expression: {error}") from None
