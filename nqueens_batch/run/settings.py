"""What a batch job is asked to do, checked before any work."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, fields
from numbers import Real
from pathlib import Path
from typing import Any, Literal

import numpy as np

from nqueens_batch.errors import InputError, InputTypeError
from nqueens_batch.formats.endings import ending_of
from nqueens_batch.parallel import check_scheduler, check_workers, scheduler_name
from nqueens_batch.plan import Shard
from nqueens_batch.plans import check_method
from nqueens_batch.run.programs import Program, check_programs
from nqueens_batch.run.record import shard_name
from nqueens_batch.simd import backends
from nqueens_batch.support import machine
from nqueens_batch.support.sizes import LIST_UP_TO, MAX_SIZE, format_sizes, parse_sizes, whole_number
from nqueens_batch.support.text import path_named
from nqueens_batch.support.wording import command_line

_MAX_REPEAT = 10_000
_MAX_TASKS = 250_000
_MAX_TIMEOUT = 1_000_000
_MAX_SHARDS = 100_000


@dataclass(frozen=True)
class Settings:
    """The options of `run`. No `workers` means that the choice is left to the executor."""

    sizes: tuple[int, ...]
    out: Path | None = None
    list_up_to: int = LIST_UP_TO
    count_only: bool = False
    workers: tuple[int, ...] = ()
    repeat: int = 1
    method: tuple[str, ...] = ("auto",)
    fundamental: bool = False
    base: Literal[0, 1] = 0
    double_check: bool = False
    fresh: bool = False
    scheduler: Any = None
    shard: Shard | None = None
    by_column: bool = False
    lanes: tuple[str, ...] = ()
    solvers: tuple[Program, ...] = ()
    timeout: float | None = None

    @property
    def folder(self) -> Path | None:
        return self.out / shard_name(self.shard) if self.out and self.shard else self.out

    @property
    def contenders(self) -> int:
        return len(self.method) * (len(self.lanes) or 1) + len(self.solvers)

    @property
    def can_list(self) -> bool:
        """Only where every contender can, since all must do the same work."""
        return not ("colours" in self.method or self.count_only or self.shard or self.solvers)

    def lists(self, n: int) -> bool:
        return self.can_list and n <= self.list_up_to

    def worker_counts(self) -> list[int]:
        """0 stands for a cluster."""
        return [0] if self.scheduler is not None else [*self.workers] or [machine.default_workers()]

    def as_json(self) -> dict[str, Any]:
        address = None if self.scheduler is None else scheduler_name(self.scheduler)
        texts = {"out": self.out, "shard": self.shard, "scheduler": address}
        return {
            **{field.name: getattr(self, field.name) for field in fields(self)},
            **{name: None if value is None else str(value) for name, value in texts.items()},
            "sizes": format_sizes(self.sizes),
            **{name: ",".join(map(str, getattr(self, name))) or None for name in ("workers", "method", "lanes")},
            "solvers": {program.name: program.command for program in self.solvers},
            "answers": {program.name: program.answer.pattern for program in self.solvers if program.answer},
        }

    def as_command(self) -> str:
        """The command line that does the same."""
        values, words = self.as_json(), ["run", format_sizes(self.sizes)]
        for field in fields(self)[1:]:
            if getattr(self, field.name) != field.default and field.name != "solvers":
                option, value = "--" + field.name.replace("_", "-"), values[field.name]
                words += [option] if value is True else [option, str(value)]
        for option, name in (("--solver", "solvers"), ("--answer", "answers")):
            words += [word for pair in values[name].items() for word in (option, "=".join(pair))]
        return command_line(words)


def check_settings(**given: Any) -> Settings:
    """From every argument of `run_batch`."""
    settings = Settings(
        sizes=tuple(parse_sizes(given["sizes"])),
        out=None if given["out"] is None else out_folder(given["out"]),
        list_up_to=whole_number(given["list_up_to"], "--list-up-to", 0, MAX_SIZE),
        workers=_worker_counts(given["workers"]),
        repeat=whole_number(given["repeat"], "repeat", 1, _MAX_REPEAT),
        method=tuple(map(check_method, _names(given["method"], "method"))),
        base=1 if whole_number(given["base"], "base", 0, 1) else 0,
        scheduler=given["scheduler"],
        shard=None if given["shard"] is None else parse_shard(given["shard"]),
        lanes=_lanes(given["lanes"]),
        solvers=check_programs(given["solvers"], given["answers"]),
        timeout=None if given["timeout"] is None else _seconds(given["timeout"]),
        **{field.name: flag(given[field.name], field.name) for field in fields(Settings) if field.type is bool},
    )
    check_scheduler(settings.scheduler, given["workers"])
    if settings.lanes and settings.scheduler is not None:
        raise InputError("--lanes does not go with --scheduler: each worker of a cluster picks its own back end")
    if settings.timeout and not settings.solvers:
        raise InputError("--timeout is for outside programs; name one with --solver, or leave it out")
    if settings.shard:
        _check_shard_options(settings)
    tasks = len(settings.sizes) * settings.contenders * len(settings.worker_counts()) * settings.repeat
    if tasks > _MAX_TASKS:
        product = f"sizes, contenders, worker counts and repeats multiply to {tasks:,} measurements"
        raise InputError(f"{product}, but one command takes at most {_MAX_TASKS:,}; ask for fewer")
    return settings


def out_folder(path: Any) -> Path:
    folder = path_named(path)
    is_like_a_file = ending_of(folder.name) or folder.suffix.lower() == ".txt"
    if is_like_a_file and not os.path.isdir(folder):  # noqa: PTH112  (it never raises)
        remedy = "for one table, use `run --format csv > FILE`, or take summary.csv from --out results"
        raise InputError(f"--out names a folder, but {folder} looks like a file; {remedy}")
    return folder


def parse_shard(shard: Any) -> Shard:
    """From the text `I/K` or the pair `(I, K)`."""
    if isinstance(shard, str) and (match := re.fullmatch(r"\s*([0-9]{1,30})/([0-9]{1,30})\s*", shard)):
        shard = int(match[1]), int(match[2])
    if not isinstance(shard, tuple | list) or len(shard) != 2:
        raise InputError(f"cannot read {shard!r} as a shard; write I/K, such as 1/4 for the first of four")
    shards = whole_number(shard[1], "the number of shards", 1, _MAX_SHARDS)
    return Shard(whole_number(shard[0], "the shard's number", 1, shards), shards)


def _check_shard_options(settings: Settings) -> None:
    if settings.out is None:
        raise InputError("--shard needs --out, the folder that all shards share")
    refused = {
        "--repeat": settings.repeat > 1,
        "a list of --workers": len(settings.workers) > 1,
        "several contenders": settings.contenders > 1,
        "--fundamental": settings.fundamental,
    }
    if option := next(filter(refused.get, refused), None):
        raise InputError(f"--shard does not go with {option}; use that with `run` on the merged folder")


def _worker_counts(workers: Any) -> tuple[int, ...]:
    if workers is None:
        return ()
    if isinstance(workers, str):
        if not re.fullmatch(r"\s*-?[0-9]{1,30}\s*(,\s*-?[0-9]{1,30}\s*)*", workers):
            raise InputError(f"cannot read {workers!r} as worker counts; write 4 or 1,2,4")
        workers = [int(part) for part in workers.split(",")]
    several = isinstance(workers, Iterable) and not isinstance(workers, bytes) and getattr(workers, "ndim", 1) != 0
    counts = {check_workers(count) for count in (workers if several else [workers])}
    if not counts:
        raise InputError("workers is an empty list; name a count, or leave it out")
    return tuple(sorted(counts))


def _lanes(lanes: Any) -> tuple[str, ...]:
    return () if lanes is None else tuple(backends.named(name).name for name in _names(lanes, "lanes"))


def _names(given: Any, option: str) -> list[str]:
    """The distinct names in a text such as `rows,colours`, or in a list."""
    names = given.split(",") if isinstance(given, str) else list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(name, str) for name in names):
        raise InputTypeError(f"{option} must be a name or a list of names, not {given!r}")
    if not names or not all(name.strip() for name in names):
        raise InputError(f"{option} has an empty name in {given!r}")
    return list(dict.fromkeys(name.strip() for name in names))


def _seconds(timeout: Any) -> float:
    if isinstance(timeout, bool) or not isinstance(timeout, Real):
        raise InputTypeError(f"timeout must be a number of seconds, not {timeout!r}")
    if not 0 < float(timeout) <= _MAX_TIMEOUT:
        raise InputError(f"timeout must be above 0 and at most {_MAX_TIMEOUT:,} seconds, not {timeout}")
    return float(timeout)


def flag(value: Any, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputTypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)
