"""The sections about what a run found, and where it ran."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nqueens_batch import known
from nqueens_batch.formats.spreadsheet import headers
from nqueens_batch.report import board_plots
from nqueens_batch.report.content import Plot, Section, factor, remarks, table, time_cell
from nqueens_batch.report.drawing import AMBER, BLUE
from nqueens_batch.run.record import Invocation, solutions_name
from nqueens_batch.run.tables import Run
from nqueens_batch.run.unfinished import Begun
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.sizes import format_sizes
from nqueens_batch.support.table import records
from nqueens_batch.support.text import DELIMITERS, as_text
from nqueens_batch.support.wording import digits, printable

_QUICK_TO_READ = 400_000  # solutions


def checked(run: Run) -> pd.DataFrame:
    """The summary, with `failed`. A folder that has only tables may claim any `check`, so that is worked out anew."""
    summary = run.summary.reindex(columns=run.summary.columns.union(["fundamental", "double_check"], sort=False))
    summary["check"] = [
        row["check"]
        if row["check"] in ("mismatch", "partial")
        else known.judge(row["n"], [] if row["solutions"] is None else [row["solutions"]], row["fundamental"]).check
        for row in records(summary)
    ]
    return summary.assign(failed=(summary["check"] == "mismatch") | summary["double_check"].isin(["failed"]))


def headline(summary: pd.DataFrame, is_alone: bool) -> str:
    if summary.empty:
        return "No size is finished yet."
    if failed := format_sizes(summary.loc[summary["failed"], "n"]):
        return f"A check failed for n = {failed}."
    if unchecked := format_sizes(summary.loc[summary["check"] != "ok", "n"]):
        return f"No published count could check n = {unchecked}."
    whose = "" if is_alone else " by nqueens-batch"
    return f"Every count{whose} equals the published one (n = {format_sizes(summary['n'])})."


def counts(summary: pd.DataFrame, timings: pd.DataFrame) -> Iterator[Section]:
    resumed = {row["n"]: row["seconds"] for row in records(timings[timings["resumed"]])}
    rows = [
        {
            "n": row["n"],
            "solutions": digits(row["solutions"]),
            "check": row["check"],
            "fundamental": digits(row["fundamental"]),
            "double check": row["double_check"],
            "resumed time": time_cell(resumed.get(row["n"])),
        }
        for row in records(summary)
    ]
    cautions = {
        "a check failed; count it again with `run --fresh`": summary.loc[summary["failed"], "n"],
        "this is a shard, whose times cover only its share; join the shards with `merge`": (
            summary.loc[summary["check"] == "partial", "n"]
        ),
        "a resumed or merged time is left out of the statistics; for an unbroken one, raise --repeat": resumed,
    }
    disagreements = (known.disagreement(row["n"], row["solutions"]) for row in records(summary) if row["solutions"])
    warnings = [*filter(None, disagreements), *remarks(cautions)]
    if rows:
        lead = "Checked against the published counts of OEIS A000170"
        lead += ", and above n = 27 of pnqueens." if summary["n"].max() > 27 else "."
        yield Section("counts", "Counts", lead, table(rows), warnings=warnings)


def unfinished(begun: list[Begun]) -> Iterator[Section]:
    rows = [
        {
            "n": one.n,
            "method": one.method,
            "shard": None if one.shard.of == 1 else one.shard,
            "done": f"{one.done:.1%}",
            "time so far": time_cell(one.seconds),
            "time left": time_cell(one.done and one.seconds / one.done - one.seconds),
        }
        for one in begun
    ]
    in_order = sorted(begun, key=lambda one: (one.n, one.method, one.shard.of))
    by_count = groupby(in_order, lambda one: (one.n, one.method, one.shard.of))
    notes = [_state(*count, list(shards)) for count, shards in by_count]
    if rows:
        lead = "From the journals. The share that is done and the time left are estimates."
        yield Section("unfinished", "Unfinished counts", lead, table(rows), notes=notes)


def columns(run: Run) -> Iterator[Section]:
    """Those of the largest n that was timed by column, or failing that of the largest."""
    timed = run.columns[run.columns["seconds"] > 0]
    split = run.columns[run.columns["n"] == (run.columns if timed.empty else timed)["n"].max()]
    rows = records(split)
    if not any(row["solutions"] for row in rows):
        return
    n, found = rows[0]["n"], {row["first_column"]: row["solutions"] or 0 for row in rows}
    lead = f"The work on n = {n}, split by the column of the first row's queen."
    draw = partial(board_plots.by_column, f"Solutions by column, n = {n}", found, BLUE, "")
    plots = [Plot("column-solutions", "Solutions for each place of the first row's queen.", draw)]
    if (searched := split.loc[split["seconds"] > 0, "seconds"]).any():
        imbalance = factor(searched.max() / searched.mean())
        lead += f" The imbalance is {imbalance}: the slowest column's time over the mean of those searched."
        seconds = {row["first_column"]: row["seconds"] or 0.0 for row in rows}
        draw = partial(board_plots.by_column, f"Time by column, n = {n}", seconds, AMBER, "s")
        plots.insert(0, Plot("column-time", "The workers' time, added up. Mirror images are not searched.", draw))
    cells = [
        {"column": row["first_column"], "solutions": digits(row["solutions"]), "time": time_cell(row["seconds"])}
        for row in rows
    ]
    yield Section("columns", "First-row columns", lead, table(cells), plots, on_terminal=False)


def positions(folder: Path, summary: pd.DataFrame) -> Iterator[Section]:
    """Where queens stand in the largest listing that is quick to read."""
    for row in reversed(records(summary)):
        n, path = row["n"], folder / solutions_name(row["n"])
        if not (0 < (row["solutions"] or 0) <= _QUICK_TO_READ and path.is_file()):
            continue
        try:
            solutions = _read_solutions(path, n, row["solutions"])
        except (OSError, StopIteration, ValueError):
            LOG.warning("%s", printable(f"{path} is left out of the report: it is damaged; `verify` says where"))
            continue
        heat = "The share of the solutions that have a queen on each square."
        plots = [
            Plot("heat-map", heat, partial(board_plots.heat_map, solutions), height=3.6),
            Plot("boards", "Solutions, numbered in order.", partial(board_plots.boards, solutions), height=3.6),
        ]
        yield Section("positions", "Queens", f"From the full list for n = {n}.", plots=plots, on_terminal=False)
        return


def provenance(run: Run) -> Iterator[Section]:
    if run.manifest and (invocations := run.manifest.invocations):
        lead = "Several commands added to this folder, in this order." if len(invocations) > 1 else ""
        yield Section("machine", "Machine and command", lead, facts=list(map(_facts, invocations)), on_terminal=False)


def circumstances(run: Run) -> dict[str, str]:
    """What the times of a run's last command depend on, besides the series."""
    if not (run.manifest and run.manifest.invocations):
        return {}
    last = run.manifest.invocations[-1]
    facts = {f"machine's {name}": value for name, value in last.machine.items()}
    facts |= {"build": last.build, "vector back end": last.backend, "share of the work": run.manifest.shard or "all"}
    facts |= {f"{name} version": number for name, number in last.versions.items()}
    return {printable(name): printable(value) for name, value in facts.items()}


def _read_solutions(path: Path, n: int, count: int) -> NDArray[np.int64]:
    """By the names of the columns, also after a spreadsheet has saved the file again."""
    with path.open("rb") as file:
        text = as_text(file, path.name)
        header = next(one for line in text for one in headers(line, DELIMITERS) if {"row0", "row1"} & {*one.names})
        names = [f"row{row + ('row0' not in header.names)}" for row in range(n)]
        frame = pd.read_csv(text, sep=header.delimiter, names=header.names, usecols=names, dtype=float)
    solutions = frame.dropna(how="all")[names].to_numpy()
    if len(solutions) != count or (np.sort(solutions) != np.arange(n) + solutions.min()).any():
        raise ValueError
    return solutions.astype(np.int64)


def _state(n: int, method: str, of: int, shards: list[Begun]) -> str:
    state = f"n = {n} by {method} is {sum(one.done for one in shards) / of:.1%} done"
    if of == 1:
        return f"{state}; unless it is still running, give its `run` command again"
    finished = sum(one.done == 1 for one in shards)
    absent = set(range(1, of + 1)) - {one.shard.number for one in shards}
    state += f", with {finished} of {of} shards finished"
    if finished == of:
        return f"{state}; join them with `merge`"
    return state + (f"; no journal here of shard {format_sizes(absent)}" if absent else "")


def _facts(invocation: Invocation) -> dict[str, str]:
    warm_up = time_cell(invocation.compile_seconds)
    facts = {
        "command": invocation.command,
        "started": invocation.started,
        **invocation.machine,
        "vector back end": invocation.backend,
        "warm-up": warm_up and f"{warm_up}, with any compilation; not part of any time above",
        "versions": ", ".join(f"{name} {number}" for name, number in invocation.versions.items()),
    }
    return {printable(name): printable(value) for name, value in facts.items() if value is not None}
