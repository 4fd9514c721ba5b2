"""Solutions as text. Every format is a string of tokens, looked up for two rows at a time by their queens' columns."""

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.simd.compile import inline, kernel
from nqueens_batch.simd.pointers import Pointer, offset, pointer, store_eight_bytes


@kernel
def join_tokens(
    solutions: NDArray[np.uint8], tokens: NDArray[np.uint64], lengths: NDArray[np.uint8], text: NDArray[np.uint8]
) -> int:
    """Write the tokens of each solution into `text`, and give the number of bytes.

    `tokens[pair, upper column, lower column]` is padded to whole words. All of them are written and the next token
    overwrites the padding, so `text` needs one token's room to spare. A last, odd row is paired with itself.
    """
    words = tokens.shape[3]
    if words == 1:  # CSV gets a loop of its own
        return _join(solutions, pointer(tokens), 1, pointer(lengths), pointer(text))
    return _join(solutions, pointer(tokens), words, pointer(lengths), pointer(text))


@inline
def _join(solutions: NDArray[np.uint8], tokens: Pointer, words: int, lengths: Pointer, text: Pointer) -> int:
    n, size = solutions.shape[1], 0
    for index in range(len(solutions)):
        columns = offset(pointer(solutions), index * n)
        for pair in range((n + 1) // 2):
            token = (pair * n + columns[2 * pair]) * n + columns[min(2 * pair + 1, n - 1)]
            length = lengths[token]
            for word in range(words):
                store_eight_bytes(offset(text, size + 8 * word), tokens[token * words + word])
            size += length
    return size
