"""The benchmark's `commands` mode."""

import tempfile
from functools import partial

import targets
from timing import PRODUCT, Bench, print_table, run

from nqueens_batch import solutions

_EXPORTS = {ending: f"`list 16 -o n16.{ending}`" for ending in ("csv", "csv.gz", "parquet")}
_EXPORT_TIMES, _EXPORT_MB = 4, 400  # targets: times the plain CSV's time, and memory


def commands(bench: Bench) -> None:
    """Whole processes, as a user waits for them."""
    listing, peaks = bench.folder / "n16.csv", {}
    run([*PRODUCT, "list", "16", "-o", str(listing)])
    answers = bench.folder / "answers.jsonl"
    boards = solutions(20, limit=100_000).tolist()
    answers.write_text("".join(f'{{"n": 20, "answer": {board}}}\n' for board in boards))

    def time_command(name: str, line: str, cold: bool) -> float:
        with tempfile.TemporaryDirectory(dir=bench.folder) as scratch:
            arguments = [word.format(scratch=scratch, listing=listing, answers=answers) for word in line.split()]
            call = run([*PRODUCT, *arguments], {"NUMBA_CACHE_DIR": scratch} if cold else {})
        peaks[name] = max(peaks.get(name, 0), call.peak_mb)
        return call.seconds

    cases = {
        "`--help`": ("--help", False, 0.06),
        "`count 8`": ("count 8", False, 0.25),
        "`list 16 --workers 2 -o /dev/null`": ("list 16 --workers 2 -o /dev/null", False, 0.3),
        **{name: (f"list 16 -o {{scratch}}/n16.{ending}", False, None) for ending, name in _EXPORTS.items()},
        "`list 30 --limit 1`": ("list 30 --limit 1", False, None),
        "`list 32 --limit 1`": ("list 32 --limit 1", False, None),
        "`run 1-16`": ("run 1-16 --out {scratch}/run", False, None),
        "`run 1-16`, the first ever": ("run 1-16 --out {scratch}/run", True, 3.0),
        "`verify --complete`, the n = 16 file": ("verify --complete {listing}", False, 3.0),
        "`run 4-8 --count-only --repeat 200`": ("run 4-8 --count-only --repeat 200 --out {scratch}/run", False, None),
        "the same with `--repeat 2000`": ("run 4-8 --count-only --repeat 2000 --out {scratch}/run", False, None),
        "`sample 20 --count 10000`": ("sample 20 --count 10000 --seed 1", False, 2.0),
        "`sample 32 --count 100`": ("sample 32 --count 100 --seed 1", False, 4.0),
        "`sample 1000000`": ("sample 1000000 --seed 1", False, 1.0),
        "`puzzles 20 --count 100`": ("puzzles 20 --count 100 --seed 1", False, 2.0),
        "`estimate 28`": ("estimate 28 --seed 1", False, 6.0),
        "`verify --each`, 100,000 answers of n = 20": ("verify --each {answers}", False, 4.0),
    }
    times, y = bench.medians({name: partial(time_command, name, *case[:2]) for name, case in cases.items()})
    rows = [
        [
            name,
            f"{seconds:.2f}",
            f"{seconds / y:.3f}",
            targets.verdict(seconds / y, cases[name][2]),
            f"{peaks[name]:.0f}",
        ]
        for name, seconds in times.items()
    ]
    print_table(["command", "seconds", "Y", "target in Y", "peak MB"], rows)
    print()
    slower = {name: times[name] / times[_EXPORTS["csv"]] for name in _EXPORTS.values()}
    rows = [
        [name, f"{ratio:.1f}", targets.verdict(ratio, _EXPORT_TIMES), targets.verdict(peaks[name], _EXPORT_MB)]
        for name, ratio in slower.items()
    ]
    print_table(["export", "times CSV's time", "target", "target in MB"], rows)
