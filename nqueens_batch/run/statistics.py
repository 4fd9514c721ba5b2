"""The statistics of a run's timings.

series   a solver, mode, method and back end, on one number of workers
origin   what must agree for two times to be pooled: the build and the machine, and for a whole process
         the command too, since we cannot know that a program is unchanged
"""

import pandas as pd

from nqueens_batch.run.record import DECIMALS, OURS

SOLVER = ["solver", "mode", "method", "backend"]
SERIES = ["n", *SOLVER, "workers"]
COLUMNS = [*SERIES, "runs", "median", "minimum", "spread", "speed_up", "efficiency"]

_ORIGIN = ["build", "machine", "invocation"]


def statistics_of(timings: pd.DataFrame) -> pd.DataFrame:
    """A row for each n and series. One that has no time to go by has 0 runs."""
    return summarised(newest(timings))[COLUMNS]


def newest(timings: pd.DataFrame) -> pd.DataFrame:
    """Each series' rows of its newest origin, with that `origin`, their kind of `work`, and their `time` if it counts.

    `timings` has a series' oldest rows first. A resumed time does not count. Nor does any of a program that
    went wrong at that size, even once.
    """
    rows = timings.assign(whole_process=((timings["mode"] == "process") | (timings["solver"] != OURS)).astype(bool))
    rows["work"] = rows["mode"].mask(rows["whole_process"], "process")  # release 1.1 has `counted` for programs
    series = ["n", "solver", "work", "method", "backend", "workers"]
    origins = rows.assign(invocation=rows["invocation"].where(rows["whole_process"]))
    rows["origin"] = origins.groupby(_ORIGIN, dropna=False).ngroup()
    rows = rows[rows["origin"] == rows.groupby(series, dropna=False)["origin"].transform("last")]
    rows = rows.assign(went_wrong=rows["whole_process"] & (rows["status"].fillna("ok") != "ok"))
    is_spoilt = rows.groupby(series, dropna=False)["went_wrong"].transform("any")
    return rows.assign(time=rows["seconds"].where(~is_spoilt & ~rows["resumed"] & (rows["seconds"] > 0)))


def summarised(rows: pd.DataFrame) -> pd.DataFrame:
    """The statistics of what `newest` gives, by n and with ours first. They keep their `origin`."""
    times = rows.groupby([*SERIES, "origin"], dropna=False)["time"]
    table = times.agg(runs="count", median="median", minimum="min", spread="std").reset_index()
    table["spread"] /= table["median"]
    scalings = table.dropna(subset="median").groupby(["n", *SOLVER, "origin"], dropna=False)
    fewest = scalings[["workers", "median"]].transform("first")[scalings["median"].transform("size") > 1]
    table["speed_up"] = fewest["median"] / table["median"]
    table["efficiency"] = table["speed_up"] * fewest["workers"] / table["workers"]
    table = table.round({"median": DECIMALS, "minimum": DECIMALS, "spread": 6, "speed_up": 6, "efficiency": 6})
    order = table.assign(is_outside=table["solver"] != OURS).sort_values(["n", "is_outside"], kind="stable").index
    return table.loc[order].reset_index(drop=True)
