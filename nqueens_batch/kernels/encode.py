"""Solutions as text. Every format is a string of tokens, one for each row and its queen's column."""

import numpy as np
from numpy.typing import NDArray

from nqueens_batch.kernels.compile import inline, kernel
from nqueens_batch.kernels.pointers import Pointer, offset, pointer, store_eight_bytes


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
    words = tokens.shape[2]
    if words == 1:  # the usual case gets a loop of its own, which is twice as fast
        return _join(solutions, pointer(tokens), 1, pointer(lengths), pointer(text))
    return _join(solutions, pointer(tokens), words, pointer(lengths), pointer(text))


@inline
def _join(solutions: NDArray[np.uint8], tokens: Pointer, words: int, lengths: Pointer, text: Pointer) -> int:
    n, size = solutions.shape[1], 0
    for index in range(len(solutions)):
        columns = offset(pointer(solutions), index * n)
        for row in range(n):
            square = row * n + columns[row]
            for word in range(words):
                store_eight_bytes(offset(text, size + 8 * word), tokens[square * words + word])
            size += lengths[square]
    return size
