"""A run's times as one tidy DataFrame, which all of the report is drawn from.

sample   a row of that frame: one n in one series, with its statistics, names and times
name     what tells a contender from the others of its run: `rows`, `colours/avx2`, `rows listed`, or a program's
curve    the contenders that are drawn as one line. Methods that take over from each other as n grows share one
turn     a repeat of one command. Contenders that share a turn ran one right after the other
"""

from typing import Any

import pandas as pd

from nqueens_batch.run.record import OURS
from nqueens_batch.run.statistics import SERIES, newest, summarised
from nqueens_batch.run.tables import Run
from nqueens_batch.support.wording import printable

SHORT_SECONDS = 0.01  # below this, the fixed cost of a call and the scheduler decide the time
WORK = {"counted": "counting", "by-column": "counting by column", "listed": "listing"}

Sample = dict[str, Any]


def samples_of(timings: pd.DataFrame) -> pd.DataFrame:
    """The samples that have a time, by n and then by `place`, which is that of their curve."""
    rows = newest(timings).dropna(subset="time")
    turns = zip(rows["invocation"].fillna(-1), rows["repeat"].fillna(-1), strict=True)
    rows = rows.assign(turn_and_time=pd.Series(list(zip(turns, rows["time"], strict=True)), rows.index, object))
    details = rows.groupby(SERIES, dropna=False, as_index=False).agg(
        times=("time", list),
        turns=("turn_and_time", lambda pairs: dict(list(pairs))),
        cpu_seconds=("cpu_seconds", "median"),
        write_seconds=("write_seconds", "median"),
        peak_mb=("peak_mb", "median"),
        whole_process=("whole_process", "any"),
        work=("work", "first"),
        build=("build", "first"),
        machine=("machine", "first"),
    )
    samples = _named(summarised(rows).merge(details, on=SERIES))
    samples["is_short"] = samples["median"] < SHORT_SECONDS
    return samples.sort_values(["n", "place", "workers"], ignore_index=True)


def faults(run: Run) -> pd.DataFrame:
    """The calls of whole processes that went wrong and that no later command replaced, with their `output`."""
    outputs = pd.Series([one.output for one in run.manifest.measurements] if run.manifest else [], dtype=object)
    rows = newest(run.timings.assign(output=outputs))
    return rows[rows["went_wrong"]]


def _named(samples: pd.DataFrame) -> pd.DataFrame:
    """With each sample's `name`, `curve` and `place`, and the `heading` for a column of names."""
    is_ours = samples["solver"] == OURS
    ours = samples[is_ours]
    backend = ("/" + ours["backend"]).fillna("") if ours["backend"].nunique(dropna=False) > 1 else ""
    has_processes = (ours["mode"] == "process").any()
    suffix = (" " + ours["mode"]).replace({" process": "", " counted": " without start-up" if has_processes else ""})
    name = ours["method"] + backend + suffix
    has_rivals = ours.duplicated(["n", "mode", "workers"]).groupby(ours["mode"]).transform("any").astype(bool)
    curve = ours["mode"].replace({**WORK, "process": OURS}).mask(has_rivals, name)
    samples = samples.assign(is_ours=is_ours, name=name, curve=curve, heading="method" if is_ours.all() else "solver")
    for column in ("name", "curve"):
        samples[column] = samples[column].fillna(samples["solver"]).map(printable)
    order = {
        "outside": ~is_ours,
        "extra": ~samples["mode"].isin(["counted", "process"]),
        "later": samples["method"] != "rows",
    }
    curves = samples.assign(**order).sort_values([*order, "name"])["curve"].unique()
    return samples.assign(place=samples["curve"].map(list(curves).index))
