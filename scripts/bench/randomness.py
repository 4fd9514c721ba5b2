"""The long statistical checks of samples and estimates. Run it with python, with the checks to make or with none."""

import random
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import click
import numpy as np
from timing import print_table

import nqueens_batch as nq
from nqueens_batch import known
from nqueens_batch.parallel import open_executor
from nqueens_batch.solve import sampling
from nqueens_batch.solve.trials import Trials, survey

sys.path.append(str(Path(__file__).parents[2] / "tests" / "helpers"))
import naive
import uniformity

Row = tuple[str, str, bool]
_LEVEL = 0.001


def solutions() -> Iterator[Row]:
    """Chi-squared over all solutions."""
    boards = [nq.Board(n) for n in (8, 9, 10)] + [nq.Board(10, [(4, 1)], [(0, 0), (2, 5)]), _blocked(12, 0.25)]
    for board in boards:
        every = naive.solutions(board.n, board.queens, board.blocked)
        for way in (uniformity.by_rank, uniformity.by_trials, uniformity.biased):
            p = uniformity.p_over_solutions(way(board, 20_000, 1), every)
            yield f"{_name(board)}, {way.__name__}", f"p = {p:.3g}", (p < _LEVEL) == (way is uniformity.biased)


def columns() -> Iterator[Row]:
    """Chi-squared by first column, against exact counts."""
    for board in (nq.Board(18), nq.Board(19), _blocked(20, 0.25)):
        counts = nq.count_by(board, "first_column")["solutions"].to_dict()
        fair, biased = nq.sample(board, 20_000, seed=1), uniformity.biased(board, 20_000, 1)
        for name, samples in {"sample": fair, "biased": biased}.items():
            p = uniformity.p_value(samples[:, 0].tolist(), counts)
            yield f"{_name(board)}, by first column, {name}", f"p = {p:.3g}", (p < _LEVEL) == (name == "biased")


def bounds() -> Iterator[Row]:
    """How near a million trials come to the bound, above which one would give two samples."""
    corner = nq.Board(32, blocked=product(range(13), repeat=2))
    for board in (nq.Board(20), nq.Board(32), _blocked(32, 0.3), _blocked(32, 0.65), corner):
        with open_executor() as executor:
            bound = sampling._pilot_bound(board.masks, 1, executor)
        units = (Trials(board.masks, survey(board.masks).shares, ("bounds", index)) for index in range(256))
        most = max(unit.solve().by_trial.max() for unit in units)
        yield f"{_name(board)}, most solutions of a trial", f"{most} of {bound}", most <= bound


def errors() -> Iterator[Row]:
    """How often the count lies within two standard errors, and how far off the large estimates are."""
    for n in (16, 20):
        _, estimate, error, *_ = np.vstack([nq.estimate(n, seed=seed) for seed in range(100)]).T
        within = (abs(estimate - known.SOLUTIONS[n]) < 2 * error).sum()
        yield f"n = {n}, within two errors", f"{within} of 100", within >= 89
    for n, estimate, error, *_ in nq.estimate("24-29", seed=1).itertuples(index=False):
        off = (estimate - (known.SOLUTIONS | known.UNCONFIRMED)[n]) / error
        yield f"n = {n}", f"{off:+.2f} errors of {error / estimate:.2%}", abs(off) < 3 and error < estimate / 100


def _blocked(n: int, share: float) -> nq.Board:
    return nq.Board(n, blocked=random.Random(n).sample(list(product(range(n), repeat=2)), int(share * n * n)))


def _name(board: nq.Board) -> str:
    return f"n = {board.n}" + ("" if board.is_empty else f", {len(board.queens)} given, {len(board.blocked)} blocked")


CHECKS = {check.__name__: check for check in (solutions, columns, bounds, errors)}


@click.command(help=__doc__)
@click.argument("checks", nargs=-1, type=click.Choice(list(CHECKS)))
def main(checks: tuple[str, ...]) -> None:
    rows = [row for check in checks or CHECKS for row in CHECKS[check]()]
    print_table(["check", "result", ""], [(*row[:2], "as it should be" if row[2] else "WRONG") for row in rows])
    sys.exit(not all(row[2] for row in rows))


if __name__ == "__main__":
    main()
