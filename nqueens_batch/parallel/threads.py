"""Units on joblib's worker threads. Kernels release the GIL, so threads scale and start at once."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from contextvars import Context, copy_context
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from nqueens_batch.errors import ResourceError
from nqueens_batch.parallel.executor import Executor, Outcome, perform
from nqueens_batch.plan import Unit
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.waiting import TICK, start_thread
from nqueens_batch.support.wording import plural

Item = TypeVar("Item")
Errand = Callable[[], None]

_UNITS_PER_WORKER = 4
_INLINE_COST = 2e-4  # handing a unit this short to a thread would take about as long as solving it
_START_WITHIN = 10.0  # seconds; Python waits for ever for a thread that ran out of memory as it began


def run_on_joblib_workers(workers: int, errands: SimpleQueue[Errand | None], arrive: Callable[[], None]) -> None:
    """Have each of joblib's workers carry out errands from the queue, until it finds None there.

    `Parallel` could dispatch the units itself, but it does not wait for a slow reader: a listing of n = 17 that
    nobody read for 5 s took 1,460 MB that way, against 150 MB. It also polls for results every 10 ms, which on
    two cores made a count take 1.7 times as long at n = 14, and about 1.1 times from n = 15 to 18.
    """
    from joblib import Parallel, delayed

    def work() -> None:
        arrive()
        while errand := errands.get():
            errand()

    Parallel(n_jobs=workers, backend="threading", batch_size=1, pre_dispatch="all")(
        delayed(work)() for _ in range(workers)
    )


def _granted(workers: int) -> int:
    """joblib gives only one thread under JOBLIB_MULTIPROCESSING=0, or where the system has no semaphores."""
    from joblib.parallel import ThreadingBackend

    if (granted := int(ThreadingBackend().effective_n_jobs(workers))) < workers:
        LOG.warning("joblib is in serial mode, so one thread does the work of %d", workers)
    return granted


class LocalExecutor(Executor):
    """The caller only ever waits on a queue, so Ctrl-C reaches it at once, though kernels cannot be interrupted.

    Two plain queues cost a unit under 6 µs of Python, and a `concurrent.futures.Future` over 20 µs.
    """

    is_local = True

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._uncollected: dict[int, tuple[Unit[Any], Context]] = {}
        self._prepared = self._abandoned = False
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._process = os.getpid()
        self._threads: list[threading.Thread] = []  # the first calls joblib, and the others are its workers
        self._errands: SimpleQueue[Errand | None] = SimpleQueue()
        self._replies: SimpleQueue[tuple[int, Outcome[Any] | BaseException]] = SimpleQueue()

    @property
    def workers(self) -> int:
        return self._workers

    @property
    def window(self) -> int:
        return _UNITS_PER_WORKER * self._workers

    def prepare(self, warm_up: Callable[[], None]) -> None:
        warm_up()
        self._start_threads()
        self._prepared = True

    def submit(self, index: int, unit: Unit[Any]) -> None:
        self._uncollected[index] = unit, copy_context()
        if unit.cost < _INLINE_COST and not self._threads and index < self.window:
            self._replies.put((index, perform(unit)))
        else:
            self._hand_over(index)

    def collect(self) -> tuple[int, Outcome[Any]]:
        if self._process != os.getpid():  # a fork copies no thread, so the child solves again what it awaits
            self._start_afresh()
            for index in self._uncollected:
                self._hand_over(index)
        index, reply = self._next_from(self._replies)
        del self._uncollected[index]
        if isinstance(reply, BaseException):
            raise reply
        return index, reply

    def cancel(self) -> None:
        self._abandoned |= bool(self._uncollected)
        self._uncollected.clear()
        self._replies = SimpleQueue()  # units already running reply to the old queue, which nobody reads
        with suppress(Empty):
            while True:
                self._errands.get_nowait()

    def close(self) -> None:
        """End the threads. Those that were prepared are waited for, unless one may still be in a kernel.

        The wait lasts until joblib's next poll, which would make a single small count take several times as long.
        """
        self.cancel()
        for _ in range(self._workers if self._threads else 0):
            self._errands.put(None)
        if self._prepared and not self._abandoned:
            for thread in self._threads:
                thread.join(_START_WITHIN)
        self._start_afresh()

    def _hand_over(self, index: int) -> None:
        (unit, context), replies = self._uncollected[index], self._replies

        def errand() -> None:
            try:
                replies.put((index, context.copy().run(perform, unit)))  # a fork may leave the original in use
            except BaseException as error:
                replies.put((index, error))

        self._start_threads()
        self._errands.put(errand)

    def _start_threads(self) -> None:
        if self._threads:
            return
        arrivals: SimpleQueue[threading.Thread] = SimpleQueue()
        errands, expected = self._errands, _granted(self._workers)

        def run_pool() -> None:
            with suppress(Exception):  # no unit's error gets here, and the caller sees that this thread has ended
                run_on_joblib_workers(self._workers, errands, lambda: arrivals.put(threading.current_thread()))

        try:
            self._threads = [start_thread(run_pool)]
            self._threads += [self._next_from(arrivals, _START_WITHIN) for _ in range(expected)]
        except BaseException as error:
            self._abandoned = True
            if not isinstance(error, Exception):
                raise
            threads = plural(self._workers, "worker thread")
            raise ResourceError(f"the system cannot start {threads}; ask for fewer workers") from error

    def _next_from(self, queue: SimpleQueue[Item], patience: float = float("inf")) -> Item:
        while patience > 0 and (not queue.empty() or self._threads[0].is_alive()):
            with suppress(Empty):
                return queue.get(timeout=TICK)
            patience -= TICK
        raise ResourceError("a worker thread died, most likely for lack of memory; ask for fewer workers")
