"""Tables as DataFrames, and as text for a terminal, a page, a script, a README or a paper."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from nqueens_batch.support.wording import printable

if TYPE_CHECKING:
    import pandas as pd

TABLE_FORMATS = ("csv", "json", "markdown", "latex")

_GAP = "  "
_DIGITS = 4  # significant ones, in a table for a README or a paper
_MARKDOWN_SIGN = r"[\\`*\[\]<>|&~$@:]|(?<![^\W_])_|_(?![^\W_])"  # an underscore inside a word is plain
_LATEX_BEFORE = r"\begingroup\footnotesize\setlength{\tabcolsep}{2.5pt}\sbox0{%"
_LATEX_AFTER = r"""}\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi
\noindent\usebox0\endgroup"""
_LATEX_SIGNS = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_EXACT_AS_FLOATS = 2**53


@dataclass(frozen=True)
class Table:
    headings: list[str]
    rows: list[list[str]]
    numeric: Collection[str]
    """The headings of the columns that are set flush right."""

    def as_text(self, width: float = float("inf")) -> str:
        """No cell is cut or wrapped: columns that do not fit go into a further table, again after the first."""
        first, *others = map(self._aligned, zip(self.headings, *self.rows, strict=True))
        parts = [[first]]
        for column in others:
            if len(parts[-1]) > 1 and len(_GAP.join(one[0] for one in (*parts[-1], column))) > width:
                parts.append([first])
            parts[-1].append(column)
        return "\n\n".join("\n".join(_GAP.join(row).rstrip() for row in zip(*part, strict=True)) for part in parts)

    def as_markdown(self) -> str:
        headings, *rows = (
            [re.sub(_MARKDOWN_SIGN, r"\\\g<0>", cell) for cell in row] for row in (self.headings, *self.rows)
        )
        rules = ["---:" if heading in self.numeric else "---" for heading in self.headings]
        return "\n".join(f"| {' | '.join(row)} |" for row in (headings, rules, *rows))

    def as_latex(self) -> str:
        """A `tabular` in small type. It needs no package, and shrinks to the line where graphicx is loaded."""
        headings, *rows = (" & ".join(map(_for_latex, row)) + r" \\" for row in (self.headings, *self.rows))
        columns = "".join("r" if heading in self.numeric else "l" for heading in self.headings)
        lines = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", headings, r"\hline", *rows, r"\hline"]
        return "\n".join([_LATEX_BEFORE, *lines, r"\end{tabular}%", _LATEX_AFTER])

    def _aligned(self, column: tuple[str, ...]) -> list[str]:
        align, length = str.rjust if column[0] in self.numeric else str.ljust, max(map(len, column))
        return [align(cell, length) for cell in column]


def table_of(rows: Iterable[Mapping[str, object]], words: Collection[str] = ()) -> Table:
    """A table of the keys that have a value in some row. All columns but those of `words` hold numbers."""
    cells = [{key: "" if value is None else printable(value) for key, value in row.items()} for row in rows]
    keys = dict.fromkeys(key for row in cells for key in row)
    headings = [key for key in keys if any(row.get(key) for row in cells)]
    return Table(headings, [[row.get(key, "") for key in headings] for row in cells], set(headings) - set(words))


def formatted(frame: "pd.DataFrame", form: str) -> str:
    """A DataFrame in one of TABLE_FORMATS, with a line end. csv and json have every digit, the others four."""
    headings, rows = list(frame.columns), records(frame)
    if form == "json":
        return json.dumps(rows, indent=2) + "\n"
    if form == "csv":
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([headings, *(map(_in_full, row.values()) for row in rows)])
        return text.getvalue()
    numeric = list(frame.select_dtypes("number").columns)
    table = Table(headings, [list(map(_rounded, row.values())) for row in rows], numeric)
    return (table.as_markdown() if form == "markdown" else table.as_latex()) + "\n"


def records(frame: "pd.DataFrame") -> list[dict[Any, Any]]:
    """A DataFrame's rows as plain Python values, with None for a missing one."""
    cells = frame.to_numpy(object, copy=True)
    cells[frame.isna().to_numpy(bool)] = None
    return [dict(zip(frame.columns, row, strict=True)) for row in cells]


def as_text_cell(text: str) -> str:
    """For a CSV file: a spreadsheet must not take the text for a formula, even if it splits the line elsewhere."""
    return re.sub(r"""(^|[;\t\r\n])([\s"]*+)(?=[-=+@])|^(?=')""", r"\1\2'", text)


def _in_full(value: object) -> object:
    if isinstance(value, float):
        return f"{Decimal(str(value)):f}"  # without an exponent
    return as_text_cell(value) if isinstance(value, str) else value


def _rounded(value: object) -> str:
    if isinstance(value, float):
        return f"{Decimal(f'{value:#.{_DIGITS}g}'):f}"
    return "" if value is None else printable(value)


def _for_latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", text.translate(str.maketrans(_LATEX_SIGNS)))  # two hyphens would make a dash


def count_column(counts: Iterable[int | None]) -> "pd.Series[Any]":
    """`Int64` while a float could hold each count; beyond, Python ints, which no arithmetic rounds or wraps."""
    import pandas as pd

    exact = [None if count is None else int(count) for count in counts]
    if max(filter(None, exact), default=0) < _EXACT_AS_FLOATS:
        return pd.Series(exact, dtype="Int64")
    return pd.Series([pd.NA if count is None else count for count in exact], dtype=object)
