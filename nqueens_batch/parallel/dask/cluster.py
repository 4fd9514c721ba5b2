"""Units on a Dask cluster. A task, here, is always Dask's: one batch of units."""

import asyncio
import pickle
import uuid
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from distributed import Future, KilledWorker

from nqueens_batch.errors import ResourceError
from nqueens_batch.parallel.dask.batching import Backlog
from nqueens_batch.parallel.dask.connection import Connection
from nqueens_batch.parallel.dask.remote import WARM_UPS_KEPT, seal
from nqueens_batch.parallel.executor import Executor, Outcome
from nqueens_batch.plan import Unit
from nqueens_batch.support.version import VERSION
from nqueens_batch.support.waiting import TICK
from nqueens_batch.support.wording import first_line

_WARM_UP_WITHIN = 60.0  # seconds; a slower worker catches up in its first task


class ClusterExecutor(Executor):
    """Dask places the tasks, and repeats those of a worker that dies. All state belongs to the calling thread."""

    is_local = False

    def __init__(self, scheduler: Any, patience: float) -> None:
        self._connection = Connection(scheduler, patience)
        self._warm_ups: deque[bytes] = deque(maxlen=WARM_UPS_KEPT)
        self._start_afresh()
        try:
            self._call_roll()
        except BaseException:
            self.close()
            raise

    def _start_afresh(self) -> None:
        self._backlog = Backlog()
        self._tasks: dict[Future[bytes], dict[int, Unit[Any]]] = {}
        self._ended: SimpleQueue[Future[bytes]] = SimpleQueue()
        self._finished: deque[tuple[int, Outcome[Any]]] = deque()
        self._uncollected = 0

    @property
    def workers(self) -> int:
        census = self._connection.census
        return max(census.threads if census else 0, 1)

    @property
    def window(self) -> int:
        return self._backlog.window(self.workers)

    def prepare(self, warm_up: Callable[[], None]) -> None:
        if (pickled := pickle.dumps(warm_up)) not in self._warm_ups:
            self._warm_ups.append(pickled)  # every task carries these too, for the workers that join later
        self._call_roll()

    def submit(self, index: int, unit: Unit[Any]) -> None:
        """The unit leaves at the next `collect`, when it is known what it can share a task with."""
        self._backlog.add(index, unit)
        self._uncollected += 1

    def collect(self) -> tuple[int, Outcome[Any]]:
        self._send_tasks()
        while not self._finished:
            self._receive_tasks()
            self._send_tasks()
        self._uncollected -= 1
        if not self._uncollected:
            self._backlog = Backlog()  # the next stream's results may be of another kind
        return self._finished.popleft()

    def cancel(self) -> None:
        with suppress(RuntimeError):  # the client is closed
            for task in self._tasks:
                task.release()
        self._start_afresh()

    def close(self) -> None:
        self.cancel()
        self._connection.close()

    def _send_tasks(self) -> None:
        while batch := self._backlog.next_batch(self.workers, len(self._tasks), self._uncollected):
            self._send(batch)

    def _send(self, batch: dict[int, Unit[Any]]) -> None:
        task = self._start_task(list(batch.values()))
        self._tasks[task] = batch
        task.add_done_callback(self._ended.put)

    def _resend_held_up(self) -> None:
        census = self._connection.census
        for task in [task for task in self._tasks if census and task.key in census.held_up]:
            self._send(self._tasks.pop(task))
            task.release()

    def _start_task(self, units: list[Unit[Any]]) -> "Future[bytes]":
        self._connection.watch()
        sealed, key = seal(self._warm_ups, units), f"nqueens-{uuid.uuid4().hex}"
        try:
            # Without a FIFO timeout the oldest task runs first, which is the one that a listing waits for.
            task: Future[bytes] = self._connection.client.submit(pickle.loads, sealed, key=key, fifo_timeout="0 ms")
        except Exception as error:
            raise self._connection.lost() from error
        return task

    def _receive_tasks(self) -> None:
        """Wait for one tick at most, then fetch in one request the results of all the tasks that have ended."""
        try:
            tasks = [self._ended.get(timeout=TICK)]
        except Empty:
            self._connection.watch(waited=TICK)
            self._resend_held_up()
            return
        tasks += [self._ended.get() for _ in range(self._ended.qsize())]
        tasks = [task for task in tasks if task in self._tasks]  # the others were sent again
        results = self._connection.call(partial(self._connection.client.gather, tasks, errors="skip")) or []
        if len(results) < len(tasks):
            self._raise_failure(tasks)
        for task, pickled in zip(tasks, results, strict=True):
            indexes = self._tasks.pop(task)
            task.release()
            for index, outcome in zip(indexes, pickle.loads(pickled), strict=True):
                self._backlog.observe(outcome.value, len(pickled) / len(indexes))
                self._finished.append((index, outcome))

    def _raise_failure(self, tasks: "list[Future[bytes]]") -> None:
        failed = next((task for task in tasks if task.status == "error"), None)
        error = failed and self._connection.call(failed.exception)
        if isinstance(error, KilledWorker):
            raise ResourceError(
                f"{error.allowed_failures + 1} workers died on the same task, the last at "
                f"{error.last_worker.address}; see its log and its memory limit, then repeat the command"
            ) from error
        if isinstance(error, ImportError):
            self._call_roll()  # this names the worker, if it is still there
            raise _unfit("a worker", error) from error
        raise error or self._connection.lost()

    def _call_roll(self) -> None:
        """Wait for a worker to join, then have every worker check its version and warm up."""
        connection = self._connection
        if not connection.count_threads():
            bait = self._start_task([])  # an adaptive cluster starts no worker until it has a task
            try:
                connection.call(bait.exception)
            finally:
                bait.release()
            connection.count_threads()
        # On a thread, because compiling on a worker's event loop would stop its heartbeat.
        roll = partial(connection.client.run, asyncio.to_thread, pickle.loads, seal(self._warm_ups, []))
        for address, reply in (connection.call(partial(roll, on_error="return"), _WARM_UP_WITHIN) or {}).items():
            if isinstance(reply, ImportError):
                raise _unfit(f"the worker at {address}", reply) from reply
            if isinstance(reply, Exception) and not isinstance(reply, OSError):  # a worker may die at any time
                raise reply


def _unfit(worker: str, error: ImportError) -> ResourceError:
    return ResourceError(
        f"{worker} cannot run nqueens-batch {VERSION} ({first_line(error)}); "
        "install that version on every worker, and restart them"
    )
