"""The sections about what a run found, and where it ran."""

from collections.abc import Iterator
from functools import partial

from nqueens_batch.report import board_plots
from nqueens_batch.report.content import Plot, Section, remarks, table, time_cell
from nqueens_batch.report.drawing import AMBER, BLUE
from nqueens_batch.report.positions import find_positions
from nqueens_batch.report.series import grouped
from nqueens_batch.run.reader import Run
from nqueens_batch.run.record import Invocation
from nqueens_batch.run.tables import Cells, rows_of
from nqueens_batch.run.unfinished import Begun
from nqueens_batch.support.sizes import format_sizes
from nqueens_batch.support.table import digits, printable

_MEANINGS = {
    "ok": "ok: equal to the published count (OEIS A000170, or above n = 27 that of pnqueens).",
    "mismatch": "mismatch: differs from the published count.",
    "unknown": "unknown: there is no confirmed count to check against.",
    "partial": "partial: a shard holds only a share of the count.",
    "edited": "edited: differs from the count in run.json.",
}


def counts(summary: list[Cells]) -> Iterator[Section]:
    rows = [
        {
            "n": row["n"],
            "solutions": digits(row["solutions"]),
            "check": row["check"],
            "fundamental": digits(row.get("fundamental")),
            "double check": row.get("double_check"),
            "mode": row["mode"],
            "resumed time": row["resumed_time"],
        }
        for row in summary
    ]
    if rows:
        lead = " ".join(text for check, text in _MEANINGS.items() if any(row["check"] == check for row in rows))
        yield Section("counts", "Counts", lead, [table(rows)])


def unfinished(begun: list[Begun]) -> Iterator[Section]:
    rows = [
        {
            "n": n,
            "method": method,
            "shard": None if shard.of == 1 else shard,
            "done": f"{done:.1%}",
            "time so far": time_cell(seconds),
            "time left": time_cell(done and seconds / done - seconds),
        }
        for n, method, shard, done, seconds in begun
    ]
    by_count = grouped(begun, lambda one: (one.n, one.method, one.shard.of))
    notes = [_state(*count, shards) for count, shards in by_count.items()]
    if rows:
        lead = "From the journals. The share that is done and the time left are estimates."
        yield Section("unfinished", "Unfinished counts", lead, [table(rows)], notes=notes, on_terminal=True)


def columns(run: Run, summary: list[Cells]) -> Iterator[Section]:
    rows = rows_of(run.columns)
    n = max((row["n"] for row in rows if row["solutions"]), default=None)
    if n is None:
        return
    rows = [row for row in rows if row["n"] == n]
    found = {row["first_column"]: row["solutions"] or 0 for row in rows}
    seconds = {row["first_column"]: row["seconds"] or 0.0 for row in rows}
    draw = partial(board_plots.by_column, f"Solutions by column, n = {n}", found, BLUE, "")
    plots = [Plot("column-solutions", "Solutions for each place of the first row's queen.", draw)]
    if len(set(seconds.values())) == 1:  # method colours counts all columns together, and gives each a share
        seconds = dict.fromkeys(seconds, 0.0)
    if any(seconds.values()):
        draw = partial(board_plots.by_column, f"Time by column, n = {n}", seconds, AMBER, "s")
        caption = "The workers' time, added up. A column that is mirrored, not searched, takes next to none."
        plots.append(Plot("column-time", caption, draw))
    cells = [
        {"column": column, "solutions": digits(count), "time": time_cell(seconds[column])}
        for column, count in found.items()
    ]
    unequal = [n for row in summary if row["n"] == n and row["solutions"] not in (None, sum(found.values()))]
    notes = remarks({"columns.csv does not add up to the count; give the `run` command again": unequal})
    lead = f"The count of n = {n}, split by the column of the first row's queen."
    yield Section("columns", "First-row columns", lead, [table(cells)], plots, notes)


def positions(run: Run) -> Iterator[Section]:
    if found := find_positions(run):
        heat = "The share of the solutions that have a queen on each square."
        plots = [
            Plot("heat-map", heat, partial(board_plots.heat_map, found), height=3.6),
            Plot("boards", "Solutions, numbered in order.", partial(board_plots.boards, found), height=3.6),
        ]
        yield Section("positions", "Queens", f"From the full list for n = {found.n}.", plots=plots)


def provenance(run: Run) -> Iterator[Section]:
    if run.manifest and (invocations := run.manifest.invocations):
        lead = "Several commands added to this folder, in this order." if len(invocations) > 1 else ""
        yield Section("machine", "Machine and command", lead, facts=[_facts(one) for one in invocations])


def setting(invocation: Invocation) -> dict[str, object]:
    """What a time depends on, besides the series and the versions."""
    return {**invocation.machine, "vector back end": invocation.backend}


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
        **setting(invocation),
        "warm-up": warm_up and f"{warm_up}, with any compilation; not part of any time above",
        "versions": ", ".join(f"{name} {number}" for name, number in invocation.versions.items()),
    }
    return {printable(name): printable(value) for name, value in facts.items() if value is not None}
