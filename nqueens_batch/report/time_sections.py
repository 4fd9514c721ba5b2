"""The sections about how long a run took."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from nqueens_batch.report import time_plots
from nqueens_batch.report.content import Plot, Section, factor, percent, remarks, series_cells, table, time_cell
from nqueens_batch.report.samples import SHORT_SECONDS, WORK, Sample
from nqueens_batch.support.table import records
from nqueens_batch.support.wording import duration, plural

_NOISY_SPREAD = 0.1
_BUSY = 0.75  # of the CPU time that the wall time allows
_SHOWS_CPU_TIME = 0.1  # seconds; Windows counts CPU time in ticks of 15.6 ms
_FILLS_WORKERS = 0.5  # seconds
_SCALING_LINES = 4
_METHODS = {"rows": "places queens row by row", "colours": "takes light and dark squares apart"}


def pace(samples: pd.DataFrame) -> str:
    """The time of the largest size; with several worker counts, of the largest that has a speed-up."""
    ours = samples[samples["is_ours"]].sort_values(["n", "place", "workers"], ascending=[True, False, True])
    candidates = records(ours.dropna(subset="speed_up")) or records(ours)
    if not candidates:
        return ""
    last = candidates[-1]
    work = WORK.get(last["mode"], "solving").capitalize()
    sentence = f"{work} n = {last['n']} takes {duration(last['median'])} on {plural(last['workers'], 'worker')}"
    if last["speed_up"]:
        fewest = next(one for one in candidates if (one["n"], one["name"]) == (last["n"], last["name"]))
        sentence += f", a speed-up of {factor(last['speed_up'])} over {plural(fewest['workers'], 'worker')}"
    return f"{sentence}."


def times(samples: pd.DataFrame) -> Iterator[Section]:
    if samples.empty:
        return
    lead = ["Wall time, without start-up and compilation."]
    if samples["whole_process"].any():
        lead = ["Wall time. In a race with outside programs, it is that of the whole process, with its start-up."]
    whose = "" if samples["is_ours"].all() else " of nqueens-batch"
    lead += [f"The method {name}{whose} {does}." for name, does in _METHODS.items() if name in set(samples["method"])]
    caption = "Each point is one measurement."
    if is_repeated := samples["runs"].max() > 1:
        lead.append("The spread is the standard deviation, as a share of the median.")
        caption = "Each point is a median; its bar runs from the shortest time to the longest."
    before = samples.assign(n=samples["n"] + 1, before=samples["median"].mask(samples["is_short"]))
    keys = ["n", "name", "workers"]
    samples = samples.merge(before[[*keys, "before"]], on=keys, how="left")
    if samples["before"].notna().any():
        lead.append("Growth is the time divided by that for n \u2212 1.")
    plot = Plot("time", caption, partial(time_plots.time, samples), wide=True, height=4)
    in_order = samples.sort_values("mode", key=lambda modes: modes == "listed", kind="stable")
    rows = [_time_cells(sample, is_repeated) for sample in records(in_order)]
    yield Section("time", "Time", " ".join(lead), table(rows), [plot], warnings=_cautions(samples))


def scaling(samples: pd.DataFrame) -> Iterator[Section]:
    """Short jobs are left out, but for each curve's largest."""
    scaled = samples.dropna(subset="speed_up")
    if scaled.empty:
        return
    sizes_above = scaled.groupby("curve")["n"].rank(method="dense", ascending=False) - 1
    is_long = ~scaled.groupby(["n", "name"])["is_short"].transform("all")
    scaled = scaled[is_long | (sizes_above == 0)]
    drawn = scaled[sizes_above[scaled.index] < max(1, _SCALING_LINES // scaled["curve"].nunique())]
    rows = [
        {
            **series_cells(sample),
            "speed-up": factor(sample["speed_up"]),
            "efficiency": percent(sample["efficiency"]),
        }
        for sample in records(scaled[scaled.duplicated(["n", "name"])].sort_values("place", kind="stable"))
    ]
    plots = [
        Plot("speed-up", "The largest boards, by their medians.", partial(time_plots.speed_up, drawn)),
        Plot("efficiency", "Speed-up as a share of the ideal.", partial(time_plots.efficiency, drawn)),
    ]
    lead = "Speed-up is the time on the fewest workers measured, divided by the time on more. Short jobs are left out."
    yield Section("scaling", "Speed-up", lead, table(rows), plots)


def split(samples: pd.DataFrame) -> Iterator[Section]:
    listed = records(samples[samples["write_seconds"] > 0])  # by workers, so each n ends up with its most
    if shares := {sample["n"]: min(1, sample["write_seconds"] / sample["median"]) for sample in listed}:
        rows = [{"n": n, "search": percent(1 - share), "writing": percent(share)} for n, share in shares.items()]
        lead = "A listing searches for the solutions, and writes them to a CSV file."
        plot = Plot("search-and-writing", "On the most workers measured.", partial(time_plots.split, shares))
        yield Section("split", "Search and writing", lead, table(rows), [plot], on_terminal=False)


def _time_cells(sample: Sample, is_repeated: bool) -> dict[str, object]:
    return {
        **series_cells(sample),
        "runs": sample["runs"] if is_repeated else None,
        "median": duration(sample["median"]),
        "minimum": duration(sample["minimum"]) if sample["runs"] > 1 else None,
        "spread": percent(sample["spread"]),
        "CPU time": time_cell(sample["cpu_seconds"]),
        "growth": sample["before"] and factor(sample["median"] / sample["before"]),
    }


def _cautions(samples: pd.DataFrame) -> list[str]:
    median, cpu_seconds = samples["median"], samples["cpu_seconds"]
    # Only a long count within the job's own process is known to keep all its workers busy.
    uses_all = ~samples["whole_process"] & (samples["mode"] != "listed") & (median >= _FILLS_WORKERS)
    has_waited = (cpu_seconds > 0) & (cpu_seconds < _BUSY * median * samples["workers"].where(uses_all, 1))
    is_noisy = (samples["spread"] > _NOISY_SPREAD) & ~samples["is_short"]
    source = samples.groupby(["build", "machine"], dropna=False).ngroup()
    flags = {
        f"too short to trust (under {duration(SHORT_SECONDS)}); judge speed by a larger n": samples["is_short"],
        f"too noisy to trust (spread above {_NOISY_SPREAD:.0%}); stop other programs, or raise --repeat": is_noisy,
        "the CPU time shows a busy machine, or waiting; stop other programs, and use no more workers than cores": (
            has_waited & (median >= _SHOWS_CPU_TIME)
        ),
        "measured once, so the spread is unknown; run again with --repeat 5": samples["runs"] == 1,
        "timed by another build or machine than the largest n": source != source.iloc[-1],
    }
    return remarks({text: samples.loc[flag, "n"] for text, flag in flags.items()})
