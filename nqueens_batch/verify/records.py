"""`verify --each`: the records of a JSON Lines or CSV file, each an answer with its own puzzle."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from os import PathLike
from typing import Any, NamedTuple, TextIO

from nqueens_batch.errors import InputError, InputTypeError
from nqueens_batch.formats.boards import parse_board
from nqueens_batch.formats.spreadsheet import column_name, parse_count, read_rows
from nqueens_batch.support.sizes import check_size, format_sizes
from nqueens_batch.support.text import LONGEST_LINE, as_text, open_source, source_name, tidied
from nqueens_batch.support.wording import quoted
from nqueens_batch.verify.answers import grade
from nqueens_batch.verify.readers.entries import COUNTS, MAX_QUEENS
from nqueens_batch.verify.verdict import Grade, Request

_Records = Iterator[tuple[int, dict[str, Any] | str]]  # the line of each, and its fields or why they cannot be read
_FIELDS = ("answer", "puzzle", "n")
_LABELS = ("id", "name")
_LONGEST_TITLE = 100  # lines
_EXPECTED = "a record has an answer, and a puzzle or n, unless --sizes gives n"
_ONE_TO_A_LINE = 'write one object to a line, as `jq -c` and pandas\' to_json(orient="records", lines=True) do'
_OPENS_JSON = re.compile(r'\s*+(?:\{|\[\s*+(?:[\[{]|$))|[^,]*": .*\}\s*$')


class Graded(NamedTuple):
    """The line on which a record begins, and its `id` or `name` if it has one."""

    line: int
    grade: Grade
    label: tuple[str, str] | None


def grade_each(path: str | PathLike[str], request: Request) -> Iterator[Graded]:
    """A broken record fails, and the others go on."""
    if request.notation == COUNTS:
        raise InputError(f"--each grades boards, so it does not go with --notation {COUNTS}")
    name, line = source_name(path), 0
    with open_source(path) as file:
        for line, record in _records(_lines(as_text(file, name), name), name):
            if isinstance(record, str):
                yield Graded(line, Grade("malformed", record), None)
            else:
                labels = [(key, "" if record[key] is None else str(record[key])) for key in _LABELS if key in record]
                yield Graded(line, _grade(record, request), labels[0] if labels else None)
    if not line:
        raise InputError(f"{name} holds no records; {_EXPECTED}")


def _lines(file: TextIO, name: str) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE + 1), ""), 1):
        if len(line) > LONGEST_LINE:
            raise InputError(f"{name}, line {number}: longer than {LONGEST_LINE:,} characters, which is the limit")
        yield tidied(line)


def _records(lines: Iterator[str], name: str) -> _Records:
    """Titles above the first object or the header are passed over."""
    top: list[str] = []
    for line in islice(lines, _LONGEST_TITLE):
        if _OPENS_JSON.match(line):
            return _objects(enumerate(chain([line], lines), len(top) + 1), name)
        top.append(line)
        if "answer" in map(column_name, read_rows([line], _FIELDS)[0]):
            return _rows(chain(top, lines), name)
    raise InputError(f"{name} is neither JSON Lines nor CSV with a header; {_EXPECTED}")


def _objects(lines: Iterator[tuple[int, str]], name: str) -> _Records:
    """JSON of another shape has no record on any of its first lines, or opens a list."""
    lines = ((number, text) for number, text in lines if text.strip() and text.lstrip()[0] != "#")
    top = list(islice(lines, _LONGEST_TITLE))
    if top[0][1].lstrip()[0] == "[" or not any(_is_record(_object(text)) for _, text in top):
        raise InputError(f"{name} is not JSON Lines; {_ONE_TO_A_LINE}; {_EXPECTED}")
    return ((number, _object(text)) for number, text in chain(top, lines))


def _is_record(fields: dict[str, Any] | str) -> bool:
    """pandas writes whole columns by default: `{"n": {"0": 4, "1": 5}, "answer": {"0": ...}}`."""
    values = [fields[name] for name in _FIELDS if name in fields] if isinstance(fields, dict) else []
    return bool(values) and sum(isinstance(value, dict) and "0" in value for value in values) < 2


def _object(text: str) -> dict[str, Any] | str:
    with suppress(ValueError, RecursionError):
        record = json.loads(text.rstrip().removesuffix(","))
        if isinstance(record, dict):
            return {key.strip().lower(): value for key, value in record.items()}
    return f"the line is not one JSON object: {quoted(text)}"


def _rows(lines: Iterator[str], name: str) -> _Records:
    header, rows = read_rows(lines, ["answer"])
    names = list(map(column_name, header))
    if max(map(names.count, _FIELDS)) > 1:
        raise InputError(f"{name}: answer, puzzle or n heads two columns; rename one")
    try:
        for line, cells in rows:
            too_many = f"{len(cells)} cells, where the header has {len(names)}; put the answer in quotes"
            yield line, dict(zip(names, cells, strict=True)) if len(cells) == len(names) else too_many
    except InputError as error:
        raise InputError(f"{name}, {error}") from None


def _grade(fields: dict[str, Any], request: Request) -> Grade:
    filled = {name: value for name, value in fields.items() if not isinstance(value, str) or value.strip()}
    puzzle, n = filled.get("puzzle"), filled.get("n")
    try:
        size = None if n is None else check_size(parse_count(str(n).strip()), MAX_QUEENS)
        puzzle = json.dumps(puzzle) if isinstance(puzzle, dict) else puzzle
        board = None if puzzle is None else parse_board(puzzle, "the puzzle")
    except (InputError, InputTypeError) as error:
        return Grade("malformed", str(error))
    if board and size not in (None, board.n):
        return Grade("malformed", f"n is {size}, but the puzzle has n = {board.n}")
    asked = board or size or request.only_size
    if request.sizes and asked and (own := board.n if board else asked) not in request.sizes:
        return Grade("size", f"the record has n = {own}, but n = {format_sizes(request.sizes)} was asked for")
    if not asked or "answer" not in fields:
        return Grade("malformed", f"the {'answer' if asked else 'board'} is missing; {_EXPECTED}")
    return grade(fields["answer"], asked, request.base, request.notation)
