"""Solve spans of the empty board by `colours`, in whichever checkout is on the path.

Each line of input is N START STOP, and is answered with the subtotal and its CPU seconds.
"""

import sys
import time
from functools import lru_cache

from nqueens_batch import Board

try:
    from nqueens_batch.plans import choose_plan
except ImportError:  # release 1.1
    from nqueens_batch.methods.registry import make_plan as choose_plan


@lru_cache(maxsize=1)
def plan_of(n: int) -> object:
    plan = choose_plan(Board(n), "colours")
    plan.warm_up()
    return plan


for line in sys.stdin:
    n, start, stop = map(int, line.split())
    plan, started = plan_of(n), time.process_time()
    subtotal = sum(unit.solve() for unit in plan.units(range(start, stop)))
    print(subtotal, time.process_time() - started, flush=True)
