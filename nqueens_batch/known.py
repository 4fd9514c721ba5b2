"""Published counts, and the one judge of a count. They check results, and are never returned as results."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from nqueens_batch.board import Board
from nqueens_batch.masks import has_mirror

_STANDARD_ERRORS = 6  # chance would not take an estimate so far from a right count

# For each n, the solutions (OEIS A000170) and their symmetry classes (A002562).
_OEIS = {
    1: (1, 1),
    2: (0, 0),
    3: (0, 0),
    4: (2, 1),
    5: (10, 2),
    6: (4, 1),
    7: (40, 6),
    8: (92, 12),
    9: (352, 46),
    10: (724, 92),
    11: (2_680, 341),
    12: (14_200, 1_787),
    13: (73_712, 9_233),
    14: (365_596, 45_752),
    15: (2_279_184, 285_053),
    16: (14_772_512, 1_846_955),
    17: (95_815_104, 11_977_939),
    18: (666_090_624, 83_263_591),
    19: (4_968_057_848, 621_012_754),
    20: (39_029_188_884, 4_878_666_808),
    21: (314_666_222_712, 39_333_324_973),
    22: (2_691_008_701_644, 336_376_244_042),
    23: (24_233_937_684_440, 3_029_242_658_210),
    24: (227_514_171_973_736, 28_439_272_956_934),
    25: (2_207_893_435_808_352, 275_986_683_743_434),
    26: (22_317_699_616_364_044, 2_789_712_466_510_289),
    27: (234_907_967_154_122_528, 29_363_495_934_315_694),
}
SOLUTIONS = {n: solutions for n, (solutions, _) in _OEIS.items()}
FUNDAMENTAL = {n: classes for n, (_, classes) in _OEIS.items()}
SOLUTIONS[28] = 2_564_269_152_506_723_832  # by pnqueens, and again by ColorSplit
UNCONFIRMED = {29: 28_898_919_943_828_158_328}  # computed only once, by pnqueens
# For the sizes with no confirmed count, the solutions that a half turn leaves alone (OEIS A032522).
HALF_TURN = {29: 3_600_075_088, 30: 14_589_438_024, 31: 43_266_334_696, 32: 181_254_386_312}


class Judgement(NamedTuple):
    check: Literal["ok", "mismatch", "unknown"]
    fault: str | None = None
    """Why it is a mismatch."""


def published(n: int, fundamental: bool = False) -> int | None:
    """A confirmed count. OEIS begins at n = 0, where placing nothing is the one solution."""
    return (FUNDAMENTAL if fundamental else SOLUTIONS).get(n) if n else 1


def judge(
    board: Board | int, counts: Iterable[int], classes: int | None = None, estimate: Sequence[float] | None = None
) -> Judgement:
    """Hold what was found for a board, or for the empty one of any size, against all that is known of it.

    `estimate` is one of the count, and its standard error.
    """
    n, is_empty = (board.n, board.is_empty) if isinstance(board, Board) else (board, True)
    right, right_classes = (published(n), published(n, fundamental=True)) if is_empty else (None, None)
    found, divisor = list(dict.fromkeys(counts)), symmetry_divisor(board)
    for count in found:
        if right not in (None, count):
            return Judgement("mismatch", f"found {count:,} solutions, but the published count is {right:,}")
        if count % divisor:
            return Judgement("mismatch", f"found {count:,} solutions, but symmetry demands a multiple of {divisor}")
        if is_empty and n in HALF_TURN and (count - HALF_TURN[n]) % 8:  # every other class has 8 members
            half_turn = f"the {HALF_TURN[n]:,} that a half turn leaves alone"
            return Judgement("mismatch", f"found {count:,} solutions, which must equal {half_turn}, modulo 8")
        if estimate and abs(count - estimate[0]) > _STANDARD_ERRORS * estimate[1]:
            far = f"more than {_STANDARD_ERRORS} standard errors from the estimate {estimate[0]:.4g}"
            return Judgement("mismatch", f"found {count:,} solutions, which is {far}")
    if len(found) > 1:
        return Judgement("mismatch", f"one measurement found {found[0]:,} solutions, and another {found[1]:,}")
    if classes is not None and right_classes not in (None, classes):
        return Judgement("mismatch", f"found {classes:,} classes, but the published number is {right_classes:,}")
    agrees = found == [right] or (is_empty and found == [UNCONFIRMED.get(n)])
    return Judgement("ok" if agrees or (classes is not None and classes == right_classes) else "unknown")


def disagreement(n: int, count: int) -> str | None:
    """What to say if the count differs from an unconfirmed one, since either may be the wrong one."""
    if (other := UNCONFIRMED.get(n, count)) == count:
        return None
    return f"n = {n}: {count:,} disagrees with {other:,}, which was computed only once; either may be wrong"


def symmetry_divisor(board: Board | int) -> int:
    """A number that divides the board's count.

    No solution is its own mirror image, unless n = 1. On the empty board, classes have 8 or 4 members, or 2
    where a quarter turn maps a solution to itself. Such solutions are made of n // 4 rings of four queens,
    and each ring can be mirrored alone. From n = 6 on, their number is thus a multiple of 4.
    """
    if isinstance(board, Board) and not board.is_empty:
        return 2 if has_mirror(board.masks) and board.n > 1 else 1
    n = board.n if isinstance(board, Board) else board
    return 4 if n >= 6 else 2 if n > 1 else 1


def expected_solutions(n: int) -> int:
    """How many solutions to plan for: the published count, or past those a tenfold rise with each n."""
    last = min(n, max(SOLUTIONS))
    return int(SOLUTIONS[last] * 10 ** (n - last))
