"""LLVM code for vector operations. Nothing else in the package depends on an instruction set."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from nqueens_batch.simd import backends
from nqueens_batch.simd.backends import Backend

BIT, BYTE, HALF, WORD, LONG = map(ir.IntType, (1, 8, 16, 32, 64))
_WIDEST_TABLE = 8  # lanes; a table of shuffles has an entry for every mask
_BYTE_SHUFFLES = "llvm.x86.ssse3.pshuf.b.128", backends.NEON.shuffle
_PAIR_ADDERS = {backends.AVX512: "llvm.x86.avx512.pmaddubs.w.512", backends.AVX2: "llvm.x86.avx2.pmadd.ub.sw"}


def words(lanes: Backend) -> Any:
    return ir.VectorType(ir.IntType(lanes.bits), lanes.width)


def halved(lanes: Backend) -> Backend:
    return replace(lanes, width=2 * lanes.width, bits=HALF.width)


def narrow(builder: Any, first: Any, second: Any) -> Any:
    return builder.trunc(_joined(builder, [first, second]), ir.VectorType(HALF, 2 * first.type.count))


def part(builder: Any, vector: Any, first: int, count: int) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(WORD, count)(list(range(first, first + count))))


def transposed(builder: Any, rows: list[Any]) -> list[Any]:
    """Each round is a perfect shuffle of all the lanes."""
    count, half = len(rows), len(rows) // 2
    orders = [rows[0].type([first + lane // 2 + lane % 2 * count for lane in range(count)]) for first in (0, half)]
    for _ in range(half.bit_length()):
        rows = [builder.shuffle_vector(rows[row], rows[half + row], order) for row in range(half) for order in orders]
    return rows


def splat(builder: Any, lanes: Backend, scalar: Any) -> Any:
    lane = words(lanes).element
    word = builder.trunc(scalar, lane) if scalar.type.width > lane.width else builder.zext(scalar, lane)
    first = builder.insert_element(words(lanes)(None), word, WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(WORD, lanes.width)([0] * lanes.width))


def lane_numbers(lanes: Backend) -> Any:
    return words(lanes)(list(range(lanes.width)))


def mask_bits(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(mask, ir.IntType(mask.type.count)), LONG)


def blocks(lanes: Backend) -> list[tuple[Backend, int]]:
    """The parts of a vector that are packed one by one, each with its first lane. Few processors pack 32 lanes."""
    if lanes.bits == WORD.width:
        return [(lanes, 0)]
    if lanes.name == backends.AVX512.name and "avx512vbmi2" in backends.features():
        return [(replace(lanes, shuffle="llvm.x86.avx512.permvar.hi.512"), 0)]
    by_bytes = lanes.shuffle if lanes.shuffle in (None, *_BYTE_SHUFFLES) else _BYTE_SHUFFLES[0]
    block = replace(lanes, width=_WIDEST_TABLE, shuffle=by_bytes)
    return [(block, first) for first in range(0, lanes.width, block.width)]


def packing_order(builder: Any, lanes: Backend, mask: Any) -> Any:
    """The shuffle that moves the masked lanes to the front. One serves all the vectors of a state."""
    if lanes.width > _WIDEST_TABLE:
        compress = f"llvm.experimental.vector.compress.v{lanes.width}i{lanes.bits}"
        return _call(builder, compress, words(lanes), [lane_numbers(lanes), mask, words(lanes)(None)])
    entry = builder.gep(_table_of_orders(builder.module, lanes), [WORD(0), mask_bits(builder, mask)])
    return builder.load(entry)


def shuffle(builder: Any, lanes: Backend, vector: Any, order: Any) -> Any:
    if lanes.shuffle is None:
        return _shuffle_by_slides(builder, lanes, vector, order)
    if lanes.shuffle in _BYTE_SHUFFLES:
        as_bytes = [_as(builder, vector, BYTE), _as(builder, order, BYTE)]
        return builder.bitcast(_call(builder, lanes.shuffle, as_bytes[0].type, as_bytes), vector.type)
    return _call(builder, lanes.shuffle, vector.type, [vector, order])


def pick(builder: Any, lanes: Backend, vector: Any, numbers: Any) -> Any:
    """In each of 16 lanes, the vector's lane of that number."""
    if lanes == backends.AVX512:
        return shuffle(builder, lanes, vector, numbers)
    if lanes.shuffle == backends.AVX2.shuffle:
        low, high = (
            _joined(builder, [shuffle(builder, lanes, half, order) for order in _halves(builder, numbers)])
            for half in _halves(builder, vector)
        )
        return builder.select(builder.icmp_unsigned("<", numbers, _filled(numbers.type, 8)), low, high)
    # Asked for one lane after another, LLVM would copy the whole vector to the stack for each.
    room = cgutils.alloca_once_value(builder, vector)
    for lane in map(WORD, range(lanes.width)):
        word = builder.gep(builder.bitcast(room, WORD.as_pointer()), [builder.extract_element(numbers, lane)])
        vector = builder.insert_element(vector, builder.load(word), lane)
    return vector


def ones_by_word(builder: Any, lanes: Backend, vectors: Sequence[Any]) -> Any:
    """For each of 16 lanes, how many bits are set in it over a few vectors."""
    if lanes.shuffle != backends.AVX2.shuffle:
        return reduce(builder.add, [count_ones(builder, vector) for vector in vectors])
    sums = []
    for halves in zip(*(_halves(builder, vector) for vector in vectors), strict=True):
        pairs = _add_byte_pairs(builder, backends.AVX2, _ones_by_byte(builder, backends.AVX2, halves))
        sums.append(_call(builder, "llvm.x86.avx2.pmadd.wd", halves[0].type, [pairs, _filled(pairs.type, 1)]))
    return _joined(builder, sums)


def _halves(builder: Any, vector: Any) -> list[Any]:
    half = vector.type.count // 2
    return [part(builder, vector, first, half) for first in (0, half)]


def _joined(builder: Any, halves: Sequence[Any]) -> Any:
    count = 2 * halves[0].type.count
    return builder.shuffle_vector(*halves, ir.VectorType(WORD, count)(list(range(count))))


def bit_number(builder: Any, lanes: Backend, bit: Any) -> Any:
    """A power of two's exponent, read from it as a float: AVX2 cannot count zeros."""
    as_float = builder.bitcast(builder.sitofp(bit, ir.VectorType(ir.FloatType(), lanes.width)), bit.type)
    biased = builder.lshr(as_float, splat(builder, lanes, WORD(23)))
    return builder.and_(builder.sub(biased, splat(builder, lanes, WORD(127))), splat(builder, lanes, WORD(31)))


def add_ones(builder: Any, lanes: Backend, sums: Any, vectors: Sequence[Any]) -> Any:
    before = _as(builder, sums, HALF)
    if lanes == backends.AVX512 and "avx512bitalg" in backends.features():
        ones = reduce(builder.add, [count_ones(builder, _as(builder, vector, HALF)) for vector in vectors])
    else:
        ones = _add_byte_pairs(builder, lanes, _ones_by_byte(builder, lanes, vectors))
    added = _call(builder, f"llvm.uadd.sat.v{before.type.count}i16", before.type, [before, ones])
    return builder.bitcast(added, sums.type)


def add_products(builder: Any, sums: Any, one: Any, other: Any) -> Any:
    total, *factors = (_as(builder, vector, LONG) for vector in (sums, one, other))
    low = builder.mul(*(builder.and_(factor, _filled(total.type, 0xFFFFFFFF)) for factor in factors))
    high = builder.mul(*(builder.lshr(factor, _filled(total.type, 32)) for factor in factors))
    return builder.bitcast(builder.add(total, builder.add(low, high)), sums.type)


def sum_of_longs(builder: Any, sums: Any) -> Any:
    longs = _as(builder, sums, LONG)
    return _call(builder, f"llvm.vector.reduce.add.v{longs.type.count}i64", LONG, [longs])


def _add_byte_pairs(builder: Any, lanes: Backend, vector: Any) -> Any:
    halves, by_byte = _as(builder, vector, HALF), _as(builder, vector, BYTE)
    if lanes in _PAIR_ADDERS:
        return _call(builder, _PAIR_ADDERS[lanes], halves.type, [by_byte, _filled(by_byte.type, 1)])
    return builder.add(builder.and_(halves, _filled(halves.type, 0xFF)), builder.lshr(halves, _filled(halves.type, 8)))


def _ones_by_byte(builder: Any, lanes: Backend, vectors: Sequence[Any]) -> Any:
    """For each byte, how many bits are set in it, over all the vectors. Fewer than 32 vectors cannot overflow.

    Without an instruction for this, adders first fold three vectors into two, which is cheaper than counting.
    """
    kept, carries = list(vectors), []
    while lanes != backends.NEON and len(kept) >= 3:
        one, two, three, *kept = kept
        either = builder.xor(one, two)
        kept.append(builder.xor(either, three))
        carries.append(builder.or_(builder.and_(one, two), builder.and_(either, three)))
    total = words(lanes)(None)
    if carries:
        twos = _ones_by_byte(builder, lanes, carries)
        total = builder.add(twos, twos)
    for vector in kept:
        total = builder.add(total, builder.bitcast(count_ones(builder, _as(builder, vector, BYTE)), vector.type))
    return total


def count_ones(builder: Any, vector: Any) -> Any:
    return _call(builder, f"llvm.ctpop.v{vector.type.count}i{vector.type.element.width}", vector.type, [vector])


def _shuffle_by_slides(builder: Any, lanes: Backend, vector: Any, order: Any) -> Any:
    """Packing only moves lanes towards the front, so each takes its value from one of a few fixed slides."""
    packed = vector
    for distance in range(1, lanes.width):
        sources = [min(lane + distance, lanes.width - 1) for lane in range(lanes.width)]
        slid = builder.shuffle_vector(vector, vector, ir.VectorType(WORD, lanes.width)(sources))
        packed = builder.select(builder.icmp_unsigned("==", order, words(lanes)(sources)), slid, packed)
    return packed


def _table_of_orders(module: Any, lanes: Backend) -> Any:
    name = f"packing_orders_{lanes.name}_{lanes.bits}"
    if name not in module.globals:
        orders = []
        for mask in range(1 << lanes.width):
            order = sorted(range(lanes.width), key=lambda lane: not mask >> lane & 1)
            if lanes.shuffle in _BYTE_SHUFFLES:  # they name every byte of each lane
                size = lanes.bits // BYTE.width
                order = [int.from_bytes(range(size * lane, size * (lane + 1)), "little") for lane in order]
            orders.append(words(lanes)(order))
        cgutils.global_constant(module, name, ir.ArrayType(words(lanes), len(orders))(orders))
    return module.globals[name]


def _as(builder: Any, vector: Any, element: Any) -> Any:
    """The same bits as numbers of another size."""
    return builder.bitcast(
        vector, ir.VectorType(element, vector.type.count * vector.type.element.width // element.width)
    )


def _filled(vector_type: Any, value: int) -> Any:
    return vector_type([value] * vector_type.count)


def _call(builder: Any, name: str, result: Any, arguments: Sequence[Any]) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)
