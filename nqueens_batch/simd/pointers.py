"""Raw pointers for kernels. Unlike arrays they count no references and test no index for its sign.

A pointer is valid only while the kernel's caller holds the array.
"""

from typing import Any, TypeAlias

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic as _intrinsic

Pointer: TypeAlias = Any


def intrinsic(definition: Any) -> Any:
    """numba's decorator: the definition maps argument types to a signature and a generator of LLVM code."""
    return _intrinsic(definition)


@intrinsic
def pointer(typing: Any, array: Any) -> Any:
    """The start of a contiguous array."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.make_array(array)(context, builder, arguments[0]).data

    return (types.CPointer(array.dtype)(array), generate) if array.layout == "C" else None


@intrinsic
def offset(typing: Any, start: Any, items: Any) -> Any:
    return start(start, types.intp), lambda context, builder, signature, values: builder.gep(values[0], values[1:])


@intrinsic
def local_integers(typing: Any, length: Any) -> Any:
    """Room on the stack for a constant number of 64-bit integers, set to zero."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        room = cgutils.alloca_once(builder, ir.ArrayType(ir.IntType(64), length.literal_value), zfill=True)
        return builder.bitcast(room, ir.IntType(64).as_pointer())

    return (types.CPointer(types.int64)(length), generate) if isinstance(length, types.Literal) else None


@intrinsic
def local_halves(typing: Any, length: Any) -> Any:
    """Unset room on the stack for 16-bit numbers. Where all indices are constants, it ends up in registers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        with builder.goto_entry_block():
            room = builder.alloca(ir.IntType(16), length.literal_value)
        room.align = 64
        return room

    return (types.CPointer(types.uint16)(length), generate) if isinstance(length, types.Literal) else None


@intrinsic
def keep_apart(typing: Any) -> Any:
    """Keep the calling function out of its callers, so that it has all the registers to itself."""
    return types.void(), lambda context, builder, signature, values: builder.function.attributes.add("noinline")


@intrinsic
def store_eight_bytes(typing: Any, start: Any, value: Any) -> Any:
    """Write a 64-bit value at any address."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[1], builder.bitcast(arguments[0], arguments[1].type.as_pointer()), align=1)

    return types.void(start, types.uint64), generate


@intrinsic
def as_halves(typing: Any, words: Any) -> Any:
    """The same memory as 16-bit numbers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], ir.IntType(16).as_pointer())

    return types.CPointer(types.uint16)(words), generate
