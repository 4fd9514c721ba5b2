"""Join the shards of a count into one result."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from nqueens_batch.errors import CheckError, InputError, file_errors
from nqueens_batch.parallel import open_executor
from nqueens_batch.plan import Shard
from nqueens_batch.run import extras
from nqueens_batch.run.folder import Folder
from nqueens_batch.run.journal import Journal, journal_name, plan_to_follow
from nqueens_batch.run.measure import measure_count
from nqueens_batch.run.record import SHARD_FOLDERS, Measurement, Record, Task, shard_name, this_invocation
from nqueens_batch.run.run_json import RUN_JSON, read_sound
from nqueens_batch.run.settings import Settings, parse_shard
from nqueens_batch.solve.double_check import DoubleCheck
from nqueens_batch.solve.subtotals import Subtotals
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.sizes import MAX_SIZE, format_sizes, parse_sizes
from nqueens_batch.support.wording import plural


@dataclass
class _Copy:
    """A folder that holds a shard. The same shard may be in several."""

    path: Path
    shard: Shard
    record: Record

    def share_of(self, work: Task) -> Measurement | None:
        return next(iter(self.record.result(work.n).doing(work)), None)

    def journal(self, work: Task) -> Journal:
        path = self.path / journal_name(work)
        return Journal(plan_to_follow(work.plan(), path, self.shard), path, self.shard)

    def command(self, shard: Shard, work: Task | None = None) -> str:
        """The command that does a shard's share of this work, or of what this folder was last asked for."""
        asked = self.record.invocations[-1].settings
        if work:
            asked = {"sizes": work.n, "method": work.method, "by_column": work.mode == "by-column"}
        settings = Settings(tuple(parse_sizes(asked["sizes"])), self.path.parent, base=self.record.base, shard=shard)
        return replace(settings, method=(asked["method"],), by_column=asked.get("by_column", False)).as_command()


class _Joined(NamedTuple):
    """A whole count, and the copy of each shard that went into it."""

    measurement: Measurement
    subtotals: Subtotals
    copies: list[_Copy]


def merge_shards(sources: Sequence[Path], out: Path, command: str) -> tuple[Record, list[Measurement]]:
    """Add every count of the shards under `sources` to the folder `out`, or refuse and change nothing.

    Give that folder's record, and those counts in it.
    """
    shards = _by_number(_find_copies(sources))
    counts = [_join(work, shards) for n in _sizes(list(chain(*shards))) for work in _common_works(n, shards)]
    with Folder(out) as folder:
        record, base = folder.record, shards[0][0].record.base
        if record.shard or (record.results and record.base != base):
            problem = "is itself a shard" if record.shard else "and the shards differ in --base"
            raise InputError(f"{out} {problem}; name another folder with --out")
        new = [joined for joined in counts if not _is_held(folder, joined.measurement)]
        folder.claim()
        for joined in new:
            _add(folder, joined)
        if new:
            settings = {"folders": " ".join(map(str, sources)), "out": str(out), "base": base}
            record.invocations.append(this_invocation(command, settings))
            record.base, record.invocations[-1].finished = base, True
        merged = [record.result(one.n).doing(one.task.work)[0] for one, _, _ in counts]
        for one in merged:  # shards may be checked after a merge, too
            checks = filter(None, (one.double_check, _joint_check(one.task.work, shards)))
            one.double_check = max(checks, key=lambda check: check.verdict == "failed", default=None)
        folder.save()
        for result in filter(extras.lacks_estimate, record.results):
            with open_executor() as executor:
                extras.add_estimate(result, executor)
            folder.save()
    if added := {joined.measurement.n for joined in new}:
        LOG.info(f"merged {plural(len(shards), 'shard')}: n = {format_sizes(added)}")
    if kept := {one.n for one in merged} - added:
        LOG.info(f"kept from before, and confirmed: n = {format_sizes(kept)}")
    if repeated := [str(copy.path) for copies in shards for copy in copies[1:]]:
        LOG.info(f"repeated, and counted once: {', '.join(repeated)}")
    return record, merged


def _find_copies(sources: Sequence[Path]) -> list[_Copy]:
    copies: dict[Path, _Copy] = {}
    for source in sources:
        with file_errors("read", source):
            inside = sorted(path for path in source.iterdir() if path.match(SHARD_FOLDERS))
            records = {path: read_sound(path).record for path in (source, *inside) if (path / RUN_JSON).exists()}
        found = [_Copy(path, parse_shard(record.shard), record) for path, record in records.items() if record.shard]
        if not found:
            raise InputError(f"{source} holds no shard; make some with `run --shard I/K --out {source}`")
        copies.update({copy.path.resolve(): copy for copy in found})
    return list(copies.values())


def _by_number(copies: list[_Copy]) -> list[list[_Copy]]:
    """The copies of each of the K shards."""
    first = copies[0]
    shards: dict[int, list[_Copy]] = {number: [] for number in range(1, first.shard.of + 1)}
    for copy in copies:
        if copy.shard.of != first.shard.of:
            kinds = f"{copy.path} is one of {copy.shard.of} shards, but {first.path} one of {first.shard.of}"
            raise InputError(f"{kinds}; move one set away")
        if copy.record.base != first.record.base:
            raise InputError(f"{copy.path} and {first.path} differ in --base; run one again with --fresh")
        shards[copy.shard.number].append(copy)
    if absent := [Shard(number, first.shard.of) for number in shards if not shards[number]]:
        names = ", ".join(map(shard_name, absent[:5])) + (", ..." if absent[5:] else "")
        remedy = f"run `{first.command(absent[0])}`" + (" and so on" if absent[1:] else "")
        raise InputError(f"missing {plural(len(absent), 'shard')}: {names}; {remedy}")
    return list(shards.values())


def _sizes(copies: list[_Copy]) -> list[int]:
    """The sizes that some shard has finished. Every other shard must have finished them too."""
    sizes = sorted({result.n for copy in copies for result in copy.record.results})
    if not sizes:
        first = copies[0]
        raise InputError(f"{first.path} is unfinished, as every shard is; run `{first.command(first.shard)}` and so on")
    others = (n for n in range(1, MAX_SIZE + 1) if n not in sizes)
    if begun := [n for n in others if any(any(copy.path.glob(f"journal/n{n:02}-*")) for copy in copies)]:
        LOG.warning(f"left out, since no shard has finished it: n = {format_sizes(begun)}")
    return sizes


def _common_works(n: int, shards: list[list[_Copy]]) -> list[Task]:
    """The counts of this size that every shard has finished; if there are none, the one that most have."""
    finished = ({one.task.work for copy in copies for one in copy.record.result(n).ours} for copies in shards)
    tally = Counter(work for works in finished for work in sorted(works))
    return sorted(work for work in tally if tally[work] == len(shards)) or [tally.most_common(1)[0][0]]


def _join(work: Task, shards: list[list[_Copy]]) -> _Joined:
    """The time is that of the shards run one after another, and is marked as resumed."""
    opened = [[(copy, copy.journal(work)) for copy in copies] for copies in shards]
    begun = [(journal.plan.name, copy.shard.number) for copy, journal in chain(*opened) if any(journal)]
    plans = {name: format_sizes({number for its, number in begun if its == name}) for name in sorted(dict(begun))}
    if len(plans) > 1:
        found = " and ".join(f"{name} in shard {numbers}" for name, numbers in plans.items())
        remedy = "first move all the shards of one plan away, then run them again in the folder that holds the others"
        raise InputError(f"the shards of n = {work.n} are of different plans, {found}; {remedy}")
    finished = [[(copy, its) for copy, its in pairs if copy.share_of(work) and not its.missing()] for pairs in opened]
    if lacking := [copies[0] for copies, pairs in zip(shards, finished, strict=True) if not pairs]:
        first, *others = lacking
        likewise = f", and likewise shard {format_sizes(copy.shard.number for copy in others)}" if others else ""
        remedy = f"finish it with `{first.command(first.shard, work)}`{likewise}"
        raise InputError(f"{first.path} lacks all or part of n = {work.n} by {work.method}; {remedy}")
    firsts, journals = zip(*(pairs[0] for pairs in finished), strict=True)
    for chosen, journal, pairs in zip(firsts, journals, opened, strict=True):
        if rival := next((copy for copy, other in pairs if _conflict(journal, other)), None):
            raise CheckError(f"{chosen.path} and {rival.path} conflict at n = {work.n}; run both again with --fresh")
    whole = Subtotals(journals[0].plan)
    whole.adopt(journals)
    if whole.missing():
        raise CheckError(f"the shards of n = {work.n} leave part of the count out; were they made by one release?")
    copies = sorted(firsts, key=lambda copy: copy.record.result(work.n).doing(work)[0].workers)
    widest = copies[-1].record.result(work.n).doing(work)[0]
    measurement = measure_count(widest.task, whole, widest.workers, resumed=True, is_shard=False)
    measurement.measured_at = widest.measured_at
    return _Joined(measurement, whole, copies)


def _conflict(finished: Journal, other: Journal) -> bool:
    """A resumed copy may be cut in other places, and then only its sum can be compared."""
    values = {subtotal.span: subtotal.value for subtotal in finished}
    sums_differ = not other.missing() and sum(part.value for part in other) != sum(values.values())
    return sums_differ or any(values.get(part.span, part.value) != part.value for part in other)


def _is_held(folder: Folder, merged: Measurement) -> bool:
    result, columns = folder.record.result(merged.n), merged.column_solutions
    if others := set(result.counts) - {merged.solutions}:
        totals = f"the shards give {merged.solutions:,} for n = {result.n}, but {folder.path} holds {min(others):,}"
        raise CheckError(f"{totals}; use another --out")
    if columns and any(one.column_solutions not in ([], columns) for one in result.ours):
        raise CheckError(f"the shards and {folder.path} differ in the columns of n = {result.n}; use another --out")
    return bool(result.doing(merged.task.work))


def _add(folder: Folder, joined: _Joined) -> None:
    """The measurement is credited to the command of the last copy, which had the most workers."""
    measurement, subtotals, copies = joined
    work, invocations = measurement.task.work, folder.record.invocations
    folder.move_aside(journal_name(work))
    journal = Journal(subtotals.plan, folder.path / journal_name(work))
    journal.adopt([subtotals])
    journal.save()
    for copy in copies:
        made_by = copy.record.invocations[copy.record.result(work.n).doing(work)[0].invocation]
        if made_by not in invocations:
            invocations.append(made_by)
        measurement.invocation = invocations.index(made_by)
    folder.record.add(measurement)


def _joint_check(work: Task, shards: list[list[_Copy]]) -> DoubleCheck | None:
    """The copies of a shard agree, so a check of any of them counts."""
    fractions: dict[Shard, float] = {}
    for copy in chain(*shards):
        if (share := copy.share_of(work)) and (check := share.double_check):
            if check.verdict == "failed":
                return DoubleCheck("failed", check.fraction, f"in {copy.path.name}, {check.detail}")
            fractions[copy.shard] = max(check.fraction, fractions.get(copy.shard, 0.0))
    if len(fractions) < len(shards):
        return None
    fraction = fmean(fractions.values())
    detail = f"the shards did {fraction:.1%} again by other kernel code"
    return DoubleCheck("full" if fraction == 1 else "sampled", fraction, detail)
