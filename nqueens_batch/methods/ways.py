"""The cost model of method `colours`: which way fills each colour's table, and how long a slice takes."""

import os

from nqueens_batch.kernels import dense
from nqueens_batch.kernels.backends import Backend
from nqueens_batch.kernels.products import DENSE, SPARSE
from nqueens_batch.methods.shelves import Side


def best_way(lanes: Backend, c_side: Side, d_side: Side) -> int:
    limit = int(os.environ.get("DQ", 10))
    return (
        DENSE
        if max(c_side.queens, d_side.queens) <= dense.MAX_QUEENS and c_side.queens + d_side.queens <= limit
        else SPARSE
    )


def slice_cost(c_side: Side, d_side: Side) -> float:
    return c_side.run_length * 2e-8
