"""The unfinished counts and unmerged shards in a folder. Their journals are only read, so a run may be going on."""

from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

from nqueens_batch.errors import NQueensError
from nqueens_batch.plan import WHOLE, Shard
from nqueens_batch.plans import plan_named
from nqueens_batch.run.journal import Journal, count_in, journal_name
from nqueens_batch.run.record import COUNTING, SHARD_FOLDERS, Record
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.wording import printable

_ALMOST = 0.999


class Begun(NamedTuple):
    n: int
    method: str
    shard: Shard
    done: float
    """The share of its own work, by the plan's costs. It is 1 only if nothing is missing."""
    seconds: float


def find_unfinished(folder: Path, record: Record | None) -> list[Begun]:
    made = Counter(one.task.work for one in (record.measurements if record else []) if one.mode in COUNTING)
    recorded = {Path(journal_name(work, serial + 1)).name for work in made for serial in range(made[work])}
    plan_of, found = cache(plan_named), []
    for path in (*folder.glob("journal/n*.log"), *folder.glob(f"{SHARD_FOLDERS}/journal/n*.log")):
        try:
            if path.name not in recorded:  # a shard that was merged has the name of the whole
                with path.open("rb") as file:
                    n, name, shard = count_in(file.readline())
                found.append(_begun(Journal(plan_of(name, n), path, shard)))
        except (NQueensError, OSError, LookupError, ValueError):
            LOG.warning("%s", printable(f"{path} is left out of the report: it cannot be read as a journal"))
    return sorted(one for one in found if one.done < 1 or one.shard != WHOLE)


def _begun(journal: Journal) -> Begun:
    plan = journal.plan
    done = min(journal.cost / (journal.full_cost or 1), _ALMOST) if journal.missing() else 1
    return Begun(plan.board.n, plan.method, journal.shard, done, journal.seconds)
