"""Boards in JSON: PyCSP3's `{"n": 8, "blocks": [...]}`, or a grid as a list of rows."""

import json
import re
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

from nqueens_batch.errors import InputError
from nqueens_batch.formats.boards.instance import LISTS, Instance, Pair
from nqueens_batch.formats.notation import NotationError, grid_row, require_square
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.text import quoted

MAX_NESTING = 16

_START = re.compile(r"""^[ \t]*+(?=\{\s*+["'/}]|\[\s*+\[|\[\s*+["'][^"'\n]{2}|\["\w"\])""", re.M)
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_LENIENCIES = re.compile(rf"({_STRING})|'([^'\"\n]*+)'|//.*|,(?=\s*+[\]}}])")
_GRIDS = ("puzzle", "board", "grid")


def read(text: str, name: str) -> Instance | None:
    """The instance in a JSON document, or None if the text is not one."""
    start = _START.search(text)
    if not start or re.search(r"[\[{]|(=|\bbe)\s*$", text[: start.start()]):
        return None
    title, body = text[: start.start()], _LENIENCIES.sub(_as_json, text[start.start() :])
    steps = (1 if mark in "[{" else -1 for mark in re.findall(r"[\[\]{}]", re.sub(_STRING, "", body)))
    if max(accumulate(steps), default=0) > MAX_NESTING:
        raise InputError(f"{name}: JSON nested deeper than {MAX_NESTING} levels, which is the limit")
    try:
        document = json.loads(body, object_pairs_hook=_object)
        if title.strip():
            LOG.info("%s: took %s for a title", name, quoted(title))
        return _from_object(document, name) if isinstance(document, dict) else from_rows(document)
    except json.JSONDecodeError as error:
        if body.lstrip().startswith("[") and '"' not in body:
            return None  # numpy prints a matrix without commas, a row on each line
        problem = "a board file holds one board" if error.msg == "Extra data" else "this is not valid JSON"
        line = error.lineno + title.count("\n")
        raise InputError(f"{name}, line {line}: {error.msg.lower()}; {problem}") from None
    except ValueError as error:
        problem = str(error) if isinstance(error, NotationError) else "a number is far too long"
        raise InputError(f"{name}: {problem}") from None


def _as_json(match: re.Match[str]) -> str:
    """Keep strings, turn Python's quotes into JSON's, and drop comments and trailing commas."""
    return match[1] or ("" if match[2] is None else f'"{match[2]}"')


def _object(members: list[tuple[str, Any]]) -> dict[str, Any]:
    found = {}
    for key, value in members:
        if key.strip().lower() in found:
            raise NotationError(f"{quoted(key)} is given twice")
        found[key.strip().lower()] = value
    return found


def _from_object(document: dict[str, Any], name: str) -> Instance:
    grid = next((key for key in _GRIDS if key in document), None)
    used = [grid] if grid else [key for key in LISTS if key in document]
    expected = [*used, "solution"] if grid else used  # as in a line of `puzzles`
    unused = ", ".join(quoted(k) for k, v in document.items() if k not in expected and isinstance(v, list | dict))
    if not grid and ("n" not in document or (unused and not used)):
        raise NotationError(
            'expected "n" with "blocks", "queens" or "diags", or a "grid"' + (f", but found {unused}" if unused else "")
        )
    if unused:
        LOG.warning("%s: not part of the board: %s", name, unused)
    if grid:
        return from_rows(document[grid])
    return Instance(_whole(document["n"], "n"), {key: _pairs(document[key], key) for key in used})


def from_rows(lines: Any) -> Instance:
    lines = lines.strip().splitlines() if isinstance(lines, str) else lines
    if not isinstance(lines, list):
        raise NotationError(f"a grid must be a list of rows, not {quoted(json.dumps(lines))}")
    rows = []
    for line in lines:
        is_whole = isinstance(line, str | dict) or not isinstance(line, Iterable)
        row = grid_row(str(line).strip() or "." if is_whole else "".join([str(cell).strip() or "." for cell in line]))
        if not row:
            raise NotationError(f"{quoted(json.dumps(line, default=str))} is not a row of Q, . and X")
        rows.append(row)
    require_square([row.width for row in rows])
    return Instance.drawn(rows)


def _pairs(items: Any, key: str) -> list[Pair]:
    for item in items if isinstance(items, list) else [items]:
        if not isinstance(item, list) or len(item) != 2:
            raise NotationError(f"{key} must be a list of pairs, but holds {quoted(json.dumps(item))}")
    return [(_whole(first, f"an entry of {key}"), _whole(last, f"an entry of {key}")) for first, last in items]


def _whole(value: Any, what: str) -> int:
    match = re.fullmatch(r"(-?[0-9]{1,18})(?:\.0)?", str(value).strip())
    if not match:
        raise NotationError(f"{what} must be a whole number, not {quoted(json.dumps(value))}")
    return int(match[1])
