"""Helpers that many tests share."""

import csv
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "nqueens_batch"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX signals, limits, links or permissions")


def as_a_user():
    """What to put before a command so that permissions hold for it."""
    if os.name != "posix" or os.geteuid():
        return []
    prefix = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"]
    if not shutil.which("setpriv") or subprocess.run([*prefix, "true"]).returncode:
        pytest.skip("root ignores permissions, and cannot give that up here")
    return prefix


def files_of_at_most(size):
    """A `preexec_fn` that makes the disk seem full."""
    import resource

    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def heed_ctrl_c():
    """A `preexec_fn` for a command that will be interrupted: the tests may be a background job, which ignores that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def cli(*arguments, env=None, **options):
    """Run the command in a real process."""
    options = {"capture_output": True, "text": True, "timeout": 240, **options}
    return subprocess.run([*COMMAND, *map(str, arguments)], env={**os.environ, **(env or {})}, **options)


def public_data(name):
    """The path of a public reference file. The test is skipped where that data is not beside the checkout."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"the public data file {name} is not beside this checkout")
    return path


def public_table(name):
    with public_data(name).open(newline="") as file:
        return list(csv.DictReader(file))
