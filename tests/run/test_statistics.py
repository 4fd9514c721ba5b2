import pandas as pd
import pytest

from nqueens_batch.run.statistics import statistics_of
from nqueens_batch.support.table import formatted, records

USUAL = {"n": 14, "solver": "nqueens-batch", "mode": "counted", "method": "rows", "backend": "avx2", "workers": 1}
USUAL |= {"resumed": False, "status": "ok", "build": "a", "machine": "m", "invocation": 0}


def timed(*times, **more):
    return [{**USUAL, "seconds": seconds, **more} for seconds in times]


def outside(*times, **more):
    return timed(*times, solver="mine", method="outside", backend=None, **more)


def figures(rows, *names):
    return [tuple(row[name] for name in names) for row in records(statistics_of(pd.DataFrame(rows)))]


def test_the_figures_of_each_series():
    rows = outside(7.0) + timed(1.0, workers=8) + timed(2.0, 3.0, 4.0, workers=2) + timed(0.00001, n=4)
    assert formatted(statistics_of(pd.DataFrame(rows)), "csv").splitlines() == [
        "n,solver,mode,method,backend,workers,runs,median,minimum,spread,speed_up,efficiency",
        "4,nqueens-batch,counted,rows,avx2,1,1,0.00001,0.00001,,,",
        "14,nqueens-batch,counted,rows,avx2,2,3,3.0,2.0,0.333333,1.0,1.0",
        "14,nqueens-batch,counted,rows,avx2,8,1,1.0,1.0,,3.0,0.75",
        "14,mine,counted,outside,,1,1,7.0,7.0,,,",
    ]


@pytest.mark.parametrize("change", [{"build": "b"}, {"machine": "other"}, {"build": None}])
def test_origins_are_never_pooled(change):
    assert figures(timed(9.0, 9.0, 9.0) + timed(1.0, 2.0, **change), "runs", "median") == [(2, 1.5)]
    assert figures(timed(4.0) + timed(2.0, workers=2, **change), "speed_up") == [(None,), (None,)]


def test_commands_are_pooled_only_within_our_own_process():
    rows = timed(1.0) + outside(1.0) + timed(3.0, invocation=1) + outside(3.0, invocation=1)
    rows += timed(4.0, mode="process") + timed(6.0, mode="process", invocation=1)
    assert figures(rows, "median") == [(2.0,), (6.0,), (3.0,)]


def test_a_programs_new_times_replace_those_of_release_1_1():
    rows = outside(1.0, status="mismatch") + outside(2.0, mode="process", invocation=1)
    assert figures(rows, "mode", "median") == [("process", 2.0)]


def test_a_series_without_a_good_time_has_a_row_without_figures():
    rows = timed(5.0, resumed=True) + outside(1.0) + outside(9.0, status="timeout")
    assert figures(rows, "runs", "median") == [(0, None), (0, None)]
    assert figures(timed(5.0, resumed=True) + timed(2.0), "runs", "median") == [(1, 2.0)]
