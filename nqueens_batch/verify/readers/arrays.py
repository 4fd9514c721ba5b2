"""Reads solutions from .npy and Parquet files, a few thousand at a time. A row's number stands for its line."""

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.errors import InputError
from nqueens_batch.formats.endings import load_pyarrow
from nqueens_batch.support.sizes import MAX_SIZE
from nqueens_batch.support.wording import first_line
from nqueens_batch.verify.readers.entries import Block, Entry, Heading, Placement, require_few
from nqueens_batch.verify.readers.notations import COLUMNS

_QUEENS_AT_ONCE = 1 << 18
_ONE_BY_ONE = 100  # boards at the start, which settle the base


def read_npy(file: BinaryIO, name: str) -> Iterator[Entry]:
    try:
        is_first_version = np.lib.format.read_magic(file)[0] == 1
        read = np.lib.format.read_array_header_1_0 if is_first_version else np.lib.format.read_array_header_2_0
        shape, is_by_column, dtype = read(file)
    except Exception as error:  # numpy evaluates the header, and lets any error through
        raise InputError(f"{name} is a damaged .npy file: {first_line(error)}") from None
    if len(shape) not in (1, 2) or min(shape) < 0 or not shape[-1] or dtype.kind not in "iu" or is_by_column:
        remedy = "save numpy.ascontiguousarray(solutions, int)"
        raise InputError(f"{name} must hold whole numbers, row by row, with a solution in each; {remedy}")
    count, n = (1, *shape)[-2:]
    require_few(n)

    def arrays() -> Iterator[NDArray[Any]]:
        for start in range(0, count, step := max(1, _QUEENS_AT_ONCE // n)):
            size = min(step, count - start) * n * dtype.itemsize
            if len(content := file.read(size)) < size:
                raise InputError(f"{name} is cut short: it should hold {count:,} solutions")
            yield np.frombuffer(content, dtype).reshape(-1, n)
        if file.read(1):
            raise InputError(f"{name} goes on after its array; save one array to a file")

    yield Heading("", [], n)
    yield from _entries(arrays())


def read_parquet(file: BinaryIO, name: str) -> Iterator[Entry]:
    """The columns are `row0`, `row1` and so on, or `n` and `solution`."""
    arrow = load_pyarrow()
    try:
        table = arrow.parquet.ParquetFile(file, pre_buffer=False, buffer_size=1 << 20)
        names = table.schema_arrow.names
        base = int("row0" not in names)
        rows = [row for number in range(base, base + len(names)) if (row := f"row{number}") in names]
        used = rows or ["n", "solution"]
        if not set(used) <= set(names) or (rows and rows[-1] != f"row{base + len(rows) - 1}"):
            raise InputError(f"{name} must have the columns row0, row1 and so on, or n and solution")
        yield Heading("", [other for other in names if other not in used], len(rows) or None, base if rows else None)
        batches = table.iter_batches(max(1, _QUEENS_AT_ONCE // (len(rows) or MAX_SIZE)), columns=used)
        yield from _entries(array for batch in batches for array in _arrays(batch, rows, name))
    except (arrow.ArrowException, OSError) as error:
        raise InputError(f"{name} cannot be read as a Parquet file: {first_line(error)}") from None


def _arrays(batch: Any, rows: list[str], name: str) -> Iterator[NDArray[Any]]:
    """An array for each run of boards of one size."""
    if rows:
        values = np.array([batch[row].to_numpy(zero_copy_only=False) for row in rows]).T
        sizes = np.full(len(values), len(rows))
    else:
        lists, sizes = batch["solution"], batch["n"].to_numpy(zero_copy_only=False)
        if not hasattr(lists, "value_lengths") or not np.array_equal(lists.value_lengths(), sizes) or min(sizes) < 1:
            raise InputError(f"{name}: each solution must be a list of n columns")
        values = lists.flatten().to_numpy(zero_copy_only=False)
    if values.dtype.kind not in "iu":
        raise InputError(f"{name}: a column of a solution is missing, or is no whole number")
    starts = np.flatnonzero(np.diff(sizes, prepend=0))
    runs = [values] if rows else np.split(values, np.cumsum(sizes, dtype=int)[starts[1:] - 1])
    yield from (run.reshape(-1, int(n)) for run, n in zip(runs, sizes[starts], strict=True))


def _entries(arrays: Iterable[NDArray[Any]]) -> Iterator[Entry]:
    line = 1
    for array in arrays:
        n = array.shape[1]
        require_few(n)
        fits_a_block = n <= MAX_SIZE and array.min() >= 0 and array.max() <= MAX_SIZE
        singly = array[: max(0, _ONE_BY_ONE - line)] if fits_a_block else array
        for index, columns in enumerate(singly.tolist()):
            yield Placement(COLUMNS, n, columns, line=line + index)
        if len(singly) < len(array):
            yield Block(line + len(singly), 1, COLUMNS, np.asfortranarray(array[len(singly) :], np.uint8))
        line += len(array)
