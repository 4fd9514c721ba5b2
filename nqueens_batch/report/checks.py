"""The checks of a run's counts, and the warnings that its times call for."""

from nqueens_batch.known import disagreement, judge
from nqueens_batch.report.content import remarks
from nqueens_batch.report.series import NOISY_SPREAD, SHORT_SECONDS, Sample, went_wrong
from nqueens_batch.run.reader import Run
from nqueens_batch.run.tables import Cells, rows_of
from nqueens_batch.support.wording import duration

_BUSY = 0.75  # of the CPU time that the wall time allows
_SHOWS_CPU_TIME = 0.1  # seconds; Windows counts CPU time in ticks of 15.6 ms
_FILLS_WORKERS = 0.5  # seconds
_CHECK_WARNINGS = {
    "mismatch": "the count differs from the published one; do it again with `run --fresh`",
    "edited": "summary.csv does not hold the count that was computed; give the `run` command again",
    "partial": "this is a shard, whose times cover only its share; join the shards with `merge`",
}
_DOUBLE_CHECK = "the double check failed; do it again with `run --fresh`"
_SHORT = f"too short to trust (under {duration(SHORT_SECONDS)}); judge speed by a larger n"
_NOISY = f"too noisy to trust (spread above {NOISY_SPREAD:.0%}); stop other programs, or raise --repeat"
_WAITED = "the CPU time shows a busy machine, or waiting; stop other programs, and use no more workers than cores"
_ONCE = "measured once, so the spread is unknown; run again with --repeat 5"
_RESUMED = "a resumed or merged time is left out of the statistics; for an unbroken one, raise --repeat"
_ZERO = "a time of 0 is left out of the statistics; save timings.csv with all its decimals"


def checked_summary(run: Run) -> list[Cells]:
    """The summary's rows with `check` worked out anew, since a table may have been edited.

    A long count often has no time but a resumed one. No statistic takes that in, so it is added here.
    """
    recorded = run.recorded_counts()
    resumed = {row["n"]: duration(row["seconds"]) for row in rows_of(run.timings) if row["resumed"]}
    return [
        {**row, "check": _check(row, recorded.get(row["n"])), "resumed_time": resumed.get(row["n"])}
        for row in rows_of(run.summary)
    ]


def has_failed(row: Cells) -> bool:
    return row["check"] in ("mismatch", "edited") or row.get("double_check") == "failed"


def warnings(summary: list[Cells], samples: list[Sample], timings: list[Cells]) -> list[str]:
    sizes = {
        **{text: [row["n"] for row in summary if row["check"] == check] for check, text in _CHECK_WARNINGS.items()},
        _DOUBLE_CHECK: [row["n"] for row in summary if row.get("double_check") == "failed"],
        _SHORT: [sample.n for sample in samples if sample.is_short],
        _NOISY: [sample.n for sample in samples if sample.is_noisy and not sample.is_short],
        _WAITED: [sample.n for sample in samples if _has_waited(sample)],
        _ONCE: [sample.n for sample in samples if sample.spread is None],
        _RESUMED: [row["n"] for row in timings if row["resumed"]],
        _ZERO: [row["n"] for row in timings if not row["seconds"] and not went_wrong(row)],
    }
    disagreements = (disagreement(row["n"], row["solutions"]) for row in summary if row["solutions"])
    return [*filter(None, disagreements), *remarks(sizes)]


def _has_waited(sample: Sample) -> bool:
    """Only a long count of ours is known to keep all its workers busy."""
    uses_all = sample.contender.is_ours and sample.contender.mode != "listed" and sample.median >= _FILLS_WORKERS
    expected = sample.median * (sample.workers if uses_all else 1)
    return sample.median >= _SHOWS_CPU_TIME and (sample.median_of("cpu_seconds") or expected) < _BUSY * expected


def _check(row: Cells, recorded: set[int] | None) -> str:
    n, count, fundamental = row["n"], row["solutions"], row.get("fundamental")
    if count is None:
        return "edited" if recorded else "partial" if row["check"] == "partial" else "unknown"
    check = judge(n, recorded if recorded and count in recorded else [count], fundamental).check
    if "mismatch" in (check, row["check"]):
        return "mismatch"
    return "edited" if recorded and count not in recorded else check
