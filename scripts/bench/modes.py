"""What the benchmark can measure. Each mode prints a table."""

import statistics
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import targets
from commands import commands
from cores import cores
from estimates import against, boards, sample
from timing import PRODUCT, Bench, print_table, run, time_counter

from nqueens_batch import Board
from nqueens_batch.plans import choose_plan


def count(bench: Bench) -> None:
    """Whole counts by each back end and each peer."""
    contenders: dict[str, Callable[[], float]] = {}
    for n in bench.sizes:
        contenders |= {f"{n} {name}": partial(bench.time_product, n, bench.workers, name) for name in bench.lanes}
        contenders |= {f"{n} {name}": partial(time_counter, name, line, n) for name, line in bench.peers.items()}
    times, y = bench.medians(contenders)
    rows = []
    for n in bench.sizes:
        method = choose_plan(Board(n), bench.method).method
        for name in (*bench.lanes, *bench.peers):
            seconds, ours = times[f"{n} {name}"], name in bench.lanes
            target = targets.for_count(method, n, name) if ours and bench.workers == 1 else None
            ratio = seconds / times[f"{n} {bench.lanes[0]}"]
            solver = f"{method}, {name}" if ours else name
            figures = f"{seconds:.3f}", f"{seconds / y:.3f}", f"{ratio:.1f}"
            rows.append([n, solver, *figures, targets.verdict(seconds / y, target)])
    print_table(["n", "solver", "seconds", "Y", f"times {bench.lanes[0]}", "target in Y"], rows)


def scaling(bench: Bench) -> None:
    """Two workers against one: as threads, as unrelated processes, with a journal, and as a local cluster."""
    from distributed import LocalCluster

    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, scheduler_kwargs=quiet, **options) as cluster:
        contenders: dict[str, Callable[[], float]] = {}
        for n in bench.sizes:
            contenders[f"{n}, one worker"] = partial(bench.time_product, n, 1)
            contenders[f"{n}, two workers"] = partial(bench.time_product, n, 2)
            contenders[f"{n}, two unrelated processes, for each count"] = partial(_time_side_by_side, bench, n)
            contenders[f"{n}, two workers, `run` with its journal"] = partial(_time_run, bench, n)
            contenders[f"{n}, a local cluster of two"] = partial(bench.time_product, n, cluster.scheduler_address)
        times, _ = bench.medians(contenders)
    speed_up = {name: times[f"{name.partition(',')[0]}, one worker"] / seconds for name, seconds in times.items()}
    print_table(
        ["n, how", "seconds", "speed-up"],
        ([name, f"{times[name]:.3f}", f"{speed_up[name]:.2f}"] for name in times),
    )


def _time_side_by_side(bench: Bench, n: int) -> float:
    with ThreadPoolExecutor(2) as pool:
        return statistics.mean(pool.map(bench.time_product, [n, n], [1, 1])) / 2


def _time_run(bench: Bench, n: int) -> float:
    from nqueens_batch import load_run

    with tempfile.TemporaryDirectory(dir=bench.folder) as out:
        options = ["--count-only", "--method", bench.method, "--workers", "2", "--lanes", bench.lanes[0]]
        run([*PRODUCT, "run", str(n), *options, "--out", out])
        return float(load_run(out).summary["seconds"].iloc[0])


MODES = {mode.__name__: mode for mode in (count, against, boards, sample, commands, scaling, cores)}
