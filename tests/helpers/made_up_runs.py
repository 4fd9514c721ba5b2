"""Run folders with made-up times, whose statistics are known, and their pages read back."""

import re
from collections import Counter
from xml.etree import ElementTree

import naive
import numpy as np

from nqueens_batch import known
from nqueens_batch.run import run_json
from nqueens_batch.run.record import OURS, Invocation, Measurement, Record, Result, solutions_name
from nqueens_batch.run.tables import make_table, solutions_table, write_csv_with_pandas


def timed(n, times, mode="counted", method="rows", workers=1, **more):
    """Rows of timings.csv."""
    series = {"n": n, "mode": mode, "method": method, "workers": workers, "resumed": False}
    series |= {"solver": OURS, "backend": "avx2", "status": "ok"}
    return [{**series, "repeat": at, "seconds": seconds, **more} for at, seconds in enumerate(times, 1)]


def outside(name, n, times, **more):
    return timed(n, times, method="outside", solver=name, backend=None, **more)


def make_run(folder, timings, counts=None, base=0, shard=None, command="nqueens-batch run", **machine):
    """Write a folder with these timings. Listed sizes up to 8 get their columns and solutions."""
    (folder / "solutions").mkdir(parents=True)
    summary, columns, results = [], [], []
    for n, row in sorted({row["n"]: row for row in timings if row["solver"] == OURS}.items()):
        count = None if shard else {**known.SOLUTIONS, **(counts or {})}[n]
        check = "partial" if shard else known.judge(n, [count]).check
        name = solutions_name(n) if row["mode"] == "listed" else None
        kept = {key: row[key] for key in ("n", "mode", "method", "workers", "seconds")}
        summary.append({**kept, "solutions": count, "check": check, "solutions_file": name})
        results.append(Result(n, [_measurement(one, count) for one in timings if one["n"] == n]))
        if name and n <= 8:
            solutions = np.array(naive.solutions(n), np.uint8).reshape(-1, n)
            (folder / name).write_bytes(write_csv_with_pandas(solutions_table(solutions, base)))
            first = Counter(solutions[:, 0].tolist())
            columns += [
                {"n": n, "first_column": at + base, "solutions": first[at], "seconds": 0.002 * (2 * at < n)}
                for at in range(n)
            ]
    for name, rows in {"summary": summary, "columns": columns, "timings": map(_cells, timings)}.items():
        (folder / f"{name}.csv").write_bytes(write_csv_with_pandas(make_table(name, rows)))
    machine = {"host": "bench", "processor": "Test 3000", "cores": 4, **machine}
    invocation = Invocation(command, "2026-01-02T03:04:05Z", {}, machine, {"numba": "0.68"}, "avx2", 1.5)
    record = Record(
        base=base,
        shard=shard,
        invocations=[invocation] * (1 + max(row.get("invocation", 0) for row in timings)),
        results=results,
    )
    (folder / "run.json").write_bytes(run_json.to_bytes(record))
    return folder


def _measurement(row, count):
    more = {name: row[name] for name in ("invocation", "backend", "output") if name in row}
    if row["solver"] != OURS:
        more |= {"solver": row["solver"], "status": row["status"]}
    return Measurement(row["mode"], row["method"], row["workers"], row["repeat"], count, 1, 1, 1, 0, False, **more)


def _cells(row):
    """A row may also hold what only run.json keeps."""
    return {name: value for name, value in row.items() if name not in ("invocation", "output")}


def read_page(folder):
    """The page as a tree. Apart from its void elements it is well-formed XML."""
    text = (folder / "report.html").read_text(encoding="utf-8")
    return ElementTree.fromstring(re.sub(r"<((?:meta|img|source) [^>]*)>", r"<\1/>", text))


def table(page, section, index=0):
    found = page.findall(f".//section[@id='{section}']//table")[index]
    headings = [cell.text for cell in found.iter("th")]
    return [dict(zip(headings, (cell.text for cell in row), strict=True)) for row in found.find("tbody")]
