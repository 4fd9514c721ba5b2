"""`verify --each`: the records of a JSON Lines or CSV file, each an answer with its own puzzle."""

import csv
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from os import PathLike
from typing import Any, TextIO

from nqueens_batch.errors import InputError, InputTypeError
from nqueens_batch.formats.boards import parse_board
from nqueens_batch.formats.spreadsheet import column_name, parse_count, split_line
from nqueens_batch.support.sizes import check_size
from nqueens_batch.support.source import open_text, source_name
from nqueens_batch.support.text import DELIMITERS, quoted, tidied
from nqueens_batch.verify.answers import grade
from nqueens_batch.verify.readers.limits import LONGEST_LINE, MAX_QUEENS
from nqueens_batch.verify.verdict import COUNTS, Grade, Request

_Records = Iterator[tuple[int, dict[str, Any] | str]]  # the line of each, and its fields or why they cannot be read
_END = "\uffff"  # a line after the last; an open quote swallows it
_EXPECTED = "a record has an answer, and a puzzle or n"
_ONE_TO_A_LINE = 'write one object to a line, as `jq -c` and pandas\' to_json(orient="records", lines=True) do'
_GOES_ON = re.compile(r'\s*+\{(?:(?:.*[\[{])?\s*?\n|.*+\n\s*+["}])')  # the line ends in a bracket, or a key is below


def grade_each(path: str | PathLike[str], request: Request) -> Iterator[tuple[int, Grade]]:
    """The line on which each record begins, and its grade. A broken record fails, and the others go on."""
    if request.notation == COUNTS:
        raise InputError(f"--each grades boards, so it does not go with --notation {COUNTS}")
    name, line = source_name(path), 0
    with open_text(path, name) as (file, start):
        for line, record in _records(_lines(file, name), tidied(start), name):
            yield line, Grade("malformed", record) if isinstance(record, str) else _grade(record, request)
    if not line:
        raise InputError(f"{name} holds no records; {_EXPECTED}")


def _lines(file: TextIO, name: str) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE + 1), ""), 1):
        if len(line) > LONGEST_LINE:
            raise InputError(f"{name}, line {number}: longer than {LONGEST_LINE:,} characters, which is the limit")
        yield tidied(line)


def _records(lines: Iterator[str], start: str, name: str) -> _Records:
    """Titles above the first object or the header are passed over."""
    head = start.split("\n")
    for above, line in enumerate(head):
        if re.match(r"\s*+\[\s*+(?:[\[{]|$)", line):
            raise InputError(f"{name} is a list, not JSON Lines; {_ONE_TO_A_LINE}; {_EXPECTED}")
        if line.lstrip().startswith("{") or line.rstrip().endswith("}"):
            if _GOES_ON.match("\n".join(head[above : above + 2])) and isinstance(_object(line), str):
                raise InputError(f"{name}, line {above + 1}: the object spans several lines; {_ONE_TO_A_LINE}")
            return _objects(islice(enumerate(lines, 1), above, None), name)
        for delimiter in DELIMITERS:
            names = list(map(column_name, split_line(line, delimiter)))
            if "answer" in names and {"puzzle", "n"} & set(names):
                if max(map(names.count, ("answer", "puzzle", "n"))) > 1:
                    raise InputError(f"{name}, line {above + 1}: answer, puzzle or n heads two columns; rename one")
                return _rows(islice(lines, above + 1, None), above + 1, delimiter, names, name)
    raise InputError(f"{name} is neither JSON Lines nor CSV with a header; {_EXPECTED}")


def _objects(lines: Iterator[tuple[int, str]], name: str) -> _Records:
    records = ((number, _object(text)) for number, text in lines if text.strip() and text.lstrip()[0] != "#")
    first = list(islice(records, 2))
    if len(first) == 1 and isinstance(first[0][1], dict) and _is_table(first[0][1]):
        raise InputError(f"{name} holds all its records in one object; {_ONE_TO_A_LINE}")
    return chain(first, records)


def _is_table(fields: dict[str, Any]) -> bool:
    """Whether the answers lie deeper in the object, or its fields are whole columns: `{"n": {"0": 4, "1": 5}, ...}`."""
    if "answer" not in fields:
        return any('"answer"' in json.dumps(value).lower() for value in fields.values())
    puzzle, answer = fields.get("puzzle"), fields["answer"]
    have_one_index = isinstance(puzzle, dict) and isinstance(answer, dict) and puzzle.keys() == answer.keys()
    return isinstance(fields.get("n"), dict | list) or (have_one_index and "n" not in fields["puzzle"])


def _object(text: str) -> dict[str, Any] | str:
    with suppress(ValueError, RecursionError):
        record = json.loads(text.rstrip().removesuffix(","))
        if isinstance(record, dict):
            return {key.strip().lower(): value for key, value in record.items()}
    return f"the line is not one JSON object: {quoted(text)}"


def _rows(lines: Iterator[str], above: int, delimiter: str, names: list[str], name: str) -> _Records:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))  # a cell may hold a million queens
    reader, line = csv.reader(chain(lines, [_END]), delimiter=delimiter, skipinitialspace=True), above + 1
    try:
        for cells in reader:
            if cells == [_END] or (len(cells) == 1 and cells[0].startswith("#")):
                pass
            elif cells and cells[-1].endswith(_END):
                yield line, "a quote is never closed, so the rest of the file is not graded"
            elif "".join(cells[len(names) :]).strip():
                yield line, f"{len(cells)} cells, where the header has {len(names)}; put the answer in quotes"
            elif "".join(cells).strip() and list(map(column_name, cells[: len(names)])) != names:
                yield line, dict(zip(names, cells, strict=False))
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}, line {line}: {error}; is a closing quote missing?") from None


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
    asked = board or size
    if not asked or "answer" not in fields:
        return Grade("malformed", f"the {'answer' if asked else 'board'} is missing; {_EXPECTED}")
    return grade(fields["answer"], asked, request.base, request.notation)
