"""Folders of tables with made-up times, whose statistics are known, and their pages read back."""

import csv
import re
from xml.etree import ElementTree

import pandas as pd

from nqueens_batch import known

OURS = "nqueens-batch"


def timed(n, times, mode="counted", method="rows", workers=1, **more):
    """Rows of timings.csv."""
    series = {"n": n, "mode": mode, "method": method, "workers": workers, "resumed": False}
    series |= {"solver": OURS, "backend": "avx2", "status": "ok", "invocation": 0}
    return [{**series, "repeat": at, "seconds": seconds, **more} for at, seconds in enumerate(times, 1)]


def outside(name, n, times, **more):
    return timed(n, times, "process", "outside", solver=name, backend=None, **more)


def make_run(folder, timings, counts=None):
    folder.mkdir(parents=True, exist_ok=True)
    counts = {**known.SOLUTIONS, **(counts or {})}
    sizes = sorted({row["n"] for row in timings if row["solver"] == OURS})
    summary = [{"n": n, "solutions": counts[n], "check": known.judge(n, [counts[n]]).check} for n in sizes]
    for name, rows in {"summary": summary, "timings": timings}.items():
        pd.DataFrame(rows, dtype=object).to_csv(folder / f"{name}.csv", index=False)
    return folder


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def read_page(folder):
    """The page as a tree. Apart from its void elements it is well-formed XML."""
    text = (folder / "report.html").read_text(encoding="utf-8")
    return ElementTree.fromstring(re.sub(r"<((?:meta|img|source) [^>]*)>", r"<\1/>", text))


def text_of(page, section):
    return "".join(page.find(f".//section[@id='{section}']").itertext())


def table(page, section):
    found = page.find(f".//section[@id='{section}']//table")
    headings = [cell.text for cell in found.iter("th")]
    return [dict(zip(headings, (cell.text for cell in row), strict=True)) for row in found.find("tbody")]
