"""Writing solutions in any format. They pass through in pieces, so memory stays bounded."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.errors import InputError
from nqueens_batch.formats.endings import SOLUTION_FORMATS, choose_format, load_pyarrow
from nqueens_batch.formats.layouts import FORMATS, Layout, row_names

_WIDEST = 5000  # n for a picture, which takes 25 MB there, and for a Parquet column to each row
_SQUARES_AT_ONCE = 2**22  # in a piece of samples
_QUEENS_AT_ONCE = 2**21  # in a Parquet row group
_SHRINKS = 4  # about how many times compression makes text or an array smaller


@dataclass(frozen=True)
class Piece:
    """Consecutive solutions of one size, one a row."""

    solutions: NDArray[Any]
    text: NDArray[np.uint8] | None = field(default=None, kw_only=True)
    """As it is stored, if a worker has made it already."""


def in_pieces(solutions: NDArray[Any]) -> Iterator[Piece]:
    rows = max(1, _SQUARES_AT_ONCE // solutions.shape[1] ** 2)
    return (Piece(solutions[start : start + rows]) for start in range(0, len(solutions), rows))


class Export:
    """A file for the solutions of these sizes. What cannot be written is refused here, before any work."""

    def __init__(self, name: str, asked: str | None, sizes: Sequence[int], base: int) -> None:
        self._format, self._zipped = choose_format(name, SOLUTION_FORMATS, asked)
        self._n, self._several, self._base = sizes[-1], len(sizes) > 1, base
        if self._format == "npy" and self._several:
            raise InputError("a .npy file is one array, so it holds one size; for several, use .parquet or .csv")
        if self._format in ("grid", "json", "parquet") and self._n > _WIDEST:
            reason = "has a column for each row" if self._format == "parquet" else "shows every square"
            raise InputError(f"{self._format} {reason}, so it stops at n = {_WIDEST}; use csv or a .npy file")

    def layout(self, n: int) -> Layout | None:
        """None unless the format is text."""
        return Layout(self._format, n, self._base, self._several, self._zipped) if self._format in FORMATS else None

    def size(self, n: int, solutions: int) -> int:
        """About the bytes that these solutions take."""
        layout = self.layout(n)
        plain = layout.size(solutions) if layout else solutions * n * np.min_scalar_type(n).itemsize
        return plain // _SHRINKS if self._zipped or self._format == "parquet" else plain

    def write(self, file: BinaryIO, pieces: Iterable[Piece]) -> int:
        """Write the whole file, and give the number of solutions."""
        if layout := self.layout(self._n):
            return write_text(file, layout, pieces)
        arrays = (piece.solutions + self._base for piece in pieces if len(piece.solutions))
        return self._write_npy(file, arrays) if self._format == "npy" else self._write_parquet(file, arrays)

    def _write_npy(self, file: BinaryIO, arrays: Iterable[NDArray[Any]]) -> int:
        """The header is written again at the end. numpy pads it so that any number of rows fits."""
        header: dict[str, Any] = {"descr": np.min_scalar_type(self._n).str, "fortran_order": False}
        start, written = file.tell(), 0
        np.lib.format.write_array_header_1_0(file, header | {"shape": (0, self._n)})
        for array in arrays:
            file.write(array.data)
            written += len(array)
        file.seek(start)
        np.lib.format.write_array_header_1_0(file, header | {"shape": (written, self._n)})
        return written

    def _write_parquet(self, file: BinaryIO, arrays: Iterable[NDArray[Any]]) -> int:
        pa, written = load_pyarrow(), 0
        column = pa.from_numpy_dtype(np.min_scalar_type(self._n))
        types = dict.fromkeys(row_names(self._n, self._base), column)
        if self._several:
            types = {"n": pa.int32(), "solution": pa.list_(column)}
        schema = pa.schema(pa.field(name, kind, nullable=False) for name, kind in types.items())
        with pa.parquet.ParquetWriter(file, schema, compression="zstd") as writer:
            for group in _row_groups(arrays):
                rows, n = group.shape
                if self._several:
                    starts = _arrow(np.arange(rows + 1, dtype=np.int32) * n)
                    columns = [_arrow(np.full(rows, n, np.int32)), pa.ListArray.from_arrays(starts, _arrow(group))]
                else:
                    columns = [_arrow(places) for places in np.ascontiguousarray(group.T)]
                writer.write_table(pa.Table.from_arrays(columns, schema=schema))
                written += rows
        return written


def _row_groups(arrays: Iterable[NDArray[Any]]) -> Iterator[NDArray[Any]]:
    """Join small arrays of one size, since Parquet is slow and large in small groups."""
    for _, of_one_size in groupby(arrays, lambda array: array.shape[1]):
        group, queens = [], 0
        for array in of_one_size:
            group.append(array)
            if (queens := queens + array.size) >= _QUEENS_AT_ONCE:
                yield np.concatenate(group)
                group, queens = [], 0
        if group:
            yield np.concatenate(group)


def _arrow(values: NDArray[Any]) -> Any:
    """`pyarrow.array` would do the same, but it imports pandas, which costs a second and 50 MB."""
    pa = load_pyarrow()
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), values.size, [None, pa.py_buffer(values)])


def write_text(file: BinaryIO, layout: Layout, pieces: Iterable[Piece]) -> int:
    """Write a whole file of solutions, and give their number."""
    file.write(layout.stored(layout.header).data)
    written = 0
    for piece in pieces:
        if len(piece.solutions):
            text, skipped = piece.text, 0 if written else layout.lead
            if text is None or skipped:
                text = layout.stored(layout.at(piece.solutions.shape[1]).encode(piece.solutions)[skipped:].data)
            file.write(text.data)
            file.flush()  # a reader that wants only the first lines should not wait for a full buffer
            written += len(piece.solutions)
    file.write(layout.stored(layout.footer).data)
    return written
