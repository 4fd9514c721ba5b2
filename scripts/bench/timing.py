"""Time contenders in turn, so that a change in the machine's speed falls on all alike."""

import os
import shlex
import shutil
import statistics
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

import click

from nqueens_batch import known
from nqueens_batch.run.programs import Call, Program, run_program
from nqueens_batch.simd import backends

PRODUCT = [sys.executable, "-m", "nqueens_batch"]
YARDSTICK = "yardstick"


@dataclass(frozen=True)
class Bench:
    sizes: list[int]
    method: str
    workers: int
    lanes: list[str]
    peers: dict[str, str]
    repeat: int
    samples: int
    yardstick: Callable[[], float]
    folder: Path
    by_column: bool = False
    checkout: Path | None = None
    seconds: float = 60.0

    def medians(self, contenders: dict[str, Callable[[], float]]) -> tuple[dict[str, float], float]:
        """Each contender's median, and the yardstick's."""
        contenders, times = {YARDSTICK: self.yardstick, **contenders}, defaultdict(list)
        for turn, name in product(range(1, self.repeat + 1), contenders):
            times[name].append(contenders[name]())
            click.echo(f"{turn}/{self.repeat} {name}: {times[name][-1]:.3f} s", err=True)
        y = statistics.median(times.pop(YARDSTICK))
        click.echo(f"Y = {y:.2f} s; medians of {self.repeat}\n")
        return {name: statistics.median(values) for name, values in times.items()}, y

    def time_product(self, n: int, where: int | str, lanes: str = "") -> float:
        script = str(Path(__file__).with_name("time_count.py"))
        command = [sys.executable, script, str(n), self.method, str(where)]
        call = run(command, {backends.VARIABLE: lanes or self.lanes[0]})
        require_count("nqueens-batch", n, call.solutions)
        return float(call.output.split()[0])


def run(command: Sequence[str], env: Mapping[str, str] | None = None) -> Call:
    """Run a process to its end, by the runner that `run --solver` uses."""
    settings = ["env", *map("=".join, env.items())] if env else []
    return _ended_well(Program(command[0], shlex.join([*settings, *command])), 0)


def time_counter(name: str, command: str, n: int) -> float:
    """The lesser of wall and CPU time, so that a peer is not charged for sleeping."""
    call = _ended_well(Program(name, command), n)
    require_count(name, n, call.solutions)
    return min(call.seconds, call.cpu_seconds)


def _ended_well(program: Program, n: int) -> Call:
    if (call := run_program(program, n, 1, None)).status == "failed":
        raise click.ClickException(f"{program.command} failed: {call.output}")
    return call


def require_count(name: str, n: int, count: int | None) -> None:
    if (published := known.published(n)) is None:
        raise click.ClickException(f"no count is published for n = {n}, so none can be checked")
    if count != published:
        raise click.ClickException(f"{name} did not print {published} for n = {n}, but {count}")


def build_yardstick(folder: Path) -> Callable[[], float]:
    compiler = shutil.which(os.environ.get("CC", "cc"))
    if not compiler:
        raise click.ClickException("the yardstick needs a C compiler; install one, or name it with CC=...")
    program = folder / YARDSTICK
    run([compiler, "-O2", "-o", str(program), str(Path(__file__).with_name("yardstick.c"))])
    return partial(time_counter, YARDSTICK, f"{shlex.quote(str(program))} {{n}}", 16)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, so that it can go into the docs as it is."""
    for row in (header, ["---"] * len(header), *rows):
        click.echo("| " + " | ".join(map(str, row)) + " |")
