"""run.json: a run's record as it is stored."""

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from nqueens_batch.errors import InputError, file_errors
from nqueens_batch.run.record import Record
from nqueens_batch.support.sizes import whole_number
from nqueens_batch.support.text import decode

RUN_JSON = "run.json"
FORMAT_VERSION = 2
_ADDED = {"backend", "solver", "status", "peak_mb", "output", "estimate"}  # by format 2


class Stored(NamedTuple):
    record: Record
    content: bytes
    is_sound: bool
    """Whether the results are those that the checksum was made for."""
    has_more: bool
    """Whether the file has keys that this release does not know, and that writing it anew would lose."""


class _Version(msgspec.Struct):
    format_version: int


def read_run_json(folder: Path) -> Stored:
    path = folder / RUN_JSON
    with file_errors("read", path):
        content = path.read_bytes()
    try:
        data = json.loads(decode(content))
        if (version := msgspec.convert(data, _Version).format_version) <= FORMAT_VERSION:
            return _checked(data, content)
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        remedy = "restore it or use another folder"
        raise InputError(f"{path} is damaged or is not a run's record ({error}); {remedy}") from None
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
    for result, stored in zip(record.results, data["results"], strict=True):
        for one, row in zip(result.measurements, stored["measurements"], strict=True):
            row["backend"] = None if one.backend == record.usual_backend(one) else one.backend
        # Until a folder needs what format 2 adds, release 1.0 can read it too.
        for row in (stored, *stored["measurements"]):
            for key in [key for key in _ADDED if row.get(key) is None]:
                row.pop(key, None)
            if row.keys() & _ADDED or row.get("mode") == "by-column":
                record.format_version = data["format_version"] = 2
    record.checksum = data["checksum"] = _checksum(data)
    return (_layout(data) + "\n").encode()


def _checked(data: dict[str, Any], content: bytes) -> Stored:
    record = msgspec.convert(data, Record)
    known = _as_stored(msgspec.to_builtins(record), data)
    for result in record.results:
        for one in result.measurements:
            whole_number(one.invocation, "invocation", 0, len(record.invocations) - 1)
            one.backend = one.backend or record.usual_backend(one)
    return Stored(record, content, record.checksum in (_checksum(data), _checksum(known)), known != data)


def _as_stored(checked: Any, stored: Any) -> Any:
    """The checked values under just the keys that are stored. Many JSON tools write 0.0 as 0, and this undoes it."""
    if isinstance(stored, dict):
        return {key: _as_stored(checked[key], value) for key, value in stored.items() if key in checked}
    return list(map(_as_stored, checked, stored)) if isinstance(stored, list) else checked


def _checksum(data: dict[str, Any]) -> str:
    guarded = [data.get(key) for key in ("base", "shard", "results")]
    return hashlib.sha256(json.dumps(guarded, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _layout(value: Any, indent: str = "") -> str:
    """JSON in which a list or object of plain values takes one line."""
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if not any(isinstance(item, dict | list) for item in items):
        return json.dumps(value)
    inner = indent + " "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _layout(item, inner) for item in value) + f"\n{indent}]"
    lines = (f"{inner}{json.dumps(key)}: {_layout(item, inner)}" for key, item in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
