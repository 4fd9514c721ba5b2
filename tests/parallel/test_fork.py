"""A forked child has its parent's locks and queues, but none of its threads."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")

FORK = """
import os, signal, sys, threading, time
import nqueens_batch as nq

def in_both(work):
    child = os.fork()
    signal.alarm(90)
    answer = work()
    if child:
        os.waitpid(child, 0)
    print(answer, flush=True)
    os._exit(0)
"""


def answers(script):
    return subprocess.run([sys.executable, "-c", FORK + script], capture_output=True, text=True).stdout.split()


def test_both_go_on_with_a_stream_that_the_parent_began():
    script = """
whole = nq.solutions(14).tobytes()
stream = nq.iter_solutions(14, workers=2)
first = next(stream).tobytes()
in_both(lambda: first + b"".join(array.tobytes() for array in stream) == whole)
"""
    assert answers(script) == ["True", "True"]


def test_a_fork_during_a_compilation_leaves_no_lock_held():
    script = """
from nqueens_batch.simd import compile

def slowly(*arguments, build=compile._build):
    building.set()
    time.sleep(0.3)
    return build(*arguments)

count, building, compile._build = nq.count, threading.Event(), slowly
threading.Thread(target=count, args=(8,)).start()
building.wait()
in_both(lambda: count(9))
"""
    assert answers(script) == ["352", "352"]
