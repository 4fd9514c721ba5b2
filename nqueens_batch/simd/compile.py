"""The one place that compiles kernels, lazily and with a disk cache that cannot give wrong code.

numba's cache notices no change outside a function's own file, nor in numba's settings. So each variant is
compiled from a copy of the function whose name holds a hash of its source and all that this imports, the
compiler and its settings, the processor and the argument types: a cache file can only ever mean one thing.
A process whose source has changed on disk cannot tell that hash, and neither reads nor writes the cache.
"""

import hashlib
import math
import os
import pickle
import re
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import update_wrapper
from pathlib import Path
from types import FunctionType
from typing import Any, ParamSpec, TypeVar, cast

import llvmlite
import numba
import numpy as np
from numba.core import caching, event, serialize
from numba.core.compiler_lock import global_compiler_lock as compiler_lock
from numba.core.runtime import rtsys
from numba.extending import overload, register_jitable

from nqueens_batch.errors import ResourceError
from nqueens_batch.simd import backends
from nqueens_batch.support.atomic import write_atomically
from nqueens_batch.support.build import hash_with_imports
from nqueens_batch.support.machine import require_address_space
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.waiting import ends_within, in_background

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_LLVM_MEGABYTES = 96  # about twice what the largest kernel takes to compile
_IDLE_SETTINGS = re.compile("CACHE|THREAD|CUDA")  # these differ between machines and jobs, and change no code

if hasattr(os, "register_at_fork"):  # a fork waits for a compilation, or the child would inherit the lock held
    os.register_at_fork(
        before=compiler_lock.acquire, after_in_parent=compiler_lock.release, after_in_child=compiler_lock.release
    )
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def inline(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Make a function callable from kernels, at no cost."""
    return cast(Callable[Arguments, Value], register_jitable(forceinline=True, **_OPTIONS)(function))


def specialised(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Like `inline`, but compiled anew for each constant argument, so that short loops over it vanish."""
    options = {"forceinline": True, **_OPTIONS}
    overload(function, jit_options=options, strict=False, prefer_literal=True)(lambda *arguments: function)
    return function


def routine(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Make a long function callable from kernels. It is optimised once, not at each call."""
    return cast(Callable[Arguments, Value], register_jitable(forceinline=False, **_OPTIONS)(function))


def kernel(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Make a function that Python calls, compiled on first use. It runs without the GIL."""
    return cast(Callable[Arguments, Value], update_wrapper(_Kernel(function), function))


class _Kernel:
    def __init__(self, function: Any) -> None:
        self._function = function
        self._by_kinds: dict[Hashable, Any] = {}
        self._by_signature: dict[Hashable, Any] = {}

    def __call__(self, *arguments: Any) -> Any:
        kinds = tuple(map(_kind, arguments))
        if (compiled := self._by_kinds.get(kinds)) is None:
            building = in_background(lambda: self.variant(*arguments))  # LLVM's callbacks would swallow a Ctrl-C
            ends_within(building, math.inf)
            compiled = self._by_kinds[kinds] = building.result()
        return compiled(*arguments)

    def variant(self, *arguments: Any) -> Any:
        """The compiled function for arguments of these types."""
        with compiler_lock:
            signature = tuple(numba.typeof(argument) for argument in arguments)
            if signature not in self._by_signature:
                with event.install_listener("numba:compile", _Announcer()):
                    self._by_signature[signature] = _build(self._function, signature)
            return self._by_signature[signature]


def _kind(argument: Any) -> object:
    """A quick stand-in for the argument's numba type."""
    if isinstance(argument, np.ndarray):
        return argument.dtype, argument.ndim, argument.flags.c_contiguous, argument.flags.writeable
    return argument if isinstance(argument, backends.Backend) else type(argument)


def _build(function: Any, signature: tuple[Any, ...]) -> Any:
    if numba.config.DISABLE_JIT:
        raise ResourceError("NUMBA_DISABLE_JIT is set, but the kernels run only when compiled; unset it")
    require_address_space(_LLVM_MEGABYTES)
    copy = FunctionType(function.__code__, function.__globals__, function.__name__, function.__defaults__)
    compiled = numba.njit(nogil=True, **_OPTIONS)(copy)
    with suppress(RuntimeError, OSError):  # there is nowhere to write, or the source is gone
        if source := hash_with_imports(Path(function.__code__.co_filename)):
            identity = repr((source, _compiler(), backends.target(), signature))
            copy.__qualname__ += f"_{hashlib.sha256(identity.encode()).hexdigest()[:20]}"
            compiled._cache = CheckedCache(copy)
    compiled.compile(signature)
    compiled.disable_compile()
    return compiled


def _compiler() -> object:
    numba.config.reload_config()  # as compiling will
    settings = {name: value for name, value in vars(numba.config).items() if name.isupper()}
    telling = sorted((name, repr(value)) for name, value in settings.items() if not _IDLE_SETTINGS.search(name))
    return numba.__version__, llvmlite.__version__, np.__version__, telling


class _Announcer(event.Listener):  # type: ignore[misc]
    """Says once in a process that there will be a wait. Loading from the cache raises no event."""

    announced = False

    def on_start(self, started: Any) -> None:
        if not _Announcer.announced:
            _Announcer.announced = True
            LOG.info("compiling for this processor, which takes a few seconds on first use")

    def on_end(self, ended: Any) -> None:
        """The end of a compilation needs no remark."""


class CheckedCache(caching.NullCache):  # type: ignore[misc]
    """Stands in for numba's cache, in the same folder, for a function whose name means one variant only.

    One file holds the checksum and then the code. A file that fails is compiled anew and replaced.
    """

    def __init__(self, function: Any) -> None:
        self._numba = caching.CompileResultCacheImpl(function)
        self._path = Path(self._numba.locator.get_cache_path(), f"{self._numba.filename_base}.nbc")

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Cached code calls only numba's runtime. Readying the whole compiler would add a quarter to a short command.
        rtsys.initialize(context)
        try:
            stored = self._path.read_bytes()
        except OSError:
            return None
        checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        return self._numba.rebuild(context, pickle.loads(code)) if checksum == self._checksum(code) else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self._numba.check_cachable(compiled):
            code = serialize.dumps(self._numba.reduce(compiled))
            with suppress(OSError):  # a full disk only costs the next process a compilation
                write_atomically(self._path, self._checksum(code) + code)

    def _checksum(self, code: bytes) -> bytes:
        """It covers the name too, since another kernel's sound file would be just as wrong."""
        return hashlib.sha256(self._path.name.encode() + code).digest()
