"""What a report is made of. The page and the terminal show the same tables."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ALARMS = frozenset({"mismatch", "failed", "edited"})


@dataclass(frozen=True)
class Table:
    headings: list[str]
    rows: list[list[str]]
    numeric: Collection[str]
    """The headings of the columns that are set flush right."""


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    draw: Callable[["Figure"], None]
    wide: bool = False
    """Whether it spans the page, and so needs a second, narrow drawing for phones."""
    height: float = 3.1
    """In inches, without a legend."""


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    lead: str = ""
    tables: list[Table] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    facts: list[dict[str, str]] = field(default_factory=list)
    on_terminal: bool = False


@dataclass(frozen=True)
class Report:
    title: str
    headline: str
    failed: bool
    overview: Table
    """Counts and times together, for the terminal."""
    warnings: list[str]
    sections: list[Section]


def table_of(rows: Iterable[Mapping[str, object]], words: Collection[str] = ()) -> Table:
    """A table of the keys that have a value in some row. All columns but those of `words` hold numbers."""
    cells = [{key: "" if value is None else printable(value) for key, value in row.items()} for row in rows]
    keys = dict.fromkeys(key for row in cells for key in row)
    headings = [key for key in keys if any(row.get(key) for row in cells)]
    return Table(headings, [[row.get(key, "") for key in headings] for row in cells], set(headings) - set(words))


def printable(value: object) -> str:
    """Text from a folder, with what could steer a terminal or break an encoder spelled out."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in str(value))


def digits(count: int | None) -> str | None:
    return None if count is None else f"{count:,}"


def percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.1%}" if share < 0.0995 else f"{share:.0%}"
