"""Puzzles: some of a solution's queens, which no other solution has in common."""

import itertools
from collections.abc import Iterator
from math import comb
from typing import NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from nqueens_batch import known
from nqueens_batch.board import Board
from nqueens_batch.errors import InputError
from nqueens_batch.parallel import Executor
from nqueens_batch.rows.spans import Solutions
from nqueens_batch.solve.sampling import check_count, sample
from nqueens_batch.solve.trials import Part, generator
from nqueens_batch.support.machine import require_memory
from nqueens_batch.support.progress import SILENT, Progress
from nqueens_batch.support.sizes import check_size, whole_number
from nqueens_batch.support.wording import plural

_LISTED_UP_TO = 12  # so far, every puzzle is found before any is drawn
_NUMBER_BITS = 14  # enough to number the solutions up to that size
_PATIENCE = 100  # solutions in a row that give no new puzzle; ten times as many once one has
_SHAKES = 40  # attempts to bring one solution's puzzle down to the queens asked for
_MOST_SAMPLES = 10_000  # at once
_BYTES_PER_ROW = 200


class Puzzle(NamedTuple):
    solution: tuple[int, ...]
    rows: frozenset[int]
    """Those whose queens are given."""

    @property
    def board(self) -> Board:
        return Board(len(self.solution), [(row, self.solution[row]) for row in self.rows])


def make_puzzles(
    n: SupportsIndex, count: int, given: int | None, seed: int, executor: Executor, progress: Progress = SILENT
) -> list[Puzzle]:
    """Different puzzles with `given` queens each, or by default with none to spare."""
    n, count = check_size(n), check_count(count)
    given = None if given is None else whole_number(given, "given", 0, n)
    if n <= _LISTED_UP_TO:
        return _drawn_from_all(n, count, given, seed)
    require_memory(count * n * _BYTES_PER_ROW, "the puzzles", "ask for fewer")
    # Of one solution's minimal puzzles none holds another, so by Sperner's theorem there are at most this many.
    if count > known.expected_solutions(n) * comb(n, n // 2 if given is None else given):
        raise InputError(f"n = {n} has fewer than {_puzzles(count, given)}")
    tries = _tries(n, min(max(count, _PATIENCE), _MOST_SAMPLES), given, seed, executor)
    found: dict[Puzzle, None] = {}
    in_vain, fewest = 0, n
    with progress.track(f"n = {n}", count) as advance:
        while len(found) < count:
            puzzle = next(tries)
            fewest = min(fewest, len(puzzle.rows))
            if puzzle not in found and given in (None, len(puzzle.rows)):
                found[puzzle], in_vain = None, 0
                advance(1)
            elif (in_vain := in_vain + 1) == _PATIENCE * (10 if found else 1):
                raise InputError(
                    f"found only {_puzzles(len(found), given)}, and {in_vain:,} more solutions gave none; ask for fewer"
                    if found
                    else f"found no puzzle with {plural(given or 0, 'given queen')} at n = {n}; "
                    f"the fewest that {in_vain} solutions came down to was {fewest}, so give more"
                )
    return list(found)


def _drawn_from_all(n: int, count: int, given: int | None, seed: int) -> list[Puzzle]:
    solutions = Part(Board(n).masks, room=known.expected_solutions(n) + 1).solve().solutions
    if not len(solutions):
        raise InputError(f"n = {n} has no solution, and so no puzzle")
    members = np.arange(1 << n)[:, None] >> np.arange(n) & 1  # a set of rows is numbered by its mask
    settles = _settling(solutions, members)
    fewest = members[settles.any(axis=1)].sum(axis=1).min()
    if given is None:
        for rows in reversed(range(1 << n)):
            one_fewer = rows ^ (1 << np.flatnonzero(members[rows]))
            settles[rows] &= ~settles[one_fewer].any(axis=0)
    else:
        settles[members.sum(axis=1) != given] = False
    puzzles = np.flatnonzero(settles)
    if not len(puzzles):
        raise InputError(f"a puzzle of n = {n} needs at least {plural(fewest, 'given queen')}, not {given}")
    if count > len(puzzles):
        raise InputError(f"n = {n} has only {_puzzles(len(puzzles), given)}, not {count:,}")
    drawn = np.divmod(generator((seed, "puzzles")).choice(puzzles, count, replace=False), len(solutions))
    return [
        Puzzle(tuple(solutions[solution].tolist()), frozenset(np.flatnonzero(members[rows]).tolist()))
        for rows, solution in zip(*drawn, strict=True)
    ]


def _settling(solutions: Solutions, members: NDArray[np.int64]) -> NDArray[np.bool_]:
    """For each set of rows and each solution, whether no other solution has the same queens on those rows."""
    places = 1 << (_NUMBER_BITS + 4 * np.arange(solutions.shape[1]))  # a key has 4 bits a queen, then the number
    numbers, queens = np.arange(len(solutions)), solutions @ places
    settles = np.zeros((len(members), len(solutions)), bool)
    for rows, mask in enumerate(members @ (15 * places)):
        keys = np.sort(queens & mask | numbers)
        differs = np.concatenate([[True], np.diff(keys >> _NUMBER_BITS) != 0, [True]])
        settles[rows, keys[differs[:-1] & differs[1:]] % places[0]] = True
    return settles


def _tries(n: int, at_once: int, given: int | None, seed: int, executor: Executor) -> Iterator[Puzzle]:
    """For each of many random solutions, a puzzle that has `given` queens or comes near to that."""
    random = generator((seed, "puzzles"))
    for batch in itertools.count():
        for solution in sample(n, at_once, (seed, batch), executor).tolist():
            rows = _spared(solution, random.permutation(n).tolist(), given or 0)
            for _ in range(_SHAKES):
                if given is None or len(rows) == given:
                    break
                # With two queens put back, perhaps more than two can go.
                more = {*rows, *random.choice(sorted({*range(n)} - {*rows}), 2).tolist()}
                rows = min(_spared(solution, random.permutation(sorted(more)).tolist(), given), rows, key=len)
            yield Puzzle(tuple(solution), frozenset(rows))


def _spared(solution: list[int], rows: list[int], least: int) -> list[int]:
    """Take the queens of these rows away in turn, where that lets in no other solution, until `least` are left.

    One pass is enough: a queen that was needed is needed still when there are fewer others.
    """
    every_square, kept = (1 << len(solution)) - 1, list(rows)
    masks = [1 << column if row in rows else every_square for row, column in enumerate(solution)]
    for row in rows:
        if len(kept) > least:
            queen, masks[row] = masks[row], every_square ^ masks[row]
            if len(Part(tuple(masks), room=1).solve().solutions):
                masks[row] = queen
            else:
                masks[row] = every_square
                kept.remove(row)
    return kept


def _puzzles(number: int, given: int | None) -> str:
    return f"{plural(number, 'puzzle')} with {'no queen to spare' if given is None else plural(given, 'given queen')}"
