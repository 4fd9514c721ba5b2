"""Print one count and its seconds, with start-up and compilation left out: N METHOD WORKERS-OR-SCHEDULER."""

import sys
import time

from nqueens_batch import Board
from nqueens_batch.parallel import open_executor
from nqueens_batch.plans import choose_plan
from nqueens_batch.solve.counting import count
from nqueens_batch.solve.subtotals import Subtotals

n, method, where = sys.argv[1:]
plan = choose_plan(Board(int(n)), method)
with open_executor(int(where)) if where.isdigit() else open_executor(scheduler=where) as executor:
    executor.prepare(plan.warm_up)
    started = time.perf_counter()
    total = count(Subtotals(plan), executor).total
    print(f"{time.perf_counter() - started:.6f} s for {total} solutions")
