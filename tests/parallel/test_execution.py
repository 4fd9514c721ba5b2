"""The local executor and the window that drives it."""

import random
import subprocess
import sys
import threading
import time
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import count, islice

import pytest
from support import cli

from nqueens_batch import ResourceError
from nqueens_batch.parallel import as_finished, merge_in_order, open_executor


@dataclass
class Call:
    function: object
    cost: float = 1.0

    def solve(self):
        return self.function()


def test_results_come_back_in_order():
    draw = random.Random(1)
    units = [Call(lambda i=i, pause=draw.random() / 500: time.sleep(pause) or i) for i in range(200)]  # noqa: B008
    with open_executor(8) as executor:
        assert [outcome.value for _, outcome in merge_in_order(executor, units)] == list(range(200))


def test_a_slow_unit_holds_back_no_other():
    release = threading.Event()
    units = [Call(lambda: release.wait(60) and "slow"), *(Call(lambda: "quick") for _ in range(50))]
    with open_executor(2) as executor:
        results = (outcome.value for _, outcome in as_finished(executor, units))
        assert list(islice(results, 50)) == ["quick"] * 50
        release.set()
        assert list(results) == ["slow"]


def test_a_slow_reader_bounds_the_work_in_hand():
    solved = []
    with open_executor(3) as executor:
        results = merge_in_order(executor, (Call(lambda: solved.append(1)) for _ in count()))
        for taken in range(1, 6):
            next(results)
            time.sleep(0.05)
            assert len(solved) <= taken + executor.window


def test_workers_really_run_side_by_side():
    barrier = threading.Barrier(64, timeout=60)
    with open_executor(64) as executor:
        arrivals = {outcome.value for _, outcome in as_finished(executor, [Call(barrier.wait)] * 64)}
    assert arrivals == set(range(64))


def test_an_error_reaches_the_caller_and_the_executor_stays_usable():
    with open_executor(2) as executor:
        with pytest.raises(ZeroDivisionError):
            list(merge_in_order(executor, [Call(lambda: 1 / 0), *[Call(lambda: time.sleep(0.05))] * 5]))
        assert [outcome.value for _, outcome in merge_in_order(executor, [Call(lambda: 7)] * 6)] == [7] * 6


def test_prepare_starts_the_threads_and_close_ends_them():
    before = set(threading.enumerate())
    with open_executor(5) as executor:
        list(as_finished(executor, [Call(int, cost=0.0)]))
        assert set(threading.enumerate()) <= before
        executor.prepare(int)
        started = set(threading.enumerate()) - before
        assert {outcome.value for _, outcome in as_finished(executor, [Call(threading.current_thread)] * 50)} < started
    assert len(started) > 5
    assert set(threading.enumerate()) <= before


def test_close_does_not_wait_for_a_running_unit():
    begun, release, ended = threading.Event(), threading.Event(), threading.Event()
    units = [Call(begun.wait), Call(lambda: (begun.set(), release.wait(5), ended.set()))]
    with open_executor(2) as executor:
        next(as_finished(executor, units))
    assert not ended.is_set()
    release.set()


def test_units_run_in_the_context_of_their_submitter():
    choice = ContextVar("choice")
    with open_executor(2) as executor:
        for value in ("first", "second"):
            choice.set(value)
            assert {outcome.value for _, outcome in as_finished(executor, [Call(choice.get)] * 20)} == {value}


def test_a_worker_that_dies_reaches_the_caller():
    with open_executor(2) as executor:
        executor.prepare(int)
        executor._errands.put(lambda: 1 / 0)  # a unit's own error would be its reply, and kill nobody
        with pytest.raises(ResourceError, match="a worker thread died"):
            executor.collect()


def test_one_thread_serves_where_joblib_gives_no_more():
    done = cli("count", 15, "--workers", 3, "-q", env={"JOBLIB_MULTIPROCESSING": "0"})
    assert done.stdout == "2279184\n"
    assert done.stderr == "warning: joblib is in serial mode, so one thread does the work of 3\n"


STARVED = """
import resource, sys, threading
import nqueens_batch as nq

nq.count(14, workers=2)
threading.stack_size(int(sys.argv[1]) << 30)
resource.setrlimit(resource.RLIMIT_AS, (32 << 30, 32 << 30))
try:
    nq.count(14, workers=64)
except nq.ResourceError as error:
    print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's limit on address space")
@pytest.mark.parametrize("gigabytes_a_stack", [1, 64])  # room for some threads, or for none
def test_threads_that_the_system_refuses_are_a_resource_error(gigabytes_a_stack):
    command = [sys.executable, "-c", STARVED, str(gigabytes_a_stack)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=240)
    assert done.stdout == "the system cannot start 64 worker threads; ask for fewer workers\n"
