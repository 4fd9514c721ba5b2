"""The ways to name a Dask cluster: an address, a scheduler file, a cluster object or a client. Dask is not needed."""

import json
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from nqueens_batch.errors import InputError, InputTypeError, file_errors

_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[\w:.%]+\]):(?P<port>[0-9]{1,5})")


def check_scheduler(scheduler: Any, workers: Any = None) -> None:
    """Refuse what cannot name a cluster, without connecting. None stands for no cluster."""
    if scheduler is None:
        return
    client = getattr(sys.modules.get("distributed"), "Client", ())  # whoever holds a Client has imported its module
    if not isinstance(scheduler, (str, os.PathLike, client)) and not hasattr(scheduler, "scheduler_address"):
        raise InputTypeError(
            "scheduler must be an address or a distributed.Client, a cluster or a scheduler file, "
            f"not {type(scheduler).__name__}"
        )
    if isinstance(scheduler, str) and not (_is_address(scheduler) or is_scheduler_file(scheduler)):
        raise InputError(f"scheduler {scheduler!r} is not an address; write tls://HOST:PORT, or name a scheduler file")
    if workers is not None:
        raise InputError("give workers or a scheduler, not both: a cluster uses every thread of its workers")


def scheduler_name(scheduler: Any) -> str:
    """The address or the scheduler file, for messages and for a run's record."""
    if isinstance(scheduler, str | os.PathLike):
        return os.fsdecode(scheduler)
    return str(getattr(scheduler, "scheduler_address", None) or getattr(scheduler.scheduler, "address", ""))


def is_scheduler_file(scheduler: Any) -> bool:
    if isinstance(scheduler, str):
        return not _is_address(scheduler) and (scheduler.endswith(".json") or os.path.isfile(scheduler))  # noqa: PTH113
    return isinstance(scheduler, os.PathLike)


def address_in(path: Path) -> str | None:
    """The address in a scheduler file, or None while the scheduler has yet to write it."""
    content = b""
    with file_errors("read the scheduler file", path), suppress(FileNotFoundError):
        content = path.read_bytes()
    if not content:
        return None
    with suppress(ValueError, LookupError, TypeError):
        if _is_address(address := json.loads(content)["address"]):
            return str(address)
    raise InputError(f"{path} holds no scheduler's address; name the file that `dask scheduler --scheduler-file` wrote")


def _is_address(text: str) -> bool:
    match = _ADDRESS.fullmatch(text)
    return bool(match and 0 < int(match["port"]) < 65536)
