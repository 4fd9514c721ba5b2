"""Remarks and progress, on standard error."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from nqueens_batch.support.progress import LOG, Progress
from nqueens_batch.support.wording import duration

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

_BAR_AFTER = 0.5  # seconds; shorter work ends before a bar could be read
_FIRST_LINE_AFTER = 10.0
_LONGEST_PAUSE = 600.0


def say(message: str) -> None:
    with suppress(OSError):
        sys.stderr.write(message + "\n")  # looked up each time: a live bar redirects the stream
        sys.stderr.flush()


class _Remarks(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


def show_remarks() -> None:
    LOG.addHandler(_Remarks())
    LOG.setLevel(logging.INFO)
    LOG.propagate = False


def be_quiet() -> None:
    """Leave only warnings and errors."""
    LOG.setLevel(logging.WARNING)


def is_quiet() -> bool:
    return not LOG.isEnabledFor(logging.INFO)


class TerminalProgress(Progress):
    """A bar with the time left on a terminal; in a log, a plain line now and then."""

    @contextmanager
    def track(self, label: str, total: float, done: float = 0.0) -> Iterator[Callable[[float], None]]:
        tracker = _Tracker(label, total, done)
        try:
            yield tracker.advance
        finally:
            tracker.close()


class _Tracker:
    def __init__(self, label: str, total: float, done: float) -> None:
        self._label, self._total, self._done = label, total, done
        self._first: tuple[float, float] | None = None  # the time and the work done when the first unit ended
        self._on_terminal = sys.stderr.isatty()
        self._show_at = _BAR_AFTER if self._on_terminal else _FIRST_LINE_AFTER
        self._bar: Bar | None = None

    def advance(self, cost: float) -> None:
        self._done += cost
        # The first unit may have waited for the compiler, so the pace is taken from its end.
        then, done_then = self._first = self._first or (time.monotonic(), self._done)
        elapsed = time.monotonic() - then
        if elapsed < self._show_at or is_quiet() or self._done <= done_then:
            return
        left = elapsed * max(0.0, self._total - self._done) / (self._done - done_then)
        fraction = min(1.0, self._done / self._total)
        status = f"{fraction:.0%}, about {duration(max(1, round(left)))} left"
        if self._on_terminal:
            self._draw(fraction, status)
            self._show_at = elapsed + 0.2
        else:
            say(f"{self._label}: {status}")
            self._show_at = elapsed + min(elapsed, _LONGEST_PAUSE)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()

    def _draw(self, fraction: float, status: str) -> None:
        if self._bar is None:
            from rich import console, progress

            self._bar = progress.Progress(
                progress.TextColumn(self._label, markup=False),
                progress.BarColumn(),
                progress.TextColumn("{task.description}"),
                console=console.Console(stderr=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
            )
            self._bar.add_task(status, total=1.0)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], completed=fraction, description=status, refresh=True)
