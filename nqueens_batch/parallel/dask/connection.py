"""A blocking Dask client, and waits that end when the cluster cannot answer them."""

import logging
import os
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from distributed import Client
from distributed.versions import VersionMismatchWarning
from tornado.ioloop import IOLoop

from nqueens_batch.errors import InputError, ResourceError
from nqueens_batch.parallel.schedulers import scheduler_name
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.waiting import TICK, ends_within, in_background
from nqueens_batch.support.wording import duration, first_line

Value = TypeVar("Value")

_NOISY_LIBRARIES = ("asyncio", "distributed", "tornado")
_REMARK_AFTER = 2.0  # seconds, like the next two
_CLOSE_WITHIN = 0.4
_CENSUS_EVERY = 1.0  # a census is linear in the workers, so it goes by the clock
_BUSY_FACTOR = 3  # a scheduler that has answered before may only be busy, so it gets longer


class Connection:
    """Any call of a client may block for ever, so each is made in the background while the caller keeps watch."""

    def __init__(self, scheduler: Any, patience: float) -> None:
        self._address, self._patience, self._process = scheduler_name(scheduler), patience, os.getpid()
        self._own_client: Future[Client] | None = None
        if getattr(scheduler, "asynchronous", False):
            kind = type(scheduler).__name__
            raise InputError(f"scheduler is an asynchronous {kind}; pass a blocking one, or its address")
        if isinstance(scheduler, Client) and scheduler.status != "running":
            raise ResourceError("the Client given as scheduler is not connected; make a new one")
        self.client = scheduler if isinstance(scheduler, Client) else self._connect(scheduler)
        self.threads: int | None = None
        self._census: Future[dict[str, int]] | None = None
        self._census_due = self._silent_for = self._empty_for = 0.0

    def close(self) -> None:
        """A caller's client stays open. A silent scheduler is left behind: it drops our tasks with the socket."""
        if own := self._own_client:
            ends_within(in_background(lambda: self._disconnect(own.result())), _CLOSE_WITHIN)

    def call(self, request: Callable[[], Value], seconds: float = float("inf")) -> Value | None:
        """The answer to a call of the client, or None if it takes longer than this."""
        answer = in_background(request)
        while not ends_within(answer, TICK):
            self.watch(waited=TICK)
            if (seconds := seconds - TICK) <= 0:
                return None
        return self._result(answer)

    def count_threads(self) -> None:
        self._note_threads(self.call(self.client.nthreads) or {})

    def watch(self, waited: float = 0.0) -> None:
        """Keep count of the cluster's threads, and raise if there is no hope in waiting on."""
        if self._process != os.getpid():
            raise ResourceError("a cluster's results reach only the process that asked; ask again after the fork")
        if self.client.status != "running":
            raise self.lost()
        if self._census and self._census.done():
            self._note_threads(self._result(self._census))
        elif not self._census and time.monotonic() >= self._census_due:
            self._census = in_background(self.client.nthreads)
        self._silent_for = self._silent_for + waited if self._census else 0.0
        self._empty_for = self._empty_for + waited if self.threads == 0 else 0.0
        if self._silent_for > _BUSY_FACTOR * self._patience:
            raise ResourceError(
                f"the scheduler at {self._address} has not answered for {duration(_BUSY_FACTOR * self._patience)}; "
                "check its host and the network, then repeat the command"
            )
        if self._empty_for > self._patience:
            self._empty_for = 0.0
            raise ResourceError(
                f"the cluster at {self._address} has had no workers for {duration(self._patience)}; "
                f"start some with `dask worker {self._address}`, or set NQUEENS_BATCH_CLUSTER_WAIT to wait longer"
            )

    def lost(self) -> ResourceError:
        return ResourceError(
            f"lost the connection to the scheduler at {self._address}; start it again, then repeat the command"
        )

    def _result(self, answer: Future[Value]) -> Value:
        if error := answer.exception():
            raise self.lost() from error
        return answer.result()

    def _note_threads(self, census: dict[str, int]) -> None:
        if not census and self.threads != 0:
            LOG.warning("the cluster has no workers; waiting up to %s for one", duration(self._patience))
        self.threads, self._census, self._census_due = sum(census.values()), None, time.monotonic() + _CENSUS_EVERY

    def _connect(self, scheduler: Any) -> Client:
        # Dask compares libraries that no task depends on. The tasks check what matters themselves.
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            # Dask's own limit is the longer one, so that ours decides.
            self._own_client = own = in_background(
                lambda: Client(scheduler, set_as_default=False, timeout=_BUSY_FACTOR * self._patience)
            )
            if not ends_within(own, min(self._patience, _REMARK_AFTER)) and self._patience > _REMARK_AFTER:
                LOG.info("waiting up to %s for the scheduler at %s", duration(self._patience), self._address)
                ends_within(own, self._patience - _REMARK_AFTER)
        error = own.exception() if own.done() else TimeoutError(f"no answer in {duration(self._patience)}")
        if error is None:
            self._loop = own.result().loop
            for log in _noisy_logs():
                log.addFilter(self._is_from_another_client)
            return own.result()
        self.close()
        raise ResourceError(
            f"cannot reach a Dask scheduler at {self._address} ({first_line(error)}); "
            "check the address, and that `dask scheduler` is running"
        )

    def _disconnect(self, client: Client) -> None:
        client.close()
        for log in _noisy_logs():
            log.removeFilter(self._is_from_another_client)

    def _is_from_another_client(self, record: logging.LogRecord) -> bool:
        """Our own client's tracebacks would only repeat the one line that the caller gets."""
        return IOLoop.current(instance=False) is not self._loop


def _noisy_logs() -> list[logging.Logger]:
    """Each by itself, since a logger's filter does not see its children's records."""
    return [
        logging.getLogger(name) for name in list(logging.root.manager.loggerDict) if name.startswith(_NOISY_LIBRARIES)
    ]
