"""Long calls on a thread of their own, so that the caller can heed Ctrl-C and give up."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from nqueens_batch.errors import ResourceError
from nqueens_batch.support.machine import require_address_space

Value = TypeVar("Value")

_THREAD_MEGABYTES = 32

TICK = 0.1
"""The longest single wait, in seconds: an endless one would ignore a signal that another thread received.

Limits count ticks, so time spent suspended is not counted.
"""


def start_thread(work: Callable[[], None]) -> threading.Thread:
    """Unlike a thread of `concurrent.futures`, this one does not keep the process from ending."""
    require_address_space(_THREAD_MEGABYTES)
    thread = threading.Thread(target=work, name="nqueens", daemon=True)
    try:
        thread.start()
    except RuntimeError as error:
        raise ResourceError("the system cannot start a thread; raise the limit on memory or on processes") from error
    return thread


def in_background(work: Callable[[], Value]) -> Future[Value]:
    future: Future[Value] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    start_thread(run)
    return future


def ends_within(future: Future[Any], seconds: float) -> bool:
    while seconds > 0 and not wait([future], TICK).done:
        seconds -= TICK
    return future.done()
