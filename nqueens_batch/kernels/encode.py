"""Solutions as text. Every format is a string of tokens, one for each row and its queen's column."""

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.kernels.compile import kernel
from nqueens_batch.kernels.pointers import offset, pointer, store_eight_bytes


@kernel
def join_tokens(
    solutions: NDArray[np.uint8],
    tokens: NDArray[np.uint64],
    lengths: NDArray[np.uint8],
    text: NDArray[np.uint8],
) -> int:
    """Write the tokens of each solution into `text`, and give the number of bytes.

    `tokens[row, column]` is padded to whole words. All of them are written and the next token overwrites
    the padding, so `text` needs one token's room to spare.
    """
    n, _, words = tokens.shape
    out, table, length, size = pointer(text), pointer(tokens), pointer(lengths), 0
    for index in range(len(solutions)):
        columns = offset(pointer(solutions), index * n)
        for row in range(n):
            square = row * n + columns[row]
            store_eight_bytes(offset(out, size), table[square * words])
            for word in range(1, words):
                store_eight_bytes(offset(out, size + 8 * word), table[square * words + word])
            size += length[square]
    return size
