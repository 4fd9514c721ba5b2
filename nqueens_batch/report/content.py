"""What a report is made of. The page and the terminal show the same tables."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from matplotlib.figure import Figure

from nqueens_batch.report.samples import Sample
from nqueens_batch.support.sizes import format_sizes
from nqueens_batch.support.table import Table, table_of
from nqueens_batch.support.wording import duration

_WORDS = {"solver", "method", "baseline", "against", "check", "double check", "status", "verdict"}


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    draw: Callable[[Figure], None]
    wide: bool = False
    """Whether it spans the page, and so needs a second, narrow drawing for phones."""
    height: float = 3.1
    """In inches, without a legend."""


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    lead: str = ""
    table: Table | None = None
    plots: list[Plot] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """Notes that the command gives on standard error."""
    facts: list[dict[str, str]] = field(default_factory=list)
    on_terminal: bool = True


def table(rows: Iterable[Mapping[str, object]]) -> Table:
    return table_of(rows, _WORDS)


def series_cells(sample: Sample) -> dict[str, object]:
    return {"n": sample["n"], sample["heading"]: sample["name"], "workers": sample["workers"]}


def remarks(sizes: Mapping[str, Iterable[int]]) -> list[str]:
    """Each text that is about some sizes, with those before it."""
    return [f"n = {listed}: {text}" for text, its in sizes.items() if (listed := format_sizes(its))]


def time_cell(seconds: float | None) -> str | None:
    return duration(seconds) if seconds else None


def percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.1%}" if share < 0.0995 else f"{share:.0%}"


def factor(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 20 else f"{ratio:.2f}" if ratio >= 0.1 else f"{ratio:.2g}"
