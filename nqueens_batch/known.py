"""Published counts. They check results and estimate sizes; they are never returned as results."""

from typing import Literal

# OEIS A000170
SOLUTIONS = {
    1: 1,
    2: 0,
    3: 0,
    4: 2,
    5: 10,
    6: 4,
    7: 40,
    8: 92,
    9: 352,
    10: 724,
    11: 2_680,
    12: 14_200,
    13: 73_712,
    14: 365_596,
    15: 2_279_184,
    16: 14_772_512,
    17: 95_815_104,
    18: 666_090_624,
    19: 4_968_057_848,
    20: 39_029_188_884,
    21: 314_666_222_712,
    22: 2_691_008_701_644,
    23: 24_233_937_684_440,
    24: 227_514_171_973_736,
    25: 2_207_893_435_808_352,
    26: 22_317_699_616_364_044,
    27: 234_907_967_154_122_528,
}

# OEIS A002562
FUNDAMENTAL = {
    1: 1,
    2: 0,
    3: 0,
    4: 1,
    5: 2,
    6: 1,
    7: 6,
    8: 12,
    9: 46,
    10: 92,
    11: 341,
    12: 1_787,
    13: 9_233,
    14: 45_752,
    15: 285_053,
    16: 1_846_955,
    17: 11_977_939,
    18: 83_263_591,
    19: 621_012_754,
    20: 4_878_666_808,
    21: 39_333_324_973,
    22: 336_376_244_042,
    23: 3_029_242_658_210,
    24: 28_439_272_956_934,
    25: 275_986_683_743_434,
    26: 2_789_712_466_510_289,
    27: 29_363_495_934_315_694,
}


def check_count(n: int, count: int, fundamental: bool = False) -> Literal["ok", "mismatch", "unknown"]:
    """Hold a count of the empty board against the published one."""
    published = (FUNDAMENTAL if fundamental else SOLUTIONS).get(n)
    if published is None:
        return "unknown"
    return "ok" if count == published else "mismatch"


def expected_solutions(n: int) -> int:
    """How many solutions to plan for: the published count, or past those a tenfold rise with each n."""
    last = min(n, max(SOLUTIONS))
    return int(SOLUTIONS[last] * 10 ** (n - last))
