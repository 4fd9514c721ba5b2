"""The vector back ends, and which of them this processor can run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache

from nqueens_batch.errors import InputError

VARIABLE = "NQUEENS_BATCH_LANES"
_PROCESSOR_PACES = {"znver5": 0.5}  # by LLVM's name; Zen 3, Zen 4 and those that nobody has measured have 1


@dataclass(frozen=True)
class Backend:
    """A vector width and a way to shuffle lanes. Kernels take one as their first argument, `lanes`."""

    name: str
    width: int
    """Lanes in a vector."""
    features: tuple[str, ...]
    """What the code generator must have. An intrinsic that it lacks would abort the process."""
    shuffle: str | None
    """The LLVM intrinsic that reorders lanes, or None for target-neutral code."""
    pace: float
    """Roughly how long a unit takes on Zen 3 or Zen 4, as a multiple of its cost. Only forecasts use this."""
    bits: int = 32
    """In a lane."""

    def pace_on(self, processor: str) -> float:
        return self.pace * _PROCESSOR_PACES.get(processor, 1)


AVX512 = Backend("avx512", 16, ("avx512f", "avx512bw"), "llvm.x86.avx512.permvar.si.512", 0.55)
AVX2 = Backend("avx2", 8, ("avx2",), "llvm.x86.avx2.permd", 1.0)
NEON = Backend("neon", 4, ("neon",), "llvm.aarch64.neon.tbl1.v16i8", 1.5)
PORTABLE = Backend("portable", 4, (), None, 2.3)
BACKENDS = (AVX512, AVX2, NEON, PORTABLE)  # the fastest first
_IN_USE: ContextVar[Backend | None] = ContextVar("lanes", default=None)


@cache
def target() -> tuple[str, str, str]:
    """The triple, processor and features that numba compiles for. `NUMBA_CPU_NAME` and its like count."""
    from numba.core.registry import cpu_target

    triple, processor, features = cpu_target.target_context.codegen().magic_tuple()
    return triple, processor, features


@cache
def features() -> frozenset[str]:
    triple, _, listed = target()
    flags = listed.split(",")
    present = {flag[1:] for flag in flags if flag.startswith("+")} - {"neon"}
    if triple.startswith(("aarch64-", "arm64-")) and "-neon" not in flags:
        present.add("neon")  # every 64-bit Arm processor has it, and not every system says so
    if "-avx" in flags:  # NUMBA_ENABLE_AVX=0
        present = {feature for feature in present if not feature.startswith("avx")}
    return frozenset(present)


def usable() -> list[Backend]:
    return [backend for backend in BACKENDS if features().issuperset(backend.features)]


def chosen() -> Backend:
    """The back end of a surrounding `using`, or that NQUEENS_BATCH_LANES names, or else the fastest usable one."""
    return _IN_USE.get() or named(os.environ.get(VARIABLE, "").strip().lower(), f"{VARIABLE}=", "unset it")


@contextmanager
def using(name: str | None) -> Iterator[None]:
    """Choose a back end for this thread and the units that it hands to local workers. None changes nothing."""
    token = _IN_USE.set(named(name) if name else _IN_USE.get())
    try:
        yield
    finally:
        _IN_USE.reset(token)


@cache
def named(name: str, source: str = "--lanes ", remedy: str = "leave it out") -> Backend:
    for backend in usable():
        if name in ("", backend.name):
            return backend
    known = any(backend.name == name for backend in BACKENDS)
    fault = "this processor cannot run that back end" if known else "there is no such back end"
    choices = ", ".join(backend.name for backend in usable())
    raise InputError(f"{source}{name}: {fault}; {remedy}, or choose from {choices}")
