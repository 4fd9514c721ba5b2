"""Checks a run's folder whole: its counts, its tables against each other, and every file of solutions."""

from collections import defaultdict
from pathlib import Path

from nqueens_batch import known
from nqueens_batch.errors import InputError
from nqueens_batch.run.reader import read_tables, require_run
from nqueens_batch.run.record import Result, solutions_name
from nqueens_batch.run.run_json import RUN_JSON, Stored, read_run_json
from nqueens_batch.run.tables import Cells
from nqueens_batch.support.sizes import MAX_SIZE, format_sizes
from nqueens_batch.support.table import records
from nqueens_batch.support.wording import plural
from nqueens_batch.verify.counts import note_unpublished, wrong_count
from nqueens_batch.verify.files import check_file
from nqueens_batch.verify.verdict import Finding, Request, SizeSummary, Verdict

_SUMMARY, _COLUMNS, _TIMINGS = "summary.csv", "columns.csv", "timings.csv"


class FolderCheck:
    """The summary is held against the published counts, and every other file against the summary.

    The tables are read from their files, as those are what people use.
    """

    def __init__(self, path: Path, request: Request, verdict: Verdict) -> None:
        request.refuse_board(f"{path} is a folder")
        require_run(path)
        self._path, self._run, self._request, self._verdict = path, read_tables(path), request, verdict
        self._summary = {row["n"]: row for row in records(self._run.summary)}
        self._by_column: dict[int, list[int | None]] = defaultdict(list)
        for row in records(self._run.columns):
            self._by_column[row["n"]].append(row["solutions"])

    def check(self) -> None:
        request, verdict, summary = self._request, self._verdict, self._summary
        stored = read_run_json(self._path) if self._has(RUN_JSON) else None
        record = stored.record if stored else None
        listed = {n for n, row in summary.items() if row["solutions_file"] or row["mode"] == "listed"}
        listed |= {n for n in range(1, MAX_SIZE + 1) if self._has(solutions_name(n))}
        verdict.kind, verdict.base = "run", record.base if record else request.base
        verdict.read_as = f"a run's folder with {plural(len(listed), 'file')} of solutions"
        for n, row in summary.items():
            self._check_row(n, row, record.result(n) if record else Result(n))
        if stored:
            self._check_record(stored)
        if self._by_column:
            self._check_columns()
        if self._has(_TIMINGS):
            self._check_sizes(_TIMINGS, held=set(self._run.timings["n"].tolist()), owed=set(summary))
        for n in sorted(listed):
            self._check_listing(n)
        if request.sizes:
            verdict.check_sizes(dict.fromkeys(summary), set(request.sizes), request.sizes)
        if not summary:
            verdict.add(Finding("empty", "no size is finished yet; repeat the run's command to resume", file=_SUMMARY))
        note_unpublished(verdict)
        if partial := [n for n, row in summary.items() if row["check"] == "partial"]:
            verdict.notes.append(f"not checked until the shards are merged: n = {format_sizes(partial)}")
        absent = [name for name in (RUN_JSON, _COLUMNS, _TIMINGS) if not record and not self._has(name)]
        verdict.notes += [f"there is no {name} to compare with" for name in absent]

    def _check_row(self, n: int, row: Cells, result: Result) -> None:
        count, classes, stated = row["solutions"], row.get("fundamental"), row["check"]
        for value, is_fundamental in ((count, False), (classes, True)):
            if value is not None:
                self._verdict.sizes.append(SizeSummary(n, value, known.published(n, is_fundamental), is_fundamental))
                if problem := wrong_count(n, value, is_fundamental, result.estimate):
                    self._verdict.add(Finding("count", problem, n=n, file=_SUMMARY))
        if count is None and stated != "partial":
            self._inconsistent(_SUMMARY, n, "the count is empty")
        if count is not None and stated not in (None, "unknown"):  # a count may have been published since the run
            actual = known.judge(n, result.counts if count in result.counts else [count], classes, result.estimate)
            if stated != actual.check:
                self._inconsistent(_SUMMARY, n, f"check says {stated}, where {actual.check} is right")
        if row.get("double_check") == "failed":
            self._verdict.add(Finding("count", f"n = {n}: the double check failed", n=n, file=_SUMMARY))
        if result.measurements and set(result.counts) != {count} - {None}:
            theirs = " and ".join(map(str, sorted(set(result.counts)))) or "no count"
            self._inconsistent(_SUMMARY, n, f"{'no count' if count is None else count}, but {RUN_JSON} has {theirs}")

    def _check_record(self, stored: Stored) -> None:
        if not stored.is_sound:
            self._inconsistent(RUN_JSON, None, "its results do not match its checksum")
        measured = {result.n for result in stored.record.results if result.ours}
        self._check_sizes(RUN_JSON, held=measured, owed=set(self._summary))
        for name in (_SUMMARY, _COLUMNS, _TIMINGS):
            if not self._has(name):
                self._inconsistent(name, None, "the run wrote this file, but it is not there")

    def _check_columns(self) -> None:
        totals = {n: row["solutions"] for n, row in self._summary.items() if row["solutions"] is not None}
        by_rows = {n for n in totals if self._summary[n]["method"] == "rows" and self._summary[n]["mode"] != "process"}
        self._check_sizes(_COLUMNS, held=set(self._by_column), owed=by_rows)
        for n in sorted(totals.keys() & self._by_column.keys()):
            counts = self._by_column[n]
            if len(counts) != n:
                self._inconsistent(_COLUMNS, n, f"{plural(len(counts), 'column')}, not {n}")
            elif (total := sum(filter(None, counts))) != totals[n]:
                self._inconsistent(_COLUMNS, n, f"they add up to {total}, but {_SUMMARY} has {totals[n]}")
            elif counts != counts[::-1]:
                self._inconsistent(_COLUMNS, n, "a column and its mirror image differ in their counts")

    def _check_sizes(self, name: str, held: set[int], owed: set[int]) -> None:
        for n in sorted((held - self._summary.keys()) | (owed - held)):
            has, lacks = (name, _SUMMARY) if n in held else (_SUMMARY, name)
            self._inconsistent(lacks, n, f"absent here, but {has} has it")

    def _check_listing(self, n: int) -> None:
        name = solutions_name(n)
        request = Request(complete=True, sizes=[n], base=self._verdict.base, notation="columns")
        if not (self._path / name).is_file():
            self._inconsistent(name, n, f"{_SUMMARY} names this file, but it is not there")
            return
        inner = Verdict(name)
        try:
            ledger = check_file(self._path / name, request, inner).ledger(n)
        except InputError as error:
            self._verdict.add(Finding("malformed", str(error), n=n, file=name))
            return
        self._verdict.absorb(inner)
        if inner.ok and n in self._by_column and self._by_column[n] != ledger.by_first_column.tolist():
            self._inconsistent(_COLUMNS, n, f"the counts by first column are not those of {name}")

    def _has(self, name: str) -> bool:
        return (self._path / name).exists()

    def _inconsistent(self, file: str, n: int | None, problem: str) -> None:
        self._verdict.add(Finding("inconsistent", problem if n is None else f"n = {n}: {problem}", n=n, file=file))
