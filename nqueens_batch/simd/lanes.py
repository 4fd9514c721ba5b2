"""A vector type for numba, so that a kernel is written once and reads like scalar Python.

lanes    a `Backend`. It is part of every vector's numba type, and takes no room at run time.
         Its lanes have 32 bits, and those of `halved(lanes)` 16
vector   one unsigned number a lane. It has & | ^ ~ + - * << >> == !=; a plain integer counts for all lanes
mask     one truth value a lane, from a comparison. It has &
states   a tuple of vectors, which may nest. In memory each vector has a field of its own
"""

import operator
from collections.abc import Iterator
from functools import cache
from itertools import count
from typing import Any, TypeAlias

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import (
    NativeValue,
    lower_builtin,
    models,
    register_model,
    type_callable,
    unbox,
)

from nqueens_batch.simd import vector_ir
from nqueens_batch.simd.backends import Backend
from nqueens_batch.simd.pointers import intrinsic

Vector: TypeAlias = Any
Mask: TypeAlias = Any


class _OnLanes(types.Type):  # type: ignore[misc]
    def __init__(self, lanes: Backend) -> None:
        self.lanes = lanes
        super().__init__(f"{type(self).__name__}({lanes.name}, {lanes.bits})")


class _Lanes(_OnLanes):
    pass


class _Vector(_OnLanes):
    pass


class _Mask(_OnLanes):
    pass


def _model(kind: type[_OnLanes], vector_type: Any) -> None:
    register_model(kind)(lambda manager, type_: models.PrimitiveModel(manager, type_, vector_type(type_.lanes)))


_model(_Vector, vector_ir.words)
_model(_Mask, lambda lanes: ir.VectorType(vector_ir.BIT, lanes.width))
register_model(_Lanes)(models.OpaqueModel)
Backend._numba_type_ = property(cache(_Lanes))  # type: ignore[attr-defined]  # the quickest way to tell numba
unbox(_Lanes)(lambda type_, value, unboxer: NativeValue(unboxer.context.get_dummy_value()))


def _binary(functions: tuple[Any, ...], operand: type[_OnLanes], result: type[_OnLanes], build: Any) -> None:
    def result_type(left: Any, right: Any) -> Any:
        fits = isinstance(left, operand) and (right == left or isinstance(right, types.Integer))
        return result(left.lanes) if fits else None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        left, right = arguments
        if isinstance(signature.args[1], types.Integer):
            right = vector_ir.splat(builder, signature.args[0].lanes, right)
        return build(builder, left, right)

    for function in functions:
        type_callable(function)(lambda context: result_type)
        lower_builtin(function, operand, operand)(generate)
        lower_builtin(function, operand, types.Integer)(generate)


def _unary(function: Any, build: Any) -> None:
    type_callable(function)(lambda context: lambda value: value if isinstance(value, _Vector) else None)
    lower_builtin(function, _Vector)(lambda context, builder, signature, values: build(builder, values[0]))


_binary((operator.and_, operator.iand), _Mask, _Mask, ir.IRBuilder.and_)
_binary((operator.and_, operator.iand), _Vector, _Vector, ir.IRBuilder.and_)
_binary((operator.or_,), _Vector, _Vector, ir.IRBuilder.or_)
_binary((operator.xor,), _Vector, _Vector, ir.IRBuilder.xor)
_binary((operator.add,), _Vector, _Vector, ir.IRBuilder.add)
_binary((operator.sub,), _Vector, _Vector, ir.IRBuilder.sub)
_binary((operator.mul,), _Vector, _Vector, ir.IRBuilder.mul)
_binary((operator.lshift,), _Vector, _Vector, ir.IRBuilder.shl)
_binary((operator.rshift,), _Vector, _Vector, ir.IRBuilder.lshr)
_binary((operator.eq,), _Vector, _Mask, lambda builder, *values: builder.icmp_unsigned("==", *values))
_binary((operator.ne,), _Vector, _Mask, lambda builder, *values: builder.icmp_unsigned("!=", *values))
_unary(operator.invert, ir.IRBuilder.not_)
_unary(operator.neg, lambda builder, value: builder.sub(value.type(None), value))


def _generator(build: Any) -> Any:
    """A code generator from a function of the builder and the argument values."""
    return lambda context, builder, signature, values: build(builder, *values)


@intrinsic
def width(typing: Any, lanes: Any) -> Any:
    return types.intp(lanes), _generator(lambda builder, _: vector_ir.LONG(lanes.lanes.width))


@intrinsic
def halved(typing: Any, lanes: Any) -> Any:
    """The same vectors as twice as many lanes of 16 bits."""
    return _Lanes(vector_ir.halved(lanes.lanes))(lanes), _generator(lambda builder, nothing: nothing)


@intrinsic
def narrow(typing: Any, first: Any, second: Any) -> Any:
    """The low halves of two vectors' lanes, as one vector."""
    return _Vector(vector_ir.halved(first.lanes))(first, second), _generator(vector_ir.narrow)


@intrinsic
def splat(typing: Any, lanes: Any, value: Any) -> Any:
    """The same value in every lane."""
    build = _generator(lambda builder, _, scalar: vector_ir.splat(builder, lanes.lanes, scalar))
    return _Vector(lanes.lanes)(lanes, types.int64), build


@intrinsic
def lane_numbers(typing: Any, lanes: Any) -> Any:
    return _Vector(lanes.lanes)(lanes), _generator(lambda builder, _: vector_ir.lane_numbers(lanes.lanes))


@intrinsic
def first_lanes(typing: Any, lanes: Any, number: Any) -> Any:
    """The mask of the first `number` lanes, or of all. The number must fit in a lane, with a sign."""

    def build(builder: Any, _: Any, scalar: Any) -> Any:
        limit = vector_ir.splat(builder, lanes.lanes, scalar)
        return builder.icmp_signed("<", vector_ir.lane_numbers(lanes.lanes), limit)

    return _Mask(lanes.lanes)(lanes, types.intp), _generator(build)


@intrinsic
def bit_number(typing: Any, bit: Any) -> Any:
    """For lanes that hold a single bit, which one it is."""
    return bit(bit), _generator(lambda builder, value: vector_ir.bit_number(builder, bit.lanes, value))


@intrinsic
def where(typing: Any, mask: Any, vector: Any) -> Any:
    """The masked lanes, and zero in the others."""
    return vector(mask, vector), _generator(lambda builder, kept, value: builder.select(kept, value, value.type(None)))


@intrinsic
def in_both(typing: Any, ones: Any, others: Any) -> Any:
    """The AND of two tuples of vectors, one by one."""

    def build(builder: Any, *tuples: Any) -> Any:
        return cgutils.pack_array(builder, list(map(builder.and_, *(cgutils.unpack_tuple(builder, t) for t in tuples))))

    return ones(ones, others), _generator(build)


@intrinsic
def transpose(typing: Any, lanes: Any, start: Any) -> Any:
    """Transpose a square in memory, of as many vectors as one has lanes."""

    def build(builder: Any, _: Any, words: Any) -> None:
        places = [vector_ir.LONG(row * lanes.lanes.width) for row in range(lanes.lanes.width)]
        rows = vector_ir.transposed(builder, [_load(builder, lanes.lanes, words, place) for place in places])
        for place, row in zip(places, rows, strict=True):
            _store(builder, words, place, row)

    return types.void(lanes, start), _generator(build)


@intrinsic
def add_ones(typing: Any, sums: Any, vectors: Any) -> Any:
    """To each 16-bit half, add how many bits are set in it over a few vectors. A sum stops at 2**16 - 1."""

    def build(builder: Any, before: Any, values: Any) -> Any:
        return vector_ir.add_ones(builder, sums.lanes, before, cgutils.unpack_tuple(builder, values))

    return sums(sums, vectors), _generator(build)


@intrinsic
def add_products(typing: Any, sums: Any, one: Any, other: Any) -> Any:
    """Add the lanes' whole products to sums of 64 bits, each of which takes two lanes."""
    return sums(sums, one, other), _generator(vector_ir.add_products)


@intrinsic
def sum_of_products(typing: Any, sums: Any) -> Any:
    return types.int64(sums), _generator(vector_ir.sum_of_longs)


@intrinsic
def load(typing: Any, lanes: Any, start: Any, index: Any) -> Any:
    build = _generator(lambda builder, _, words, at: _load(builder, lanes.lanes, words, at))
    return _Vector(lanes.lanes)(lanes, start, types.intp), build


@intrinsic
def store(typing: Any, start: Any, index: Any, vector: Any) -> Any:
    return types.void(start, types.intp, vector), _generator(_store)


@intrinsic
def load_states(typing: Any, like: Any, start: Any, stride: Any, index: Any) -> Any:
    """States of the same shape as `like`, from fields that lie `stride` words apart."""

    def build(builder: Any, states: Any, words: Any, step: Any, at: Any) -> Any:
        for path, kind, field in _fields(builder, like, words, step):
            states = builder.insert_value(states, _load(builder, kind.lanes, field, at), path)
        return states

    return like(like, start, types.intp, types.intp), _generator(build)


@intrinsic
def pack_states(typing: Any, start: Any, stride: Any, index: Any, states: Any, mask: Any) -> Any:
    """Store the masked lanes side by side from `index` on, and give the index after them.

    Whole vectors are written, so each field needs a vector's room to spare.
    """

    def build(builder: Any, words: Any, step: Any, at: Any, values: Any, kept: Any) -> Any:
        fields = [
            (field, builder.extract_value(values, path)) for path, _, field in _fields(builder, states, words, step)
        ]
        for block, first in vector_ir.blocks(mask.lanes):
            some = vector_ir.part(builder, kept, first, block.width)
            order = vector_ir.packing_order(builder, block, some)
            for field, vector in fields:
                part = vector_ir.part(builder, vector, first, block.width)
                _store(builder, field, at, vector_ir.shuffle(builder, block, part, order))
            at = builder.add(at, builder.ctpop(vector_ir.mask_bits(builder, some)))
        return at

    return types.intp(start, types.intp, types.intp, states, mask), _generator(build)


def _fields(builder: Any, states: Any, start: Any, stride: Any) -> Iterator[tuple[list[int], Any, Any]]:
    """For each vector in the states: where it is in the tuple, its type, and where its field starts."""
    for number, (path, kind) in zip(count(), _vectors_in(states, [])):
        yield path, kind, builder.gep(start, [builder.mul(stride, stride.type(number))])


def _vectors_in(kind: Any, path: list[int]) -> Iterator[tuple[list[int], Any]]:
    if isinstance(kind, _Vector):
        yield path, kind
    elif isinstance(kind, types.BaseTuple):
        for position, member in enumerate(kind):
            yield from _vectors_in(member, [*path, position])


def _load(builder: Any, lanes: Backend, start: Any, index: Any) -> Any:
    vector = vector_ir.words(lanes)
    return builder.load(
        builder.bitcast(builder.gep(start, [index]), vector.as_pointer()), align=lanes.bits // 8, typ=vector
    )


def _store(builder: Any, start: Any, index: Any, vector: Any) -> None:
    builder.store(
        vector,
        builder.bitcast(builder.gep(start, [index]), vector.type.as_pointer()),
        align=vector.type.element.width // 8,
    )
