"""Hand a kernel a nested named tuple of numbers and arrays as one address.

numba would find the type of each member in every call, with the GIL held, and count references to each array
wherever the tuple goes. In a packed tuple, arrays become pointers, which have no length.
All tuples of one class must have members of the same types.
"""

from collections.abc import Iterator
from typing import Any, Generic, TypeVar

import numba
import numpy as np
from numba.core import types
from numba.extending import NativeValue, models, register_model, unbox

from nqueens_batch.simd.pointers import intrinsic

Members = TypeVar("Members", bound=tuple[Any, ...])
_TYPES: dict[type, Any] = {}  # finding one takes a millisecond


class Packed(Generic[Members]):
    """It keeps the arrays alive. A kernel gets the tuple from `unpack`."""

    def __init__(self, members: Members) -> None:
        self._members, self._words = members, np.array(list(_words_of(members)), np.int64)
        if type(members) not in _TYPES:
            _TYPES[type(members)] = _Packed(_type_of(members))
        self._numba_type_, self.address = _TYPES[type(members)], self._words.ctypes.data


class _Packed(types.Type):  # type: ignore[misc]
    def __init__(self, members: Any) -> None:
        self.members = members
        super().__init__(f"Packed({members})")


register_model(_Packed)(models.OpaqueModel)


@unbox(_Packed)  # type: ignore[untyped-decorator]
def _unbox(kind: Any, packed: Any, unboxer: Any) -> Any:
    address = unboxer.pyapi.object_getattr_string(packed, "address")
    start = unboxer.pyapi.long_as_voidptr(address)
    unboxer.pyapi.decref(address)
    return NativeValue(start)


@intrinsic
def unpack(typing: Any, packed: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        layout = context.get_value_type(packed.members)
        return builder.load(builder.bitcast(arguments[0], layout.as_pointer()), typ=layout)

    return packed.members(packed), generate


def _type_of(value: Any) -> Any:
    """Every member takes 64 bits, so that the tuple lies in memory as a plain row of them."""
    if isinstance(value, tuple):
        return types.BaseTuple.from_types(list(map(_type_of, value)), type(value))
    if isinstance(value, np.ndarray):
        return types.CPointer(numba.from_dtype(value.dtype))
    return types.float64 if isinstance(value, float) else types.int64


def _words_of(value: Any) -> Iterator[int]:
    if isinstance(value, tuple):
        for member in value:
            yield from _words_of(member)
    elif isinstance(value, np.ndarray):
        if not value.flags.c_contiguous:
            raise TypeError("only a contiguous array can be packed")
        yield value.ctypes.data
    else:
        yield int(np.float64(value).view(np.int64) if isinstance(value, float) else value)
