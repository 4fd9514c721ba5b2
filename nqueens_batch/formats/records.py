"""Writing a small table, such as counts or puzzles, in any format. Its cells are numbers and lists."""

import gzip
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from typing import Any, BinaryIO

from nqueens_batch.formats.endings import Format, load_pyarrow
from nqueens_batch.formats.layouts import DELIMITERS, GZIP_LEVEL

RECORD_FORMATS = ("csv", "tsv", "json", "jsonl", "parquet")


def write_records(file: BinaryIO, form: Format, names: Sequence[str], records: Iterable[dict[str, Any]]) -> None:
    """Text appears record by record, since each may take long to come."""
    if form.name == "parquet":
        pa, every = load_pyarrow(), list(records)
        pa.parquet.write_table(pa.table({name: [record[name] for record in every] for name in names}), file)
        return
    with gzip.GzipFile("", "wb", GZIP_LEVEL, file, mtime=0) if form.zipped else nullcontext(file) as stream:
        for line in _lines(form.name, names, records):
            stream.write(f"{line}\n".encode())
            file.flush()


def _lines(form: str, names: Sequence[str], records: Iterable[dict[str, Any]]) -> Iterator[str]:
    if form == "json":
        yield json.dumps(list(records))
    elif form == "jsonl":
        yield from map(json.dumps, records)
    else:
        yield DELIMITERS[form].join(names)
        for record in records:
            cells = (" ".join(map(str, cell)) if isinstance(cell, list) else str(cell) for cell in record.values())
            yield DELIMITERS[form].join(cells)
