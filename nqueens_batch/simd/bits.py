"""Named bit tricks."""

from typing import Any

from llvmlite import ir
from numba.core import types

from nqueens_batch.simd.compile import inline
from nqueens_batch.simd.pointers import intrinsic


@inline
def lowest_bit(bits: Any) -> Any:
    """The lowest set bit of an integer, or of each lane of a vector."""
    return bits & -bits


@intrinsic
def count_bits(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, values: builder.ctpop(values[0])


@intrinsic
def trailing_zeros(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, values: builder.cttz(
        values[0], ir.IntType(1)(0)
    )
