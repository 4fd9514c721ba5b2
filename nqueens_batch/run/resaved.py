"""A run's tables, read by column name, also after a spreadsheet has saved them again."""

from pathlib import Path
from typing import Any, get_args

import pandas as pd

from nqueens_batch import known
from nqueens_batch.errors import InputError, file_errors
from nqueens_batch.formats import spreadsheet
from nqueens_batch.formats.spreadsheet import Mark, RoundedCountError, Sheet
from nqueens_batch.run.record import OURS, OUTSIDE, Status
from nqueens_batch.run.tables import OF_CONTENDERS, SCHEMAS, Cells, Content, Schema, make_table
from nqueens_batch.support.sizes import check_size, whole_number
from nqueens_batch.support.text import decode, quoted

_FLAGS = {
    **dict.fromkeys(["true", "1", "yes", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"], True),
    **dict.fromkeys(["false", "0", "no", "falsch", "faux", "falso", "onwaar"], False),
}
_MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "<na>", "null", "none"}


def read_table(path: Path, name: str) -> pd.DataFrame:
    """Unknown columns stay as text."""
    schema, contents = SCHEMAS[name], SCHEMAS[name].contents
    with file_errors("read", path):
        sheet = spreadsheet.read_sheet(decode(path.read_bytes()), contents)
    names = _column_names(sheet, schema, path)
    numeric = [place for place, column in enumerate(names) if contents.get(column) in (Content.REAL, Content.COUNT)]
    mark = spreadsheet.decimal_mark(row.cells[place] for row in sheet.rows for place in numeric)
    rows = {line: _row(names, cells, schema, mark, f"{path}, line {line}") for line, cells in sheet.rows}
    _refuse_repeats(rows, schema.key, path)
    if name != "timings":  # an outside program may have printed any number
        _refuse_rounded(rows, name, path)
    return make_table(name, sorted(rows.values(), key=lambda row: [row[column] for column in schema.key]))


def _column_names(sheet: Sheet, schema: Schema, path: Path) -> list[str]:
    names = [name if (name := spreadsheet.column_name(cell)) in schema.contents else cell for cell in sheet.header]
    if "solver" in schema.columns and not _tells_contenders(names, sheet):
        names = [
            f"your_{cell}" if name in OF_CONTENDERS else name for name, cell in zip(names, sheet.header, strict=True)
        ]
    for name in schema.needed:
        if name not in names:
            header = ",".join(schema.columns)
            raise InputError(f"{path}: no column is named {name}; it must be CSV with the header {header}")
    for name in filter(None, names):
        if names.count(name) > 1:
            raise InputError(f"{path}: two columns are named {name}; rename or remove one")
    return names


def _tells_contenders(names: list[str], sheet: Sheet) -> bool:
    """Whether the columns with these names are ours. To a table of release 1.0, a user may have added some."""
    cells = {name: {row.cells[place].casefold() for row in sheet.rows} for place, name in enumerate(names)}
    has_our_statuses = cells.get("status", set()) <= {*get_args(Status), *_MISSING}
    is_ours = OURS in cells.get("solver", ()) and "backend" in cells and has_our_statuses
    return is_ours or OUTSIDE.method in cells.get("method", ())


def _row(names: list[str], cells: list[str], schema: Schema, mark: Mark | None, where: str) -> Cells:
    if len(cells) > len(names):
        raise InputError(f"{where}: {len(cells)} cells, but the header names {len(names)} columns")
    row, contents = {}, schema.contents
    for name, cell in zip(names, cells, strict=True):
        try:
            value = _value(name, contents.get(name), cell, mark)
        except RoundedCountError:
            raise RoundedCountError(cell, f"{where}, column {name}: ") from None
        except InputError as error:
            raise InputError(f"{where}, column {name}: {error}") from None
        if value is None and name in schema.filled:
            raise InputError(f"{where}: column {name} is empty; fill it in or remove the row")
        if name:
            row[name] = value
    return row


def _value(name: str, content: Content | None, cell: str, mark: Mark | None) -> Any:
    word = cell.casefold().rstrip(".")
    if content is None:
        return cell
    if content is Content.NAME:
        return cell.removeprefix("'") or None
    if word in _MISSING:
        return None
    if content is Content.REAL:
        return spreadsheet.parse_real(cell, mark)
    if content is Content.COUNT:
        return spreadsheet.parse_count(cell, mark)
    if content is Content.NUMBER:
        number = spreadsheet.parse_count(cell, mark)
        return check_size(number) if name == "n" else whole_number(number, name, int(name == "workers"), 2**31)
    if content is Content.FLAG:
        if word not in _FLAGS:
            raise InputError(f"{quoted(cell)} is neither True nor False")
        return _FLAGS[word]
    return word if content is Content.WORD else cell


def _refuse_repeats(rows: dict[int, Cells], key: list[str], path: Path) -> None:
    first_lines: dict[str, int] = {}
    for line, row in rows.items():
        label = ", ".join(f"{column} = {row[column]}" for column in key)
        if label and first_lines.setdefault(label, line) != line:
            raise InputError(f"{path}, line {line}: {label} is also on line {first_lines[label]}; remove one")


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
