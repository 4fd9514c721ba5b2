"""Helpers for tests of a run's folder."""

import csv
import inspect
import sys
import zlib
from contextlib import contextmanager

import pytest

from nqueens_batch import run_batch
from nqueens_batch.rows.plan import RowsPlan
from nqueens_batch.run.folder import Folder
from nqueens_batch.run.job import Job
from nqueens_batch.run.settings import check_settings
from nqueens_batch.support.progress import Progress


def table(folder, name="summary"):
    with (folder / f"{name}.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def cells(folder, name, *columns):
    """The rows of a table, each as its named cells joined by spaces."""
    return [" ".join(row[column] for column in columns) for row in table(folder, name)]


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def set_aside(folder, name):
    return [path.read_bytes() for path in sorted(folder.glob(f"old/*/{name}"))]


def python(code):
    """An outside program."""
    return f'"{sys.executable}" -S -c "{code}"'


class DearPlan(RowsPlan):
    """Claims to be a long count: one taken in passes, and too costly for a full check."""

    def cost(self, span):
        return 1000 * (span.stop - span.start) / self.size

    def units(self, *spans, workers=1):
        return RowsPlan(self.board).units(*spans)


class CtrlC(Progress):
    """Interrupts a job in its `piece`-th piece of work (from 0), once `units` units of that are recorded."""

    def __init__(self, piece, units):
        self.piece, self.units = piece, units

    @contextmanager
    def track(self, label, total, done=0.0):
        self.piece -= 1
        yield self.advance if self.piece < 0 else lambda cost: None

    def advance(self, cost):
        self.units -= 1
        if self.units < 0:
            raise KeyboardInterrupt


def interrupt(sizes, out, piece=0, units=2, **options):
    """Leave a folder as Ctrl-C does."""
    arguments = inspect.signature(run_batch).bind(sizes, out, **options)
    arguments.apply_defaults()
    settings = check_settings(**arguments.arguments)
    with pytest.raises(KeyboardInterrupt):
        Job(settings, Folder(settings.folder), settings.as_command(), CtrlC(piece, units)).run()


def plant_fault(journal, error, record=0):
    """Add to one subtotal and give its line a right checksum, as if a worker had miscounted."""
    header, *lines = journal.read_bytes().splitlines()
    start, stop, value, *times, _ = lines[record].split()
    text = b" ".join([start, stop, b"%d" % (int(value) + error), *times])
    lines[record] = b"%s %08x" % (text, zlib.crc32(text, int(header.split()[-1], 16)))
    journal.write_bytes(b"\n".join([header, *lines, b""]))
