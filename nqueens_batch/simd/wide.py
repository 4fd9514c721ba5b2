"""Vectors of 16 lanes on every back end, for code in which each lane has a meaning of its own."""

from dataclasses import replace
from typing import Any

from numba.core import types

from nqueens_batch.simd import vector_ir
from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.compile import inline
from nqueens_batch.simd.lanes import Vector, lane_numbers, load, store
from nqueens_batch.simd.pointers import Pointer, intrinsic

WIDE = 16


def widened(lanes: Backend) -> Backend:
    """LLVM spreads such a vector over as many registers as it takes. It cannot be packed.

    Its `shuffle` is still that of one register, from which `vector_ir` builds those of the whole.
    """
    return lanes if lanes.width == WIDE else replace(lanes, name=f"wide-{lanes.name}", width=WIDE)


@intrinsic
def local_vectors(typing: Any, wide: Any) -> Any:
    """Unset room on the stack for 16 vectors."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        with builder.goto_entry_block():
            room = builder.alloca(vector_ir.words(wide.lanes), WIDE)
        return builder.bitcast(room, vector_ir.WORD.as_pointer())

    return types.CPointer(types.uint32)(wide), generate


@intrinsic
def pick(typing: Any, vector: Any, numbers: Any) -> Any:
    """In each lane, the vector's lane of that number."""
    return vector(vector, numbers), lambda context, builder, signature, values: vector_ir.pick(
        builder, vector.lanes, *values
    )


@intrinsic
def count_ones(typing: Any, one: Any, other: Any) -> Any:
    """In each lane, how many bits are set in the two vectors together."""
    return one(one, other), lambda context, builder, signature, values: vector_ir.ones_by_word(
        builder, one.lanes, values
    )


@inline
def transpose_bits(wide: Backend, words: Pointer) -> None:
    """Transpose 32 words of 32 bits in place, by swapping ever smaller blocks."""
    first, second = load(wide, words, 0), load(wide, words, WIDE)
    store(words, 0, _transpose_halves(wide, first & 0xFFFF | second << 16))
    store(words, WIDE, _transpose_halves(wide, first >> 16 | second & 0xFFFF0000))


@inline
def _transpose_halves(wide: Backend, words: Vector) -> Vector:
    for power, mask in ((3, 0x00FF00FF), (2, 0x0F0F0F0F), (1, 0x33333333), (0, 0x55555555)):
        is_second, other = lane_numbers(wide) >> power & 1, pick(words, lane_numbers(wide) ^ 1 << power)
        shift, kept = (-is_second | 1) << power, -is_second ^ mask
        words = words & kept | (other << (shift & 31) | other >> (-shift & 31)) & ~kept
    return words
