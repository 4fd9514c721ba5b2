"""Raw pointers for kernels. Unlike arrays they count no references and test no index for its sign.

A pointer is valid only while something holds its array.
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


def _local_room(number: Any) -> Any:
    @intrinsic
    def room_for(typing: Any, length: Any) -> Any:
        """Unset room on the stack. Where all indices are constants, it ends up in registers."""

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            with builder.goto_entry_block():
                room = builder.alloca(ir.IntType(number.bitwidth), length.literal_value)
            room.align = 64
            return room

        return (types.CPointer(number)(length), generate) if isinstance(length, types.Literal) else None

    return room_for


local_halves, local_words = _local_room(types.uint16), _local_room(types.uint32)


@intrinsic
def keep_apart(typing: Any) -> Any:
    """Keep the calling function out of its callers, so that it has all the registers to itself."""
    return types.void(), lambda context, builder, signature, values: builder.function.attributes.add("noinline")


@intrinsic
def keep_alive(typing: Any, array: Any) -> Any:
    """numba frees an array after its last use, and a pointer into it is no use. This is one."""
    return types.void(array), lambda context, builder, signature, values: None


@intrinsic
def store_eight_bytes(typing: Any, start: Any, value: Any) -> Any:
    """Write a 64-bit value at any address."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[1], builder.bitcast(arguments[0], arguments[1].type.as_pointer()), align=1)

    return types.void(start, types.uint64), generate


def _cast_to(number: Any) -> Any:
    @intrinsic
    def cast(typing: Any, start: Any) -> Any:
        """The same memory as numbers of another size."""

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.bitcast(arguments[0], ir.IntType(number.bitwidth).as_pointer())

        return types.CPointer(number)(start), generate

    return cast


as_halves, as_integers = _cast_to(types.uint16), _cast_to(types.int64)


@intrinsic
def words_at(typing: Any, address: Any) -> Any:
    """An array that starts at an address and owns nothing. It has no length, and serves only for `pointer`."""
    words = types.uint32[::1]

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(words)(context, builder)
        array.data = builder.inttoptr(arguments[0], array.data.type)
        return array._getvalue()

    return words(types.int64), generate
