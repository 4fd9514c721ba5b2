"""Board sizes and other whole numbers, as callers and the command line give them."""

import operator
import re
from collections.abc import Iterable
from numbers import Integral
from typing import Any

from nqueens_batch.errors import InputError, InputTypeError

MAX_SIZE = 32
MAX_SAMPLE_SIZE = 1_000_000
LIST_UP_TO = 13  # by default, `run` only counts larger sizes
_RANGE = re.compile(r"([0-9]{1,30})(?:(?:-|\.\.)([0-9]{1,30}))?")


def whole_number(value: Any, name: str, least: int | None = None, most: int | None = None) -> int:
    """The value as an int. numpy integers pass; `True` and `8.0` do not."""
    try:
        is_truth = isinstance(value, bool) or getattr(value, "dtype", None) == "bool"  # older numpy would pass
        number = None if is_truth else operator.index(value)
    except TypeError:
        number = None
    if number is None:
        raise InputTypeError(f"{name} must be a whole number, not {value!r}")
    if (least is not None and number < least) or (most is not None and number > most):
        allowed = f"at least {least}" if most is None else f"from {least} to {most}"
        raise InputError(f"{name} must be {allowed}, not {number}")
    return number


def check_size(n: Any, most: int = MAX_SIZE) -> int:
    return whole_number(n, "n", 1, most)


def point_to_sample(n: Any, sampler: str) -> None:
    """Refuse a size that can be sampled but not listed. `sampler` says how, with `{n}` for the size."""
    if isinstance(n, Integral) and MAX_SIZE < int(n) <= MAX_SAMPLE_SIZE:
        raise InputError(f"n must be from 1 to {MAX_SIZE}, not {n}; for some solutions, use {sampler.format(n=n)}")


def parse_sizes(sizes: Any, most: int = MAX_SIZE) -> list[int]:
    """The distinct sizes, ascending, in a size, a text such as `4,6,10-12`, or an iterable of either."""
    is_one = isinstance(sizes, str | bytes) or getattr(sizes, "ndim", None) == 0 or not isinstance(sizes, Iterable)
    found: set[int] = set()
    for item in [sizes] if is_one else sizes:
        found.update(_sizes_in_text(item, most) if isinstance(item, str) else [check_size(item, most)])
    if not found:
        raise InputError("no sizes given; name some, such as 8, 4-12 or 4,6,10-12")
    return sorted(found)


def _sizes_in_text(text: str, most: int) -> Iterable[int]:
    for part in re.split(r"\s*,\s*|\s+", text.strip().removesuffix(",")):
        match = _RANGE.fullmatch(part)
        if not match:
            raise InputError(f"cannot read {text!r} as sizes; write 8, 4-12, 4..12 or 4,6,10-12")
        first, last = check_size(int(match[1]), most), check_size(int(match[2] or match[1]), most)
        if first > last:
            raise InputError(f"the range {part} runs backwards; write {last}-{first}")
        yield from range(first, last + 1)


def format_sizes(sizes: Iterable[int]) -> str:
    """The shortest text that `parse_sizes` reads as these sizes."""
    runs: list[list[int]] = []
    for n in sorted(set(sizes)):
        if runs and runs[-1][-1] == n - 1:
            runs[-1].append(n)
        else:
            runs.append([n])
    return ",".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)
