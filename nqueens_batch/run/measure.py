"""Solve one size under the clock. Compiling, importing and starting threads all happen before it starts."""

import io
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import BinaryIO, NamedTuple

import numpy as np

from nqueens_batch import known
from nqueens_batch.board import Board
from nqueens_batch.errors import CheckError
from nqueens_batch.formats.layouts import Layout
from nqueens_batch.parallel import Executor
from nqueens_batch.plan import Column
from nqueens_batch.run.programs import Program, run_program
from nqueens_batch.run.record import DECIMALS, Measurement
from nqueens_batch.run.steps import Step
from nqueens_batch.run.tables import PANDAS_UP_TO, solutions_table, write_csv_with_pandas
from nqueens_batch.simd import backends
from nqueens_batch.solve import listing
from nqueens_batch.solve.list_units import Chunk
from nqueens_batch.solve.subtotals import Subtotals
from nqueens_batch.support.progress import SILENT, Progress
from nqueens_batch.support.timer import Timer

_REHEARSED = 5


class Measured(NamedTuple):
    measurement: Measurement
    columns: list[Column]


def warm_up(steps: Sequence[Step], executor: Executor, timeout: float | None) -> None:
    """Have each contender run once, off the clock: ours on a small board, and a program on its first."""
    for step in {step.contender: step for step in reversed(steps)}.values():
        if step.program:
            run_program(step.program, step.n, step.workers or executor.workers, timeout)
            continue
        with backends.using(step.backend):
            executor.prepare(step.plan().warm_up)
            if step.kind.mode == "listed":
                executor.prepare(partial(listing.warm_up, max(one.n for one in steps if one.kind == step.kind)))
                measure_listing(replace(step, n=_REHEARSED), io.BytesIO(), 0, executor, SILENT)


def measure_listing(step: Step, file: BinaryIO, base: int, executor: Executor, progress: Progress) -> Measured:
    """pandas writes the small sizes, after the search. The encoder writes the others during it."""
    layout = Layout("csv", step.n, base) if step.n > PANDAS_UP_TO else None
    meter, started = _Meter(step.n), time.perf_counter()
    with closing(listing.list_solutions(Board(step.n), executor, progress, layout)) as chunks:
        if layout:
            listing.write_chunks(file, layout, meter.watch(chunks))
            file.flush()
            # Searching and writing overlap, so each gets the share of the wall time that it was busy for.
            writing = (time.perf_counter() - started) * meter.writing / (meter.writing + sum(meter.searching))
        else:
            parts = [np.empty((0, step.n), np.uint8), *(chunk.solutions for chunk in meter.watch(chunks))]
            timer = Timer()
            file.write(write_csv_with_pandas(solutions_table(np.concatenate(parts), base)))
            file.flush()
            writing, cpu_seconds = timer.read()
            meter.cpu_seconds += cpu_seconds
        times = time.perf_counter() - started, meter.cpu_seconds, writing
    columns = list(map(Column, meter.found, meter.searching))
    return Measured(_measurement(step, executor.workers, sum(meter.found), times), columns)


def measure_count(step: Step, subtotals: Subtotals, workers: int, resumed: bool, is_shard: bool) -> Measured:
    """What a finished count amounts to."""
    try:
        total = None if is_shard else subtotals.total
    except CheckError as error:
        raise CheckError(f"{error}; count n = {step.n} again with --fresh") from error
    times = subtotals.seconds, sum(subtotal.cpu_seconds for subtotal in subtotals), 0.0
    columns = [] if is_shard else subtotals.plan.by_column(list(subtotals))
    return Measured(_measurement(step, workers, total, times, resumed), columns)


def measure_program(step: Step, program: Program, workers: int, timeout: float | None) -> Measured:
    call = run_program(program, step.n, workers, timeout)
    is_wrong = call.solutions is not None and known.judge(step.n, [call.solutions]).fault
    measurement = _measurement(step, workers, call.solutions, (call.seconds, call.cpu_seconds, 0.0))
    measurement.solver, measurement.status = program.name, "mismatch" if is_wrong else call.status
    measurement.peak_mb, measurement.output = call.peak_mb, call.output if measurement.status != "ok" else None
    return Measured(measurement, [])


def _measurement(
    step: Step, workers: int, solutions: int | None, times: tuple[float, float, float], resumed: bool = False
) -> Measurement:
    wall, cpu, writing = times
    wall, cpu, search, writing = (round(float(one), DECIMALS) for one in (wall, cpu, wall - writing, writing))
    return Measurement(
        *step.kind, workers, step.repeat, solutions, wall, cpu, search, writing, resumed, backend=step.backend
    )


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
