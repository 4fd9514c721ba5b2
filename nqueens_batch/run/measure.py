"""Solve one task under the clock. Compiling, importing and starting threads all happen before it starts."""

import io
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import BinaryIO

import numpy as np

from nqueens_batch import known
from nqueens_batch.board import Board
from nqueens_batch.errors import CheckError
from nqueens_batch.formats.export import write_text
from nqueens_batch.formats.layouts import Layout
from nqueens_batch.parallel import Executor, scheduler_name
from nqueens_batch.parallel.executor import Timer
from nqueens_batch.run.programs import our_program, run_program
from nqueens_batch.run.record import DECIMALS, OURS, Measurement, Task, measured_columns, now
from nqueens_batch.run.settings import Settings
from nqueens_batch.run.tables import PANDAS_UP_TO, solutions_table, write_csv_with_pandas
from nqueens_batch.simd import backends
from nqueens_batch.solve import listing
from nqueens_batch.solve.list_units import Chunk
from nqueens_batch.solve.subtotals import Subtotals
from nqueens_batch.support.progress import LOG, SILENT, Progress

_REHEARSED = 5


def warm_up(tasks: Collection[Task], settings: Settings, executor: Executor) -> None:
    """Have each contender run once, off the clock: ours on a small board, and a program on its first."""
    for program in settings.solvers:
        for pitfall in program.pitfalls(max(settings.worker_counts())):
            LOG.info(pitfall)
        if first := next((task for task in tasks if task.solver == program.name), None):
            run_program(program, first.n, first.workers or executor.workers, settings.timeout)
    ours = dict.fromkeys(task._replace(workers=0) for task in tasks if task.solver == OURS)
    for task in {(task.plan().name, task.mode, task.backend): task for task in ours}.values():
        with backends.using(task.backend):
            executor.prepare(task.plan().warm_up)
            if task.mode == "listed":
                executor.prepare(partial(listing.warm_up, task.n))
                measure_listing(task._replace(n=_REHEARSED), io.BytesIO(), 0, executor, SILENT)


def measure_listing(task: Task, file: BinaryIO, base: int, executor: Executor, progress: Progress) -> Measurement:
    """pandas writes the small sizes, after the search. The encoder writes the others during it."""
    layout = Layout("csv", task.n, base) if task.n > PANDAS_UP_TO else None
    meter, started = _Meter(task.n), time.perf_counter()
    with closing(listing.list_solutions(Board(task.n), executor, progress, layout)) as chunks:
        if layout:
            write_text(file, layout, meter.watch(chunks))
            file.flush()
            # Searching and writing overlap, so each gets the share of the wall time that it was busy for.
            writing = (time.perf_counter() - started) * meter.writing / (meter.writing + sum(meter.searching))
        else:
            parts = [np.empty((0, task.n), np.uint8), *(chunk.solutions for chunk in meter.watch(chunks))]
            timer = Timer()
            file.write(write_csv_with_pandas(solutions_table(np.concatenate(parts), base)))
            file.flush()
            writing, cpu_seconds = timer.read()
            meter.cpu_seconds += cpu_seconds
        times = time.perf_counter() - started, meter.cpu_seconds, writing
    measurement = _measurement(task, executor.workers, sum(meter.found), times)
    return _with_columns(measurement, meter.found, meter.searching)


def measure_count(task: Task, subtotals: Subtotals, workers: int, resumed: bool, is_shard: bool) -> Measurement:
    """What a finished count amounts to."""
    try:
        total = None if is_shard else subtotals.total
    except CheckError as error:
        raise CheckError(f"{error}; count n = {task.n} again with --fresh") from error
    measurement = _measurement(task, workers, total, (subtotals.seconds, subtotals.cpu_seconds, 0.0))
    measurement.resumed = resumed
    if is_shard:
        return measurement
    found = list(subtotals)
    seconds = [sum(one.seconds for one in found if one.span.start in section) for section in subtotals.plan.sections]
    return _with_columns(measurement, subtotals.by_column, seconds)


def measure_process(task: Task, settings: Settings, executor: Executor) -> Measurement:
    """Ours and an outside program are run on the same terms, but the time-out is only for theirs."""
    if task.solver == OURS:
        address = None if settings.scheduler is None else scheduler_name(settings.scheduler)
        call = run_program(our_program(task.method, task.backend, address), task.n, executor.workers, None)
    else:
        program = next(program for program in settings.solvers if program.name == task.solver)
        call = run_program(program, task.n, executor.workers, settings.timeout)
    is_wrong = call.solutions is not None and known.judge(task.n, [call.solutions]).fault
    measurement = _measurement(task, executor.workers, call.solutions, (call.seconds, call.cpu_seconds, 0.0))
    measurement.status, measurement.peak_mb = "mismatch" if is_wrong else call.status, call.peak_mb
    measurement.output = None if measurement.status == "ok" else call.output
    return measurement


def _measurement(task: Task, workers: int, solutions: int | None, times: tuple[float, float, float]) -> Measurement:
    wall, cpu, writing = (round(float(one), DECIMALS) for one in times)
    return Measurement(
        **task._replace(workers=workers)._asdict(),
        solutions=solutions,
        seconds=wall,
        cpu_seconds=cpu,
        search_seconds=round(wall - writing, DECIMALS),
        write_seconds=writing,
        resumed=False,
        measured_at=now(),
    )


def _with_columns(measurement: Measurement, solutions: list[int], seconds: list[float]) -> Measurement:
    if measurement.repeat == 1:  # no table shows those of later repeats
        measurement.column_solutions = solutions
        measurement.column_seconds = measured_columns(measurement.method, measurement.n, seconds)
    return measurement


class _Meter:
    """Adds up a listing's chunks as they pass, and the time that their user takes over them."""

    def __init__(self, n: int) -> None:
        self.found, self.searching = [0] * n, [0.0] * n
        self.writing = self.cpu_seconds = 0.0

    def watch(self, chunks: Iterable[Chunk]) -> Iterator[Chunk]:
        for chunk in chunks:
            self.found[chunk.first_column] += len(chunk.solutions)
            self.searching[chunk.first_column] += chunk.search_seconds
            timer = Timer()
            yield chunk
            seconds, cpu_seconds = timer.read()
            self.writing += chunk.encode_seconds + seconds
            self.cpu_seconds += chunk.cpu_seconds + cpu_seconds
