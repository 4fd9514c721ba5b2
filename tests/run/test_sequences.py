"""Random commands on one folder, with kills, new builds, and files that are deleted or edited in between."""

import os
import random
import re
import shlex
import shutil
from contextlib import suppress
from pathlib import Path

import naive
import pytest
from click.testing import CliRunner
from folder_support import contents

from nqueens_batch import InputError, load_run, run_batch
from nqueens_batch.cli.run import run_command
from nqueens_batch.run import journal, record
from nqueens_batch.run.merge import merge_shards
from nqueens_batch.run.tables import TABLES, write_csv_with_pandas

COUNTS = {n: len(naive.solutions(n)) for n in (5, 6, 7, 8)}
CHOICES = {
    "count_only": [False, True],
    "workers": [None, 1, "1,3"],
    "repeat": [1, 1, 2],
    "method": ["auto", "auto", "rows", "colours", "rows,colours"],
    "by_column": [False, False, True],
    "double_check": [False, False, True],
    "base": [0, 0, 0, 1],
    "fresh": [False] * 7 + [True],
}


class User:
    def __init__(self, seed, tmp_path, monkeypatch):
        self.draw, self.patch, self.out = random.Random(seed), monkeypatch, tmp_path / "run"
        self.seen, self.edits = [], {}

    def run(self):
        options = {name: self.draw.choice(values) for name, values in CHOICES.items()}
        options["sizes"] = self.draw.sample(sorted(COUNTS), 2)
        try:
            self.perhaps_killed(lambda: run_batch(out=self.out, **options))
        except InputError as refusal:
            options["base"] = int(re.search("give --base (.)", str(refusal))[1])
            run_batch(out=self.out, **options)
        if options["fresh"]:
            self.seen = [one for one in self.seen if one.n not in options["sizes"]]
        if self.draw.random() < 0.6:
            self.finish({**options, "fresh": False})

    def finish(self, options):
        with suppress(InputError):  # a killed --fresh may have left the old base
            run = run_batch(out=self.out, **options, full=True)
            for name in TABLES:
                assert (self.out / f"{name}.csv").read_bytes() == write_csv_with_pandas(getattr(run, name))
            for n in options["sizes"] if not options["count_only"] and "colours" not in options["method"] else []:
                lines = (self.out / f"solutions/n{n:02}.csv").read_text().splitlines()[1:]
                assert lines == [",".join(str(x + options["base"]) for x in one) for one in naive.solutions(n)]
            before = contents(self.out)
            run_batch(out=self.out, **options)
            assert contents(self.out) == before

    def shard_and_merge(self):
        """The shards are made wholly by following the advice of `merge`."""
        n, method = self.draw.choice(sorted(COUNTS)), self.draw.choice(["rows", "colours"])
        run_batch(n, self.out, shard=(self.draw.randint(1, 2), 2), method=method)
        for _ in range(20):
            try:
                return self.perhaps_killed(lambda: merge_shards([self.out], self.out, "merge"))
            except InputError as refusal:
                if "name another folder with --out" in str(refusal):
                    return merge_shards([self.out], self.out.with_name("elsewhere"), "merge")
                advice = shlex.split(str(refusal).split("`")[1], posix=os.name == "posix")[2:]
                assert CliRunner().invoke(run_command, advice).exit_code == 0
        pytest.fail("the advice goes round in a circle")

    def meddle(self):
        files = sorted([*self.out.rglob("*.csv"), *self.out.rglob("*.log")])
        files = [path for path in files if "old" not in path.relative_to(self.out).parts and path not in self.edits]
        for path in self.draw.sample(files, min(3, len(files))):
            if self.draw.random() < 0.5:
                path.unlink()
            else:
                path.write_bytes(content := path.read_bytes()[:-7] + b"%d" % self.draw.getrandbits(60))
                self.edits |= {} if path.suffix == ".log" else {path: content}

    def upgrade(self):
        build = str(self.draw.random())
        self.patch.setattr(record, "this_build", lambda: build)

    def perhaps_killed(self, command):
        """A kill leaves the folder as it was just before some rename."""
        left, rename, copy = [self.draw.randrange(25)], Path.replace, self.out.with_name("at-the-kill")

        def copy_and_rename(source, target):
            left[0] -= 1
            if left[0] == -1:
                shutil.copytree(self.out, copy, ignore=shutil.ignore_patterns("*.lease"))
            return rename(source, target)

        with self.patch.context() as patch:
            patch.setattr(Path, "replace", copy_and_rename)
            patch.setattr(journal, "_SYNC_SECONDS", 0.0)  # so that there are unfinished journals
            command()
        if copy.exists():
            shutil.rmtree(self.out)
            copy.rename(self.out)

    def check(self):
        for path, content in self.edits.items():
            kept = [one.read_bytes() for one in self.out.glob(f"**/old/**/{path.name}")]
            assert content in kept or path.read_bytes() == content
        if (self.out / "run.json").exists():
            run = load_run(self.out)
            now = run.manifest.measurements
            assert all(one.solutions == COUNTS[one.n] for one in now)
            assert all(sum(one.column_solutions) in (0, one.solutions) for one in now)
            assert all(one.double_check.verdict == "full" for one in now if one.double_check)
            assert {(one.task, one.seconds) for one in self.seen} <= {(one.task, one.seconds) for one in now}
            assert len({(one.task, run.manifest.invocations[one.invocation].build) for one in now}) == len(now)
            self.seen = now


def test_no_count_is_wrong_nothing_is_lost_or_doubled_and_advice_works(tmp_path, monkeypatch):
    user = User(0, tmp_path, monkeypatch)
    for _ in range(20):
        user.draw.choices([user.run, user.shard_and_merge, user.meddle, user.upgrade], [5, 2, 3, 1])[0]()
        user.check()
    assert user.seen
