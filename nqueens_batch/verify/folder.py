"""Checks a run's folder whole: its counts, its tables against each other, and every file of solutions."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from nqueens_batch import known
from nqueens_batch.errors import InputError
from nqueens_batch.folder.reader import Run, load_run
from nqueens_batch.folder.record import solutions_name
from nqueens_batch.folder.run_json import RUN_JSON, read_run_json
from nqueens_batch.folder.tables import Cells, rows_of
from nqueens_batch.support.sizes import MAX_SIZE, format_sizes
from nqueens_batch.support.wording import plural
from nqueens_batch.verify.counts import note_unpublished, wrong_count
from nqueens_batch.verify.files import check_file
from nqueens_batch.verify.verdict import Finding, Request, SizeSummary, Verdict

_SUMMARY, _COLUMNS, _TIMINGS = "summary.csv", "columns.csv", "timings.csv"


def check_folder(path: Path, request: Request, verdict: Verdict) -> None:
    request.refuse_board(f"{path} is a folder")
    run = load_run(path)
    summary = {row["n"]: row for row in rows_of(run.summary)}
    base = run.manifest.base if run.manifest else request.base
    by_column, recorded = _by_column(run), run.recorded_counts()
    listed = _listed_files(run, summary)
    verdict.kind, verdict.base = "run", base
    verdict.read_as = f"a run's folder with {plural(len(listed), 'file')} of solutions"
    for n, row in summary.items():
        estimate = run.manifest.result(n).estimate if run.manifest else None
        _check_counts(n, row, recorded.get(n, set()), estimate, verdict)
    for finding in chain(_against_record(run, summary), _columns(by_column, summary), _lacking_sizes(run, summary)):
        verdict.add(finding)
    for name, n in listed.items():
        file_request = replace(
            request, complete=True, sizes=[n], fundamental=False, base=base, board=None, notation="columns"
        )
        _check_listing(path, name, n, file_request, by_column.get(n), verdict)
    if request.sizes:
        verdict.check_sizes(dict.fromkeys(summary), set(request.sizes), request.sizes)
    if not summary:
        verdict.add(Finding("empty", "the run has finished no size", file=_SUMMARY))
    _add_notes(run, summary, verdict)


def _inconsistent(file: str, n: int | None, problem: str) -> Finding:
    return Finding("inconsistent", problem if n is None else f"n = {n}: {problem}", n=n, file=file)


def _check_counts(n: int, row: Cells, recorded: set[int], estimate: list[float] | None, verdict: Verdict) -> None:
    for column, is_fundamental in (("solutions", False), ("fundamental", True)):
        if (count := row.get(column)) is not None:
            verdict.sizes.append(SizeSummary(n, count, known.published(n, is_fundamental), is_fundamental))
            if problem := wrong_count(n, count, is_fundamental, estimate):
                verdict.add(Finding("count", problem, n=n, file=_SUMMARY))
    stated = row["check"]
    if row["solutions"] is None:
        if stated != "partial":
            verdict.add(_inconsistent(_SUMMARY, n, "the count is empty"))
    elif stated not in (None, "unknown"):  # a count may have been published since the run was made
        counts = recorded if row["solutions"] in recorded else [row["solutions"]]
        actual = known.judge(n, counts, row.get("fundamental"), estimate).check
        if stated != actual:
            verdict.add(_inconsistent(_SUMMARY, n, f"check says {stated}, where {actual} is right"))
    if row.get("double_check") == "failed":
        verdict.add(Finding("count", f"n = {n}: the double check failed", n=n, file=_SUMMARY))


def _against_record(run: Run, summary: dict[int, Cells]) -> Iterator[Finding]:
    if run.manifest is None:
        return
    if not read_run_json(run.path).is_sound:
        yield _inconsistent(RUN_JSON, None, "its results do not match its checksum")
    recorded = run.recorded_counts()
    for n in sorted(_measured(run) & summary.keys()):
        count = summary[n]["solutions"]
        if recorded[n] != {count} - {None}:
            theirs = " and ".join(map(str, sorted(recorded[n]))) or "no count"
            yield _inconsistent(_SUMMARY, n, f"{'no count' if count is None else count}, but {RUN_JSON} has {theirs}")
    for name in (_COLUMNS, _TIMINGS):
        if name in run.manifest.files and not (run.path / name).exists():
            yield _inconsistent(name, None, "the run wrote this file, but it is not there")


def _measured(run: Run) -> set[int]:
    return {result.n for result in run.manifest.results if result.measurements} if run.manifest else set()


def _by_column(run: Run) -> dict[int, list[int | None]]:
    by_column = defaultdict(list)
    for row in rows_of(run.columns):
        by_column[row["n"]].append(row["solutions"])
    return by_column


def _columns(by_column: dict[int, list[int | None]], summary: dict[int, Cells]) -> Iterator[Finding]:
    for n, counts in by_column.items():
        total = sum(count or 0 for count in counts)
        if n not in summary or summary[n]["solutions"] is None:
            continue
        if len(counts) != n:
            yield _inconsistent(_COLUMNS, n, f"{plural(len(counts), 'column')}, not {n}")
        elif total != summary[n]["solutions"]:
            yield _inconsistent(_COLUMNS, n, f"they add up to {total}, but {_SUMMARY} has {summary[n]['solutions']}")
        elif counts != counts[::-1]:
            yield _inconsistent(_COLUMNS, n, "a column and its mirror image differ in their counts")


def _lacking_sizes(run: Run, summary: dict[int, Cells]) -> Iterator[Finding]:
    by_rows = {n for n, row in summary.items() if row["method"] == "rows" and row["solutions"] is not None}
    for name, is_there, held, owed in (
        (RUN_JSON, run.manifest is not None, _measured(run), set(summary)),
        (_COLUMNS, len(run.columns) > 0, set(run.columns["n"].tolist()), by_rows),
        (_TIMINGS, (run.path / _TIMINGS).exists(), set(run.timings["n"].tolist()), set(summary)),
    ):
        if is_there:
            for n in sorted((held - summary.keys()) | (owed - held)):
                has, lacks = (name, _SUMMARY) if n in held else (_SUMMARY, name)
                yield _inconsistent(lacks, n, f"absent here, but {has} has it")


def _listed_files(run: Run, summary: dict[int, Cells]) -> dict[str, int]:
    """The files of solutions that are there or should be, with their sizes."""
    named = [n for n, row in summary.items() if row["solutions_file"] or row["mode"] == "listed"]
    present = [n for n in range(1, MAX_SIZE + 1) if (run.path / solutions_name(n)).exists()]
    return {solutions_name(n): n for n in sorted({*named, *present})}


def _check_listing(
    folder: Path, name: str, n: int, request: Request, by_column: list[int | None] | None, verdict: Verdict
) -> None:
    if not (folder / name).is_file():
        verdict.add(_inconsistent(name, n, f"{_SUMMARY} names this file, but it is not there"))
        return
    inner = Verdict(name)
    try:
        ledger = check_file(folder / name, request, inner).ledger(n)
    except InputError as error:
        verdict.add(Finding("malformed", str(error), n=n, file=name))
        return
    verdict.absorb(inner)
    if inner.ok and by_column and by_column != ledger.by_first_column.tolist():
        verdict.add(_inconsistent(_COLUMNS, n, f"the counts by first column are not those of {name}"))


def _add_notes(run: Run, summary: dict[int, Cells], verdict: Verdict) -> None:
    note_unpublished(verdict)
    if partial := [n for n, row in summary.items() if row["check"] == "partial"]:
        verdict.notes.append(f"not checked until the shards are merged: n = {format_sizes(partial)}")
    for name in (RUN_JSON, _COLUMNS, _TIMINGS):
        if run.manifest is None and not (run.path / name).exists():
            verdict.notes.append(f"there is no {name} to compare with")
