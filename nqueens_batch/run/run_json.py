"""run.json: a run's record as it is stored. Every format is read, and only the newest is written."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from nqueens_batch.errors import InputError, file_errors
from nqueens_batch.run.ownership import checksum
from nqueens_batch.run.record import FORMAT_VERSION, Measurement, Record, Result, measured_columns
from nqueens_batch.support.sizes import whole_number
from nqueens_batch.support.text import decode

RUN_JSON = "run.json"

_KEYS = {*Record.__struct_fields__, "files", "checksum"}
_KEYS_OF_RESULTS = {*Result.__struct_fields__, *Measurement.__struct_fields__, "verdict", "fraction", "detail"}
_REALS = ("seconds", "fraction", "estimate", "peak_mb")  # how their keys end
_MEASUREMENT_INDENT = 4


class Stored(NamedTuple):
    record: Record
    is_sound: bool
    """Whether the results are those that the checksum was made for."""
    files: dict[str, list[str]]
    """The checksums of the folder's files, where an earlier format held them."""


def read_run_json(folder: Path) -> Stored:
    path = folder / RUN_JSON
    with file_errors("read", path):
        content = path.read_bytes()
    try:
        data = json.loads(decode(content))
        if (version := data["format_version"]) <= FORMAT_VERSION:
            return _checked(data, content)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, msgspec.MsgspecError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        remedy = "restore it or use another folder"
        raise InputError(f"{path} is damaged or is not a run's record ({cause}); {remedy}") from None
    raise InputError(
        f"{path} has format version {version}, but this release reads up to {FORMAT_VERSION}; upgrade nqueens-batch"
    )


def read_sound(folder: Path) -> Stored:
    """For those who build on the results."""
    stored = read_run_json(folder)
    if not stored.is_sound:
        raise InputError(f"{folder / RUN_JSON}: its results were changed; restore it or use another folder")
    return stored


def to_bytes(record: Record) -> bytes:
    data = msgspec.to_builtins(record)
    return (_layout({**data, "checksum": _checksum(data)}) + "\n").encode()


def upgrade(data: dict[str, Any]) -> None:
    """From format 1 or 2, which knew no builds, and had one set of columns and one double-check for each n."""
    data["format_version"] = FORMAT_VERSION
    for invocation in data["invocations"]:
        invocation["build"] = invocation["versions"]["nqueens-batch"]
    for result in data["results"]:
        for one in result["measurements"]:
            invocation = data["invocations"][one["invocation"]]
            one.update(n=result["n"], measured_at=invocation["started"])
            if "solver" not in one and not invocation["settings"].get("scheduler"):
                one.setdefault("backend", invocation["backend"])
        ours = [one for one in result["measurements"] if "solver" not in one]
        by_column = [one for one in ours if one["method"] == "rows" or one["mode"] == "by-column"]
        for first in (by_column if result["column_solutions"] else ours)[:1]:
            first.update(column_solutions=result["column_solutions"], double_check=result["double_check"])
            seconds = result["column_seconds"]
            first.update(column_seconds=measured_columns(first["method"], len(seconds), seconds))


def _checked(data: dict[str, Any], content: bytes) -> Stored:
    is_sound = data["checksum"] == _checksum(data) or data["checksum"] == _checksum(_as_written(data))
    files = {}
    if data["format_version"] < FORMAT_VERSION:
        files = msgspec.convert(data["files"], dict[str, list[str]])
        if _as_written(data) == data:  # else writing it anew would lose what a user has added
            files[RUN_JSON] = [checksum(content)]
        upgrade(data)
    record = msgspec.convert(data, Record)
    for one in record.measurements:
        whole_number(one.invocation, "invocation", 0, len(record.invocations) - 1)
    return Stored(record, is_sound, files)


def _as_written(data: dict[str, Any]) -> dict[str, Any]:
    """Without keys that were added by hand, and with 0.0 again where a JSON tool has made it 0."""

    def undone(value: Any, key: str) -> Any:
        if isinstance(value, dict):
            return {key: undone(item, key) for key, item in value.items() if key in _KEYS_OF_RESULTS}
        if isinstance(value, list):
            return [undone(item, key) for item in value]
        return float(value) if isinstance(value, int) and key.endswith(_REALS) else value

    return {key: undone(value, key) if key == "results" else value for key, value in data.items() if key in _KEYS}


def _checksum(data: dict[str, Any]) -> str:
    guarded = [data.get(key) for key in ("base", "shard", "results")]
    return checksum(json.dumps(guarded, sort_keys=True, separators=(",", ":")).encode())


def _layout(value: Any, indent: str = "") -> str:
    """JSON in which a measurement, and any list or object of plain values, takes one line."""
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if len(indent) == _MEASUREMENT_INDENT or not any(isinstance(item, dict | list) for item in items):
        return json.dumps(value)
    inner = indent + " "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _layout(item, inner) for item in value) + f"\n{indent}]"
    lines = (f"{inner}{json.dumps(key)}: {_layout(item, inner)}" for key, item in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
