"""Parameter files of CSPLib and MiniZinc: `letting n = 8` or `n = 8;`, and lists such as `init` or `blocks`."""

import re

from nqueens_batch.errors import InputError
from nqueens_batch.formats.boards.instance import BLOCK_LISTS, LISTS, Instance, Pair
from nqueens_batch.formats.notation import grid_row, is_decoration
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.wording import quoted

_COMMENT = re.compile(
    r"(?:[$%#]|//|^[ \t]*+language\b).*|/\*(?s:.*?)(?:\*/|\Z)|\bint\s*+:|;\s*+int\([0-9. ]*+\)", re.I | re.M
)
_STATEMENT = re.compile(r"(?:^|;)[ \t]*+(?:letting\s++)?([a-z_]\w*+)\s*+(?:=|be\b)", re.I | re.M)
_LIST = re.compile(rf"\b(?:{'|'.join(LISTS)}|rows?)\s*+(?:=|be\b)", re.I)
_ARRAY = re.compile(r"array[12]d\s*+\([^\[]*+(\[.*\])\s*+\)", re.I | re.S)
_AXES = {"row": 0, "rows": 0, "col": 1, "cols": 1, "column": 1, "columns": 1}


def read(text: str, name: str) -> Instance | None:
    """The instance in a parameter file, or None if the text is not one."""
    code = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    if not _LIST.search(code) and any(
        grid_row(line) or "/" in line for line in code.splitlines() if not is_decoration(line)
    ):
        return None  # `n = 8` is the title of a picture
    statements = list(_STATEMENT.finditer(code))
    if not statements:
        return None
    if title := code[: statements[0].start()].strip():
        if "[" in title:
            raise InputError(f"{name}: cannot read {quoted(title)}; write `letting blocks = [[1, 2], ...]`")
        LOG.info("%s: took %s for a title", name, quoted(title))
    values = {}
    for statement, end in zip(statements, [*(s.start() for s in statements[1:]), len(code)], strict=True):
        key, line = statement[1].lower(), code.count("\n", 0, statement.start(1)) + 1
        if key in values:
            raise InputError(f"{name}, line {line}: {key} is given twice")
        if key not in (*LISTS, *_AXES) and not re.fullmatch(r"n|m|n(um)?_?(diags|blocks|blocked|init|queens)", key):
            raise InputError(f"{name}, line {line}: unknown name {quoted(key)}; a board has n, init, blocks or diags")
        values[key] = code[statement.end() : end].strip().rstrip(";").strip(), f"{name}, line {line}: {key}"
    return _instance(values, name, _is_minizinc(code))


def _is_minizinc(code: str) -> bool:
    """Its statements end in semicolons, and none is Essence's."""
    return bool(re.search(r"(?im);\s*+(?:$|[a-z])|\[\||\barray[12]d", code)) and not re.search(r"(?i)\bletting\b", code)


def _instance(values: dict[str, tuple[str, str]], name: str, is_minizinc: bool) -> Instance:
    """`values` has each name's text and its place. The base goes by the name, never by how a list is spelt.

    MiniZinc counts from 1, and so do CSPLib's `blocks`. Only CSPLib's `init` counts from 0.
    """
    if (unsure := "init" if is_minizinc else "queens") in values:
        remedy = (
            "write `letting init = [[0, 1]]` to count from 0, or in MiniZinc `queens = [| 1, 2 |];` to count from 1"
        )
        raise InputError(f"{values[unsure][1]} could count from 0 or from 1; {remedy}")
    numbers = {key: _number(*value) for key, value in values.items() if key not in (*LISTS, *_AXES)}
    lists = {key: _pairs(*values[key]) for key in LISTS if key in values}
    if axes := sorted(values.keys() & _AXES, key=_AXES.__getitem__):
        arrays = [_array(*values[key]) for key in axes]
        if [_AXES[key] for key in axes] != [0, 1] or {numbers.get("m", len(arrays[0]))} != set(map(len, arrays)):
            raise InputError(f"{name}: the blocked squares need the lists row and col, each of m numbers")
        lists["blocked"] = [*lists.get("blocked", []), *zip(*arrays, strict=True)]
    if "n" not in numbers:
        raise InputError(f"{name} does not give the size; add a line such as `letting n = 8`")
    if "m" in numbers and not lists:
        raise InputError(f"{name} gives m, but no list of that many squares")
    return Instance(numbers["n"], lists, (*BLOCK_LISTS, "queens"), numbers.get("numdiags"))


def _array(value: str, what: str) -> list[int]:
    """The numbers in a list, however it is nested."""
    value = wrapped[1] if (wrapped := _ARRAY.fullmatch(value)) else value
    if value[:1] + value[-1:] not in ("[]", "{}") or value.count("[") != value.count("]"):
        raise InputError(f"{what} must be a list in brackets, not {quoted(value)}; is the file cut short?")
    return [_number(entry, f"{what}: an entry") for entry in re.findall(r"[^\s,;|\[\](){}]+", value)]


def _pairs(value: str, what: str) -> list[Pair]:
    numbers = _array(value, what)
    widths = {len(re.findall("[0-9]+", row)) for row in re.split(r"[|\[\]()]", value)}
    is_two_wide = re.search(r",\s*+1\s*+\.\.\s*+2\s*+,\s*+\[", value) if _ARRAY.match(value) else widths <= {0, 2}
    if len(numbers) % 2 or not is_two_wide:
        raise InputError(f"{what} must hold pairs, as in [[1, 2], [3, 4]] or [| 1, 2 | 3, 4 |]")
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def _number(value: str, what: str) -> int:
    if not re.fullmatch("-?[0-9]{1,18}", value):
        raise InputError(f"{what} must be a whole number, not {quoted(value)}")
    return int(value)
