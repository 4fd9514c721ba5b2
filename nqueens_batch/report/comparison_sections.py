"""The sections that compare: contenders within a run, and one run with another."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial

import pandas as pd

from nqueens_batch import known
from nqueens_batch.report import time_plots
from nqueens_batch.report.comparison import DRIFT, NO_DIFFERENCE, SHORT_DRIFT, Comparison, across_runs, is_alike
from nqueens_batch.report.content import LONG_TABLE, Plot, Section, remarks, table, time_cell
from nqueens_batch.report.run_sections import setting
from nqueens_batch.report.series import SHORT_SECONDS, Sample, collect, grouped, timings_of, went_wrong
from nqueens_batch.run.reader import Run
from nqueens_batch.run.tables import Cells, rows_of, write_csv_with_pandas
from nqueens_batch.support.sizes import format_sizes
from nqueens_batch.support.table import as_text_cell, digits, printable
from nqueens_batch.support.wording import duration, plural

_COLUMNS = ["n", "workers", "contender", "baseline", "ratio", "low", "high", "verdict"]
_FAULTS = {"mismatch": "Wrong", "unreadable": "No count read", "failed": "Failed", "timeout": "Timed out"}
_LINES = 6  # of a program's output
_DRIFT = f"a factor of {DRIFT}, or {SHORT_DRIFT} under {duration(SHORT_SECONDS)}"
_BARS = "A bar is the ratio's range; where it crosses 1, there is no clear difference."
_VAGUE = 10  # the factor between the ends of a range
_TOO_FEW = "too few repeats for a narrow range, so even a large ratio may not be clear; run with --repeat 5"
_ONCE = "one side was measured once, so the ratio's uncertainty is unknown; run both with --repeat 5"


def answer(ranked: list[Sample], samples: list[Sample], timings: list[Cells]) -> str:
    """Who is fastest, or with no contest how fast we are, and who went wrong."""
    last = [sample for sample in samples if sample.contender.is_ours][-1:]
    alone = [f"n = {one.n} takes {duration(one.median)} on {plural(one.workers, 'worker')}." for one in last]
    sentences = [_winner(*ranked[:2])] if ranked else alone
    for status, word in _FAULTS.items():
        if names := sorted({row["contender"].name for row in timings if row["status"] == status}):
            sentences.append(f"{word}: {', '.join(names)}.")
    return " ".join(sentences)


def _winner(first: Sample, second: Sample) -> str:
    where, pair = f"At n = {first.n} on {plural(first.workers, 'worker')}", Comparison(second, first)
    winner, next_one, time = first.contender.name, second.contender.name, duration(first.median)
    if pair.verdict == NO_DIFFERENCE:
        return f"{where}, {winner} ({time}) and {next_one} ({duration(second.median)}) lead, with {NO_DIFFERENCE}."
    sure = "is" if pair.interval else "seems"
    return f"{where}, {winner} {sure} fastest ({time}); {next_one} takes {_ratio(pair.ratio)} times as long."


def standings(ranked: list[Sample], samples: list[Sample]) -> Iterator[Section]:
    if not ranked:
        return
    first, rows, rank = ranked[0], [], 1
    floors = {(one.contender, one.workers): one for one in reversed(samples) if not one.contender.is_ours}
    for place, sample in enumerate(ranked, 1):
        is_tied = _met(ranked[rank - 1], sample) and Comparison(sample, ranked[rank - 1]).verdict == NO_DIFFERENCE
        rank, floor = rank if is_tied else place, floors.get((sample.contender, sample.workers))
        rows.append(
            {
                "rank": rank,
                "contender": sample.contender.name,
                "n": sample.n,
                "time": duration(sample.median),
                "ratio": _ratio(Comparison(sample, first).ratio) if _met(first, sample) else None,
                "CPU time": time_cell(sample.median_of("cpu_seconds")),
                "floor": floor and duration(floor.median),
                "memory": (megabytes := sample.median_of("peak_mb")) and f"{megabytes:,.0f} MB",
                "workers": None if sample.workers == first.workers else sample.workers,
            }
        )
    lead = (
        f"Medians on {plural(first.workers, 'worker')}, at the largest n where each met another contender. "
        "The ratio to the first is taken turn by turn. "
        f"A rank is shared by those with {NO_DIFFERENCE} from its first."
    )
    start_up = (
        "our times leave out start-up, and those of outside programs do not; a program's floor is its time at "
        f"its smallest size (n = {format_sizes(one.n for one in floors.values())}), which is mostly start-up"
    )
    yield Section("ranking", "Ranking", lead, [table(rows)], notes=[start_up] if floors else [], on_terminal=True)


def faults(timings: list[Cells]) -> Iterator[Section]:
    groups = grouped(filter(went_wrong, timings), lambda row: (row["contender"], row["status"]))
    rows, outputs = [], {}
    for (contender, status), calls in sorted(groups.items()):
        n, count, output = (calls[0][key] for key in ("n", "solutions", "output"))
        counts = {} if count is None else {"first count": digits(count), "should be": digits(known.published(n))}
        sizes = format_sizes(call["n"] for call in calls)
        rows.append({"contender": contender.name, "status": status, "n": sizes, **counts})
        if output:
            outputs[f"{contender.name}, n = {n}"] = "\n".join(map(printable, output.splitlines()[-_LINES:]))
    lead = (
        "A contender that was wrong, unreadable or failed is neither ranked nor compared. One that timed out is "
        "ranked by the sizes that it finished."
    )
    lead += " Below the table is the end of each one's output." if outputs else ""
    if rows:
        yield Section("faults", "Who went wrong", lead, [table(rows)], facts=[outputs], on_terminal=True)


def head_to_head(pairs: list[Comparison]) -> Iterator[Section]:
    if not pairs:
        return
    names = dict.fromkeys(pair.other.contender.name for pair in pairs)
    lead = f"The ratio is a contender's time over that of {' or '.join(names)}, taken turn by turn, so drift cancels."
    rows = [{**_cells(pair), "baseline": pair.other.contender.name if len(names) > 1 else None} for pair in pairs]
    apart = f"separate commands timed some contenders, so their range allows for drift: {_DRIFT}"
    vague = [pair.this.n for pair in pairs if pair.interval and pair.interval[1] > _VAGUE * pair.interval[0]]
    notes = remarks({apart: [pair.this.n for pair in pairs if not pair.turns], _TOO_FEW: vague})
    title = f"Head to head with {' or '.join(names)}"
    plot = Plot("ratios", _BARS, partial(time_plots.ratios, pairs, "contender / baseline"), wide=True)
    yield Section("ratios", title, lead, [table(rows)], [plot], notes, on_terminal=len(rows) <= LONG_TABLE)


def as_csv(pairs: list[Comparison]) -> bytes:
    rows = []
    for pair in pairs:
        names = (as_text_cell(sample.contender.name) for sample in (pair.this, pair.other))
        figures = (float(f"{figure:.6g}") for figure in (pair.ratio, *(pair.interval or [float("nan")] * 2)))
        rows.append([pair.this.n, pair.this.workers, *names, *figures, pair.verdict])
    return write_csv_with_pandas(pd.DataFrame(rows, columns=_COLUMNS))


def against(run: Run, samples: list[Sample], others: list[Run]) -> Iterator[Section]:
    paths = [other.path.resolve() for other in others]
    have_own_names = len({path.name for path in paths}) == len(paths)
    lead = (
        "The ratio is this run's median over the other's. Its range allows for the spread within both "
        f"runs and for drift between them: {_DRIFT}."
    )
    for number, (other, path) in enumerate(zip(others, paths, strict=True), 1):
        theirs = collect(timings_of(other))
        pairs, name = across_runs(samples, theirs), f"comparison-{number}" if number > 1 else "comparison"
        title = printable(f"Against {path.name if have_own_names else other.path}")
        notes = [*_pair_notes(pairs, samples + theirs), *_differences(run, other)]
        rows = [{**_cells(pair), **_medians(pair)} for pair in pairs]
        plots = [
            Plot(f"{name}-times", "Medians. Hollow points are the other run's.", partial(time_plots.both, pairs)),
            Plot(name, _BARS, partial(time_plots.ratios, pairs, "this run / the other")),
        ]
        content = (lead, [table(rows)], plots) if pairs else ("", [], [])
        yield Section(name, title, *content, notes, on_terminal=True)


def _met(one: Sample, other: Sample) -> bool:
    return (one.n, one.workers) == (other.n, other.workers)


def _cells(pair: Comparison) -> Cells:
    interval = " to ".join(map(_ratio, pair.interval)) if pair.interval else "unknown"
    return {**pair.this.cells, "ratio": _ratio(pair.ratio), "range": interval, "verdict": pair.verdict}


def _medians(pair: Comparison) -> Cells:
    is_same = is_alike(pair) and pair.other.contender.name in (pair.this.contender.name, pair.other.contender.method)
    medians = {"this run": duration(pair.this.median), "other": duration(pair.other.median)}
    return {**medians, "against": None if is_same else pair.other.label}


def _ratio(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.2f}" if ratio >= 0.1 else f"{ratio:.2g}"


def _pair_notes(pairs: list[Comparison], samples: list[Sample]) -> list[str]:
    sizes, compared = defaultdict(list), {pair.this.n for pair in pairs}
    for pair in (pair for pair in pairs if not is_alike(pair)):
        sides = f"{pair.this.label} here; {pair.other.label} there"
        sizes[f"the mode, method or workers differ: {sides}"].append(pair.this.n)
    sizes[_ONCE] = [pair.this.n for pair in pairs if pair.interval is None]
    sizes["timed in only one run"] = [sample.n for sample in samples if sample.n not in compared]
    return remarks(sizes) + ([] if pairs else ["no size is timed in both runs, so there is nothing to compare"])


def _differences(run: Run, other: Run) -> Iterator[str]:
    here, there = _circumstances(run), _circumstances(other)
    if not here or not there:
        yield "a folder has no record of its machine, so the machines may differ"
    for name in (name for name in here if name in there and here[name] != there[name]):
        these, those = (" and ".join(sorted(facts[name])) for facts in (here, there))
        yield f"the runs differ in the {name}: {these} here; {those} there"
    counts = {(row["n"], row["solutions"]) for one in (run, other) for row in rows_of(one.summary)}
    readings = Counter(n for n, count in counts if count is not None)
    yield from remarks({"the counts differ": [n for n in readings if readings[n] > 1]})


def _circumstances(run: Run) -> dict[str, set[str]]:
    found = defaultdict(set)
    for invocation in run.manifest.invocations if run.manifest else []:
        facts = {f"machine's {name}": value for name, value in setting(invocation).items()}
        facts |= {f"{name} version": number for name, number in invocation.versions.items()}
        facts["share of the work"] = (run.manifest and run.manifest.shard) or "all"
        for name, value in facts.items():
            found[printable(name)].add(printable(value))
    return dict(found)
