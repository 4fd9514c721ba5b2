"""The back ends that kernel tests run on."""

import pytest

from nqueens_batch.simd import backends

# AVX-512's width and way of packing, with portable code for its one instruction, so that any processor runs it.
SIXTEEN_LANES = backends.Backend("sixteen", 16, (), None, 1.0)

_LANES = backends.usable() + ([] if backends.AVX512 in backends.usable() else [SIXTEEN_LANES])
every_backend = pytest.mark.parametrize("lanes", _LANES, ids=lambda lanes: lanes.name)
