"""A blocking Dask client, and waits that end when the cluster cannot answer them."""

import logging
import math
import os
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from distributed import Client
from distributed.versions import VersionMismatchWarning
from tornado.ioloop import IOLoop

from nqueens_batch.errors import InputError, InputFileError, ResourceError
from nqueens_batch.parallel.schedulers import address_in, is_scheduler_file, scheduler_name
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.waiting import TICK, ends_within, in_background
from nqueens_batch.support.wording import duration, first_line

Value = TypeVar("Value")

_NOISY_LIBRARIES = ("asyncio", "distributed", "tornado")
_REMARK_AFTER = 2.0  # seconds, like the next two
_CLOSE_WITHIN = 0.4
_CENSUS_EVERY = 1.0  # a census is linear in the workers, so it goes by the clock
_BUSY_FACTOR = 3  # a scheduler that has answered before may only be busy, so it gets longer


class Census(NamedTuple):
    threads: int
    """Of the workers that can run."""
    paused: list[str]
    """The other workers. Dask pauses one that lacks memory."""
    held_up: set[str]
    """The keys of their tasks, which Dask may leave there for ever."""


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
        self.census: Census | None = None
        self._counting: Future[Census] | None = None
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

    def count_threads(self) -> int:
        census = cast(Census, self.call(self._take_census))
        self._note(census)
        return census.threads

    def watch(self, waited: float = 0.0) -> None:
        """Keep count of the cluster's threads, and raise if there is no hope in waiting on."""
        if self._process != os.getpid():
            raise ResourceError("a cluster's results reach only the process that asked; ask again after the fork")
        if self.client.status != "running":
            raise self.lost()
        if self._counting and self._counting.done():
            self._note(self._result(self._counting))
        elif not self._counting and time.monotonic() >= self._census_due:
            self._counting = in_background(self._take_census)
        self._silent_for = self._silent_for + waited if self._counting else 0.0
        self._empty_for = self._empty_for + waited if self.census and not self.census.threads else 0.0
        if self._silent_for > _BUSY_FACTOR * self._patience:
            raise ResourceError(
                f"the scheduler at {self._address} has not answered for {duration(_BUSY_FACTOR * self._patience)}; "
                "check its host and the network, then repeat the command"
            )
        if self.census and self._empty_for > self._patience:
            self._empty_for = 0.0
            remedy = "start some, or set NQUEENS_BATCH_CLUSTER_WAIT to wait longer"
            if self.census.paused:
                remedy = f"the one at {self.census.paused[0]} is paused for lack of memory: raise its --memory-limit"
            raise ResourceError(
                f"the cluster at {self._address} has had no workers that can run for {duration(self._patience)}; "
                + remedy
            )

    def lost(self) -> ResourceError:
        return ResourceError(
            f"lost the connection to the scheduler at {self._address}; start it again, then repeat the command"
        )

    def _result(self, answer: Future[Value]) -> Value:
        if error := answer.exception():
            raise self.lost() from error
        return answer.result()

    def _take_census(self) -> Census:
        client: Any = self.client
        running = client.sync(client.scheduler.ncores_running)
        paused = sorted(client.nthreads().keys() - running.keys())
        held_up = client.processing(paused).values() if paused else ()
        return Census(sum(running.values()), paused, {key for keys in held_up for key in keys})

    def _note(self, census: Census) -> None:
        if not census.threads and (self.census is None or self.census.threads):
            LOG.warning("the cluster has no workers that can run; waiting up to %s for one", duration(self._patience))
        self.census, self._counting, self._census_due = census, None, time.monotonic() + _CENSUS_EVERY

    def _connect(self, scheduler: Any) -> Client:
        # Dask compares libraries that no task depends on. The tasks check what matters themselves.
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            own = self._dial(scheduler)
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

    def _dial(self, scheduler: Any) -> Future[Client]:
        """The last attempt to connect. A scheduler file is read again and again: it may be an earlier job's."""
        dialled = None
        for tick in range(math.ceil(self._patience / TICK)):
            target = address_in(Path(scheduler)) if is_scheduler_file(scheduler) else scheduler
            if target not in (None, dialled):
                self.close()
                dialled, self._address = target, scheduler_name(target)
                # Dask's own limit is the longer one, so that ours decides.
                connect = partial(Client, target, set_as_default=False, timeout=_BUSY_FACTOR * self._patience)
                self._own_client = in_background(connect)
            if tick == round(_REMARK_AFTER / TICK):
                LOG.info("waiting up to %s for the scheduler at %s", duration(self._patience), self._address)
            if not self._own_client:
                time.sleep(TICK)
            elif ends_within(self._own_client, TICK):
                break
        if not self._own_client:
            raise InputFileError(f"cannot read the scheduler file {scheduler}: no scheduler has written it")
        return self._own_client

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
