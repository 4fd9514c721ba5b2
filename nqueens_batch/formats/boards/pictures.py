"""Boards that are drawn: a grid of characters, or a position in FEN."""

from nqueens_batch.errors import InputError
from nqueens_batch.formats import notation
from nqueens_batch.formats.boards.instance import Instance
from nqueens_batch.formats.notation import GridRow, NotationError, is_decoration
from nqueens_batch.support.progress import LOG
from nqueens_batch.support.wording import plural, quoted

_LEGEND = "write Q for a queen, . for an empty square and X for a blocked one"


def read(text: str, name: str) -> Instance:
    lines = dict(enumerate(text.split("\n"), 1))
    positions = _positions(lines, name)
    grid = _grid(lines, name)
    if len(positions) + bool(grid) > 1:
        raise InputError(f"{name}, line {max(*positions, *grid)}: a second board; a board file holds one")
    used = positions.keys() | grid.keys()
    others = {n: line for n, line in lines.items() if n not in used and not is_decoration(line)}
    for number, line in others.items():
        if mark := notation.stray_mark(line):
            raise InputError(f"{name}, line {number}: {mark!r} is not a square; {_LEGEND}")
    if not used:
        raise InputError(f"{name} holds no board: no grid, FEN, CSPLib parameters or JSON, nor facts")
    if grid:
        _require_square_grid(grid, others, name)
    if others:
        first = quoted(next(iter(others.values())))
        LOG.info("%s: passed over %s of text, from %s", name, plural(len(others), "line"), first)
    return Instance.drawn(next(iter(positions.values()), list(grid.values())))


def _positions(lines: dict[int, str], name: str) -> dict[int, list[GridRow]]:
    positions = {}
    for number, line in lines.items():
        try:
            if rows := notation.fen_rows(line):
                notation.require_square([row.width for row in rows])
                positions[number] = rows
        except NotationError as error:
            raise InputError(f"{name}, line {number}: {error}") from None
    return positions


def _grid(lines: dict[int, str], name: str) -> dict[int, GridRow]:
    """The rows by line. `----` and `,,,` count as empty rows only where the grid needs them to be square."""
    every = {number: row for number, line in lines.items() if (row := notation.grid_row(line))}
    certain = {number: row for number, row in every.items() if not is_decoration(lines[number])}
    widest = max((row.width for row in certain.values()), default=0)
    if widest > 1:  # a bare `#` is part of a comment
        certain = {number: row for number, row in certain.items() if lines[number].strip() != "#"}
    filled = {number: row for number, row in every.items() if number in certain or row.width == widest}
    if len(certain) < widest < len(filled) and _ends_in_spare_rows(lines, list(filled), certain, widest):
        LOG.warning("%s: the board is %d wide, so the empty rows below row %d are left out", name, widest, widest)
        return dict(list(filled.items())[:widest])
    return filled if len(certain) < widest == len(filled) else certain


def _ends_in_spare_rows(lines: dict[int, str], rows: list[int], certain: dict[int, GridRow], n: int) -> bool:
    """Spreadsheets add empty rows at the end. Under a title, an empty first row may be spare too."""
    is_under_title = rows[0] not in certain and any(lines[number].strip() for number in range(1, rows[0]))
    return not is_under_title and all(row not in certain and "-" not in lines[row] for row in rows[n:])


def _require_square_grid(grid: dict[int, GridRow], others: dict[int, str], name: str) -> None:
    first, last = min(grid), max(grid)
    width = grid[first].width
    for number, row in grid.items():
        if row.width != width:
            raise InputError(f"{name}, line {number}: {plural(row.width, 'square')}, but line {first} has {width}")
    if len(grid) == width:
        return
    for number, line in others.items():
        if first < number < last and len(grid) < width:
            raise InputError(f"{name}, line {number}: {quoted(line)} is not a row; {_LEGEND}")
    remedy = "a board file holds one square board" if len(grid) > width else "a board is square"
    raise InputError(f"{name}: {plural(len(grid), 'row')} of {plural(width, 'square')}; {remedy}")
