"""Join the shards of a count into one result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import Literal, NamedTuple

from nqueens_batch.errors import CheckError, InputError, file_errors
from nqueens_batch.parallel import open_executor
from nqueens_batch.plan import Shard
from nqueens_batch.run import extras
from nqueens_batch.run.faults import warn_of_faults
from nqueens_batch.run.journal import Journal, journal_name
from nqueens_batch.run.measure import measure_count
from nqueens_batch.run.record import SHARD_FOLDERS, Kind, Record, shard_name, this_invocation
from nqueens_batch.run.run_json import RUN_JSON, read_sound
from nqueens_batch.run.settings import Settings, parse_shard
from nqueens_batch.run.steps import Step
from nqueens_batch.run.writer import Writer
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

    def kinds(self, n: int) -> set[Kind]:
        return {one.kind for one in self.record.result(n).measurements}

    def journal(self, step: Step) -> Journal:
        return Journal(step.plan(), self.path / journal_name(step.n, step.kind), self.shard)

    def command(self, shard: Shard, n: int | None = None) -> str:
        """The command that does a shard's share of what this folder was last asked for, or of one size."""
        asked = self.record.invocations[-1].settings
        sizes, method = tuple(parse_sizes(n or asked["sizes"])), (asked["method"],)
        settings = Settings(sizes, self.path.parent, method=method, base=self.record.base, shard=shard)
        return replace(settings, by_column=asked.get("by_column", False)).as_command()


class _Joined(NamedTuple):
    """A whole count, and the copy of each shard that went into it."""

    step: Step
    subtotals: Subtotals
    copies: list[_Copy]


def merge_shards(sources: Sequence[Path], out: Path, command: str) -> Writer:
    """Add every count of the shards under `sources` to the folder `out`, or refuse and change nothing."""
    shards = _by_number(_find_copies(sources))
    sizes = _sizes(list(chain(*shards)))
    counts = [_join(step, shards) for n in sizes for step in _common_steps(n, shards)]
    with Writer(out) as writer:
        record, base = writer.record, shards[0][0].record.base
        _check_target(writer, shards[0][0])
        new = [joined for joined in counts if not _is_held(writer, joined)]
        writer.claim()
        for joined in new:
            _add(writer, joined)
        if new:
            record.set_base_and_shard(base, None)
            settings = {"folders": " ".join(map(str, sources)), "out": str(out), "base": base}
            record.add_invocation(this_invocation(command, settings))
        for n in sizes:  # shards may be checked after a merge, too
            check, merged = _joint_check(n, shards), {joined.step.kind for joined in counts if joined.step.n == n}
            by_column = {one.kind for one in record.result(n).measurements if one.mode == "by-column"}
            if check and (by_column <= merged or check.verdict == "failed"):  # else the columns were not checked
                record.add_double_check(n, check)
        writer.save()
        for result in filter(extras.lacks_estimate, record.results):
            with open_executor() as executor:
                extras.add_estimate(record, result.n, executor)
            writer.save()
    if added := {joined.step.n for joined in new}:
        LOG.info(f"merged {plural(len(shards), 'shard')}: n = {format_sizes(added)}")
    if kept := set(sizes) - added:
        LOG.info(f"kept from before, and confirmed: n = {format_sizes(kept)}")
    if repeated := [str(copy.path) for copies in shards for copy in copies[1:]]:
        LOG.info(f"repeated, and counted once: {', '.join(repeated)}")
    warn_of_faults(record)
    return writer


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
    if begun := [n for n in others if any(any(copy.path.glob(journal_name(n, None))) for copy in copies)]:
        LOG.warning(f"left out, since no shard has finished it: n = {format_sizes(begun)}")
    return sizes


def _common_steps(n: int, shards: list[list[_Copy]]) -> list[Step]:
    """A step for each kind of count of this size that every shard has finished."""
    kinds = [{kind for copy in copies for kind in copy.kinds(n)} for copies in shards]
    if lacking := [copies[0] for copies, its_kinds in zip(shards, kinds, strict=True) if not its_kinds]:
        raise _unfinished(lacking, n)
    if not (common := set.intersection(*kinds)):
        first = min(kinds[0])
        path, other = next(
            (copies[0].path, min(its)) for copies, its in zip(shards, kinds, strict=True) if first not in its
        )
        if first.method == other.method:
            raise InputError(f"{shards[0][0].path} and {path} differ in --by-column at n = {n}; give it to both")
        methods = f"{shards[0][0].path} counted n = {n} by {first.method}, but {path} by {other.method}"
        raise InputError(f"{methods}; give both one --method")
    return [Step(n, kind) for kind in sorted(common)]


def _join(step: Step, shards: list[list[_Copy]]) -> _Joined:
    opened = [[(copy, copy.journal(step)) for copy in copies] for copies in shards]
    begun = [(journal.plan.name, copy.shard.number) for copy, journal in chain(*opened) if any(journal)]
    plans = {name: format_sizes({number for its, number in begun if its == name}) for name in sorted(dict(begun))}
    if len(plans) > 1:
        found = " and ".join(f"{name} in shard {numbers}" for name, numbers in plans.items())
        remedy = "first move all the shards of one plan away, then run them again in the folder that holds the others"
        raise InputError(f"the shards of n = {step.n} are of different plans, {found}; {remedy}")
    copies, journals = zip(*(_finished_copy(step, pairs) for pairs in opened), strict=True)
    whole = Subtotals(journals[0].plan)
    whole.adopt(journals)
    if whole.missing():
        raise CheckError(f"the shards of n = {step.n} leave part of the count out; were they made by one release?")
    return _Joined(step, whole, list(copies))


def _finished_copy(step: Step, pairs: list[tuple[_Copy, Journal]]) -> tuple[_Copy, Journal]:
    finished = [(copy, its) for copy, its in pairs if step.kind in copy.kinds(step.n) and not its.missing()]
    if not finished:
        raise _unfinished([pairs[0][0]], step.n)
    chosen, journal = finished[0]
    values = {subtotal.span: subtotal.value for subtotal in journal}
    for copy, other in pairs:
        # A resumed copy may be cut in other places, and then only its sum can be compared.
        sums_differ = not other.missing() and sum(part.value for part in other) != sum(values.values())
        if sums_differ or any(values.get(part.span, part.value) != part.value for part in other):
            raise CheckError(f"{chosen.path} and {copy.path} conflict at n = {step.n}; run both again with --fresh")
    return chosen, journal


def _unfinished(copies: list[_Copy], n: int) -> InputError:
    first, *others = copies
    likewise = f", and likewise shard {format_sizes(copy.shard.number for copy in others)}" if others else ""
    remedy = f"finish it with `{first.command(first.shard, n)}`{likewise}"
    return InputError(f"{first.path} lacks all or part of n = {n}; {remedy}")


def _check_target(writer: Writer, copy: _Copy) -> None:
    if writer.record.shard:
        raise InputError(f"{writer.path} is itself a shard; name the merged folder with --out")
    if writer.record.results and writer.record.base != copy.record.base:
        raise InputError(f"{writer.path} and {copy.path} differ in --base; use another --out")


def _is_held(writer: Writer, joined: _Joined) -> bool:
    result, total = writer.record.result(joined.step.n), joined.subtotals.total
    if others := set(result.counts) - {total}:
        raise CheckError(
            f"the shards give {total:,} for n = {result.n}, but {writer.path} holds {min(others):,}; use another --out"
        )
    return result.made(joined.step.kind) > 0


def _add(writer: Writer, joined: _Joined) -> None:
    """The time is that of the shards run one after another, and is marked as resumed."""
    step, subtotals, copies = joined
    name = journal_name(step.n, step.kind)
    writer.drop_journals(name)
    journal = Journal(subtotals.plan, writer.path / name)
    journal.adopt([subtotals])
    journal.save()
    parts = [(one, copy) for copy in copies for one in copy.record.result(step.n).measurements if one.kind == step.kind]
    invocations = [writer.record.add_invocation(copy.record.invocations[one.invocation]) for one, copy in parts]
    (widest, _), invocation = max(zip(parts, invocations, strict=True), key=lambda pair: pair[0][0].workers)
    step = replace(step, backend=widest.backend)
    measurement, columns = measure_count(step, journal, widest.workers, resumed=True, is_shard=False)
    writer.record.add_measurement(step.n, measurement, columns, invocation)


def _joint_check(n: int, shards: list[list[_Copy]]) -> DoubleCheck | None:
    """The copies of a shard agree, so a check of any of them counts."""
    fractions: dict[Shard, float] = {}
    for copy in chain(*shards):
        if check := copy.record.result(n).double_check:
            if check.verdict == "failed":
                return DoubleCheck("failed", check.fraction, f"in {copy.path.name}, {check.detail}")
            fractions[copy.shard] = max(check.fraction, fractions.get(copy.shard, 0.0))
    if len(fractions) < len(shards):
        return None
    fraction = fmean(fractions.values())
    verdict: Literal["full", "sampled"] = "full" if fraction == 1 else "sampled"
    return DoubleCheck(verdict, fraction, f"the shards did {fraction:.1%} again by other kernel code")
