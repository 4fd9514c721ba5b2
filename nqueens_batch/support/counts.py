"""Counts in DataFrames."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

_EXACT_AS_FLOATS = 2**53


def count_column(counts: Iterable[int | None]) -> "pd.Series[Any]":
    """`Int64` while a float could hold each count; beyond, Python ints, which no arithmetic rounds or wraps."""
    exact = [None if count is None else int(count) for count in counts]
    if max(filter(None, exact), default=0) < _EXACT_AS_FLOATS:
        return pd.Series(exact, dtype="Int64")
    return pd.Series([pd.NA if count is None else count for count in exact], dtype=object)
