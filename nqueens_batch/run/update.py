"""What a folder lacks of a command's steps, and what it must refuse. Nothing is changed here."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, product

from nqueens_batch import known
from nqueens_batch.errors import InputError
from nqueens_batch.formats.layouts import Layout
from nqueens_batch.plans import METHODS
from nqueens_batch.run.journal import journal_name
from nqueens_batch.run.record import COUNTING_MODES, Kind, Measurement, Record, solutions_name
from nqueens_batch.run.settings import Settings
from nqueens_batch.run.steps import Step
from nqueens_batch.run.writer import Writer
from nqueens_batch.support.room import require_space
from nqueens_batch.support.sizes import format_sizes


def missing_steps(settings: Settings, wanted: list[Step], writer: Writer) -> list[Step]:
    """Those of the steps that the folder lacks, size by size."""
    _refuse_another_kind_of_run(settings, writer.record)
    staying = [result for result in writer.record.results if not (settings.fresh and result.n in settings.sizes)]
    record = replace(writer.record, results=staying)
    _refuse_another_command(settings, record)
    by_size = groupby(sorted(wanted, key=lambda step: step.n), lambda step: step.n)
    steps = [step for _, its in by_size for step in _of_one_size(settings, list(its), record, writer)]
    _require_room(steps, settings.base, writer)
    return steps


def outdated(settings: Settings, record: Record) -> list[tuple[int, Measurement]]:
    """The calls of programs that fell short only under a command, a time-out or an answer that is now another."""
    return [
        (n, one) for n in settings.sizes for one in record.result(n).measurements if _is_outdated(one, settings, record)
    ]


def is_left_out(step: Step, settings: Settings, record: Record) -> bool:
    """Whether the step's program has run out of as much time, on as many workers, on a board no larger."""
    return step.program is not None and any(
        (one.solver, one.status) == (step.program.name, "timeout")
        and (one.workers == step.workers or not settings.workers)
        and not _is_outdated(one, settings, record)
        for result in record.results
        if result.n <= step.n
        for one in result.measurements
    )


def omissions(wanted: list[Step], settings: Settings, record: Record) -> Iterator[str]:
    firsts = [step for step in wanted if step.repeat == 1]
    for program in settings.solvers:
        if sizes := [step.n for step in firsts if step.program == program and is_left_out(step, settings, record)]:
            yield f"{program.name}: timeout, so it has no time for n = {format_sizes(sizes)}; raise --timeout"


def _is_outdated(one: Measurement, settings: Settings, record: Record) -> bool:
    program = next((program for program in settings.solvers if program.name == one.solver), None)
    if program is None:
        return False
    then = record.invocations[one.invocation].settings
    if then.get("solvers", {}).get(one.solver, program.command) != program.command:
        return True
    if one.status == "timeout":
        return bool((settings.timeout or math.inf) > (then.get("timeout") or 0))
    answer = program.answer.pattern if program.answer else None
    return one.status in ("unreadable", "mismatch") and answer != then.get("answers", {}).get(one.solver)


def _of_one_size(settings: Settings, wanted: list[Step], record: Record, writer: Writer) -> list[Step]:
    first = wanted[0]
    held = [one for one in record.result(first.n).measurements if not _is_outdated(one, settings, record)]
    steps = [step for step in _not_held(wanted, held, settings) if not is_left_out(step, settings, record)]
    restore = [replace(first, only_restores=True)]
    if first.kind.mode == "listed" and not (record.result(first.n).made(first.kind) and writer.has_listing(first.n)):
        steps = steps or restore
        steps[0] = replace(steps[0], keeps_file=True)
    if settings.shard and not steps and first.subtotals(writer.path, settings.shard).missing():
        steps = restore
    if any(not step.program for step in steps) and not settings.fresh:
        _refuse_another_method(writer, wanted)
    return steps


def _not_held(wanted: list[Step], held: list[Measurement], settings: Settings) -> list[Step]:
    """Who names no worker count or back end must not pay for the work again on another machine."""
    any_workers = settings.shard or settings.scheduler or (not settings.workers and settings.repeat == 1)

    def key(one: Step | Measurement) -> object:
        contender = one.contender if settings.lanes else one.contender._replace(backend=None)
        return contender, None if any_workers else one.workers, one.repeat

    keys = set(map(key, held))
    # A count by column gives the total too, but not a plain count's time, nor a shard that merges with plain ones.
    if not (settings.workers or settings.repeat > 1 or settings.lanes or settings.compares or settings.shard):
        keys |= {key(replace(one, mode="counted")) for one in held if one.mode == "by-column"}
    return [step for step in wanted if key(step) not in keys]


def _require_room(steps: list[Step], base: int, writer: Writer) -> None:
    """Refuse if the steps' files, and a scratch file for the largest other listing, cannot be stored."""
    kept = [step.n for step in steps if step.keeps_file]
    others = {step.n for step in steps if step.kind.mode == "listed" and not step.keeps_file}
    writer.refuse_foreign(map(solutions_name, kept))
    size = sum(Layout("csv", n, base).size(known.expected_solutions(n)) for n in (*kept, *sorted(others)[-1:]))
    require_space(writer.path, size, "the solutions", "lower --list-up-to, or use --count-only")


def _refuse_another_kind_of_run(settings: Settings, record: Record) -> None:
    if record.invocations and record.shard != settings.shard_text:
        held = f"shard {record.shard}" if record.shard else "a run that is no shard"
        raise InputError(f"the folder holds {held}; use another --out")
    stays = [result.n for result in record.results if not (settings.fresh and result.n in settings.sizes)]
    if stays and record.base != settings.base:
        raise InputError(
            f"the folder numbers columns from {record.base}; give --base {record.base}, use another "
            f"--out, or do n = {format_sizes(stays)} again too, with --fresh"
        )


def _refuse_another_command(settings: Settings, record: Record) -> None:
    """A name that has no good time yet, as after a typing error, is free to get another command."""
    calls = {(one.solver, one.invocation) for its in record.results for one in its.measurements if one.status == "ok"}
    for program, (solver, index) in product(settings.solvers, calls):
        earlier = record.invocations[index].settings.get("solvers", {}).get(program.name, program.command)
        if solver == program.name and earlier != program.command:
            raise InputError(
                f"the folder holds times of {program.name} as {earlier!r}; give it another name, or use --fresh"
            )


def _refuse_another_method(writer: Writer, wanted: list[Step]) -> None:
    n, asked = wanted[0].n, {step.kind.method for step in wanted}
    for kind in (Kind(mode, method) for mode in COUNTING_MODES for method in METHODS if method not in asked):
        made = writer.record.result(n).made(kind)
        if writer.holds(journal_name(n, kind, made + 1)):
            options = f"--count-only --method {kind.method}" + (" --by-column" if kind.mode == "by-column" else "")
            repeats = " and the --repeat and --workers that began it" if made else ""
            raise InputError(
                f"the folder holds an unfinished count of n = {n} by {kind.method}, not {wanted[0].kind.method}; "
                f"finish it with {options}{repeats}, or start again with --fresh"
            )
