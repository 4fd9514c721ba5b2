"""Feed units to an executor in a bounded window, however slowly the results are used."""

from collections import OrderedDict
from collections.abc import Generator, Iterable
from itertools import islice
from typing import Any

from nqueens_batch.parallel.executor import Executor, Outcome
from nqueens_batch.plan import AnyUnit


def as_finished(executor: Executor, units: Iterable[AnyUnit]) -> Generator[tuple[AnyUnit, Outcome[Any]]]:
    """Yield each unit as it finishes, so that a slow one holds back no other."""
    return _stream(executor, units, ordered=False)


def merge_in_order(executor: Executor, units: Iterable[AnyUnit]) -> Generator[tuple[AnyUnit, Outcome[Any]]]:
    """Yield the units in the order given. Those that finish early wait inside the window."""
    return _stream(executor, units, ordered=True)


def _stream(executor: Executor, units: Iterable[AnyUnit], ordered: bool) -> Generator[tuple[AnyUnit, Outcome[Any]]]:
    waiting = enumerate(units)
    started: OrderedDict[int, AnyUnit] = OrderedDict()  # a plain dict is slow to find its oldest key
    finished: dict[int, Outcome[Any]] = {}
    try:
        while True:
            for index, unit in islice(waiting, max(0, executor.window - len(started))):
                started[index] = unit
                executor.submit(index, unit)
            if not started:
                return
            oldest = next(iter(started))
            while not (oldest in finished if ordered else finished):
                index, outcome = executor.collect()
                finished[index] = outcome
            index = oldest if ordered else next(iter(finished))
            yield started.pop(index), finished.pop(index)
    finally:
        if started:
            executor.cancel()
