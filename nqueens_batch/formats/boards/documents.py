"""Boards in JSON: PyCSP3's `{"n": 8, "blocks": [...]}`, or a grid as a list of rows."""

import json
import re
from collections.abc import Iterable
from typing import Any

from nqueens_batch.errors import InputError
from nqueens_batch.formats.boards.instance import LISTS, Instance, Pair
from nqueens_batch.formats.notation import NotationError, grid_row, require_square
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.wording import quoted

_START = re.compile(r"""^[ \t]*+(?=\{\s*+["'}]|\[\s*+\[|\[\s*+["'][^"'\n]{2}|\["\w"\])""", re.M)
_GRIDS = ("puzzle", "board", "grid")


def read(text: str, name: str) -> Instance | None:
    """The instance in a JSON document, or None if the text is not one."""
    start = _START.search(text)
    if not start or re.search(r"[\[{]|(=|\bbe)\s*$", text[: start.start()]):
        return None
    title, body = text[: start.start()], text[start.start() :]
    try:
        document = json.loads(body if '"' in body else body.replace("'", '"'))  # Python prints a list so
        if title.strip():
            LOG.info("%s: took %s for a title", name, quoted(title))
        if isinstance(document, dict):
            return _from_object({key.strip().lower(): value for key, value in document.items()}, name)
        return from_rows(document)
    except json.JSONDecodeError as error:
        if body.lstrip().startswith("["):
            return None  # with a row on each line, as numpy prints a matrix, it is a picture
        problem = "a board file holds one board" if error.msg == "Extra data" else "this is not valid JSON"
        line = error.lineno + title.count("\n")
        raise InputError(f"{name}, line {line}: {error.msg.lower()}; {problem}") from None
    except (ValueError, RecursionError) as error:
        problem = str(error) if isinstance(error, NotationError) else "a number or a nesting is far too large"
        raise InputError(f"{name}: {problem}") from None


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
