"""Units of the thinned search, on which samples, puzzles and estimates rest. Its words are in the kernel's glossary."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from math import inf, prod
from typing import Any, NamedTuple

import numpy as np

from nqueens_batch.errors import InputError
from nqueens_batch.rows.spans import Solutions
from nqueens_batch.solve.thinned import PERIOD, Integers, run_trials
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.sizes import whole_number

Key = tuple[int | str, ...]
"""Names a stream of random numbers: a seed, then the purpose and the number of the unit that draws them."""

QUICK_SEARCH = 50_000_000  # nodes; a search of this size is simply made
_PART_NODES = 4e6
_SURVEY_TRIALS = 1024
_MOST_NODES = 1 << 30  # in one unit, which a survey that missed a rare, vast branch could make endless


class TooUnevenError(InputError):
    """A unit gave up, as it had far more nodes than expected."""


@contextmanager
def seeded(seed: Any) -> Iterator[int]:
    """The seed given, or else a new one, which is announced once the block has succeeded: print after it."""
    chosen = secrets.randbits(32) if seed is None else whole_number(seed, "seed", 0)
    yield chosen
    if seed is None:
        LOG.info(f"seed {chosen}")


def generator(key: Key) -> np.random.Generator:
    return np.random.default_rng(int.from_bytes(" ".join(map(str, key)).encode()))


class Finds(NamedTuple):
    nodes: Integers
    """That reached the gate of each depth."""
    by_trial: Integers
    solutions: Solutions


def _search(masks: Sequence[int], shares: Sequence[int], phases: Integers, room: int, most_nodes: int) -> Finds:
    """Run a trial for each row of phases. With room for solutions, stop when that is full."""
    n = len(masks)
    nodes, found, solutions = np.zeros(n, np.int64), np.zeros(len(phases), np.int64), np.empty((room, n), np.uint8)
    rows, gates = np.array(masks, np.uint32), np.array(shares, np.int64)
    if not run_trials(rows, gates, phases, nodes, found, solutions, most_nodes):
        raise TooUnevenError("this board's search is too uneven to sample; give more queens, or block fewer squares")
    return Finds(nodes, found, solutions[: found.sum()])


@dataclass(frozen=True)
class Trials:
    """A unit of trials with random phases."""

    masks: tuple[int, ...]
    shares: tuple[int, ...]
    key: Key
    number: int = 4096
    room: int = 0
    cost = 1.0

    def solve(self) -> Finds:
        phases = generator(self.key).integers(PERIOD, size=(self.number, len(self.masks)))
        return _search(self.masks, self.shares, phases, self.room, _MOST_NODES)


@dataclass(frozen=True)
class Part:
    """A unit of the whole search. Below a depth, it follows only one of every `parts` nodes: a power of 2."""

    masks: tuple[int, ...]
    depth: int = 0
    parts: int = 1
    index: int = 0
    room: int = 0
    cost = 1.0

    def solve(self, most_nodes: float = inf) -> Finds:
        shares, phases = [PERIOD] * len(self.masks), np.zeros((1, len(self.masks)), np.int64)
        shares[self.depth] = PERIOD // self.parts
        phases[0, self.depth] = self.index * shares[self.depth]
        return _search(self.masks, shares, phases, self.room, int(min(most_nodes, _MOST_NODES)))


def all_solutions(masks: tuple[int, ...], room: int, most_nodes: float) -> Solutions | None:
    """The board's solutions in order, unless they fill the room, or take more nodes than these or a quick search."""
    with suppress(TooUnevenError):
        solutions = Part(masks, room=room).solve(min(most_nodes, QUICK_SEARCH)).solutions
        if len(solutions) < room:
            return solutions[np.lexsort(solutions.T[::-1])]
    return None


class Survey(NamedTuple):
    shares: tuple[int, ...]
    """Gates that let about one node of each depth pass. They decide the speed of trials, and never their fairness."""
    sizes: tuple[float, ...]
    """About how many nodes the whole search has at each depth."""


def chance(shares: Sequence[int]) -> float:
    """Of any one node, that it passes all these gates."""
    return prod(share / PERIOD for share in shares)


@lru_cache(maxsize=64)
def survey(masks: tuple[int, ...]) -> Survey:
    """Set the gates from the top down. The result depends on the board alone."""
    shares, sizes = [0] * len(masks), []
    for depth in range(len(masks)):
        nodes = Trials(masks, tuple(shares), ("survey", depth), _SURVEY_TRIALS).solve().nodes
        arrivals = int(nodes[depth]) / _SURVEY_TRIALS
        sizes.append(arrivals / chance(shares[:depth]))
        shares[depth] = int(PERIOD / max(1.0, arrivals))
    return Survey(tuple(shares), tuple(sizes))


def parts_of(masks: tuple[int, ...]) -> list[Part]:
    """The whole search, in units of about the same size."""
    sizes = survey(masks).sizes
    parts = 1 << int(sum(sizes) / _PART_NODES).bit_length()
    # Each part repeats the search above this depth, and gets enough of its nodes to be as large as the others.
    depth = next(depth for depth, size in enumerate(sizes) if size >= min(64 * parts, max(sizes)))
    return [Part(masks, depth, parts, index) for index in range(parts)]
