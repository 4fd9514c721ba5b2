"""The modes that time a part of a count, where the whole would take too long."""

import math
import os
import random
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import click
from timing import Bench, print_table, require_count

from nqueens_batch import Board
from nqueens_batch.plan import Plan, Subtotal, unit_cost
from nqueens_batch.plans import choose_plan
from nqueens_batch.solve.counting import forecast

_BLOCKED = [(2, 5), (7, 12), (11, 3)]
_TURNS = 40


class Estimate(NamedTuple):
    seconds: float
    error: float
    """One standard error."""


def estimate(plan: Plan, span: range, samples: int) -> Estimate:
    """The time of a span, from samples spread evenly through it by a fixed seed."""
    draw, length, rates = random.Random(span.stop), span.stop - span.start, []
    for stratum in range(samples):
        start = span.start + int((stratum + draw.random()) / samples * length) // plan.grain * plan.grain
        if plan.method == "rows":  # its units have equal work on very unequal spans, which would bias the mean
            grains = 1 + int(length * unit_cost(plan.cost(span) / 16, 1) / plan.cost(span)) // plan.grain
            some = range(start, min(span.stop, start + grains * plan.grain))
        else:  # the second unit starts where one of a whole count would
            some = list(islice(plan.units(range(start, span.stop)), 2))[-1].span
            next(plan.units(some[:1])).solve()  # makes the lists that a whole count makes only once
        units, started = list(plan.units(some)), time.thread_time()
        for unit in units:
            unit.solve()
        rates.append((time.thread_time() - started) / (some.stop - some.start))
    return Estimate(statistics.mean(rates) * length, statistics.stdev(rates) / math.sqrt(samples) * length)


def estimate_by_split(plan: Plan, samples: int) -> Estimate:
    """Units' times have long tails, and differ by split. So each split gets samples by its cost, and two at least."""
    plan.warm_up()
    parts = []
    for span in getattr(plan, "split_spans", [plan.whole]):
        parts.append(estimate(plan, span, max(2, round(samples * plan.cost(span) / plan.cost(plan.whole)))))
        ratio = parts[-1].seconds / forecast(plan.cost(span), 1)
        click.echo(f"n = {plan.board.n}, part {len(parts)}: {parts[-1].seconds:.3g} s, {ratio:.2f} forecasts", err=True)
    return Estimate(sum(part.seconds for part in parts), math.hypot(*(part.error for part in parts)))


def sample(bench: Bench) -> None:
    """Estimates for large n, beside the forecast that the product prints."""
    rows = []
    for n in bench.sizes:
        plan = choose_plan(Board(n), bench.method, bench.by_column)
        figures = forecast(plan.cost(plan.whole), 1), *estimate_by_split(plan, bench.samples)
        rows.append([n, *(f"{seconds / 3600:,.4g}" for seconds in figures), f"{figures[1] / figures[0]:.2f}"])
    print_table(["n", "forecast, core-hours", "from samples", "standard error", "ratio"], rows)


def boards(bench: Bench) -> None:
    """Three blocked squares, and the empty board by column: whole counts by `colours`, beside samples of `rows`."""
    rows = []
    for n in bench.sizes:
        for case, board in {"three blocked": Board(n, blocked=_BLOCKED), "by column": Board(n)}.items():
            plan, by_rows = (choose_plan(board, method, board.is_empty) for method in ("colours", "rows"))
            plan.warm_up()
            started = time.thread_time()
            total = plan.total([Subtotal(unit.span, unit.solve(), 0, 0) for unit in plan.units(plan.whole)])
            seconds, (slow, error) = time.thread_time() - started, estimate_by_split(by_rows, bench.samples)
            if board.is_empty:
                require_count("colours", n, total)
            rows.append([n, case, total, f"{seconds:.1f}", f"{slow:,.0f} ± {error:,.0f}", f"{slow / seconds:.1f}"])
    print_table(["n", "case", "solutions", "`colours`, s", "`rows`, s, from samples", "times faster"], rows)


def against(bench: Bench) -> None:
    """This checkout and another take short turns at the same slices, so that a change of speed falls on both."""
    rows, script = [], str(Path(__file__).with_name("solve_spans.py"))
    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        paths = str(bench.checkout), str(Path(__file__).parents[2])
        started = (
            subprocess.Popen([sys.executable, script], env=os.environ | {"PYTHONPATH": path}, **pipes) for path in paths
        )
        solvers = list(map(stack.enter_context, started))
        for n in bench.sizes:
            plan = choose_plan(Board(n), "colours")
            share = min(1.0, bench.seconds / plan.cost(plan.whole))
            runs = [_take_turns(solvers, plan, share) for _ in range(bench.repeat)]
            theirs, ours = (statistics.median(seconds) / share for seconds in zip(*runs, strict=True))
            rows.append([n, f"{share:.1%}", f"{theirs:,.4g}", f"{ours:,.4g}", f"{theirs / ours:.2f}"])
    print_table(["n", "share timed", "the other, s", "this, s", "times faster"], rows)


def _take_turns(solvers: list[subprocess.Popen[str]], plan: Plan, share: float) -> list[float]:
    n, seconds, subtotals = plan.board.n, [0.0] * len(solvers), []
    turns = max(1, min(_TURNS, int(plan.cost(plan.whole) * 5)))
    _ask(solvers, 1, range(1))  # drops the lists of an earlier count
    for turn in range(turns):
        block = range(plan.size * turn // turns, plan.size * (turn + 1) // turns)
        skipped = int(len(block) * (1 - share))
        span = block[skipped // 2 :][: len(block) - skipped]
        values, times = zip(*_ask(solvers, n, span), strict=True)
        if len(set(values)) > 1:
            raise click.ClickException(f"n = {n}: the checkouts differ on slices {span.start} to {span.stop}")
        seconds = [before + float(one) for before, one in zip(seconds, times, strict=True)]
        subtotals.append(Subtotal(span, int(values[0]), 0, 0))
    if share == 1:
        require_count("colours", n, plan.total(subtotals))
    return seconds


def _ask(solvers: list[subprocess.Popen[str]], n: int, span: range) -> list[list[str]]:
    answers = []
    for solver in solvers:
        print(n, span.start, span.stop, file=solver.stdin, flush=True)
        answers.append(solver.stdout.readline().split())
    if not all(answers):
        raise click.ClickException("a checkout gave no answer; --checkout names the folder that holds nqueens_batch")
    return answers
