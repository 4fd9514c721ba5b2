"""A run's folder, read back: from run.json, or from its tables, also after a spreadsheet has saved them again."""

import io
import os
from pathlib import Path
from typing import Any

import pandas as pd

from nqueens_batch import known
from nqueens_batch.errors import InputError, InputFileError, file_errors
from nqueens_batch.formats import spreadsheet
from nqueens_batch.formats.spreadsheet import Mark, RoundedCountError
from nqueens_batch.run.record import OURS, SHARD_FOLDERS
from nqueens_batch.run.run_json import RUN_JSON, read_sound
from nqueens_batch.run.tables import COUNTS, HEADERS, NUMBERS, REALS, Cells, Run, make_table, run_of
from nqueens_batch.support.sizes import check_size, whole_number
from nqueens_batch.support.text import decode, path_named, tidied
from nqueens_batch.support.wording import quoted

_NEEDED = {
    "summary": ["n", "solutions"],
    "columns": ["n", "first_column", "solutions"],
    "timings": ["n", "mode", "method", "workers", "seconds", "resumed"],
}
_KEYS = {"summary": ["n"], "columns": ["n", "first_column"], "timings": []}  # no two rows agree in these
_WORDS = ("mode", "method", "check", "double_check", "backend", "status")  # ours, in any letter case
_FLAGS = {
    **dict.fromkeys(["true", "1", "yes", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"], True),
    **dict.fromkeys(["false", "0", "no", "falsch", "faux", "falso", "onwaar"], False),
}
_MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "<na>", "null", "none"}


def load_run(path: str | os.PathLike[str]) -> Run:
    """The tables come from run.json. Without that they are read from their files, and summary.csv is enough."""
    folder = path_named(path)
    with file_errors("read", folder):
        require_run(folder)
        return run_of(read_sound(folder).record, folder) if (folder / RUN_JSON).exists() else read_tables(folder)


def require_run(folder: Path) -> None:
    if (folder / RUN_JSON).exists() or (folder / "summary.csv").exists():
        return
    if not folder.exists():
        problem = "there is no such folder"
    elif not folder.is_dir():
        problem = "it is a file; name the run's folder"
    elif any(folder.glob(SHARD_FOLDERS)):
        problem = "it holds only shards; join them with `nqueens-batch merge`, or name one shard's folder"
    elif inner := sorted(folder.glob("*/summary.csv")):
        problem = f"it has no summary.csv; name a run's folder, such as {inner[-1].parent}"
    else:
        problem = "it has no summary.csv; name a folder that `nqueens-batch run` wrote"
    raise InputFileError(f"cannot read the run {folder}: {problem}")


def read_tables(folder: Path) -> Run:
    """A table that is absent is empty."""
    paths = {name: folder / f"{name}.csv" for name in HEADERS}
    tables = {name: read_table(path, name) if path.exists() else make_table(name, []) for name, path in paths.items()}
    tables["timings"] = tables["timings"].fillna({"solver": OURS})
    return Run(folder, **tables, manifest=None)


def read_table(path: Path, name: str) -> pd.DataFrame:
    """Columns that a user has added stay, as text."""
    ours, key = HEADERS[name].split(","), _KEYS[name]
    with file_errors("read", path):
        header, found = spreadsheet.read_rows(io.StringIO(tidied(decode(path.read_bytes(), str(path)))), ours)
    lines = list(found)
    names = [column if (column := spreadsheet.column_name(cell)) in ours else cell for cell in header]
    for column in filter(None, (*_NEEDED[name], *names)):
        if names.count(column) != 1:
            problem = "two columns are" if column in names else "no column is"
            raise InputError(f"{path}: {problem} named {column}; it must be CSV with the header {HEADERS[name]}")
    numeric = [place for place, column in enumerate(names) if column in ours and column in COUNTS + REALS]
    mark = spreadsheet.decimal_mark(row.cells[place] for row in lines for place in numeric)
    rows = {line: _row(name, names, cells, mark, f"{path}, line {line}") for line, cells in lines}
    first_lines: dict[str, int] = {}
    for line, row in rows.items():
        label = ", ".join(f"{column} = {row[column]}" for column in key)
        if label and first_lines.setdefault(label, line) != line:
            raise InputError(f"{path}, line {line}: {label} is also on line {first_lines[label]}; remove one")
    if name != "timings":  # an outside program may have printed any number
        _refuse_rounded(rows, name, path)
    ordered = sorted(rows.values(), key=lambda row: [row[column] for column in key])
    added = pd.DataFrame(ordered, columns=[column for column in names if column and column not in ours], dtype="string")
    return make_table(name, ordered).join(added)


def _row(table: str, names: list[str], cells: list[str], mark: Mark | None, where: str) -> Cells:
    if len(cells) > len(names):
        raise InputError(f"{where}: {len(cells)} cells, but the header names {len(names)} columns")
    row: Cells = dict(zip(names, cells, strict=True))
    for name in (name for name in HEADERS[table].split(",") if name in row):
        try:
            row[name] = _value(name, row[name], mark)
        except InputError as error:
            raise InputError(f"{where}, column {name}: {error}") from None
        if row[name] is None and name in _NEEDED[table] and name not in ("solutions", "resumed"):
            raise InputError(f"{where}: column {name} is empty; fill it in or remove the row")
    return row


def _value(name: str, cell: str, mark: Mark | None) -> Any:
    word = cell.casefold().rstrip(".")
    if name == "solver":
        return cell.removeprefix("'") or None
    if word in _MISSING:
        return None
    if name in REALS:
        return spreadsheet.parse_real(cell, mark)
    if name in COUNTS:
        return spreadsheet.parse_count(cell, mark)
    if name in NUMBERS:
        number = spreadsheet.parse_count(cell, mark)
        return check_size(number) if name == "n" else whole_number(number, name, int(name == "workers"), 2**31)
    if name == "resumed" and word not in _FLAGS:
        raise InputError(f"{quoted(cell)} is neither True nor False")
    return _FLAGS[word] if name == "resumed" else word if name in _WORDS else cell


def _refuse_rounded(rows: dict[int, Cells], name: str, path: Path) -> None:
    """Find counts that were rounded and then written out in full.

    A true count can end in a zero too. But a spreadsheet rounds every long count in a file, and where a count
    is published its rounded forms are known.
    """
    published = {"solutions": known.SOLUTIONS, "fundamental": known.FUNDAMENTAL}
    long_counts = [
        (line, column, count)
        for line, row in rows.items()
        for column in published
        if (count := row.get(column) or 0) >= 10**spreadsheet.KEPT_DIGITS
    ]
    all_cut = all(spreadsheet.ends_in_lost_digits(count) for _, _, count in long_counts)
    for line, column, count in long_counts:
        exact = published[column].get(rows[line]["n"], count) if name == "summary" else count
        if all_cut or spreadsheet.is_rounding_of(count, exact):
            raise RoundedCountError(str(count), f"{path}, line {line}, column {column}: ")
