"""Writing a small table, such as counts or puzzles, in any format. Its cells are numbers and lists."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, BinaryIO

from nqueens_batch.formats.endings import Format, load_pyarrow
from nqueens_batch.formats.layouts import DELIMITERS, gzipped

TEXT_FORMATS = ("csv", "tsv", "json", "jsonl")
RECORD_FORMATS = (*TEXT_FORMATS, "parquet")


def write_records(file: BinaryIO, form: Format, names: Sequence[str], records: Iterable[dict[str, Any]]) -> None:
    """Text appears record by record, since each may take long to come. The format "bare" is the last column alone."""
    if form.name == "parquet":
        pa, every = load_pyarrow(), list(records)
        pa.parquet.write_table(pa.table({name: [record[name] for record in every] for name in names}), file)
        return
    lines = (f"{line}\n".encode() for line in _lines(form.name, names, records))
    for part in [gzipped(b"".join(lines))] if form.zipped else lines:
        file.write(part)
        file.flush()


def _lines(form: str, names: Sequence[str], records: Iterable[dict[str, Any]]) -> Iterator[str]:
    if form == "json":
        yield json.dumps(list(records))
    elif form == "jsonl":
        yield from map(json.dumps, records)
    elif form == "bare":
        yield from (str(record[names[-1]]) for record in records)
    else:
        yield DELIMITERS[form].join(names)
        for record in records:
            cells = (" ".join(map(str, cell)) if isinstance(cell, list) else str(cell) for cell in record.values())
            yield DELIMITERS[form].join(cells)
